#include "base/loose_text.h"

static bool is_same_letter(char a, char b)
{
    const int small = a | ' ';
    return a == b || (small == (b | ' ') && small >= 'a' && small <= 'z');
}

bool wm_span_is_alike(wm_span a, wm_span b)
{
    size_t same = 0;
    while (same < WM_MIN(a.length, b.length) && is_same_letter(a.start[same], b.start[same]))
        same++;
    return same == a.length && same == b.length;
}

bool wm_span_is_phrase(wm_span span, const char *words)
{
    size_t at = 0;
    for (; *words; words++) {
        const size_t from = at;
        while (*words == ' ' && at < span.length &&
               (span.start[at] == ' ' || span.start[at] == '\t'))
            at++;
        if (at == from && (at == span.length || !is_same_letter(span.start[at++], *words)))
            return false;
    }
    return at == span.length;
}

uint32_t wm_span_skip_title(wm_span *text, const char *start)
{
    wm_span rest = wm_span_trim(*text);
    wm_span title;
    if (!rest.length || wm_span_skip(&rest, start) || !wm_span_split(&rest, "\r\n", &title) ||
        !rest.start)
        return 0;
    rest = wm_span_trim(rest);
    const char *const first = rest.start;
    if (!wm_span_skip(&rest, start))
        return 0;
    uint32_t lines = 0;
    for (; text->start < first; text->start++, text->length--)
        lines += *text->start == '\n';
    return lines;
}
