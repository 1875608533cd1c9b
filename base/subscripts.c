#include "base/subscripts.h"

#include <string.h>

wm_span wm_code_of_line(const char *line)
{
    const char *comment = strstr(line, "//");
    return wm_span_trim((wm_span){line, comment ? (size_t)(comment - line) : strlen(line)});
}

static bool take_subscript(wm_span *rest, wm_span *subscript)
{
    const wm_span text = wm_span_trim(*rest);
    if (!text.length || text.start[0] != '[')
        return false;
    size_t depth = 0;
    for (size_t i = 0; i < text.length; i++) {
        depth += text.start[i] == '[';
        if (text.start[i] == ']' && --depth == 0) {
            const char *after = text.start + i + 1;
            *subscript = (wm_span){text.start + 1, i - 1};
            *rest = (wm_span){after, rest->length - (size_t)(after - rest->start)};
            return true;
        }
    }
    return false;
}

static bool selects_member(wm_span before)
{
    before = wm_span_trim(before);
    const char *end = before.start + before.length;
    return (before.length >= 1 && end[-1] == '.') ||
           (before.length >= 2 && end[-2] == '-' && end[-1] == '>');
}

bool wm_next_mention(wm_span *rest, const char *name, wm_mention *mention)
{
    for (size_t at = 0, end = 0; at < rest->length; at = WM_MAX(end, at + 1)) {
        for (end = at; end < rest->length && wm_is_name_character(rest->start[end]);)
            end++;
        const wm_span before = {rest->start, at};
        const wm_span word = {rest->start + at, end - at};
        if (!word.length || !wm_span_equal(word, wm_span_of(name)) || selects_member(before))
            continue;
        *mention = (wm_mention){.before = before};
        *rest = wm_span_after(*rest, end);
        while (mention->count < WM_MOST_SUBSCRIPTS &&
               take_subscript(rest, &mention->subscripts[mention->count]))
            mention->count++;
        return true;
    }
    return false;
}
