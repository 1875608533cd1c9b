#include "reports/check/fields.h"

#include <string.h>

#include "base/names/name.h"

/* A comma inside brackets is part of a name, as in kernel=scale<float,4>. */
static size_t field_length(const char *text)
{
    size_t at = 0;
    for (size_t depth = 0; text[at] && (text[at] != ',' || depth); at++) {
        if (strchr("<([", text[at]))
            depth++;
        else if (depth && strchr(">)]", text[at]))
            depth--;
    }
    return at;
}

static wm_clause_field field_of(wm_span text)
{
    const char *equals = memchr(text.start, '=', text.length);
    if (!equals)
        return (wm_clause_field){.name = wm_span_trim(text), .value = wm_span_of("")};
    const size_t length = (size_t)(equals - text.start);
    return (wm_clause_field){wm_span_trim((wm_span){text.start, length}),
                             wm_span_trim((wm_span){equals + 1, text.length - length - 1}), true};
}

/* Where a field of this name goes, or NULL if it is an ordinary one. */
static const char **slot_for(wm_clause_fields *fields, wm_span name)
{
    return wm_span_is(name, "kernel")   ? &fields->scope.kernel
           : wm_span_is(name, "array")  ? &fields->scope.array
           : wm_span_is(name, "site")   ? &fields->scope.site
           : wm_span_is(name, "reason") ? &fields->reason
                                        : NULL;
}

static wm_status take_field(wm_clause_fields *fields, wm_clause_field field, wm_arena *arena,
                            wm_error *err)
{
    const char **slot = slot_for(fields, field.name);
    if (!field.name.length)
        return wm_fail(err, WM_ERR_USAGE, "a name is missing before a ',', an '=' or the end");
    if (!slot && fields->count == WM_MOST_FIELDS)
        return wm_fail(err, WM_ERR_USAGE, "there are more than %d keys in one option",
                       WM_MOST_FIELDS);
    if (!slot) {
        fields->items[fields->count++] = field;
        return WM_OK;
    }
    if (!field.value.length)
        return wm_fail(err, WM_ERR_USAGE, "%.*s= needs a value", WM_SPAN_ARGS(field.name));
    if (*slot)
        return wm_fail(err, WM_ERR_USAGE, "%.*s= is given twice; repeat the option for each",
                       WM_SPAN_ARGS(field.name));
    *slot = wm_arena_text(arena, field.value.start, field.value.length);
    if (*slot && slot != &fields->reason)
        fields->scope_text = wm_arena_printf(arena, "%s,%.*s=%s", fields->scope_text,
                                             WM_SPAN_ARGS(field.name), *slot);
    return *slot && fields->scope_text ? WM_OK : wm_fail_memory(err);
}

static wm_status squeeze_kernel(wm_clause_scope *scope, wm_arena *arena, wm_error *err)
{
    wm_buffer squeezed = {0};
    wm_add_squeezed(&squeezed, wm_span_of(scope->kernel));
    scope->squeezed_kernel = wm_buffer_finish(&squeezed, arena);
    return scope->squeezed_kernel ? WM_OK : wm_fail_memory(err);
}

wm_status wm_read_fields(const char *text, wm_arena *arena, wm_clause_fields *fields, wm_error *err)
{
    *fields = (wm_clause_fields){.scope_text = ""};
    do {
        wm_span piece = {text, field_length(text)};
        /* A reason is prose, and runs to the end. */
        if (wm_span_is(field_of(piece).name, "reason"))
            piece = wm_span_of(text);
        WM_TRY(take_field(fields, field_of(piece), arena, err));
        text += piece.length;
    } while (*text++);
    return fields->scope.kernel ? squeeze_kernel(&fields->scope, arena, err) : WM_OK;
}
