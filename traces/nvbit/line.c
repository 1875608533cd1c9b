#include "traces/nvbit/line.h"

#include "traces/rows/log_text.h"

static const char prefix[] = "MEMTRACE: CTX ";

/* Moves the next field of *rest to *field. */
static bool next_field(wm_span *rest, wm_span *field)
{
    if (!rest->start)
        return false;
    if (!wm_log_cut(rest, " - ", field)) {
        *field = *rest;
        *rest = (wm_span){0};
    }
    return true;
}

/* ---- Records ---- */

static wm_status fail_shape(wm_span lanes, wm_error *err)
{
    return wm_fail(err, WM_ERR_INPUT,
                   "the lanes are in an unknown form, '%.*s'; a record must end in 32 of 0xADDRESS "
                   "or of ThreadN,0xDATA,0xADDRESS",
                   WM_SPAN_ARGS(lanes));
}

/* Takes "ThreadN,DATA," off the front. */
static bool skip_thread_and_data(wm_span *text, uint32_t lane)
{
    wm_span number;
    wm_span data;
    uint64_t thread = 0;
    return wm_span_skip(text, "Thread") && wm_span_split(text, ",", &number) &&
           wm_parse_unsigned(number, &thread) && thread % WM_WARP_LANES == lane &&
           (wm_log_take_address(text, &(uint64_t){0})
                ? wm_span_split(text, ",", &data)
                : wm_span_split(text, ", ", &data) && wm_span_skip(&data, "0x")) &&
           text->start;
}

/* A title in front of the lanes must not say that they end in anything but addresses. */
static bool promises_addresses(wm_span title, bool has_data)
{
    wm_span rest = title;
    const bool names_them = wm_log_cut(&rest, "addr", NULL) || wm_log_cut(&rest, "Addr", NULL) ||
                            wm_log_cut(&rest, "ADDR", NULL);
    return names_them ? !memchr(rest.start, ',', rest.length) : has_data;
}

/* lanes: [TITLE ":"] ("0xADDRESS" | "ThreadN,0xDATA,0xADDRESS") x 32 */
static wm_status read_lanes(wm_span text, uint64_t addresses[WM_WARP_LANES], wm_error *err)
{
    const wm_span whole = text;
    wm_span title = {0};
    const bool has_title = wm_log_cut(&text, ":", &title) && !wm_span_contains(title, "0x");
    text = has_title ? wm_span_trim(text) : whole;
    const bool has_data = text.length && (text.start[0] | ' ') == 't';
    if (has_title && !promises_addresses(title, has_data))
        return fail_shape(whole, err);
    for (uint32_t lane = 0; lane < WM_WARP_LANES; lane++) {
        const wm_span before = text;
        if ((has_data && !skip_thread_and_data(&text, lane)) ||
            !wm_log_take_address(&text, &addresses[lane]) ||
            (text.length && text.start[0] != ' ' && text.start[0] != '\t')) {
            if (lane == 0 && memchr(before.start, ' ', before.length))
                return fail_shape(whole, err);
            return wm_fail(err, WM_ERR_INPUT,
                           "the record has only %u whole addresses of 32; the trace is %s", lane,
                           memchr(before.start, ' ', before.length) ? "damaged" : "cut short");
        }
        wm_log_skip_spaces(&text);
    }
    return text.length ? fail_shape(text, err) : WM_OK;
}

/* The opcode is the first field of one word. One in capitals goes before any other. */
static bool is_better_opcode(wm_span field, wm_span best)
{
    return wm_identifier_length(field) && !memchr(field.start, ' ', field.length) &&
           (!best.start || (field.start[0] <= 'Z' && best.start[0] > 'Z'));
}

enum { SEEN_BLOCK = 1, SEEN_WARP = 2 };

