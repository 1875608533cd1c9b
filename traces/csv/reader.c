/* Reads a whole CSV trace into the holder that launches.h describes. */
#include <inttypes.h>
#include <stdlib.h>

#include "traces/csv/csv.h"
#include "traces/csv/launches.h"
#include "traces/csv/table.h"
#include "traces/import.h"

enum { HOLDER_MEMORY = WM_SPOOL_MEMORY / 3 };

typedef struct {
    wm_csv_table table;
    wm_import *holder;
    wm_csv_launches launches;
    wm_keys launch_keys;
    wm_buffer text;
} csv_reader;

/* The text lasts until the next call. */
static wm_span text_of(csv_reader *reader, wm_csv_column column)
{
    wm_buffer_clear(&reader->text);
    wm_csv_cell_read_text(reader->table.cells[column], &reader->text);
    return wm_buffer_span(&reader->text);
}

/* A launch goes by its number and its kernel's name together. */
static wm_status find_launch(csv_reader *reader, uint32_t *number, wm_error *err)
{
    const wm_span launch = wm_csv_cell_value(reader->table.cells[WM_CSV_LAUNCH]);
    const size_t name_length = text_of(reader, WM_CSV_KERNEL).length;
    wm_buffer *key = &reader->text;
    wm_buffer_repeat(key, '\0', 1);
    wm_buffer_add(key, launch.start, launch.length);
    if (key->failed)
        return wm_fail_memory(err);
    WM_TRY(wm_keys_number(&reader->launch_keys, (wm_span){key->bytes, key->length}, "launches",
                          number, err));
    if (*number < reader->launches.count)
        return WM_OK;
    const wm_csv_launch added = {
        .name = name_length ? wm_arena_text(&reader->holder->launch.arena, key->bytes, name_length)
                            : "kernel"};
    return added.name && WM_PUSH(reader->launches, added) ? WM_OK : wm_fail_memory(err);
}

/* source: [FILE ":"] LINE   Other text is someone's own column of that name, and is ignored. */
static wm_status find_location(csv_reader *reader, uint32_t *location, wm_error *err)
{
    const wm_span source = text_of(reader, WM_CSV_SOURCE);
    const char *colon = memrchr(source.start, ':', source.length);
    const wm_span file = {source.start, colon ? (size_t)(colon - source.start) : 0};
    const size_t skipped = colon ? file.length + 1 : 0;
    uint64_t line = 0;
    if (!wm_parse_unsigned((wm_span){source.start + skipped, source.length - skipped}, &line) ||
        line > UINT32_MAX)
        return WM_OK;
    return wm_import_location(reader->holder, file, (uint32_t)line, location, err);
}

static wm_status find_site(csv_reader *reader, wm_site site, uint32_t *number, wm_error *err)
{
    const wm_span array = text_of(reader, WM_CSV_ARRAY);
    if (array.length && site.op != WM_OP_BARRIER)
        WM_TRY(wm_import_array(reader->holder, array, &(wm_array){.space = site.space}, &site.array,
                               err));
    WM_TRY(find_location(reader, &site.location, err));
    wm_span id = text_of(reader, WM_CSV_SITE);
    if (reader->text.failed)
        return wm_fail_memory(err);
    /* Sites with no name get numbers later, but beside named ones a number could be taken. */
    if (!id.length && reader->table.layout.has[WM_CSV_SITE])
        id = wm_span_of(site.op == WM_OP_BARRIER ? "(barrier)" : "(no site)");
    return wm_import_site(reader->holder, id, (uint64_t)site.array << 32 | site.location, &site,
                          number, err);
}

static void note_reach(wm_csv_launch *launch, const wm_csv_row *row, uint64_t line)
{
    const uint32_t lanes = row->mask ? WM_WARP_LANES - (uint32_t)__builtin_clz(row->mask) : 1;
    const uint32_t threads = row->warp * WM_WARP_LANES + lanes;
    if (row->block >= launch->blocks) {
        launch->blocks = row->block + 1;
        launch->blocks_line = line;
    }
    if (threads > launch->threads) {
        launch->threads = threads;
        launch->threads_line = line;
    }
    launch->misaligned_rows += row->misaligned;
}

static wm_status hold(csv_reader *reader, uint32_t launch, wm_event event, wm_error *err)
{
    event.run = WM_NO_RUN;
    if (event.shape)
        event.shape = wm_import_shape(reader->holder, event.site, event.shape);
    return wm_import_push(reader->holder, launch, 0, event, err);
}

