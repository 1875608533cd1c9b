/* The source that makes each held launch when it is asked for. Rows that name their warp go
 * straight to the launch. Others are first sorted by block, so that one block at a time is in
 * memory. */
#include <inttypes.h>
#include <stdlib.h>

#include "traces/rows/maker.h"
#include "traces/salvage.h"

typedef struct {
    wm_source source;
    const wm_row_dialect *dialect;
    wm_kernel *holder;
    wm_reader *reader;
    wm_held_launch *launches;
    size_t count;
    wm_maker maker;
    const char *file;
    wm_salvage *salvage;
    wm_error first_damage;
    uint64_t damage_count;
} row_source;

typedef struct {
    wm_maker *maker;
    wm_spool *sorter;
    wm_place block, member;
} row_router;

/* This and the next drop a row outside the launch, which only a salvaged trace still has. */
static wm_status route_thread(const row_router *router, wm_event event, wm_error *err)
{
    const wm_held_launch *held = router->maker->held;
    wm_place block_place = router->block;
    wm_place thread_place = router->member;
    if (held->numbering == WM_BY_GRID_THREAD) {
        const uint64_t threads = wm_dim3_volume(held->sizes.block);
        block_place = wm_place_numbered(thread_place.x / threads);
        thread_place.x %= threads;
    }
    uint64_t block = 0;
    uint64_t thread = 0;
    if (!wm_place_number(block_place, held->sizes.grid, &block) ||
        !wm_place_number(thread_place, held->sizes.block, &thread))
        return WM_OK;
    const wm_shape lane = {.id = (uint32_t)(thread % WM_WARP_LANES),
                           .mask = 1U << thread % WM_WARP_LANES};
    event.shape = &lane;
    return wm_spool_push(router->sorter, block, (uint32_t)(thread / WM_WARP_LANES), &event, 1, err);
}

static wm_status route_request(const row_router *router, wm_event event, wm_error *err)
{
    const wm_held_launch *held = router->maker->held;
    const uint32_t warp = held->numbering == WM_BY_WARP ? (uint32_t)router->member.x : 0;
    const uint32_t lanes = event.shape ? wm_highest_bit(event.shape->mask) + 1 : 1;
    uint64_t block = 0;
    if (!wm_place_number(router->block, held->sizes.grid, &block) ||
        warp * WM_WARP_LANES + lanes > wm_dim3_volume(held->sizes.block))
        return WM_OK;
    if (held->numbering == WM_BY_WARP)
        return wm_maker_emit(router->maker, block, warp, event, err);
    const wm_event labelled[] = {
        {router->member.x, &wm_first_lane_only, WM_MARK_MEMBER_X, WM_NO_RUN, 0}, event};
    return wm_spool_push(router->sorter, block, 0, labelled, WM_ARRAY_LEN(labelled), err);
}

static wm_status route(void *context, uint32_t warp, const wm_event *event, wm_error *err)
{
    (void)warp;
    row_router *router = context;
    if (!event)
        return WM_OK;
    if (event->site >= WM_MARKS)
        return router->maker->held->numbering >= WM_BY_THREAD ? route_thread(router, *event, err)
                                                              : route_request(router, *event, err);
    wm_place *place = event->site < WM_MARK_MEMBER_X ? &router->block : &router->member;
    if (event->site == WM_MARK_BLOCK_X || event->site == WM_MARK_MEMBER_X)
        place->x = event->address;
    else
        *place = (wm_place){place->x, (uint32_t)event->address, (uint32_t)(event->address >> 32)};
    return WM_OK;
}

/* Takes the sorter over. */
static wm_status emit_sorted(wm_maker *maker, wm_spool *sorter, wm_error *err)
{
    const wm_held_launch *held = maker->held;
    wm_launch launch = {.name = "", .grid = held->sizes.grid, .block = held->sizes.block};
    wm_kernel *sorted = NULL;
    wm_reader *reader = NULL;
    WM_TRY(wm_spool_finish(sorter, &launch, &sorted, err));
    wm_status status = sorted->open_reader(sorted, &reader, err);
    if (status == WM_OK) {
        status = held->numbering == WM_BY_LABEL ? wm_rows_number_warps(maker, sorted, reader, err)
                                                : wm_rows_group_threads(maker, sorted, reader, err);
        reader->close(reader);
    }
    sorted->close(sorted);
    return status;
}

static wm_status emit_rows(row_source *rows, wm_error *err)
{
    const wm_held_launch *held = rows->maker.held;
    row_router router = {.maker = &rows->maker};
    if (held->numbering != WM_BY_WARP && !(router.sorter = wm_spool_new(WM_HOLDER_MEMORY, err)))
        return err->status;
    const wm_status status = wm_rows_visit(rows->reader, held->number, 1, route, &router, err);
    if (status == WM_OK && router.sorter)
        return emit_sorted(&rows->maker, router.sorter, err);
    wm_spool_free(router.sorter);
    return status;
}

