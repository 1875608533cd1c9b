#include "gen/cuda/tokens.h"

#include <string.h>

static const char *skip_blanks(const char *at, const char *end)
{
    while (at < end) {
        const size_t left = (size_t)(end - at);
        if (left >= 2 && memcmp(at, "//", 2) == 0) {
            const char *newline = memchr(at, '\n', left);
            return newline ? newline : end;
        }
        if (left >= 2 && memcmp(at, "/*", 2) == 0) {
            const char *close = memmem(at + 2, left - 2, "*/", 2);
            at = close ? close + 2 : end;
        } else if (left >= 3 && (!memcmp(at, "\\\r\n", 3) || !memcmp(at, WM_BYTE_ORDER_MARK, 3))) {
            at += 3;
        } else if (left >= 2 && memcmp(at, "\\\n", 2) == 0) {
            at += 2;
        } else if (*at && strchr(" \t\r\f\v", *at)) {
            at++;
        } else {
            break;
        }
    }
    return at;
}

/* A literal that is not closed ends with its line. */
static const char *skip_literal(const char *at, const char *end)
{
    const char quote = *at++;
    for (; at < end && *at != '\n'; at++) {
        if (*at == quote)
            return at + 1;
        at += *at == '\\' && at + 1 < end;
    }
    return at;
}

wm_span wm_cuda_next_token(wm_span *rest)
{
    const char *end = rest->start + rest->length, *start = skip_blanks(rest->start, end);
    const char *at = start;
    if (at < end && wm_is_name_character(*at)) {
        while (at < end && (wm_is_name_character(*at) || (*at == '\'' && wm_is_digit(*start))))
            at++;
    } else if (at < end) {
        at = *at == '"' || *at == '\'' ? skip_literal(at, end) : at + 1;
    }
    *rest = (wm_span){at, (size_t)(end - at)};
    return (wm_span){start, (size_t)(at - start)};
}

bool wm_cuda_is_name(wm_span token)
{
    return wm_identifier_length(token) != 0;
}

bool wm_cuda_token_is(wm_span token, const char *text)
{
    return wm_span_equal(token, wm_span_of(text));
}

void wm_cuda_unquote(wm_span literal, wm_buffer *text)
{
    for (size_t i = 1; i + 1 < literal.length; i++) {
        char c = literal.start[i];
        if (c == '\\' && i + 4 < literal.length && wm_is_digit(literal.start[i + 1])) {
            const char *octal = literal.start + i + 1;
            c = (char)((octal[0] & 3) << 6 | (octal[1] & 7) << 3 | (octal[2] & 7));
            i += 3;
        } else if (c == '\\') {
            c = literal.start[++i];
        }
        wm_buffer_add(text, &c, 1);
    }
}
