/* One kernel file: a header, then instruction lines. In a raw file each line names its block and
 * warp; in a grouped file they stand under headings. */
#include <inttypes.h>
#include <stdlib.h>

#include "traces/accelsim/effects.h"
#include "traces/accelsim/header.h"
#include "traces/accelsim/roster.h"
#include "traces/lines.h"

/* In front of the PC there can be: block and warp (4 columns), cluster (7), SM and slot (2), and
 * the source line (1). Each combination that exists has its own sum. */
enum { BLOCK_COLUMNS = 4, CLUSTER_COLUMNS = 7, MOST_COLUMNS = 14, MASK_DIGITS = 8 };

/* What the next line that is not blank should be. */
typedef enum { HEADER, RAW_LINE, BLOCK_START, BLOCK_NAME, WARP_OR_END, COUNT, WARP_LINE } expecting;

static const char *const expected_texts[] = {[BLOCK_START] = "#BEGIN_TB",
                                             [BLOCK_NAME] = "'thread block = x,y,z'",
                                             [WARP_OR_END] = "'warp = N' or #END_TB",
                                             [COUNT] = "'insts = N'"};

typedef struct {
    wm_lines lines;
    wm_effects effects;
    expecting next;
    bool knows_columns, has_source_line;
    uint32_t column_count;
    wm_roster roster;
    /* Where a grouped file has got to. */
    uint64_t block, block_count, warp_number, lines_left;
    uint32_t warps_seen;
    wm_traced_warp warp;
    wm_code code;
} kernel_reader;

static wm_launch *launch_of(const kernel_reader *reader)
{
    return &reader->effects.import->launch;
}

static wm_status number_block(const kernel_reader *reader, const uint64_t at[3], uint64_t *block,
                              wm_error *err)
{
    const wm_dim3 grid = launch_of(reader)->grid;
    if (at[0] >= grid.x || at[1] >= grid.y || at[2] >= grid.z)
        return wm_fail(err, WM_ERR_INPUT,
                       "block %" PRIu64 ",%" PRIu64 ",%" PRIu64
                       " is outside the header's grid of %s",
                       at[0], at[1], at[2], wm_dim3_format(grid).text);
    *block = at[0] + grid.x * (at[1] + grid.y * at[2]);
    return WM_OK;
}

static wm_status check_warp(const kernel_reader *reader, uint64_t number, wm_error *err)
{
    const wm_launch *launch = launch_of(reader);
    if (number < wm_launch_warps_per_block(launch))
        return WM_OK;
    return wm_fail(err, WM_ERR_INPUT, "warp %" PRIu64 " is outside the header's block of %s",
                   number, wm_dim3_format(launch->block).text);
}

static wm_status learn_columns(kernel_reader *reader, const char *line, wm_error *err)
{
    uint32_t count = 0;
    WM_TRY(wm_code_count_columns(line, &count, err));
    const bool has_cluster = count >= BLOCK_COLUMNS + CLUSTER_COLUMNS;
    const uint32_t others = count - (has_cluster ? CLUSTER_COLUMNS : 0);
    if (others > MOST_COLUMNS - CLUSTER_COLUMNS)
        return wm_fail(err, WM_ERR_INPUT,
                       "%u columns stand before the PC, which no known tracer writes", count);
    if (reader->next == RAW_LINE && count < BLOCK_COLUMNS)
        return wm_fail(
            err, WM_ERR_INPUT,
            "this instruction names no block and warp, and no #BEGIN_TB comes before it");
    reader->knows_columns = true;
    reader->column_count = count;
    reader->has_source_line = others % 2;
    return WM_OK;
}

static wm_status set_source_line(kernel_reader *reader, wm_instruction *instruction, uint64_t line,
                                 wm_error *err)
{
    instruction->line = line;
    instruction->location = WM_NONE;
    if (line == 0 || line > UINT32_MAX)
        return WM_OK;
    return wm_import_location(reader->effects.import, wm_span_of(""), (uint32_t)line,
                              &instruction->location, err);
}

static wm_status find_raw_warp(kernel_reader *reader, const uint64_t columns[BLOCK_COLUMNS],
                               wm_traced_warp **warp, wm_error *err)
{
    uint64_t block = 0;
    WM_TRY(number_block(reader, columns, &block, err));
    WM_TRY(check_warp(reader, columns[3], err));
    return wm_roster_find(&reader->roster, reader->effects.import, block, (uint32_t)columns[3],
                          warp, err);
}

