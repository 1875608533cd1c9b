/* An input as numbered lines. LF, CRLF and CR all end a line. */
#ifndef WM_TRACES_LINES_H
#define WM_TRACES_LINES_H

#include <string.h>

#include "base/vector.h"
#include "traces/filler.h"
#include "traces/input.h"

/* After a line come a '\n' and at least WM_LINE_SLACK more bytes that may be read, so a scanner
 * needs no test for the end and can load whole words. */
enum { WM_LINE_LIMIT = 4 << 20, WM_LINE_SLACK = 32 };

/* Start it as {.input = input}. It does not own the input. */
typedef struct {
    wm_input *input;
    size_t longest;    /* whole MiB; it counts if it is above WM_LINE_LIMIT */
    bool makes_spaces; /* of tabs */
    bool met_record;   /* the caller sets this at each line that is no filler */
    uint64_t number;   /* of the latest line, from 1 */
    bool unterminated; /* the input ended in the middle of that line */
    char *bytes;       /* the input's latest piece, or `joined` */
    size_t start, end;
    WM_VECTOR(char) joined; /* a line that goes on in the next piece */
    bool after_return;      /* the last byte read was a CR */
    uint64_t unjudged;      /* the bytes read since `met_record` was last cleared */
    wm_filler_count judged;
} wm_lines;

/* Reads on until a whole line is there. */
wm_status wm_lines_refill(wm_lines *lines, wm_span *line, wm_error *err);

/* Gives the next line without its ending; line->start is NULL after the last. The text lasts until
 * the next call. */
static inline wm_status wm_lines_next(wm_lines *lines, wm_span *line, wm_error *err)
{
    if (lines->start < lines->end) {
        const char *start = lines->bytes + lines->start;
        const char *newline = memchr(start, '\n', lines->end - lines->start);
        if (newline) {
            *line = (wm_span){start, (size_t)(newline - start)};
            lines->start += line->length + 1;
            lines->number++;
            return WM_OK;
        }
    }
    return wm_lines_refill(lines, line, err);
}

/* Puts "FILE:LINE: " in front of an error that the latest line caused, and returns its status.
 * Failures of the system are left as they are. */
wm_status wm_lines_blame(const wm_lines *lines, wm_error *err);

void wm_lines_free(wm_lines *lines);

/* For telling formats apart: whether some line of `text` passes the test. */
bool wm_any_line(wm_span text, bool (*test)(wm_span line));

#endif
