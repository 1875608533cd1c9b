/* Reads a whole mem_trace log, and pairs its LAUNCH lines with its records. */
#include <inttypes.h>
#include <stdlib.h>

#include "traces/nvbit/line.h"
#include "traces/nvbit/nvbit.h"
#include "traces/rows/log_text.h"
#include "traces/rows/respell.h"

/* A record with no launch number belongs to the latest launch line. Such launches go by their count
 * of those lines, in a context that no log can name. */
#define BY_POSITION UINT64_MAX

typedef struct {
    const char *name;
    wm_row_sizes sizes;
    uint64_t context, id, line;
} announcement;

typedef struct {
    wm_records records;
    WM_VECTOR(announcement) announced;
    wm_buffer respelt;
    bool has_records;
    /* NVBit 1.5.3 and 1.5.5 print a launch's number one too high. */
    bool one_too_high, offset_is_certain;
} log_reader;

static wm_status find_launch(log_reader *reader, uint64_t context, uint64_t id,
                             wm_held_launch **launch, wm_error *err)
{
    const uint64_t key[] = {context, id};
    return wm_holder_launch(reader->records.holder, (wm_span){(const char *)key, sizeof key},
                            launch, err);
}

static wm_status announce(log_reader *reader, const wm_nvbit_line *line, wm_error *err)
{
    wm_holder *holder = reader->records.holder;
    if (reader->announced.count == WM_LAUNCH_TABLE_LIMIT)
        return wm_fail(err, WM_ERR_LIMIT, "there are more launches than the limit of %d",
                       WM_LAUNCH_TABLE_LIMIT);
    if (reader->announced.count == 0)
        reader->one_too_high = line->id > 0;
    reader->offset_is_certain |= reader->announced.count == 0 && line->id == 0;
    const announcement added = {
        wm_arena_text(&holder->import->launch.arena, line->name.start, line->name.length),
        line->sizes, line->has_id ? line->context : BY_POSITION,
        line->has_id ? line->id : reader->announced.count + 1, holder->lines.number};
    return added.name && WM_PUSH(reader->announced, added) ? WM_OK : wm_fail_memory(err);
}

/* In a whole log the first launch's number is the offset. One that has lost its start shows it by
 * its first records: they can come late, but never before their own launch. */
static void learn_offset(log_reader *reader, uint64_t id)
{
    const announcement *latest = &reader->announced.items[reader->announced.count - 1];
    if (id == latest->id)
        reader->one_too_high = false;
    reader->offset_is_certain = id == latest->id || (latest->id == 1 && !reader->has_records);
}

static wm_status add_record(log_reader *reader, wm_nvbit_line *line, wm_error *err)
{
    const size_t announced = reader->announced.count;
    if (!line->has_id) {
        line->context = BY_POSITION;
        line->id = announced;
        if (announced) {
            reader->announced.items[announced - 1].context = BY_POSITION;
            reader->announced.items[announced - 1].id = announced;
        }
    } else if (announced && !reader->offset_is_certain) {
        learn_offset(reader, line->id);
    }
    wm_held_launch *launch = NULL;
    WM_TRY(find_launch(reader, line->context, line->id, &launch, err));
    launch->numbering = WM_BY_LABEL;
    reader->has_records = true;
    return wm_records_add(&reader->records, launch, &line->record, err);
}

static wm_status read_line(log_reader *reader, wm_span text, wm_error *err)
{
    wm_nvbit_line line;
    wm_lines *lines = &reader->records.holder->lines;
    if (wm_nvbit_read_line(text, lines->unterminated, &line, err) != WM_OK ||
        (line.kind == WM_NVBIT_OTHER && memchr(text.start, '-', text.length))) {
        WM_TRY(wm_log_respell(&text, &reader->respelt, err));
        WM_TRY(wm_nvbit_read_line(text, lines->unterminated, &line, err));
    }
    lines->met_record |= line.kind != WM_NVBIT_OTHER;
    if (line.kind == WM_NVBIT_RECORD)
        return add_record(reader, &line, err);
    return line.kind == WM_NVBIT_LAUNCH ? announce(reader, &line, err) : WM_OK;
}