static wm_status read_record_field(wm_span field, wm_nvbit_line *line, uint32_t *seen,
                                   wm_error *err)
{
    wm_sass_record *record = &line->record;
    if (wm_span_skip(&field, "CTA ")) {
        *seen |= SEEN_BLOCK;
        return wm_log_place(field, "a block's x,y,z", &record->row.block, err);
    }
    if (wm_span_skip(&field, "warp ")) {
        *seen |= SEEN_WARP;
        return wm_log_number(field, "a warp's number", &record->row.member.x, err);
    }
    if (wm_span_skip(&field, "grid_launch_id ")) {
        line->has_id = true;
        return wm_log_number(field, "a launch's number", &line->id, err);
    }
    if (wm_span_skip(&field, "CTX "))
        return wm_log_number(field, "a context", &line->context, err);
    if (wm_span_skip(&field, "pc ")) {
        record->has_pc = true;
        return wm_log_number(field, "a PC", &record->pc, err);
    }
    if (wm_span_contains(field, prefix) || wm_span_contains(field, "CTA "))
        return wm_fail(err, WM_ERR_INPUT, "a record starts inside another; the trace is damaged");
    if (wm_span_contains(field, " 0x") && wm_span_skip(&field, "0x"))
        return wm_fail(err, WM_ERR_INPUT,
                       "the record has two lists of lanes, and either could be the addresses");
    if (is_better_opcode(field, record->opcode))
        record->opcode = field;
    return WM_OK;
}

/* record: FIELD (" - " FIELD)... " - " lanes */
static wm_status read_record(wm_span text, wm_nvbit_line *line, wm_error *err)
{
    uint32_t seen = 0;
    for (wm_span field; wm_log_cut(&text, " - ", &field);)
        WM_TRY(read_record_field(field, line, &seen, err));
    if (seen != (SEEN_BLOCK | SEEN_WARP) || !line->record.opcode.start)
        return wm_fail(err, WM_ERR_INPUT, "the record has no %s; the trace is cut short or damaged",
                       !(seen & SEEN_BLOCK)  ? "CTA"
                       : !(seen & SEEN_WARP) ? "warp"
                                             : "opcode and lanes");
    line->kind = WM_NVBIT_RECORD;
    return read_lanes(wm_span_trim(text), line->record.row.addresses, err);
}

/* ---- Launches ---- */

static wm_status read_size(wm_span field, wm_dim3 *size, wm_error *err)
{
    wm_place place;
    WM_TRY(wm_log_place(field, "a size as x,y,z", &place, err));
    *size = (wm_dim3){(uint32_t)place.x, place.y, place.z};
    return WM_OK;
}

static wm_status read_amount(wm_span field, const char *what, uint64_t *amount, wm_error *err)
{
    WM_TRY(wm_log_number(field, what, amount, err));
    return *amount <= UINT32_MAX ? WM_OK : wm_log_fail(field, what, err);
}

static wm_status read_launch_field(wm_span field, wm_nvbit_line *line, wm_error *err)
{
    wm_row_sizes *sizes = &line->sizes;
    int64_t stream = 0;
    if (wm_span_skip(&field, "grid launch id "))
        return wm_log_number(field, "a launch's number", &line->id, err);
    if (wm_span_skip(&field, "grid size "))
        return read_size(field, &sizes->grid, err);
    if (wm_span_skip(&field, "block size "))
        return read_size(field, &sizes->block, err);
    if (wm_span_skip(&field, "nregs "))
        return read_amount(field, "a number of registers", &sizes->registers, err);
    if (wm_span_skip(&field, "shmem "))
        return read_amount(field, "a number of shared bytes", &sizes->shared, err);
    if (!wm_span_skip(&field, "cuda stream id ") ||
        wm_parse_unsigned(wm_span_trim(field), &sizes->stream))
        return WM_OK;
    if (!wm_parse_signed(wm_span_trim(field), &stream))
        return wm_log_fail(field, "a stream", err);
    sizes->stream = (uint64_t)stream;
    return WM_OK;
}

/* `text` starts with the name. A demangled one can hold " - ", so only `end` ends it. */
static wm_status read_launch(wm_span text, const char *end, wm_nvbit_line *line, wm_error *err)
{
    wm_span rest = text;
    if (!wm_log_cut(&rest, end, &line->name))
        return wm_fail(err, WM_ERR_INPUT, "the launch has no '%s'; the trace is damaged", end + 3);
    rest = wm_span_after(text, line->name.length);
    for (wm_span field; next_field(&rest, &field);)
        WM_TRY(read_launch_field(field, line, err));
    if (wm_launch_check_size(line->sizes.grid, line->sizes.block, err) != WM_OK)
        return wm_fail(err, WM_ERR_INPUT, "%s; the trace is damaged", err->message);
    line->kind = WM_NVBIT_LAUNCH;
    return WM_OK;
}