static wm_status read_row(csv_reader *reader, wm_error *err)
{
    uint32_t number = 0;
    wm_csv_row row;
    WM_TRY(find_launch(reader, &number, err));
    wm_csv_launch *launch = &reader->launches.items[number];
    WM_TRY(wm_csv_read_row(reader->table.cells, &row, &launch->sizes, err));
    note_reach(launch, &row, reader->table.lines.number);
    if (!row.mask && row.site.op != WM_OP_BARRIER)
        return WM_OK;

    wm_shape shape = {.id = WM_SHAPE_LOOSE, .mask = 1U << row.warp};
    if (row.block != launch->block || row.warp != launch->warp) {
        launch->block = row.block;
        launch->warp = row.warp;
        const wm_event marker = {.address = row.block, .shape = &shape, .site = WM_CSV_MARKER_SITE};
        WM_TRY(hold(reader, number, marker, err));
    }
    wm_event event = {.address = row.barrier};
    if (row.mask) {
        event.address = wm_shape_from_addresses(&shape, row.mask, row.addresses);
        event.shape = &shape;
    }
    WM_TRY(find_site(reader, row.site, &event.site, err));
    return hold(reader, number, event, err);
}

/* Fills in the sizes that no row gave, and checks the rows against those that were given. */
static wm_status settle_sizes(wm_csv_launch *launch, const char *file, wm_error *err)
{
    wm_csv_sizes *sizes = &launch->sizes;
    launch->assumes_grid = !wm_dim3_given(sizes->grid);
    launch->assumes_block = !wm_dim3_given(sizes->block);
    if (launch->assumes_grid)
        sizes->grid = (wm_dim3){(uint32_t)WM_MIN(launch->blocks, INT32_MAX), 1, 1};
    if (launch->assumes_block)
        sizes->block = (wm_dim3){(uint32_t)wm_round_up(launch->threads, WM_WARP_LANES), 1, 1};
    if (wm_launch_check_size(sizes->grid, sizes->block, err) != WM_OK)
        return wm_fail(err, WM_ERR_INPUT, "%s:%" PRIu64 ": columns grid_dim and block_dim: %s",
                       file, launch->blocks_line, err->message);
    if (launch->blocks > wm_dim3_volume(sizes->grid))
        return wm_fail(err, WM_ERR_INPUT,
                       "%s:%" PRIu64 ": column block: block %" PRIu64 " is outside a grid of %s; "
                       "count blocks from 0, or give a larger grid_dim",
                       file, launch->blocks_line, launch->blocks - 1,
                       wm_dim3_format(sizes->grid).text);
    const uint64_t last = launch->threads - 1;
    if (last >= wm_dim3_volume(sizes->block))
        return wm_fail(
            err, WM_ERR_INPUT,
            "%s:%" PRIu64 ": column warp: lane %" PRIu64 " of warp %" PRIu64 " is outside "
            "a block of %s; count warps from 0 in each block, or give a larger block_dim",
            file, launch->threads_line, last % WM_WARP_LANES, last / WM_WARP_LANES,
            wm_dim3_format(sizes->block).text);
    return WM_OK;
}

static wm_status read_rows(csv_reader *reader, wm_error *err)
{
    /* No row can name the marker, since its array is neither WM_NONE nor within the limit. */
    const wm_site marker = {.array = WM_NONE, .location = WM_NONE, .width = 1};
    const uint64_t variant = (uint64_t)WM_LAUNCH_TABLE_LIMIT << 32;
    WM_TRY(wm_import_site(reader->holder, wm_span_of(""), variant, &marker, &(uint32_t){0}, err));
    WM_TRY(wm_csv_table_start(&reader->table, err));
    for (bool found = true; found;) {
        WM_TRY(wm_csv_table_next(&reader->table, &found, err));
        if (found && read_row(reader, err) != WM_OK)
            return wm_lines_blame(&reader->table.lines, err);
    }
    const char *file = wm_input_name(reader->table.lines.input);
    if (reader->launches.count == 0)
        return wm_fail(err, WM_ERR_INPUT, "%s: no row follows the header; write one per request",
                       file);
    for (size_t i = 0; i < reader->launches.count; i++)
        WM_TRY(settle_sizes(&reader->launches.items[i], file, err));
    wm_launch *held = &reader->holder->launch;
    held->name = "";
    held->grid = (wm_dim3){(uint32_t)reader->launches.count, 1, 1};
    held->block = (wm_dim3){WM_WARP_LANES, 1, 1};
    return WM_OK;
}

static wm_status open_csv(wm_input *input, wm_source **source, wm_error *err)
{
    csv_reader reader = {.table.lines.input = input, .holder = wm_import_new(HOLDER_MEMORY, err)};
    wm_status status = reader.holder ? read_rows(&reader, err) : err->status;
    wm_csv_table_free(&reader.table);
    wm_keys_free(&reader.launch_keys);
    wm_buffer_free(&reader.text);
    wm_input_close(input);

    wm_kernel *holder = NULL;
    if (status == WM_OK)
        status = wm_import_finish(reader.holder, &holder, err);
    else
        wm_import_free(reader.holder);
    if (status == WM_OK)
        return wm_csv_launch_source(holder, reader.launches, source, err);
    free(reader.launches.items);
    return status;
}

static bool sniff_csv(wm_span head)
{
    return wm_csv_find_header(head, &(size_t){0}, &(char){0});
}

const wm_trace_format wm_csv_format = {"CSV", sniff_csv, open_csv};