static wm_status pair(log_reader *reader, const announcement *announced, wm_error *err)
{
    wm_holder *holder = reader->records.holder;
    const uint64_t id = announced->id - (announced->context != BY_POSITION && reader->one_too_high);
    wm_held_launch *launch = NULL;
    WM_TRY(find_launch(reader, announced->context, id, &launch, err));
    if (wm_dim3_given(launch->sizes.grid))
        return wm_fail(err, WM_ERR_INPUT,
                       "%s:%" PRIu64 ": launch %" PRIu64
                       " starts for the second time; give each run of a program its own file",
                       wm_input_name(holder->lines.input), announced->line, announced->id);
    launch->name = announced->name;
    launch->sizes = announced->sizes;
    launch->first_line = WM_MIN(launch->first_line, announced->line);
    return WM_OK;
}

static wm_status take_line(void *context, wm_span text, wm_error *err)
{
    log_reader *reader = context;
    return read_line(reader, text, err) == WM_OK ? WM_OK
                                                 : wm_holder_bad_line(reader->records.holder, err);
}

static wm_status read_log(log_reader *reader, wm_error *err)
{
    wm_holder *holder = reader->records.holder;
    WM_TRY(wm_holder_each_line(holder, take_line, reader, err));
    if (!reader->has_records)
        return wm_holder_fail_empty(
            holder,
            "this is the output of an NVBit tool, but it holds no memory record; run the program "
            "with mem_trace, and keep its standard output",
            err);
    for (size_t i = 0; i < reader->announced.count; i++)
        WM_TRY(pair(reader, &reader->announced.items[i], err));
    return WM_OK;
}

static wm_status fill(wm_holder *holder, wm_error *err)
{
    log_reader reader = {.records.holder = holder};
    const wm_status status = read_log(&reader, err);
    wm_records_free(&reader.records);
    free(reader.announced.items);
    wm_buffer_free(&reader.respelt);
    return status;
}

static wm_status annotate(const wm_held_launch *held, wm_launch *launch, wm_error *err)
{
    if (held->assumes_grid)
        WM_TRY(wm_launch_note(launch, WM_NOTE_ASSUMED, err,
                              "the log has no LAUNCH line for these records, so the kernel's name, "
                              "registers and shared memory are unknown"));
    return wm_records_annotate(held, launch, err);
}

static wm_status open_log(wm_input *input, wm_source **source, wm_error *err)
{
    static const wm_row_dialect dialect = {
        .grid_name = "grid size",
        .block_name = "block size",
        .misfit_advice = "the log is damaged, or its LAUNCH lines are of another run",
        .details_size = sizeof(wm_record_findings),
        .annotate = annotate};
    return wm_holder_read(input, &dialect, fill, source, err);
}

static bool shows_log(wm_span head)
{
    if (wm_log_has_number_after(head, "MEMTRACE: CTX ") && wm_span_contains(head, " - LAUNCH - "))
        return true;
    while (wm_log_cut(&head, " - warp ", NULL)) {
        wm_span line;
        wm_span_split(&head, "\r\n", &line);
        if (line.length && wm_is_digit(line.start[0]) && wm_log_cut(&line, " - ", NULL) &&
            wm_log_has_number_after(line, "0x"))
            return true;
    }
    return false;
}

static bool sniff_log(wm_span head)
{
    return wm_log_passes(head, shows_log);
}

static bool sniff_banner(wm_span head)
{
    return wm_log_has_number_after(head, "NVBit (NVidia Binary Instrumentation Tool v");
}

const wm_trace_format wm_nvbit_format = {
    .name = "NVBit mem_trace", .sniff = sniff_log, .open = open_log, .follows_output = true};
const wm_trace_format wm_nvbit_banner_format = {
    .name = "NVBit output", .sniff = sniff_banner, .open = open_log, .lacks_accesses = true};