static wm_status read_numbered_launch(wm_span context, wm_span text, wm_nvbit_line *line,
                                      wm_error *err)
{
    line->has_id = true;
    wm_span first = context;
    next_field(&context, &first);
    wm_span_skip(&first, "CTX ");
    WM_TRY(wm_log_number(first, "a context", &line->context, err));
    if (!wm_log_cut(&text, "Kernel name ", NULL))
        return wm_log_fail(text, "'Kernel name'", err);
    return read_launch(text, " - grid launch id ", line, err);
}

/* ---- Telling lines apart ---- */

/* From where `part` starts, or NULL. The program's own text can come before it. */
static wm_span from(wm_span text, const char *part)
{
    const size_t length = strlen(part);
    return wm_log_cut(&text, part, NULL) ? (wm_span){text.start - length, text.length + length}
                                         : (wm_span){0};
}

/* Before NVBit 1.5.3 nothing marks the tool's lines, and a program may well print words like
 * theirs. So a record starts only where "CTA x,y,z - " stands. */
static wm_span find_unmarked_record(wm_span text)
{
    wm_span rest = text;
    while (wm_log_cut(&rest, "CTA ", NULL)) {
        wm_span near = {rest.start, WM_MIN(rest.length, sizeof "2147483647,65535,65535 - ")};
        wm_span place;
        if (wm_log_cut(&near, " - ", &place) &&
            wm_log_place(place, "", &(wm_place){0}, &(wm_error){0}) == WM_OK) {
            const wm_span numbered = from(text, "grid_launch_id ");
            const char *start = rest.start - strlen("CTA ");
            return numbered.start && numbered.start < start
                       ? numbered
                       : (wm_span){start, rest.length + strlen("CTA ")};
        }
    }
    return (wm_span){0};
}

static bool has_lanes(wm_span text)
{
    return wm_span_contains(text, " - 0x") || wm_span_contains(text, "Thread0,");
}

static bool could_start_a_line(wm_span text)
{
    return wm_span_contains(text, prefix) || wm_log_has_number_after(text, " - grid size ") ||
           (wm_log_has_number_after(text, "CTA ") && text.start[0] == 'C') ||
           (text.length && text.length < sizeof prefix && !memcmp(text.start, prefix, text.length));
}

wm_status wm_nvbit_read_line(wm_span text, bool is_cut, wm_nvbit_line *line, wm_error *err)
{
    *line = (wm_nvbit_line){.kind = WM_NVBIT_OTHER};
    wm_span own = from(text, prefix);
    const bool is_marked = wm_span_skip(&own, "MEMTRACE: ");
    if (!is_marked)
        own = find_unmarked_record(text);
    const bool names_warp = wm_log_has_number_after(own, " - warp ");
    if (is_marked ? names_warp || wm_span_contains(own, " - grid_launch_id ")
                  : names_warp && has_lanes(own))
        return read_record(own, line, err);
    if (is_cut && could_start_a_line(text))
        return wm_fail(err, WM_ERR_INPUT, "the trace is cut short in the middle of this line");
    wm_span context;
    if (is_marked && wm_log_cut(&own, " - LAUNCH", &context))
        return read_numbered_launch(context, own, line, err);
    if (wm_log_has_number_after(text, " - grid size ") && wm_span_contains(text, " - nregs ") &&
        !wm_span_contains(text, " - LAUNCH") && wm_log_cut(&text, "Kernel ", NULL))
        return read_launch(text, " - grid size ", line, err);
    if (wm_log_has_number_after(text, " - warp ") && has_lanes(text) &&
        text.length > WM_WARP_LANES * WM_LOG_ADDRESS_LENGTH)
        return wm_fail(err, WM_ERR_INPUT, "the record has lost its start; the trace is damaged");
    return WM_OK;
}
