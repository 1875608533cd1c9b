#include "gen/cuda/unit.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "gen/cuda/diagnostics.h"
#include "gen/cuda/tokens.h"

#define LINK_PREFIX "warpmem-link-"

static wm_status add_link(wm_unit *unit, const char *target, bool is_folder, wm_error *err)
{
    wm_arena *arena = &unit->space.arena;
    const char *name = wm_arena_printf(arena, LINK_PREFIX "%zu", unit->links.count);
    if (!name)
        return wm_fail_memory(err);
    WM_TRY(wm_workspace_link(&unit->space, name, *target ? target : ".", err));
    wm_unit_link link = {name, target};
    if (is_folder) {
        const bool has_slash = !*target || target[strlen(target) - 1] == '/';
        link.name = wm_arena_printf(arena, "%s/", name);
        link.shown = wm_arena_printf(arena, "%s%s", target, has_slash ? "" : "/");
    }
    return link.name && link.shown && WM_PUSH(unit->links, link) ? WM_OK : wm_fail_memory(err);
}

/* Whether every compiler takes the name in an #include, and gives it back as it was. */
static bool can_be_included(const char *name)
{
    for (; *name; name++)
        if (*name < ' ' || *name > '~' || strchr("\"\\?", *name))
            return false;
    return true;
}

static wm_status link_files(wm_unit *unit, wm_error *err)
{
    const wm_cuda_request *request = unit->request;
    const char *slash = strrchr(request->path, '/'), *name = slash ? slash + 1 : request->path;
    const char *folder =
        wm_arena_text(&unit->space.arena, request->path, (size_t)(name - request->path));
    if (!folder)
        return wm_fail_memory(err);
    WM_TRY(add_link(unit, folder, true, err));
    for (size_t i = 0; i < request->includes.count; i++)
        WM_TRY(add_link(unit, request->includes.items[i], true, err));
    unit->is_renamed = !can_be_included(name);
    if (unit->is_renamed)
        WM_TRY(add_link(unit, request->path, false, err));
    unit->source = unit->is_renamed ? unit->links.items[unit->links.count - 1].name
                                    : wm_arena_printf(&unit->space.arena, LINK_PREFIX "0/%s", name);
    return unit->source ? WM_OK : wm_fail_memory(err);
}

static wm_status check_request(const wm_cuda_request *request, wm_error *err)
{
    struct stat about;
    if (stat(request->path, &about) != 0 || access(request->path, R_OK) != 0)
        return wm_fail_errno(err, errno, "open", request->path);
    if (!S_ISREG(about.st_mode))
        return wm_fail(err, WM_ERR_INPUT, "%s: the compiler needs CUDA source in an ordinary file",
                       request->path);
    if (!request->standard)
        return WM_OK;
    wm_span year = wm_span_of(request->standard);
    if ((wm_span_skip(&year, "c++") || wm_span_skip(&year, "gnu++")) && year.length == 2 &&
        strspn(year.start, "0123456789abcxyz") == 2)
        return WM_OK;
    return wm_fail(err, WM_ERR_USAGE, "'%s' is not a C++ standard, such as c++17",
                   request->standard);
}

wm_status wm_unit_open(wm_unit *unit, const wm_cuda_request *request, wm_error *err)
{
    *unit = (wm_unit){.request = request};
    WM_TRY(wm_workspace_open(&unit->space, err));
    WM_TRY(check_request(request, err));
    WM_TRY(wm_cuda_find_compiler(&unit->space, request->compiler, &unit->compiler, err));
    WM_TRY(link_files(unit, err));
    return unit->compiler.is_nvcc ? wm_nvcc_prepare(unit, err) : wm_clang_prepare(unit, err);
}

void wm_unit_close(wm_unit *unit)
{
    free(unit->links.items);
    wm_workspace_close(&unit->space);
}

/* Whether the text stays on the line that it is put on. */
static bool is_one_line(const char *text)
{
    const wm_span trimmed = wm_span_trim(wm_span_of(text));
    return !strpbrk(text, "\r\n") && !strstr(text, "/*") &&
           (!trimmed.length || trimmed.start[trimmed.length - 1] != '\\');
}

