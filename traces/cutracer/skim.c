#include "traces/cutracer/skim.h"

#include "traces/rows/log_text.h"

enum { DEEPEST = 64, SAFE_DIGITS = 19 };

static void drop(wm_span *text, size_t length)
{
    *text = wm_span_after(*text, length);
}

static bool take(wm_span *text, char mark)
{
    wm_log_skip_spaces(text);
    const bool found = text->length && text->start[0] == mark;
    drop(text, found);
    return found;
}

wm_status wm_skim_string(wm_span *text, wm_span *content, wm_error *err)
{
    if (!take(text, '"'))
        return wm_log_fail(*text, "a string", err);
    size_t length = 0;
    while (length < text->length && text->start[length] != '"' &&
           (uint8_t)text->start[length] >= ' ')
        length += text->start[length] == '\\' && length + 1 < text->length ? 2 : 1;
    *content = (wm_span){text->start, length};
    drop(text, length);
    if (!text->length || text->start[0] != '"')
        return wm_log_fail(*text, "a closing quote", err);
    drop(text, 1);
    return WM_OK;
}

wm_status wm_skim_number(wm_span *text, uint64_t *number, wm_error *err)
{
    wm_log_skip_spaces(text);
    const wm_span whole = *text;
    wm_span digits = {text->start, 0};
    uint64_t sum = 0;
    while (digits.length < text->length && wm_is_digit(text->start[digits.length]))
        sum = sum * 10 + (uint64_t)(text->start[digits.length++] - '0');
    drop(text, digits.length);
    *number = sum;
    if (digits.length && digits.length <= SAFE_DIGITS)
        return WM_OK;
    if ((digits.length || wm_skim_string(text, &digits, err) == WM_OK) &&
        wm_parse_unsigned(digits, number))
        return WM_OK;
    return wm_log_fail(whole, "a whole number of up to 64 bits", err);
}

wm_status wm_skim_numbers(wm_span *text, uint64_t *numbers, uint32_t count, wm_error *err)
{
    if (!take(text, '['))
        return wm_log_fail(*text, "an array", err);
    for (uint32_t i = 0; i < count; i++) {
        WM_TRY(wm_skim_number(text, &numbers[i], err));
        if (!take(text, i + 1 < count ? ',' : ']'))
            return wm_fail(err, WM_ERR_INPUT,
                           "expected an array of %u whole numbers, but %s%.*s%s follows number %u; "
                           "the trace is damaged",
                           count, text->length ? "'" : "nothing", (int)WM_MIN(text->length, 12),
                           text->start, text->length ? "'" : "", i + 1);
    }
    return WM_OK;
}

/* Between the strings of a value that is passed over, only the characters are checked. */
static bool is_bare(char c)
{
    return wm_is_digit(c) || (c >= 'a' && c <= 'z') || c == '-' || c == '.' || c == '+' || c == 'E';
}

wm_status wm_skim_value(wm_span *text, wm_error *err)
{
    char closers[DEEPEST];
    uint32_t depth = 0;
    do {
        wm_log_skip_spaces(text);
        size_t length = 0;
        while (length < text->length &&
               (is_bare(text->start[length]) ||
                (depth && (text->start[length] == ',' || text->start[length] == ':'))))
            length++;
        if (length)
            drop(text, length);
        else if (text->length && text->start[0] == '"')
            WM_TRY(wm_skim_string(text, &(wm_span){0}, err));
        else if (depth && take(text, closers[depth - 1]))
            depth--;
        else if (depth == DEEPEST)
            return wm_fail(err, WM_ERR_INPUT, "it is nested deeper than the limit of %d", DEEPEST);
        else if (take(text, '['))
            closers[depth++] = ']';
        else if (take(text, '{'))
            closers[depth++] = '}';
        else
            return wm_log_fail(*text, "a JSON value", err);
    } while (depth);
    return WM_OK;
}

wm_status wm_skim_object(wm_span *text, wm_member_fn *read_member, void *context, wm_error *err)
{
    if (!take(text, '{'))
        return wm_log_fail(*text, "a JSON object", err);
    if (take(text, '}'))
        return WM_OK;
    do {
        wm_span key;
        WM_TRY(wm_skim_string(text, &key, err));
        if (!take(text, ':'))
            return wm_log_fail(*text, "':'", err);
        WM_TRY(read_member(context, key, text, err));
    } while (take(text, ','));
    return take(text, '}') ? WM_OK : wm_log_fail(*text, "',' or '}'", err);
}
