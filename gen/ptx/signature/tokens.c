#include "gen/ptx/signature/tokens.h"

#include <string.h>

static bool is_name_part(char c)
{
    return wm_is_name_character(c) || c == '$' || (c & 0x80);
}

size_t wm_source_name_length(wm_span text)
{
    size_t length = 0;
    while (length < text.length && is_name_part(text.start[length]))
        length++;
    return length && wm_is_digit(text.start[0]) ? 0 : length;
}

static bool starts(const wm_scanner *s, const char *at, const char *text)
{
    return (size_t)(s->end - at) >= strlen(text) && memcmp(at, text, strlen(text)) == 0;
}

/* Past the next `close` that no backslash escapes; a one-line thing also ends with its line. */
static const char *past(const wm_scanner *s, const char *at, const char *close, bool escapes)
{
    for (; at < s->end; at++) {
        if (starts(s, at, close))
            return at + strlen(close);
        if (*at == '\n' && !close[1])
            return at;
        if (escapes && *at == '\\' && at + 1 < s->end)
            at += starts(s, at + 1, "\r\n") ? 2 : 1;
    }
    return s->end;
}

static const char *skip_to_token(const wm_scanner *s, const char *at)
{
    while (at < s->end) {
        if (*at == '#' || (!s->is_python && starts(s, at, "//")))
            at = past(s, at, "\n", !s->is_python);
        else if (!s->is_python && starts(s, at, "/*"))
            at = past(s, at + 2, "*/", false);
        else if ((unsigned char)*at <= ' ' || *at == '\\')
            at++;
        else
            break;
    }
    return at;
}

static const char *token_end(const wm_scanner *s, const char *at)
{
    if (s->is_python && (starts(s, at, "\"\"\"") || starts(s, at, "'''")))
        return past(s, at + 3, *at == '"' ? "\"\"\"" : "'''", true);
    if (*at == '"' || *at == '\'')
        return past(s, at + 1, *at == '"' ? "\"" : "'", true);
    if (!is_name_part(*at))
        return at + 1 + (starts(s, at, "::") || starts(s, at, "<<"));
    const bool is_number = wm_is_digit(*at);
    while (at < s->end && (is_name_part(*at) || (is_number && *at == '\'')))
        at++;
    return at;
}

void wm_scan_next(wm_scanner *s)
{
    const char *at = skip_to_token(s, s->token.start + s->token.length);
    for (const char *passed = s->token.start; passed < at; passed++)
        s->line += *passed == '\n';
    s->token = (wm_span){at, at < s->end ? (size_t)(token_end(s, at) - at) : 0};
}

wm_scanner wm_scan(wm_span text, bool is_python)
{
    wm_span_skip(&text, WM_BYTE_ORDER_MARK);
    const char *start = text.length ? text.start : "";
    wm_scanner s = {{start, 0}, start + text.length, 1, is_python};
    wm_scan_next(&s);
    return s;
}

bool wm_scan_at_any(const wm_scanner *s, const char *words)
{
    wm_span rest = wm_span_of(words);
    for (wm_span word; wm_span_split(&rest, " ", &word);)
        if (wm_span_equal(word, s->token))
            return true;
    return false;
}

bool wm_scan_at_name(const wm_scanner *s)
{
    return wm_source_name_length(s->token) != 0;
}

bool wm_scan_accept(wm_scanner *s, const char *text)
{
    const bool found = wm_scan_at(s, text);
    if (found)
        wm_scan_next(s);
    return found;
}

/* Inside other brackets, < and > may be operators. */
wm_span wm_scan_group(wm_scanner *s)
{
    const wm_span first = s->token;
    size_t brackets = 0;
    size_t angles = 0;
    wm_span last;
    do {
        last = s->token;
        const int32_t c = last.length == 1 ? *last.start : ' ';
        brackets += c == '(' || c == '[' || c == '{';
        brackets -= brackets && (c == ')' || c == ']' || c == '}');
        angles += !brackets && !s->is_python && c == '<';
        angles -= !brackets && angles && c == '>';
        wm_scan_next(s);
    } while ((brackets || angles) && last.length);
    if (last.start == first.start)
        return first;
    return (wm_span){first.start + 1, (size_t)(last.start - first.start) - 1};
}

wm_span wm_scan_item(wm_scanner *s, const char *separator)
{
    const char *start = s->token.start;
    for (bool in_value = false; !wm_scan_done(s) && !wm_scan_at(s, separator);) {
        /* In a value, a < after a space is likelier to compare than to open a template. */
        if (in_value && wm_scan_at(s, "<") && s->token.start[-1] == ' ')
            wm_scan_next(s);
        else
            in_value |= wm_span_equal(wm_scan_group(s), wm_span_of("="));
    }
    const wm_span item = {start, (size_t)(s->token.start - start)};
    wm_scan_next(s);
    return item;
}
