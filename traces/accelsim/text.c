/* A kernel file in text: a header, then instruction lines. In a raw file each line names its block
 * and warp; in a grouped file they stand under headings. */
#include <inttypes.h>

#include "base/loose_text.h"
#include "traces/accelsim/forms.h"
#include "traces/accelsim/header.h"
#include "traces/lines.h"

/* What the next line that is not blank should be. */
typedef enum { HEADER, BLOCK_START, BLOCK_NAME, WARP_OR_END, COUNT, WARP_LINE, RAW_LINE } expecting;

static const char *const expected_texts[] = {[BLOCK_START] = "#BEGIN_TB",
                                             [BLOCK_NAME] = "'thread block = x,y,z'",
                                             [WARP_OR_END] = "'warp = N' or #END_TB",
                                             [COUNT] = "'insts = N'"};

typedef struct {
    wm_lines lines;
    wm_body *body;
    expecting next;
    uint64_t warp, lines_left;
} text_reader;

static wm_status fail_cut_short(const text_reader *reader, wm_error *err)
{
    if (reader->next != WARP_LINE)
        return wm_fail(err, WM_ERR_INPUT, "the trace is cut short: its last block has no #END_TB");
    return wm_fail(err, WM_ERR_INPUT,
                   "the trace is cut short: warp %" PRIu64 " lacks %" PRIu64
                   " of the instructions that it announced",
                   reader->warp, reader->lines_left);
}

/* Says more, where it can, about a line that is not what it should be. */
static wm_status explain(const text_reader *reader, wm_span line, wm_error *err)
{
    if (wm_accelsim_is_header_line(line))
        return wm_fail(err, WM_ERR_INPUT, "a second kernel starts here; give each its own file");
    if (reader->next == WARP_LINE &&
        (wm_span_skip(&line, "warp") || wm_span_skip(&line, "#END_TB")))
        return fail_cut_short(reader, err);
    return err->status;
}

static inline wm_status read_instruction(text_reader *reader, wm_span line, wm_error *err)
{
    if (WM_UNLIKELY(wm_body_line(reader->body, line, err) != WM_OK))
        return explain(reader, line, err);
    reader->lines.met_record = true;
    if (reader->next == WARP_LINE && --reader->lines_left == 0)
        reader->next = WARP_OR_END;
    return WM_OK;
}

static bool parse_position(wm_span text, uint64_t at[3])
{
    wm_span piece;
    for (uint32_t i = 0; i < 3; i++)
        if (!wm_span_split(&text, ",", &piece) || !wm_parse_unsigned(wm_span_trim(piece), &at[i]))
            return false;
    return !text.start;
}

/* Short warps make these lines common, so the tracer's own spelling is tried first. */
static inline bool parse_heading(wm_span line, const char *key, uint64_t *number)
{
    const size_t length = strlen(key);
    if (memcmp(line.start, key, length) == 0 && memcmp(line.start + length, " = ", 3) == 0) {
        const char *at = line.start + length + 3;
        if (wm_scan_decimal(&at, number) && *at == '\n')
            return true;
    }
    wm_span found;
    wm_span value;
    return wm_accelsim_split(line, &found, &value) && wm_span_is(found, key) &&
           wm_parse_unsigned(value, number);
}

/* block: "#BEGIN_TB" "thread block = x,y,z" ["cluster ..."...]
 *        ("warp = N" "insts = N" line...)... "#END_TB" */
static wm_status read_heading(text_reader *reader, wm_span line, wm_error *err)
{
    const expecting now = reader->next;
    if (now == WARP_OR_END && parse_heading(line, "warp", &reader->warp)) {
        reader->next = COUNT;
        return WM_OK;
    }
    if (now == COUNT && parse_heading(line, "insts", &reader->lines_left)) {
        reader->next = reader->lines_left ? WARP_LINE : WARP_OR_END;
        return reader->lines_left ? wm_body_start_warp(reader->body, reader->warp, err) : WM_OK;
    }
    wm_span key = wm_span_trim(line);
    wm_span value = {line.start, 0};
    wm_accelsim_split(line, &key, &value);
    uint64_t position[3];
    if (now == BLOCK_NAME && wm_span_is_phrase(key, "thread block") &&
        parse_position(value, position)) {
        reader->next = WARP_OR_END;
        reader->lines.met_record = true;
        return wm_body_start_block(reader->body, position, err);
    }
    if (now == WARP_OR_END && wm_span_is(key, "#END_TB")) {
        reader->next = BLOCK_START;
    } else if (now == BLOCK_START && wm_span_is(key, "#BEGIN_TB")) {
        reader->next = BLOCK_NAME;
    } else if (now != WARP_OR_END || !wm_span_skip(&key, "cluster ")) {
        wm_error_set(err, WM_ERR_INPUT, "expected %s but found '%.*s'; the trace is damaged",
                     expected_texts[now], WM_SPAN_ARGS(line));
        return explain(reader, line, err);
    }
    return WM_OK;
}

static wm_status read_header_line(text_reader *reader, wm_span line, wm_error *err)
{
    const wm_launch *launch = &reader->body->import->launch;
    if (line.start[0] == '-')
        return wm_body_header_line(reader->body, line, err);
    const bool grouped = wm_span_is(wm_span_trim(line), "#BEGIN_TB");
    const bool before_header = !launch->name && !wm_dim3_given(launch->grid);
    if (!grouped && (line.start[0] == '#' || before_header))
        return WM_OK;
    WM_TRY(wm_body_start(reader->body, !grouped, err));
    reader->next = grouped ? BLOCK_NAME : RAW_LINE;
    return grouped ? WM_OK : read_instruction(reader, line, err);
}

static inline wm_status read_line(text_reader *reader, wm_span line, wm_error *err)
{
    const char *start = wm_scan_spaces(line.start);
    line = (wm_span){start, line.length - (size_t)(start - line.start)};
    if (!line.length)
        return WM_OK;
    /* A number that was cut still looks like a number. */
    if (WM_UNLIKELY(reader->lines.unterminated) && !wm_span_is(wm_span_trim(line), "#END_TB"))
        return wm_fail(err, WM_ERR_INPUT, "the trace is cut short in the middle of this line");
    if (reader->next >= WARP_LINE)
        return read_instruction(reader, line, err);
    return reader->next == HEADER ? read_header_line(reader, line, err)
                                  : read_heading(reader, line, err);
}

static wm_status read_end(text_reader *reader, wm_error *err)
{
    if (reader->next == HEADER)
        return wm_body_start(reader->body, false, err);
    return reader->next == RAW_LINE || reader->next == BLOCK_START ? WM_OK
                                                                   : fail_cut_short(reader, err);
}

static wm_status read_lines(text_reader *reader, wm_error *err)
{
    for (;;) {
        wm_span line;
        WM_TRY(wm_lines_next(&reader->lines, &line, err));
        if ((line.start ? read_line(reader, line, err) : read_end(reader, err)) != WM_OK)
            return wm_lines_blame(&reader->lines, err);
        if (!line.start)
            return WM_OK;
    }
}

wm_status wm_accelsim_read_text(wm_input *input, wm_body *body, wm_error *err)
{
    text_reader reader = {.lines = {.input = input, .makes_spaces = true}, .body = body};
    const wm_status status = read_lines(&reader, err);
    wm_lines_free(&reader.lines);
    return status;
}
