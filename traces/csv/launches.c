#include "traces/csv/launches.h"

#include <inttypes.h>
#include <stdlib.h>

#include "traces/import.h"

/* About what a compiler achieves by unrolling a loop. */
enum { LOADS_IN_FLIGHT = 4 };

/* What one of the holder's sites has become. */
typedef struct {
    size_t launch; /* one more than the number of the launch that the rest is for */
    uint32_t site, run;
} site_link;

typedef struct {
    wm_source source;
    wm_kernel *holder;
    wm_reader *reader;
    wm_csv_launches launches;
    size_t taken;
    site_link *links;
} csv_source;

typedef struct {
    csv_source *csv;
    wm_import *import;
    uint64_t block;
    uint32_t warp;
    wm_keys ids;
} launch_maker;

/* Rows say nothing of other instructions or of what needs what. So each is one instruction, a warp
 * keeps a few loads in flight, and whatever writes or synchronises needs all that was loaded. */
static wm_run run_for(const wm_site *site)
{
    wm_run run = {.chain = 1};
    run.counts[site->op == WM_OP_BARRIER ? WM_CLASS_CONTROL : WM_CLASS_MEMORY] = 1;
    if (site->flags & WM_SITE_ASYNC)
        return run;
    if (site->op == WM_OP_LOAD || site->op == WM_OP_LDMATRIX) {
        run.wait_loads = wm_site_is_long_load(site) ? LOADS_IN_FLIGHT : 0;
    } else {
        run.wait_loads = 1;
        run.wait_shared = true;
    }
    return run;
}

static wm_status link_names(const launch_maker *maker, wm_site *site, wm_error *err)
{
    const wm_launch *held = &maker->csv->holder->launch;
    if (site->array != WM_NONE) {
        const wm_array *array = &held->arrays.items[site->array];
        WM_TRY(wm_import_array(maker->import, wm_span_of(array->name), array, &site->array, err));
    }
    if (site->location == WM_NONE)
        return WM_OK;
    const wm_location *location = &held->locations.items[site->location];
    return wm_import_location(maker->import, wm_span_of(location->file), location->line,
                              &site->location, err);
}

static wm_status link_site(launch_maker *maker, wm_site site, site_link *link, wm_error *err)
{
    wm_import *import = maker->import;
    WM_TRY(link_names(maker, &site, err));
    wm_run_draft draft = {.run = run_for(&site)};
    draft.run.share_count = site.location != WM_NONE;
    draft.shares[0] = (wm_line_share){site.location, 1};
    WM_TRY(wm_import_run(import, &draft, &link->run, err));
    WM_TRY(wm_import_site(import, wm_span_of(site.id), 0, &site, &link->site, err));
    link->launch = maker->csv->taken;

    /* Rows of one site add up even if they name different arrays or lines; it then has none. */
    wm_site *kept = &import->launch.sites.items[link->site];
    kept->array = kept->array == site.array ? site.array : WM_NONE;
    kept->location = kept->location == site.location ? site.location : WM_NONE;
    return WM_OK;
}

/* Numbers the sites that have no name, and says if a name had to be split. */
static wm_status settle_ids(launch_maker *maker, wm_error *err)
{
    wm_launch *launch = &maker->import->launch;
    const char *split = NULL;
    for (size_t i = 0; i < launch->sites.count; i++) {
        wm_site *site = &launch->sites.items[i];
        const uint32_t known = maker->ids.count;
        uint32_t number = known;
        if (site->id[0])
            WM_TRY(wm_keys_number(&maker->ids, wm_span_of(site->id), "sites", &number, err));
        else if ((site->id = wm_arena_printf(&launch->arena, "%zu", i)) == NULL)
            return wm_fail_memory(err);
        if (number < known && !split)
            split = site->id;
    }
    if (!split)
        return WM_OK;
    return wm_launch_note(launch, WM_NOTE_ASSUMED, err,
                          "rows of site '%.*s' differ in space, op, width, flags or hint, so each "
                          "kind is listed on its own",
                          WM_SPAN_ARGS(wm_span_of(split)));
}

