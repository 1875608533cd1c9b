/* Reading numbers and words out of text, the same way in every locale. */
#ifndef WM_BASE_TEXT_H
#define WM_BASE_TEXT_H

#include "base/common.h"

/* A piece of some other text. It does not end in NUL. */
typedef struct {
    const char *start;
    size_t length;
} wm_span;

/* The two arguments of printf's "%.*s". Long pieces are cut, since they go into messages. */
#define WM_SPAN_ARGS(span) (int)WM_MIN((span).length, 60), (span).start

#define WM_BYTE_ORDER_MARK "\xef\xbb\xbf"

static inline bool wm_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool wm_is_name_character(char c)
{
    return wm_is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/* All but its first `length` bytes. */
static inline wm_span wm_span_after(wm_span span, size_t length)
{
    return (wm_span){span.start + length, span.length - length};
}

wm_span wm_span_of(const char *text);
wm_span wm_span_trim(wm_span span);
/* The length of the C identifier that `text` starts with, or 0. */
size_t wm_identifier_length(wm_span text);
bool wm_span_equal(wm_span a, wm_span b);
/* Whether `part` is anywhere in the text. */
bool wm_span_contains(wm_span text, const char *part);
/* Compares in any letter case. */
bool wm_span_is(wm_span span, const char *word);
/* If *span starts with `prefix`, in any letter case, drops that from it and returns true. */
bool wm_span_skip(wm_span *span, const char *prefix);
/* Moves the piece before the first of `separators` from *rest to *piece. Returns false once the
 * last piece has been taken. Empty pieces count. */
bool wm_span_split(wm_span *rest, const char *separators, wm_span *piece);

/* The whole span must be the number: decimal, or for integers also 0x and hex. */
bool wm_parse_unsigned(wm_span span, uint64_t *value);
bool wm_parse_signed(wm_span span, int64_t *value);
bool wm_parse_real(wm_span span, double *value); /* finite only */

/* For "did you mean": keeps the nearest of the candidates that it is shown. */
typedef struct {
    wm_span typed;
    const char *best; /* NULL while none is near enough to be a slip of the hand */
    size_t distance;
} wm_suggestion;

void wm_suggestion_consider(wm_suggestion *suggestion, const char *candidate);

#endif
