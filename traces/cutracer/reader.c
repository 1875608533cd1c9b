#include "traces/cutracer/reader.h"

#include <inttypes.h>

#include "traces/cutracer/cutracer.h"
#include "traces/rows/log_text.h"

/* A kernel's metadata holds the text of all its instructions. */
enum { LONGEST_LINE = 64 << 20 };

wm_status wm_cutracer_open(wm_input *input, wm_fill_fn *fill, wm_source **source, wm_error *err)
{
    static const wm_row_dialect dialect = {
        .grid_name = "grid",
        .block_name = "block",
        .misfit_advice = "the trace is damaged, or its kernel_metadata is of another launch",
        .details_size = sizeof(wm_record_findings),
        .longest_line = LONGEST_LINE,
        .annotate = wm_records_annotate};
    return wm_holder_read(input, &dialect, fill, source, err);
}

wm_span wm_cutracer_opcode(wm_span sass)
{
    wm_span word = {0};
    while (wm_span_split(&sass, " ;", &word) && (!word.length || word.start[0] == '@'))
        word.length = 0;
    return word;
}

/* file name: "kernel_" CHECKSUM "_iter" N "_" NAME "." ENDING */
static wm_span name_in_path(const char *path)
{
    const char *slash = path ? strrchr(path, '/') : NULL;
    wm_span rest = wm_span_of(slash ? slash + 1 : path ? path : "");
    wm_span name = {0};
    if (wm_span_skip(&rest, "kernel_") && wm_log_cut(&rest, "_iter", NULL) &&
        wm_log_cut(&rest, "_", NULL))
        wm_span_split(&rest, ".", &name);
    return name;
}

static wm_status find_launch(wm_cutracer_reader *reader, wm_cutracer_origin origin,
                             wm_held_launch **launch, wm_error *err)
{
    const uint64_t key[] = {reader->earlier_launches, origin.context, origin.id, origin.has_values};
    return wm_holder_launch(reader->records.holder, (wm_span){(const char *)key, sizeof key},
                            launch, err);
}

/* Each launch is held twice, for its two kinds of record. Addresses are read before the instruction
 * runs, so values serve only where there are none. */
static wm_status choose_launch(wm_cutracer_reader *reader, wm_cutracer_origin origin,
                               wm_held_launch **launch, wm_error *err)
{
    wm_holder *holder = reader->records.holder;
    const size_t known = holder->launches.count;
    const bool has_values = origin.has_values;
    origin.has_values = false;
    WM_TRY(find_launch(reader, origin, launch, err));
    const uint32_t number = (*launch)->number;
    if (number == known) {
        origin.has_values = true;
        WM_TRY(find_launch(reader, origin, launch, err));
        const wm_span in_path = name_in_path(wm_input_path(holder->lines.input));
        const char *name = reader->name ? reader->name : (*launch)->name;
        if (!reader->name && in_path.length &&
            !(name = wm_arena_text(&holder->import->launch.arena, in_path.start, in_path.length)))
            return wm_fail_memory(err);
        for (wm_held_launch *added = *launch - 1; added <= *launch; added++) {
            added->name = name;
            added->sizes = reader->sizes;
            added->numbering = wm_dim3_given(reader->sizes.block) ? WM_BY_WARP : WM_BY_LABEL;
            added->dropped = added != *launch;
        }
    }
    wm_held_launch *pair = &holder->launches.items[number];
    if (!has_values) {
        pair[0].dropped = false;
        pair[1].dropped = true;
    }
    *launch = &pair[has_values];
    return WM_OK;
}

static wm_status place_warp(wm_held_launch *launch, wm_row *row, wm_error *err)
{
    const wm_place at = row->block;
    const uint64_t warp = row->member.x;
    if (launch->numbering == WM_BY_LABEL) {
        /* Along the grid's first row, the warps before this one are shared by few blocks. */
        const uint64_t least = at.y || at.z ? 0 : warp / (at.x + 1) + 1;
        if (least <= WM_BLOCK_WARPS)
            launch->least_warps = WM_MAX(launch->least_warps, (uint32_t)least);
        return WM_OK;
    }
    const wm_dim3 grid = launch->sizes.grid;
    const uint64_t warps = wm_divide_up(wm_dim3_volume(launch->sizes.block), WM_WARP_LANES);
    uint64_t block = 0;
    if (!wm_place_number(at, grid, &block) || warp / warps != block)
        return wm_fail(err, WM_ERR_INPUT,
                       "a grid of %s with blocks of %s has no warp %" PRIu64 " in block %" PRIu64
                       ",%u,%u; the trace is damaged",
                       wm_dim3_format(grid).text, wm_dim3_format(launch->sizes.block).text, warp,
                       at.x, at.y, at.z);
    row->member.x %= warps;
    return WM_OK;
}