/* line: COLUMN... PC MASK instruction [addresses] [trailer] */
static wm_status read_instruction(kernel_reader *reader, const char *at, const char *end,
                                  wm_error *err)
{
    const bool is_first = !reader->knows_columns;
    if (WM_UNLIKELY(is_first))
        WM_TRY(learn_columns(reader, at, err));
    uint64_t columns[MOST_COLUMNS];
    columns[0] = columns[1] = columns[2] = columns[3] = 0;
    uint64_t last_column = 0;
    for (uint32_t i = 0; i < reader->column_count; i++) {
        if (!wm_scan_decimal(&at, &last_column))
            return wm_scan_fail(at, "a number in each column before the PC", err);
        columns[i] = last_column;
    }
    uint64_t pc = 0;
    uint64_t mask = 0;
    if (!wm_scan_hex(&at, at, &pc))
        return wm_scan_fail(at, "a PC", err);
    const char *const mask_text = at;
    if (!wm_scan_hex(&at, at, &mask) || at - mask_text <= MASK_DIGITS || mask > UINT32_MAX)
        return wm_scan_fail(mask_text, "a mask of 8 hex digits and an instruction", err);
    wm_instruction *instruction = NULL;
    WM_TRY(wm_code_find(&reader->code, pc, &at, end, &instruction, err));
    const bool is_plain = instruction->opcode.role == WM_SASS_PLAIN && !instruction->has_addresses;
    if (WM_UNLIKELY(is_first) && !instruction->has_addresses)
        reader->effects.trailers = *at == '\n' ? WM_TRAILERS_NEVER : WM_TRAILERS_ALWAYS;
    if (reader->has_source_line && last_column != instruction->line)
        WM_TRY(set_source_line(reader, instruction, last_column, err));

    wm_traced_warp *warp = &reader->warp;
    if (reader->next == RAW_LINE)
        WM_TRY(find_raw_warp(reader, columns, &warp, err));
    WM_TRY(wm_traced_warp_add(warp, reader->effects.import, instruction, (uint32_t)mask, err));
    if (!mask || is_plain)
        return WM_OK;
    return wm_effects_apply(&reader->effects, warp, instruction, (uint32_t)mask, at, err);
}

static wm_status fail_cut_short(const kernel_reader *reader, wm_error *err)
{
    if (reader->next != WARP_LINE)
        return wm_fail(err, WM_ERR_INPUT, "the trace is cut short: its last block has no #END_TB");
    return wm_fail(err, WM_ERR_INPUT,
                   "the trace is cut short: warp %" PRIu64 " lacks %" PRIu64
                   " of the instructions that it announced",
                   reader->warp_number, reader->lines_left);
}

static wm_status read_body_line(kernel_reader *reader, wm_span line, wm_error *err)
{
    const wm_status status = read_instruction(reader, line.start, line.start + line.length, err);
    /* REPLAY_START and REPLAY_END bracket a shortened spin loop. They count only as lines. */
    if (WM_UNLIKELY(status != WM_OK) &&
        !(status == WM_ERR_INPUT && memmem(line.start, line.length, " REPLAY_", 8))) {
        if (wm_accelsim_is_header_line(line))
            return wm_fail(err, status, "a second kernel starts here; give each its own file");
        if (reader->next == WARP_LINE &&
            (wm_span_skip(&line, "warp") || wm_span_skip(&line, "#END_TB")))
            return fail_cut_short(reader, err);
        return status;
    }
    if (reader->next == RAW_LINE || --reader->lines_left)
        return WM_OK;
    reader->next = WARP_OR_END;
    return wm_traced_warp_flush(&reader->warp, reader->effects.import, err);
}

static bool parse_position(wm_span text, uint64_t at[3])
{
    wm_span piece;
    for (uint32_t i = 0; i < 3; i++)
        if (!wm_span_split(&text, ",", &piece) || !wm_parse_unsigned(wm_span_trim(piece), &at[i]))
            return false;
    return !text.start;
}

static wm_status start_block(kernel_reader *reader, const uint64_t at[3], wm_error *err)
{
    const uint64_t previous = reader->block;
    WM_TRY(number_block(reader, at, &reader->block, err));
    if ((reader->block_count && reader->block == previous) ||
        reader->block_count == wm_dim3_volume(launch_of(reader)->grid))
        return wm_fail(err, WM_ERR_INPUT, "a block is listed twice; the trace is damaged");
    reader->block_count++;
    reader->warps_seen = 0;
    reader->next = WARP_OR_END;
    return WM_OK;
}

static wm_status start_warp(kernel_reader *reader, wm_error *err)
{
    reader->next = reader->lines_left ? WARP_LINE : WARP_OR_END;
    if (!reader->lines_left)
        return WM_OK;
    WM_TRY(check_warp(reader, reader->warp_number, err));
    const uint32_t number = (uint32_t)reader->warp_number;
    if (reader->warps_seen >> number & 1)
        return wm_fail(err, WM_ERR_INPUT, "warp %u is listed twice; the trace is damaged", number);
    reader->warps_seen |= 1U << number;
    reader->warp = (wm_traced_warp){.block = reader->block, .number = number};
    return WM_OK;
}

