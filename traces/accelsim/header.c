#include "traces/accelsim/header.h"

#include <string.h>

#include "base/loose_text.h"

bool wm_accelsim_split(wm_span line, wm_span *key, wm_span *value)
{
    const char *equals = memchr(line.start, '=', line.length);
    if (!equals)
        return false;
    const size_t before = (size_t)(equals - line.start);
    *key = wm_span_trim((wm_span){line.start, before});
    *value = wm_span_trim((wm_span){equals + 1, line.length - before - 1});
    return true;
}

bool wm_accelsim_is_header_line(wm_span line)
{
    wm_span key;
    wm_span value;
    return wm_accelsim_split(line, &key, &value) &&
           (wm_span_is_phrase(key, "-kernel name") || wm_span_is_phrase(key, "-grid dim"));
}

static bool parse_count(wm_span text, uint32_t *count)
{
    uint64_t value = 0;
    const bool valid = wm_parse_unsigned(text, &value) && value <= UINT32_MAX;
    *count = (uint32_t)value;
    return valid;
}

/* Old tracers cut the stream's handle to a signed 32-bit number. */
static bool parse_stream(wm_span text, uint64_t *stream)
{
    int64_t negative = 0;
    if (wm_parse_unsigned(text, stream))
        return true;
    const bool valid = wm_parse_signed(text, &negative);
    *stream = (uint32_t)negative;
    return valid;
}

static bool parse_value(wm_span key, wm_span value, wm_sass_windows *windows, wm_launch *launch)
{
    if (wm_span_is_phrase(key, "-grid dim"))
        return wm_dim3_parse(value, &launch->grid);
    if (wm_span_is_phrase(key, "-block dim"))
        return wm_dim3_parse(value, &launch->block);
    if (wm_span_is_phrase(key, "-shmem"))
        return parse_count(value, &launch->static_shared);
    if (wm_span_is_phrase(key, "-nregs"))
        return parse_count(value, &launch->registers);
    if (wm_span_is_phrase(key, "-binary version"))
        return parse_count(value, &launch->architecture);
    if (wm_span_is_phrase(key, "-cuda stream id"))
        return parse_stream(value, &launch->stream);
    if (wm_span_is_phrase(key, "-shmem base_addr"))
        return wm_parse_unsigned(value, &windows->shared);
    if (wm_span_is_phrase(key, "-local mem base_addr"))
        return wm_parse_unsigned(value, &windows->local);
    return true;
}

wm_status wm_accelsim_header_line(wm_span line, wm_sass_windows *windows, wm_launch *launch,
                                  wm_error *err)
{
    wm_span key;
    wm_span value;
    if (!wm_accelsim_split(line, &key, &value))
        return WM_OK;
    if (wm_span_is_phrase(key, "-kernel name")) {
        if (launch->name)
            return wm_fail(err, WM_ERR_INPUT,
                           "a second kernel starts here; give each its own file");
        launch->name = wm_arena_text(&launch->arena, value.start, value.length);
        return launch->name ? WM_OK : wm_fail_memory(err);
    }
    if (!parse_value(key, value, windows, launch))
        return wm_fail(err, WM_ERR_INPUT, "'%.*s' is no value for '%.*s'; the header is damaged",
                       WM_SPAN_ARGS(value), WM_SPAN_ARGS(key));
    return WM_OK;
}

wm_status wm_accelsim_header_end(wm_launch *launch, wm_error *err)
{
    if (!wm_dim3_given(launch->grid) || !wm_dim3_given(launch->block))
        return wm_fail(err, WM_ERR_INPUT, "the header ends without a line '-%s dim = (x,y,z)'",
                       wm_dim3_given(launch->grid) ? "block" : "grid");
    if (wm_launch_check_size(launch->grid, launch->block, err) != WM_OK)
        return wm_fail(err, WM_ERR_INPUT, "the header is damaged: %s", err->message);
    if (!launch->name || !launch->name[0])
        launch->name = "kernel";
    return WM_OK;
}