static wm_status note_sizes(const row_source *rows, wm_launch *launch, wm_error *err)
{
    const wm_held_launch *held = rows->maker.held;
    if (!held->assumes_grid && !held->assumes_block)
        return WM_OK;
    const bool splits = held->numbering == WM_BY_GRID_THREAD && held->assumes_block &&
                        wm_dim3_volume(launch->grid) > 1;
    return wm_launch_note(
        launch, WM_NOTE_ASSUMED, err,
        "the trace gives no %s%s%s, so occupancy and time are for %s launch that holds its rows: "
        "grid %s, block %s",
        held->assumes_grid ? rows->dialect->grid_name : "",
        held->assumes_grid && held->assumes_block ? " or " : "",
        held->assumes_block ? rows->dialect->block_name : "", splits ? "a usual" : "the smallest",
        wm_dim3_format(launch->grid).text, wm_dim3_format(launch->block).text);
}

static wm_status note_damage(const row_source *rows, wm_launch *launch, wm_error *err)
{
    if (!rows->damage_count)
        return WM_OK;
    *err = rows->first_damage;
    WM_TRY(wm_salvage_launch(rows->salvage, launch, err));
    if (rows->damage_count == 1)
        return WM_OK;
    return wm_launch_note(launch, WM_NOTE_PARTIAL, err,
                          "further damage in that file was passed over too (%" PRIu64 " places)",
                          rows->damage_count - 1);
}

static wm_status make_launch(row_source *rows, wm_error *err)
{
    const wm_held_launch *held = rows->maker.held;
    wm_launch *launch = &rows->maker.import->launch;
    launch->name = wm_arena_string(&launch->arena, held->name);
    if (!launch->name)
        return wm_fail_memory(err);
    launch->grid = held->sizes.grid;
    launch->block = held->sizes.block;
    launch->static_shared = (uint32_t)held->sizes.shared;
    launch->registers = (uint32_t)held->sizes.registers;
    launch->stream = held->sizes.stream;
    launch->architecture = held->sizes.architecture;
    WM_TRY(note_damage(rows, launch, err));
    WM_TRY(emit_rows(rows, err));
    WM_TRY(note_sizes(rows, launch, err));
    return rows->dialect->annotate(held, launch, err);
}

static wm_status next_kernel(wm_source *source, wm_kernel **kernel, wm_error *err)
{
    row_source *rows = (row_source *)source;
    wm_maker *maker = &rows->maker;
    *kernel = NULL;
    while (maker->turn < rows->count && rows->launches[maker->turn].dropped)
        maker->turn++;
    if (maker->turn == rows->count)
        return WM_OK;
    maker->held = &rows->launches[maker->turn++];
    maker->import = wm_import_new(WM_SPOOL_MEMORY, err);
    if (!maker->import)
        return err->status;
    const wm_status status = make_launch(rows, err);
    if (status == WM_OK)
        return wm_import_finish(maker->import, kernel, err);
    wm_import_free(maker->import);
    return status == WM_ERR_LIMIT ? wm_error_prefix(err, "%s: ", rows->file) : status;
}

static void close_source(wm_source *source)
{
    row_source *rows = (row_source *)source;
    if (rows->reader)
        rows->reader->close(rows->reader);
    if (rows->holder)
        rows->holder->close(rows->holder);
    free(rows->launches);
    free(rows->maker.links);
    free(rows->maker.queues);
    free(rows);
}

static int compare_launches(const void *left, const void *right)
{
    const wm_held_launch *a = left;
    const wm_held_launch *b = right;
    return a->first_line != b->first_line ? WM_COMPARE(a->first_line, b->first_line)
                                          : WM_COMPARE(a->number, b->number);
}

static wm_status open_holder(row_source *rows, wm_import *import, wm_error *err)
{
    import->launch.name = "";
    import->launch.grid = (wm_dim3){(uint32_t)rows->count, 1, 1};
    import->launch.block = (wm_dim3){WM_WARP_LANES, 1, 1};
    WM_TRY(wm_import_finish(import, &rows->holder, err));
    qsort(rows->launches, rows->count, sizeof *rows->launches, compare_launches);
    rows->maker.tables = &rows->holder->launch;
    rows->maker.links = calloc(rows->holder->launch.sites.count, sizeof *rows->maker.links);
    return rows->maker.links ? rows->holder->open_reader(rows->holder, &rows->reader, err)
                             : wm_fail_memory(err);
}

wm_status wm_holder_source(wm_holder *holder, wm_source **source, wm_error *err)
{
    const char *file =
        wm_arena_string(&holder->import->launch.arena, wm_input_name(holder->lines.input));
    row_source *rows = file ? malloc(sizeof *rows) : NULL;
    if (!rows)
        return wm_fail_memory(err);
    *rows = (row_source){.source = {next_kernel, close_source},
                         .dialect = holder->dialect,
                         .launches = holder->launches.items,
                         .count = holder->launches.count,
                         .file = file,
                         .salvage = wm_input_salvage(holder->lines.input),
                         .first_damage = holder->first_damage,
                         .damage_count = holder->damage_count};
    const wm_status status = open_holder(rows, holder->import, err);
    holder->import = NULL;
    holder->launches.items = NULL;
    if (status == WM_OK)
        *source = &rows->source;
    else
        close_source(&rows->source);
    return status;
}