wm_status wm_cutracer_add(wm_cutracer_reader *reader, wm_cutracer_origin origin,
                          wm_sass_record *record, wm_error *err)
{
    wm_held_launch *launch = NULL;
    WM_TRY(choose_launch(reader, origin, &launch, err));
    if (launch->dropped)
        return WM_OK;
    WM_TRY(place_warp(launch, &record->row, err));
    reader->has_records = true;
    if (record->opcode.length)
        return wm_records_add(&reader->records, launch, record, err);
    ((wm_record_findings *)launch->details)->unmatched++;
    return WM_OK;
}

wm_status wm_cutracer_add_transfer(wm_cutracer_reader *reader, wm_cutracer_origin origin,
                                   wm_error *err)
{
    wm_held_launch *second = NULL;
    origin.has_values = true;
    WM_TRY(choose_launch(reader, origin, &second, err));
    for (wm_held_launch *launch = second - 1; launch <= second; launch++)
        wm_sass_tally_add(&((wm_record_findings *)launch->details)->skipped, WM_SASS_BULK,
                          "a tma_trace record");
    return WM_OK;
}

wm_status wm_cutracer_add_idle(wm_cutracer_reader *reader, wm_error *err)
{
    wm_held_launch *launch = NULL;
    reader->has_idle_launch = true;
    if (reader->records.holder->launches.count > reader->earlier_launches)
        return WM_OK;
    return choose_launch(reader, (wm_cutracer_origin){0}, &launch, err);
}

wm_status wm_cutracer_end(const wm_cutracer_reader *reader, wm_error *err)
{
    const wm_holder *holder = reader->records.holder;
    if (reader->has_records || (reader->has_idle_launch && !holder->damage_count))
        return WM_OK;
    return wm_holder_fail_empty(holder,
                                "this CUTracer trace has no memory records, so there is nothing to "
                                "replay; trace again with CUTRACER_INSTRUMENT=mem_addr_trace",
                                err);
}

bool wm_cutracer_is_side_file(wm_span name)
{
    return wm_span_skip(&name, "cutracer_main_") || wm_span_skip(&name, "cutracer_kernel_events_");
}

uint64_t wm_cutracer_launch_number(wm_input *input)
{
    wm_lines lines = {.input = input, .longest = LONGEST_LINE};
    uint64_t number = UINT64_MAX;
    wm_span line;
    while (wm_lines_next(&lines, &line, &(wm_error){0}) == WM_OK && line.start) {
        if (!wm_log_cut(&line, "\"grid_launch_id\":", NULL) &&
            !wm_log_cut(&line, " - kernel_launch_id ", NULL))
            continue;
        wm_span digits;
        wm_log_skip_spaces(&line);
        if (wm_span_split(&line, " ,}", &digits) && wm_parse_unsigned(digits, &number))
            break;
        number = UINT64_MAX;
    }
    wm_lines_free(&lines);
    return number;
}

static bool sniff_archive(wm_span head)
{
    static const char magic[] = "\xfd\x2f\xc5\x30";
    return head.length >= strlen(magic) && memcmp(head.start, magic, strlen(magic)) == 0;
}

static wm_status refuse_archive(wm_input *input, wm_source **source, wm_error *err)
{
    (void)source;
    wm_error_set(
        err, WM_ERR_INPUT,
        "%s: this is a CLP archive, which warpmem does not read; extract it to NDJSON with "
        "CLP's own tool, or have CUTracer write NDJSON",
        wm_input_name(input));
    wm_input_close(input);
    return WM_ERR_INPUT;
}

const wm_trace_format wm_cutracer_archive_format = {
    .name = "CLP archive", .sniff = sniff_archive, .open = refuse_archive};