static wm_status add_row(launch_maker *maker, wm_event event, wm_error *err)
{
    csv_source *csv = maker->csv;
    if (event.site == WM_CSV_MARKER_SITE) {
        maker->block = event.address;
        maker->warp = wm_lowest_bit(event.shape->mask);
        return WM_OK;
    }
    site_link *link = &csv->links[event.site];
    if (link->launch != csv->taken)
        WM_TRY(link_site(maker, csv->holder->launch.sites.items[event.site], link, err));
    const uint64_t threads = wm_dim3_volume(maker->import->launch.block);
    event.site = link->site;
    event.run = link->run & WM_NO_RUN;
    event.lanes =
        (uint8_t)(event.shape ? wm_count_bits(event.shape->mask)
                              : WM_MIN(threads - maker->warp * WM_WARP_LANES, WM_WARP_LANES));
    /* All of the launch's shapes come from one reader, so their ids need no translation. */
    return wm_import_push(maker->import, maker->block, maker->warp, event, err);
}

static wm_status add_rows(launch_maker *maker, wm_block *block, wm_error *err)
{
    wm_reader *reader = maker->csv->reader;
    wm_batch batch;
    do {
        WM_TRY(reader->next_batch(reader, block, 0, &batch, err));
        for (uint32_t i = 0; i < batch.count; i++)
            WM_TRY(add_row(maker, batch.events[i], err));
    } while (batch.count);
    return settle_ids(maker, err);
}

static wm_status describe(const wm_csv_launch *described, wm_launch *launch, wm_error *err)
{
    launch->name = wm_arena_string(&launch->arena, described->name);
    if (!launch->name)
        return wm_fail_memory(err);
    launch->grid = described->sizes.grid;
    launch->block = described->sizes.block;
    launch->static_shared = (uint32_t)described->sizes.shared;
    launch->registers = (uint32_t)described->sizes.registers;
    launch->stream = described->sizes.stream;
    if (described->assumes_grid || described->assumes_block)
        WM_TRY(wm_launch_note(launch, WM_NOTE_ASSUMED, err,
                              "the trace gives no %s, so occupancy and time are for the smallest "
                              "launch that holds its rows: grid %s, block %s",
                              !described->assumes_block  ? "grid_dim"
                              : !described->assumes_grid ? "block_dim"
                                                         : "grid_dim or block_dim",
                              wm_dim3_format(launch->grid).text,
                              wm_dim3_format(launch->block).text));
    if (described->misaligned_rows)
        WM_TRY(wm_launch_note(launch, WM_NOTE_ASSUMED, err,
                              "addresses are taken as bytes, though some rows (%" PRIu64
                              ") have one that is no multiple of the width, which a GPU refuses",
                              described->misaligned_rows));
    return WM_OK;
}

static wm_status make_launch(launch_maker *maker, size_t number, wm_error *err)
{
    wm_reader *reader = maker->csv->reader;
    wm_block *block = NULL;
    WM_TRY(describe(&maker->csv->launches.items[number], &maker->import->launch, err));
    WM_TRY(reader->open_block(reader, number, &block, err));
    const wm_status status = add_rows(maker, block, err);
    reader->close_block(reader, block);
    return status;
}

static wm_status next_kernel(wm_source *source, wm_kernel **kernel, wm_error *err)
{
    csv_source *csv = (csv_source *)source;
    *kernel = NULL;
    if (csv->taken == csv->launches.count)
        return WM_OK;
    launch_maker maker = {.csv = csv, .import = wm_import_new(WM_SPOOL_MEMORY, err)};
    if (!maker.import)
        return err->status;
    const wm_status status = make_launch(&maker, csv->taken++, err);
    wm_keys_free(&maker.ids);
    if (status == WM_OK)
        return wm_import_finish(maker.import, kernel, err);
    wm_import_free(maker.import);
    return status;
}

static void release(csv_source *csv)
{
    if (csv->reader)
        csv->reader->close(csv->reader);
    csv->holder->close(csv->holder);
    free(csv->launches.items);
    free(csv->links);
}

static void close_source(wm_source *source)
{
    release((csv_source *)source);
    free(source);
}

wm_status wm_csv_launch_source(wm_kernel *holder, wm_csv_launches launches, wm_source **source,
                               wm_error *err)
{
    csv_source csv = {.source = {next_kernel, close_source},
                      .holder = holder,
                      .launches = launches,
                      .links = calloc(holder->launch.sites.count, sizeof *csv.links)};
    csv_source *kept = malloc(sizeof *kept);
    const wm_status status =
        kept && csv.links ? holder->open_reader(holder, &csv.reader, err) : wm_fail_memory(err);
    if (status != WM_OK) {
        release(&csv);
        free(kept);
        return status;
    }
    *kept = csv;
    *source = &kept->source;
    return WM_OK;
}
