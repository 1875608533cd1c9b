/* Triton's cache has NAME.json beside NAME.ptx. Only that says how much shared memory it needs. */
#include <sys/stat.h>

#include "base/json.h"
#include "base/loose_text.h"
#include "gen/ptx/launch/kernel.h"
#include "traces/input.h"

enum { LARGEST_METADATA = 16 << 20 };

static void drop_ending(wm_span *path, const char *ending)
{
    const size_t length = strlen(ending);
    if (path->length > length &&
        wm_span_is((wm_span){path->start + path->length - length, length}, ending))
        path->length -= length;
}

static wm_status take_metadata(wm_ptx_kernel *kernel, const char *path, const json_t *root,
                               wm_error *err)
{
    const json_t *shared = json_object_get(root, "shared");
    const char *name = json_string_value(json_object_get(root, "name"));
    const char *version = json_string_value(json_object_get(root, "triton_version"));
    if (!json_is_integer(shared) || json_integer_value(shared) < 0 ||
        json_integer_value(shared) > INT32_MAX)
        return wm_fail(err, WM_ERR_INPUT,
                       "%s: Triton's metadata should have \"shared\", a number of bytes; copy the "
                       "file again, or remove it and give --smem",
                       path);
    if (name && strcmp(name, kernel->body->entry->name) != 0)
        return wm_fail(err, WM_ERR_INPUT,
                       "%s describes the kernel %.100s, not %.100s; copy the file again, or remove "
                       "it and give --smem",
                       path, name, kernel->body->entry->name);
    kernel->knows_shared = true;
    kernel->shared_bytes = (uint32_t)json_integer_value(shared);
    if (version)
        kernel->compiler = wm_arena_printf(&kernel->arena, WM_PTX_TRITON " %.30s", version);
    return version && !kernel->compiler ? wm_fail_memory(err) : WM_OK;
}

static wm_status parse_metadata(wm_ptx_kernel *kernel, const char *path, const wm_buffer *text,
                                wm_error *err)
{
    json_error_t fault;
    wm_span json = wm_buffer_span(text);
    const int title_lines = (int)wm_span_skip_title(&json, "{");
    json_t *root = NULL;
    WM_TRY(wm_json_load(json, 0, &root, &fault, err));
    if (!root)
        return wm_fail(err, WM_ERR_INPUT,
                       "%s:%d: Triton's metadata is damaged: %s; copy the file again, or remove it "
                       "and give --smem",
                       path, WM_MAX(fault.line, 1) + title_lines, fault.text);
    const wm_status status = take_metadata(kernel, path, root, err);
    json_decref(root);
    return status;
}

wm_status wm_triton_read_metadata(wm_ptx_kernel *kernel, wm_error *err)
{
    wm_span stem = wm_span_of(kernel->code->path);
    drop_ending(&stem, ".gz");
    drop_ending(&stem, ".xz");
    drop_ending(&stem, ".zst");
    drop_ending(&stem, ".ptx");
    const char *path = wm_arena_printf(&kernel->arena, "%.*s.json", (int)stem.length, stem.start);
    if (!path)
        return wm_fail_memory(err);
    struct stat info;
    if (stat(path, &info) != 0)
        return WM_OK;
    wm_input *input = wm_input_open(path, err);
    if (!input)
        return err->status;
    wm_buffer text = {0};
    wm_status status = wm_input_read_text(input, LARGEST_METADATA, &text, err);
    if (status == WM_OK)
        status = parse_metadata(kernel, path, &text, err);
    wm_buffer_free(&text);
    wm_input_close(input);
    return status;
}
