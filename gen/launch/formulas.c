#include "gen/launch/formulas.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_MACROS = 1024 };

const char *const wm_extent_flags[WM_EXTENT_COUNT] = {"--block", "--grid", "--domain"};

static size_t count_leading(wm_span text, size_t from, const char *characters)
{
    size_t end = from;
    while (end < text.length && strchr(characters, text.start[end]))
        end++;
    return end - from;
}

wm_status wm_check_digit_groups(wm_span text, wm_error *err)
{
    for (size_t i = 1; i + 1 < text.length; i++)
        if (text.start[i] == ',' && text.start[i + 1] == '0' &&
            count_leading(text, i + 1, "0123456789") == 3)
            return wm_fail(err, WM_ERR_USAGE,
                           "'%.*s' seems to group digits, but a comma starts the next number",
                           WM_SPAN_ARGS(text));
    return WM_OK;
}

static wm_status fail_shape(wm_span text, wm_error *err)
{
    return wm_fail(
        err, WM_ERR_USAGE,
        "'%.*s' is not one to three positive numbers below 2^32, as in 256, 32x8 or 8x8x4",
        WM_SPAN_ARGS(text));
}

wm_status wm_shape_parse_plain(wm_span text, wm_dim3 *shape, wm_error *err)
{
    WM_TRY(wm_check_digit_groups(text, err));
    return wm_dim3_parse(text, shape) ? WM_OK : fail_shape(text, err);
}

wm_status wm_size_parse(wm_span text, wm_expression_store *store, int64_t least, int64_t most,
                        const wm_expression **size, wm_error *err)
{
    int64_t value = 0;
    WM_TRY(wm_expression_parse(text, store, size, err));
    if (!(*size)->has_names && wm_expression_within(*size, NULL, least, most, &value, err) != WM_OK)
        return err->status = WM_ERR_USAGE;
    return WM_OK;
}

static wm_status parse_numbers(wm_span text, wm_expression_store *store, wm_shape_formula *shape,
                               wm_error *err)
{
    wm_dim3 plain;
    WM_TRY(wm_shape_parse_plain(text, &plain, err));
    const uint32_t sizes[] = {plain.x, plain.y, plain.z};
    for (size_t i = 0; i < WM_ARRAY_LEN(sizes); i++) {
        const wm_expression size = {.kind = WM_EXPRESSION_NUMBER, .number = {.whole = sizes[i]}};
        shape->sizes[i] = wm_arena_copy(&store->arena, &size, 1, sizeof size);
        if (!shape->sizes[i])
            return wm_fail_memory(err);
    }
    return WM_OK;
}

/* Drops the brackets of "(n, m)", but not those of "(n + 1) * (m + 1)". */
static wm_span without_brackets(wm_span text)
{
    size_t end = 0;
    for (size_t depth = 0; end < text.length; end++) {
        depth += text.start[end] == '(';
        depth -= depth && text.start[end] == ')';
        if (!depth)
            break;
    }
    return end && end + 1 == text.length ? (wm_span){text.start + 1, text.length - 2} : text;
}

wm_status wm_shape_parse(wm_span text, wm_expression_store *store, wm_shape_formula *shape,
                         wm_error *err)
{
    text = wm_span_trim(text);
    wm_shape_formula parsed = {{NULL}};
    wm_span rest = without_brackets(text);
    const bool is_plain =
        count_leading(rest, 0, "0123456789xX, \t") == rest.length && !wm_identifier_length(rest);
    if (is_plain)
        WM_TRY(parse_numbers(text, store, &parsed, err));
    size_t count = 0;
    for (wm_span piece; !is_plain && wm_expression_split(&rest, ',', &piece); count++) {
        if (count == WM_ARRAY_LEN(parsed.sizes) || !piece.length)
            return fail_shape(text, err);
        if (wm_size_parse(piece, store, 1, UINT32_MAX, &parsed.sizes[count], err) == WM_OK)
            continue;
        if (err->status == WM_ERR_USAGE && memchr(piece.start, 'x', piece.length) &&
            !memchr(piece.start, '(', piece.length))
            wm_error_set(err, WM_ERR_USAGE, "%s; between expressions, put commas in place of x",
                         err->message);
        return err->status;
    }
    *shape = parsed;
    return WM_OK;
}

const wm_macro *wm_formulas_macro(const wm_formulas *formulas, const char *name)
{
    for (size_t i = 0; i < formulas->macros.count; i++)
        if (strcmp(formulas->macros.items[i].name, name) == 0)
            return &formulas->macros.items[i];
    return NULL;
}

wm_status wm_formulas_define(wm_formulas *formulas, wm_span text, wm_error *err)
{
    text = wm_span_trim(text);
    const size_t length = wm_identifier_length(text);
    wm_span value = {text.start + length, text.length - length};
    if (!length || (value.length && !strchr("=(", value.start[0])))
        return wm_fail(err, WM_ERR_USAGE, "'%.*s' is not a macro, as in TILE=16 or NDEBUG",
                       WM_SPAN_ARGS(text));
    if (formulas->macros.count == MOST_MACROS)
        return wm_fail(err, WM_ERR_USAGE, "there are more than %d macros", MOST_MACROS);
    wm_arena *arena = &formulas->store.arena;
    wm_macro macro = {.name = wm_arena_text(arena, text.start, length),
                      .text = wm_arena_text(arena, text.start, text.length)};
    if (!macro.name || !macro.text)
        return wm_fail_memory(err);
    if (!value.length)
        value = wm_span_of("=1");
    if (wm_span_skip(&value, "=") &&
        wm_expression_parse(value, &formulas->store, &macro.value, err) != WM_OK) {
        if (err->status != WM_ERR_USAGE)
            return err->status;
        macro.value = NULL;
    }
    const wm_macro *earlier = wm_formulas_macro(formulas, macro.name);
    if (earlier)
        formulas->macros.items[earlier - formulas->macros.items] = macro;
    return earlier || WM_PUSH(formulas->macros, macro) ? WM_OK : wm_fail_memory(err);
}

void wm_formulas_free(wm_formulas *formulas)
{
    free(formulas->macros.items);
    wm_expression_store_free(&formulas->store);
}
