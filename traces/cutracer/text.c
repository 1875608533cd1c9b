/* CUTracer's text form:
 *
 *     CTX 0x5a10 - kernel_launch_id 0 - CTA 1,0,0 - warp 3 - PC 112 - LDG.E R4, [R2.64] ;:
 *       Memory Addresses:
 *       * T00: 0x00007f1200000000 T01: 0x00007f1200000004
 *
 * A blank line ends the lanes. Those with address 0 are left out. */
#include "base/loose_text.h"
#include "traces/cutracer/cutracer.h"
#include "traces/cutracer/reader.h"
#include "traces/rows/log_text.h"
#include "traces/rows/respell.h"

typedef enum { BETWEEN_RECORDS, AFTER_HEADING, IN_LANES, AFTER_DAMAGE } position;

typedef struct {
    wm_cutracer_reader common;
    position now;
    bool started; /* whatever precedes the first heading is passed over */
    wm_cutracer_origin origin;
    wm_sass_record record;
    wm_buffer opcode, respelt;
    /* Blank lines: after the heading, as when a transfer has doubled all line ends, and in a row.
     */
    uint64_t spacing, blanks;
    uint64_t next_lane;
} text_reader;

static bool is_heading(wm_span line)
{
    wm_log_skip_spaces(&line);
    return wm_span_skip(&line, "CTX 0x") && wm_log_has_number_after(line, " - warp ") &&
           !wm_span_contains(line, "grid_launch_id") && !wm_span_contains(line, " - 0x");
}

static wm_status take_number(wm_span *line, const char *name, uint64_t *number, wm_error *err)
{
    wm_span field;
    if (!wm_span_skip(line, name) || !wm_log_cut(line, " - ", &field))
        return wm_log_fail(*line, name, err);
    return wm_log_number(field, "a number", number, err);
}

/* Only a memory record's heading has both a launch's number and a colon at its end. */
static wm_status read_heading(text_reader *reader, wm_span line, wm_error *err)
{
    reader->started = reader->common.records.holder->lines.met_record = true;
    reader->now = BETWEEN_RECORDS;
    if (!wm_span_contains(line, " - kernel_launch_id ") || line.start[line.length - 1] != ':')
        return WM_OK;
    wm_sass_record *record = &reader->record;
    wm_span place;
    *record = (wm_sass_record){.has_pc = true};
    WM_TRY(take_number(&line, "CTX ", &reader->origin.context, err));
    WM_TRY(take_number(&line, "kernel_launch_id ", &reader->origin.id, err));
    if (!wm_span_skip(&line, "CTA ") || !wm_log_cut(&line, " - ", &place))
        return wm_log_fail(line, "CTA", err);
    WM_TRY(wm_log_place(place, "a block's x,y,z", &record->row.block, err));
    WM_TRY(take_number(&line, "warp ", &record->row.member.x, err));
    WM_TRY(take_number(&line, "PC ", &record->pc, err));
    line.length--;
    const wm_span opcode = wm_cutracer_opcode(line);
    wm_buffer_clear(&reader->opcode);
    wm_buffer_add(&reader->opcode, opcode.start, opcode.length);
    record->opcode = wm_buffer_span(&reader->opcode);
    reader->now = AFTER_HEADING;
    reader->next_lane = 0;
    return reader->opcode.failed ? wm_fail_memory(err) : WM_OK;
}

/* lanes: ["*"] ("T" NN ": " ADDRESS)... */
static wm_status read_lanes(text_reader *reader, wm_span line, wm_error *err)
{
    wm_span_skip(&line, "*");
    for (wm_log_skip_spaces(&line); line.length; wm_log_skip_spaces(&line)) {
        const wm_span entry = line;
        wm_span digits;
        uint64_t lane = 0;
        if (!wm_span_skip(&line, "T") || !wm_log_cut(&line, ":", &digits) ||
            !wm_parse_unsigned(digits, &lane) || lane < reader->next_lane ||
            lane >= WM_WARP_LANES ||
            (wm_log_skip_spaces(&line),
             !wm_log_take_address(&line, &reader->record.row.addresses[lane])))
            return wm_log_fail(entry, "a further lane and its address, or a blank line", err);
        reader->next_lane = lane + 1;
    }
    return WM_OK;
}

static wm_status read_line(text_reader *reader, wm_span line, wm_error *err)
{
    if (reader->common.records.holder->lines.unterminated)
        return wm_fail(err, WM_ERR_INPUT, "the trace is cut short in the middle of this line");
    line = wm_span_trim(line);
    const uint64_t blanks_before = reader->blanks;
    reader->blanks = line.length ? 0 : blanks_before + 1;
    if (!line.length && (reader->now != IN_LANES || reader->blanks <= reader->spacing))
        return WM_OK;
    if (reader->now == AFTER_HEADING) {
        reader->now = IN_LANES;
        reader->spacing = blanks_before;
        return wm_span_is_phrase(line, "Memory Addresses:")
                   ? WM_OK
                   : wm_log_fail(line, "'Memory Addresses:'", err);
    }
    if (reader->now == IN_LANES && line.length)
        return read_lanes(reader, line, err);
    if (reader->now == IN_LANES) {
        reader->now = BETWEEN_RECORDS;
        return wm_cutracer_add(&reader->common, reader->origin, &reader->record, err);
    }
    if (wm_span_skip(&(wm_span){line.start, line.length}, "CTX"))
        WM_TRY(wm_log_respell(&line, &reader->respelt, err));
    if (is_heading(line))
        return read_heading(reader, line, err);
    const wm_span whole = line;
    if (!reader->started || reader->now == AFTER_DAMAGE || wm_span_skip(&line, "* Reg") ||
        wm_span_skip(&line, "* UR"))
        return WM_OK;
    return wm_log_fail(whole, "a record's heading", err);
}

static wm_status take_line(void *context, wm_span line, wm_error *err)
{
    text_reader *reader = context;
    if (read_line(reader, line, err) == WM_OK)
        return WM_OK;
    reader->now = AFTER_DAMAGE;
    return wm_holder_bad_line(reader->common.records.holder, err);
}

static wm_status read_text(text_reader *reader, wm_error *err)
{
    wm_holder *holder = reader->common.records.holder;
    WM_TRY(wm_holder_each_line(holder, take_line, reader, err));
    if (reader->now == AFTER_HEADING || reader->now == IN_LANES) {
        wm_error_set(err, WM_ERR_INPUT,
                     "the trace is cut short: no blank line ends its last record");
        WM_TRY(wm_holder_bad_line(holder, err));
    }
    return wm_cutracer_end(&reader->common, err);
}

static wm_status fill(wm_holder *holder, wm_error *err)
{
    text_reader reader = {.common.records.holder = holder};
    const wm_status status = read_text(&reader, err);
    wm_records_free(&reader.common.records);
    wm_buffer_free(&reader.opcode);
    wm_buffer_free(&reader.respelt);
    return status;
}

static wm_status open_text(wm_input *input, wm_source **source, wm_error *err)
{
    return wm_cutracer_open(input, fill, source, err);
}

static bool has_heading(wm_span head)
{
    return wm_span_contains(head, "CTX 0x") && wm_any_line(head, is_heading);
}

static bool sniff_text(wm_span head)
{
    return wm_log_passes(head, has_heading);
}

const wm_trace_format wm_cutracer_text_format = {.name = "CUTracer text",
                                                 .sniff = sniff_text,
                                                 .open = open_text,
                                                 .launch_number = wm_cutracer_launch_number,
                                                 .follows_output = true};