/* block: "#BEGIN_TB" "thread block = x,y,z" ("warp = N" "insts = N" line...)... "#END_TB" */
static wm_status read_heading(kernel_reader *reader, wm_span line, wm_error *err)
{
    wm_span key = wm_span_trim(line);
    wm_span value = {line.start, 0};
    wm_accelsim_split(line, &key, &value);
    uint64_t position[3];
    const expecting now = reader->next;
    if (now == COUNT && wm_span_is(key, "insts") && wm_parse_unsigned(value, &reader->lines_left))
        return start_warp(reader, err);
    if (now == BLOCK_NAME && wm_span_is(key, "thread block") && parse_position(value, position))
        return start_block(reader, position, err);
    if (now == WARP_OR_END && wm_span_is(key, "warp") &&
        wm_parse_unsigned(value, &reader->warp_number))
        reader->next = COUNT;
    else if (now == WARP_OR_END && wm_span_is(key, "#END_TB"))
        reader->next = BLOCK_START;
    else if (now == BLOCK_START && wm_span_is(key, "#BEGIN_TB"))
        reader->next = BLOCK_NAME;
    else if (now != WARP_OR_END || !wm_span_skip(&key, "cluster "))
        return wm_fail(err, WM_ERR_INPUT, "expected %s but found '%.*s'; the trace is damaged",
                       expected_texts[now], WM_SPAN_ARGS(line));
    return WM_OK;
}

static wm_status read_header_line(kernel_reader *reader, wm_span line, wm_error *err)
{
    wm_launch *launch = launch_of(reader);
    if (line.start[0] == '-')
        return wm_accelsim_header_line(line, &reader->effects.windows, launch, err);
    const bool grouped = wm_span_is(wm_span_trim(line), "#BEGIN_TB");
    const bool before_header = !launch->name && !wm_dim3_given(launch->grid);
    if (!grouped && (line.start[0] == '#' || before_header))
        return WM_OK;
    WM_TRY(wm_accelsim_header_end(launch, err));
    reader->next = grouped ? BLOCK_NAME : RAW_LINE;
    return grouped ? WM_OK : read_body_line(reader, line, err);
}

static wm_status read_line(kernel_reader *reader, wm_span line, wm_error *err)
{
    const char *start = wm_scan_spaces(line.start);
    line = (wm_span){start, line.length - (size_t)(start - line.start)};
    if (!line.length)
        return WM_OK;
    if (reader->next == HEADER && memchr(line.start, '\0', line.length))
        return wm_fail(err, WM_ERR_INPUT,
                       "binary data follows the header, as in a .tracez file, which warpmem does "
                       "not read; run Accel-Sim's post-processor with --text");
    /* A number that was cut still looks like a number. */
    if (reader->lines.unterminated && !wm_span_is(wm_span_trim(line), "#END_TB"))
        return wm_fail(err, WM_ERR_INPUT, "the trace is cut short in the middle of this line");
    if (reader->next == WARP_LINE || reader->next == RAW_LINE)
        return read_body_line(reader, line, err);
    return reader->next == HEADER ? read_header_line(reader, line, err)
                                  : read_heading(reader, line, err);
}

static wm_status read_end(kernel_reader *reader, wm_error *err)
{
    wm_launch *launch = launch_of(reader);
    if (reader->next == HEADER)
        WM_TRY(wm_accelsim_header_end(launch, err));
    else if (reader->next != RAW_LINE && reader->next != BLOCK_START)
        return fail_cut_short(reader, err);
    WM_TRY(wm_roster_flush(&reader->roster, reader->effects.import, err));
    const uint64_t blocks = reader->block_count + reader->roster.first_warps;
    if (blocks < wm_dim3_volume(launch->grid))
        WM_TRY(wm_launch_note(launch, WM_NOTE_NOT_ANALYZED, err,
                              "the trace holds only %" PRIu64 " of the grid's %" PRIu64
                              " blocks, so it was filtered or cut",
                              blocks, wm_dim3_volume(launch->grid)));
    return wm_effects_write_notes(&reader->effects, err);
}

static wm_status read_file(kernel_reader *reader, wm_error *err)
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

wm_status wm_accelsim_read(wm_input *input, const wm_accelsim_copies *copies, wm_kernel **kernel,
                           wm_error *err)
{
    kernel_reader *reader = calloc(1, sizeof *reader);
    wm_import *import = wm_import_new(WM_SPOOL_MEMORY, err);
    wm_status status = !reader ? wm_fail_memory(err) : !import ? err->status : WM_OK;
    if (reader && import) {
        reader->lines.input = input;
        reader->effects = (wm_effects){.import = import, .copies = copies};
        status = read_file(reader, err);
        wm_lines_free(&reader->lines);
        wm_roster_free(&reader->roster);
        wm_code_free(&reader->code);
    }
    free(reader);
    wm_input_close(input);
    if (status == WM_OK)
        return wm_import_finish(import, kernel, err);
    wm_import_free(import);
    return status;
}

static bool sniff_kernel(wm_span head)
{
    return wm_any_line(head, wm_accelsim_is_header_line);
}

static wm_status open_kernel(wm_input *input, wm_source **source, wm_error *err)
{
    wm_kernel *kernel = NULL;
    WM_TRY(wm_accelsim_read(input, &(wm_accelsim_copies){0}, &kernel, err));
    return wm_source_of_kernel(kernel, source, err);
}

const wm_trace_format wm_accelsim_format = {"Accel-Sim", sniff_kernel, open_kernel};
