#include "traces/rows/respell.h"

#include <string.h>

#include "base/utf8.h"

enum { RESPELT_HEAD = 8192 };

static const char *const phrases[] = {
    "MEMTRACE: ",
    "CTX 0x",
    "CTA ",
    "Kernel name ",
    "- LAUNCH -",
    "- warp ",
    "- grid size ",
    "- nregs ",
    "- 0x",
    "grid_launch_id ",
    "- grid launch id ",
    "- kernel_launch_id ",
};

static size_t join_blanks(char *text, size_t length)
{
    size_t kept = 0;
    for (size_t i = 0; i < length; i++)
        if (text[i] != ' ' && text[i] != '\t')
            text[kept++] = text[i];
        else if (kept && text[kept - 1] != ' ')
            text[kept++] = ' ';
    return kept;
}

static wm_span respell(char *text, size_t length)
{
    length = join_blanks(text, wm_utf8_plain_spaces(text, length));
    for (size_t at = 0; at < length; at++) {
        if (at && wm_is_name_character(text[at - 1]))
            continue;
        for (size_t i = 0; i < WM_ARRAY_LEN(phrases); i++)
            if ((text[at] | ' ') == (phrases[i][0] | ' ') &&
                wm_span_skip(&(wm_span){text + at, length - at}, phrases[i]))
                memcpy(text + at, phrases[i], strlen(phrases[i]));
    }
    return (wm_span){text, length};
}

wm_status wm_log_respell(wm_span *line, wm_buffer *copy, wm_error *err)
{
    if (!line->length)
        return WM_OK;
    wm_buffer_clear(copy);
    wm_buffer_add(copy, line->start, line->length);
    if (copy->failed)
        return wm_fail_memory(err);
    *line = respell(copy->bytes, copy->length);
    return WM_OK;
}

bool wm_log_passes(wm_span head, bool (*test)(wm_span head))
{
    char start[RESPELT_HEAD];
    const size_t length = WM_MIN(head.length, sizeof start);
    return test(head) || (length && test(respell(memcpy(start, head.start, length), length)));
}
