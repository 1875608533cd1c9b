#include "traces/lines.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/vector.h"

/* Small enough to stay in the processor's cache while it is parsed. */
enum { READ_BYTES = 128 * 1024 };

/* Turns CRLF and CR into LF in place, and returns the new length. */
static size_t unify_endings(wm_lines *lines, char *text, size_t length)
{
    if (!lines->after_return && !memchr(text, '\r', length))
        return length;
    size_t kept = 0;
    for (size_t i = 0; i < length; i++) {
        const char c = text[i];
        if (c == '\r')
            text[kept++] = '\n';
        else if (c != '\n' || !lines->after_return)
            text[kept++] = c;
        lines->after_return = c == '\r';
    }
    return kept;
}

/* Appends to the buffer. A fault of the input waits until the text before it has been used. */
static wm_status read_more(wm_lines *lines, bool *ended, wm_error *err)
{
    const size_t wanted = lines->end + READ_BYTES + 1 + WM_LINE_SLACK;
    if (wanted > lines->capacity && !wm_vector_grow(&lines->bytes, &lines->capacity, wanted, 1))
        return wm_fail_memory(err);
    size_t got = 0;
    const wm_status status =
        wm_input_read(lines->input, lines->bytes + lines->end, READ_BYTES, &got, err);
    if (status != WM_OK && got == 0)
        return wm_fail(err, status, "%s (reading stopped in line %" PRIu64 ")", err->message,
                       lines->number + 1);
    lines->end += unify_endings(lines, lines->bytes + lines->end, got);
    memset(lines->bytes + lines->end, '\n', 1 + WM_LINE_SLACK);
    *ended = got == 0;
    return WM_OK;
}

wm_status wm_lines_refill(wm_lines *lines, wm_span *line, wm_error *err)
{
    lines->end -= lines->start;
    if (lines->end)
        memmove(lines->bytes, lines->bytes + lines->start, lines->end);
    lines->start = 0;
    size_t length = lines->end;
    bool ended = false;
    while (length == lines->end && !ended && length <= WM_LINE_LIMIT) {
        WM_TRY(read_more(lines, &ended, err));
        length = (size_t)((char *)memchr(lines->bytes + length, '\n', lines->end + 1 - length) -
                          lines->bytes);
    }
    if (ended && length == 0) {
        *line = (wm_span){0};
        return WM_OK;
    }
    lines->number++;
    if (length > WM_LINE_LIMIT) {
        wm_error_set(err, WM_ERR_LIMIT, "the line is longer than the limit of %d MiB",
                     WM_LINE_LIMIT >> 20);
        return wm_lines_blame(lines, err);
    }
    *line = (wm_span){lines->bytes, length};
    lines->unterminated = ended;
    lines->start = length + !ended;
    return WM_OK;
}

wm_status wm_lines_blame(const wm_lines *lines, wm_error *err)
{
    if (err->status == WM_ERR_MEMORY || err->status == WM_ERR_IO)
        return err->status;
    return wm_error_prefix(err, "%s:%" PRIu64 ": ", wm_input_name(lines->input), lines->number);
}

void wm_lines_free(wm_lines *lines)
{
    free(lines->bytes);
    *lines = (wm_lines){0};
}

bool wm_any_line(wm_span text, bool (*test)(wm_span line))
{
    for (wm_span line; wm_span_split(&text, "\r\n", &line);)
        if (test(line))
            return true;
    return false;
}
