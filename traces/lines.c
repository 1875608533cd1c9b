#include "traces/lines.h"

#include <inttypes.h>
#include <stdlib.h>

_Static_assert(WM_LINE_SLACK + 1 <= WM_PIECE_MARGIN, "the slack must fit after a piece");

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

static void replace_tabs(char *text, size_t length)
{
    const char *const end = text + length;
    while ((text = memchr(text, '\t', (size_t)(end - text))))
        *text = ' ';
}

static wm_status make_room(wm_lines *lines, size_t length, wm_error *err)
{
    return WM_RESERVE(lines->joined, length + 1 + WM_LINE_SLACK) ? WM_OK : wm_fail_memory(err);
}

/* Adds the next piece to the unfinished line, which is in `joined`. A short one moves to the
 * piece's margin, so that the piece need not be copied. */
static wm_status read_more(wm_lines *lines, bool *ended, wm_error *err)
{
    wm_piece piece;
    const wm_status status = wm_input_borrow(lines->input, &piece, err);
    if (status != WM_OK)
        return wm_fail(err, status, "%s (reading stopped in line %" PRIu64 ")", err->message,
                       lines->number + 1);
    const size_t length = unify_endings(lines, piece.bytes, piece.length);
    lines->unjudged += piece.length;
    if (lines->makes_spaces && length)
        replace_tabs(piece.bytes, length);
    if (lines->end <= WM_PIECE_MARGIN) {
        lines->bytes = memcpy(piece.bytes - lines->end, lines->joined.items, lines->end);
    } else {
        WM_TRY(make_room(lines, lines->end + length, err));
        lines->bytes = lines->joined.items;
        memcpy(lines->bytes + lines->end, piece.bytes, length);
    }
    lines->end += length;
    memset(lines->bytes + lines->end, '\n', 1 + WM_LINE_SLACK);
    *ended = piece.length == 0;
    return WM_OK;
}

/* Moves the unfinished line to the start of `joined`, since its piece is about to go. */
static wm_status keep_rest(wm_lines *lines, wm_error *err)
{
    const size_t length = lines->end - lines->start;
    /* A line that is there already has its room, so it stays where it is. */
    WM_TRY(make_room(lines, length, err));
    if (lines->bytes)
        memmove(lines->joined.items, lines->bytes + lines->start, length);
    lines->bytes = lines->joined.items;
    lines->start = 0;
    lines->end = length;
    return WM_OK;
}

/* A piece at a time, so that a line costs nothing more. A plain file is as long as it looks. */
static wm_status check_filler(wm_lines *lines, wm_error *err)
{
    const bool is_useful = lines->met_record || !wm_input_is_packed(lines->input);
    *(is_useful ? &lines->judged.useful : &lines->judged.filler) += lines->unjudged;
    lines->unjudged = 0;
    lines->met_record = false;
    return wm_filler_check(lines->judged, err) == WM_OK ? WM_OK : wm_lines_blame(lines, err);
}

wm_status wm_lines_refill(wm_lines *lines, wm_span *line, wm_error *err)
{
    WM_TRY(check_filler(lines, err));
    size_t length = lines->end - lines->start;
    const size_t limit = WM_MAX(lines->longest, WM_LINE_LIMIT);
    bool ended = false;
    while (length == lines->end - lines->start && !ended && length <= limit) {
        WM_TRY(keep_rest(lines, err));
        WM_TRY(read_more(lines, &ended, err));
        length = (size_t)((char *)memchr(lines->bytes + length, '\n', lines->end + 1 - length) -
                          lines->bytes);
    }
    if (ended && length == 0) {
        *line = (wm_span){0};
        return WM_OK;
    }
    lines->number++;
    if (length > limit) {
        wm_error_set(err, WM_ERR_LIMIT, "the line is longer than the limit of %zu MiB",
                     limit >> 20);
        return wm_lines_blame(lines, err);
    }
    *line = (wm_span){lines->bytes, length};
    lines->unterminated = ended;
    lines->start = length + !ended;
    return WM_OK;
}

wm_status wm_lines_blame(const wm_lines *lines, wm_error *err)
{
    return wm_error_blame(err, "%s:%" PRIu64 ": ", wm_input_name(lines->input), lines->number);
}

void wm_lines_free(wm_lines *lines)
{
    free(lines->joined.items);
    *lines = (wm_lines){0};
}

bool wm_any_line(wm_span text, bool (*test)(wm_span line))
{
    for (wm_span line; wm_span_split(&text, "\r\n", &line);)
        if (test(line))
            return true;
    return false;
}