static wm_status add_definition(wm_buffer *text, const char *definition, wm_error *err)
{
    wm_span rest = wm_span_of(definition);
    const wm_span name = wm_cuda_next_token(&rest);
    if (name.start != definition || !wm_cuda_is_name(name) || !strchr("=(", *rest.start) ||
        !is_one_line(definition))
        return wm_fail(err, WM_ERR_USAGE,
                       "cannot define '%s': a macro is NAME or NAME=VALUE, on one line and without "
                       "a comment",
                       definition);
    const int head = (int)strcspn(definition, "=");
    wm_buffer_printf(text, "#undef %.*s\n#define %.*s %s\n", (int)name.length, name.start, head,
                     definition, definition[head] ? definition + head + 1 : "1");
    return WM_OK;
}

static wm_status compose_main(const wm_unit *unit, const char *definition, wm_buffer *text,
                              wm_error *err)
{
    const wm_cuda_request *request = unit->request;
    for (size_t i = 0; i < request->defines.count; i++)
        WM_TRY(add_definition(text, request->defines.items[i], err));
    if (definition)
        WM_TRY(add_definition(text, definition, err));
    wm_buffer_printf(text, "#include \"%s\"\n", unit->source);
    if (request->instance && !is_one_line(request->instance))
        return wm_fail(err, WM_ERR_USAGE, "'%s' is not the name of a kernel", request->instance);
    if (request->instance)
        wm_buffer_printf(text, "void *warpmem_instance() { return (void *)%s; }\n",
                         request->instance);
    return text->failed ? wm_fail_memory(err) : WM_OK;
}

wm_status wm_unit_write_main(wm_unit *unit, const char *definition, wm_error *err)
{
    wm_buffer text = {0};
    wm_status status = compose_main(unit, definition, &text, err);
    if (status == WM_OK)
        status = wm_workspace_write(&unit->space, WM_UNIT_MAIN, wm_buffer_span(&text), err);
    wm_buffer_free(&text);
    return status;
}

void wm_unit_command(wm_unit *unit, wm_process *process)
{
    WM_PROCESS_ADD(process, unit->compiler.program);
    (unit->compiler.is_nvcc ? wm_nvcc_options : wm_clang_options)(unit, process);
    for (size_t i = 0; i < unit->request->includes.count; i++)
        WM_PROCESS_ADD(process, "-I", unit->links.items[1 + i].name);
    /* nvcc has no names for the GNU dialects, and both compilers take most of them anyway. */
    const char *standard = unit->request->standard ? unit->request->standard : "c++17";
    WM_PROCESS_ADD(process, wm_arena_printf(&unit->space.arena, "-std=c%s", strchr(standard, '+')),
                   "-O3", WM_UNIT_MAIN);
}

wm_status wm_unit_run(wm_unit *unit, wm_process *process, wm_error *err)
{
    WM_TRY(wm_process_run(process, &unit->space, err));
    return process->succeeded ? WM_OK : wm_cuda_complain(unit, process, err);
}

static bool skip_exactly(wm_span *text, const char *prefix)
{
    const size_t length = strlen(prefix);
    if (text->length < length || memcmp(text->start, prefix, length) != 0)
        return false;
    *text = (wm_span){text->start + length, text->length - length};
    return true;
}

/* If a path into the workspace starts the text, drops what leads there and returns what to show. */
static const char *skip_link(const wm_unit *unit, wm_span *text)
{
    wm_span rest = *text;
    if (skip_exactly(&rest, unit->space.path))
        skip_exactly(&rest, "/");
    skip_exactly(&rest, "./");
    const char *shown = skip_exactly(&rest, WM_UNIT_PRELUDE) ? WM_UNIT_PRELUDE
                        : skip_exactly(&rest, WM_UNIT_MAIN)  ? "<command line>"
                                                             : NULL;
    for (size_t i = unit->links.count; !shown && i-- > 0;)
        if (skip_exactly(&rest, unit->links.items[i].name))
            shown = unit->links.items[i].shown;
    if (shown)
        *text = rest;
    return shown;
}

void wm_unit_restore_names(const wm_unit *unit, wm_span text, wm_buffer *restored)
{
    while (text.length) {
        const char *shown = skip_link(unit, &text);
        if (shown) {
            wm_buffer_text(restored, shown);
        } else {
            wm_buffer_add(restored, text.start++, 1);
            text.length--;
        }
    }
}

bool wm_unit_is_users(wm_span path)
{
    return wm_span_contains(path, LINK_PREFIX);
}
