/* Parameters as Triton declares them. Its PTX lacks those that are constant: tl.constexpr ones, but
 * also any that were 1 or None when it was compiled. Since 3.3 it adds a pointer to scratch memory
 * at the end, and since 3.5 another for its profiler. */
#include <stdlib.h>

#include "base/utf8.h"
#include "gen/ptx/parse/sources.h"
#include "gen/ptx/signature/declared.h"
#include "gen/ptx/signature/definition.h"
#include "gen/ptx/signature/mentions.h"
#include "gen/ptx/signature/tokens.h"

enum { MOST_HIDDEN = 2 };

/* Only tensor maps that the kernel makes itself use the scratch memory. */
static bool uses_scratch(const wm_ptx_function *entry)
{
    for (uint32_t i = 0; i < entry->instr_count; i++)
        if (wm_ptx_is(&entry->instrs[i], "tensormap"))
            return true;
    return false;
}

/* How many of the last parameters could be Triton's own. */
static uint32_t count_last_pointers(const wm_ptx_body *body)
{
    const uint32_t count = body->entry->param_count;
    uint32_t last = 0;
    while (last < WM_MIN(count, MOST_HIDDEN) &&
           body->variables.items[count - 1 - last].declared.is_pointer)
        last++;
    return last;
}

static uint32_t count_hidden(const wm_ptx_body *body, const wm_ptx_parameter *parameters)
{
    const uint32_t most = count_last_pointers(body);
    uint32_t hidden = 0;
    while (hidden < most && !parameters[body->entry->param_count - 1 - hidden].is_used)
        hidden++;
    return hidden + (hidden < most && uses_scratch(body->entry));
}

/* parameter: "*"? NAME (":" ANNOTATION)? ("=" DEFAULT)? */
static bool add_python_names(wm_span list, wm_ptx_name_list *names)
{
    for (wm_scanner all = wm_scan(list, true); !wm_scan_done(&all);) {
        wm_scanner s = wm_scan(wm_scan_item(&all, ","), true);
        const bool is_named = wm_scan_at_name(&s);
        const wm_span name = wm_scan_group(&s);
        const wm_span annotation = wm_scan_item(&s, "=");
        if (is_named && !wm_span_contains(annotation, "constexpr") && !WM_PUSH(*names, name))
            return false;
    }
    return true;
}

/* Triton's IR lists just what is passed: tt.func public @k(%x: !tt.ptr<f32> loc("x"(#loc)), ...
 * Before 3.5 it calls them %arg0 and so on, as we do. */
static bool add_ir_names(wm_span ir, const char *kernel, wm_ptx_name_list *names)
{
    const char *start = memmem(ir.start, ir.length, "tt.func public @", 16);
    wm_span rest = {start, start ? ir.length - (size_t)(start - ir.start) : 0};
    wm_span line;
    wm_span piece;
    if (!start || !wm_span_split(&rest, "\n", &line) || !wm_span_skip(&line, "tt.func public @") ||
        !wm_span_skip(&line, kernel) || !wm_span_skip(&line, "(") ||
        !wm_span_split(&line, "%", &piece))
        return true;
    while (wm_span_split(&line, "%", &piece)) {
        wm_span name;
        if (wm_span_split(&piece, ":", &name) && !WM_PUSH(*names, name))
            return false;
    }
    return true;
}

static bool find_ir_names(const wm_ptx_body *body, wm_buffer *text, wm_ptx_name_list *names,
                          wm_error *failure)
{
    const char *file = body->module->file;
    const char *dot = strrchr(wm_ptx_source_name(file), '.');
    wm_buffer path = {0};
    wm_buffer_printf(&path, "%.*s.ttir", (int)(dot ? (size_t)(dot - file) : strlen(file)), file);
    const bool ok = !path.failed && (!wm_ptx_source_read(path.bytes, text, failure) ||
                                     add_ir_names(wm_buffer_span(text), body->entry->name, names));
    wm_buffer_free(&path);
    return ok;
}

static bool find_python_names(const wm_ptx_body *body, wm_buffer *text, wm_ptx_name_list *names,
                              wm_error *failure)
{
    const wm_ptx_function *entry = body->entry;
    wm_span list;
    if (!entry->source || !wm_ptx_source_read(entry->source, text, failure) ||
        !wm_definition_in_python((wm_span){text->bytes, text->length}, wm_span_of(entry->name),
                                 body->module->locations.items[entry->location].line, &list))
        return true;
    return add_python_names(list, names);
}

static bool give_names(const wm_ptx_name_list *names, wm_ptx_parameter *parameters, wm_arena *arena)
{
    for (size_t i = 0; i < names->count; i++) {
        if (!names->items[i].length)
            continue;
        char *name = wm_arena_text(arena, names->items[i].start, names->items[i].length);
        if (!name)
            return false;
        wm_utf8_make_printable(name, false);
        parameters[i].name = name;
    }
    return true;
}

bool wm_ptx_declared_in_triton(const wm_ptx_body *body, const wm_ptx_reads *reads,
                               wm_ptx_parameter *parameters, wm_arena *arena, wm_error *failure)
{
    const uint32_t count = body->entry->param_count;
    size_t passed = count - count_hidden(body, parameters);
    wm_buffer text = {0};
    wm_ptx_name_list names = {0};
    bool ok = find_ir_names(body, &text, &names, failure);
    if (names.count && names.count <= count && count - names.count <= count_last_pointers(body)) {
        passed = names.count;
        ok = ok && give_names(&names, parameters, arena);
    }
    if (!passed || !parameters->name || strcmp(parameters->name, "arg0") == 0) {
        names.count = 0;
        ok = ok && find_python_names(body, &text, &names, failure) &&
             wm_ptx_match_mentions(body, reads, (uint32_t)passed, &names) &&
             give_names(&names, parameters, arena);
    }
    for (size_t i = passed; i < count; i++)
        parameters[i].is_hidden = true;
    ok = ok && !text.failed;
    free(names.items);
    wm_buffer_free(&text);
    return ok;
}
