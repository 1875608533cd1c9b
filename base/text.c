#include "base/text.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NUMBER = 127, LONGEST_SUGGESTION = 63 };

static bool is_blank(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static int32_t lower(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

wm_span wm_span_of(const char *text)
{
    return (wm_span){text, strlen(text)};
}

wm_span wm_span_trim(wm_span span)
{
    while (span.length && is_blank(span.start[0]))
        span.start++, span.length--;
    while (span.length && is_blank(span.start[span.length - 1]))
        span.length--;
    return span;
}

bool wm_span_equal(wm_span a, wm_span b)
{
    return a.length == b.length && (!a.length || memcmp(a.start, b.start, a.length) == 0);
}

bool wm_span_contains(wm_span text, const char *part)
{
    return memmem(text.start, text.length, part, strlen(part)) != NULL;
}

bool wm_span_is(wm_span span, const char *word)
{
    for (size_t i = 0; i < span.length; i++)
        if (!word[i] || lower(span.start[i]) != lower(word[i]))
            return false;
    return !word[span.length];
}

bool wm_span_skip(wm_span *span, const char *prefix)
{
    const size_t length = strlen(prefix);
    if (span->length < length || !wm_span_is((wm_span){span->start, length}, prefix))
        return false;
    *span = wm_span_after(*span, length);
    return true;
}

/* A call of strchr for each character costs more than the search. */
static bool is_one_of(char c, const char *characters)
{
    while (*characters && *characters != c)
        characters++;
    return *characters != '\0';
}

bool wm_span_split(wm_span *rest, const char *separators, wm_span *piece)
{
    if (!rest->start)
        return false;
    size_t length = 0;
    while (length < rest->length && !is_one_of(rest->start[length], separators))
        length++;
    *piece = (wm_span){rest->start, length};
    *rest = length < rest->length ? (wm_span){rest->start + length + 1, rest->length - length - 1}
                                  : (wm_span){0};
    return true;
}

bool wm_parse_unsigned(wm_span span, uint64_t *value)
{
    const bool hex = span.length > 2 && span.start[0] == '0' && lower(span.start[1]) == 'x';
    const uint64_t radix = hex ? 16 : 10;
    uint64_t sum = 0;
    for (size_t i = hex ? 2 : 0; i < span.length; i++) {
        const int32_t c = lower(span.start[i]);
        const uint64_t digit = c >= '0' && c <= '9'   ? (uint64_t)(c - '0')
                               : c >= 'a' && c <= 'f' ? (uint64_t)(c - 'a' + 10)
                                                      : radix;
        if (digit >= radix || __builtin_mul_overflow(sum, radix, &sum) ||
            __builtin_add_overflow(sum, digit, &sum))
            return false;
    }
    *value = sum;
    return span.length > 0;
}

bool wm_parse_signed(wm_span span, int64_t *value)
{
    const bool negative = span.length && span.start[0] == '-';
    if (negative || (span.length && span.start[0] == '+'))
        span.start++, span.length--;
    uint64_t magnitude = 0;
    if (!wm_parse_unsigned(span, &magnitude) || magnitude > (uint64_t)INT64_MAX + negative)
        return false;
    *value = (int64_t)(negative ? 0 - magnitude : magnitude);
    return true;
}

bool wm_parse_real(wm_span span, double *value)
{
    char text[LONGEST_NUMBER + 1];
    if (!span.length || span.length > LONGEST_NUMBER)
        return false;
    memcpy(text, span.start, span.length);
    text[span.length] = '\0';
    if (strspn(text, "0123456789+-.eE") != span.length)
        return false;
    /* The program that embeds us may have set a locale with a decimal comma. */
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return false;
    char *end = NULL;
    *value = strtod_l(text, &end, plain);
    freelocale(plain);
    return *end == '\0' && isfinite(*value);
}

/* Insertions, deletions, replacements and swaps of neighbours, ignoring letter case. */
static size_t edit_distance(wm_span a, wm_span b)
{
    uint8_t cost[LONGEST_SUGGESTION + 1][LONGEST_SUGGESTION + 1];
    for (size_t i = 0; i <= a.length; i++)
        for (size_t j = 0; j <= b.length; j++) {
            size_t best = WM_MAX(i, j);
            if (i && j) {
                const bool differ = lower(a.start[i - 1]) != lower(b.start[j - 1]);
                best = (size_t)WM_MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
                best = WM_MIN(best, (size_t)cost[i - 1][j - 1] + differ);
            }
            if (i > 1 && j > 1 && a.start[i - 1] == b.start[j - 2] &&
                a.start[i - 2] == b.start[j - 1])
                best = WM_MIN(best, (size_t)cost[i - 2][j - 2] + 1);
            cost[i][j] = (uint8_t)best;
        }
    return cost[a.length][b.length];
}

void wm_suggestion_consider(wm_suggestion *suggestion, const char *candidate)
{
    const wm_span other = wm_span_of(candidate);
    if (suggestion->typed.length > LONGEST_SUGGESTION || other.length > LONGEST_SUGGESTION)
        return;
    const size_t distance = edit_distance(suggestion->typed, other);
    if (distance <= suggestion->typed.length / 3 &&
        (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}

size_t wm_identifier_length(wm_span text)
{
    size_t length = 0;
    while (length < text.length && wm_is_name_character(text.start[length]))
        length++;
    return length && wm_is_digit(text.start[0]) ? 0 : length;
}
