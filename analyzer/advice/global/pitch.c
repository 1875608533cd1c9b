/* Pads the rows of a matrix, as cudaMallocPitch does. */
#include <inttypes.h>

#include "analyzer/advice/global/layout.h"

/* A guess needs a quarter of the best one's votes, and a row grows by an eighth at most. */
enum { SHORTEST_ROW = 64, LEAST_SUPPORT = 4, MOST_GROWTH = 8 };

static uint64_t pad_rows(const wm_layout_fix *fix, uint64_t address, uint32_t width)
{
    (void)width;
    const wm_global_layout *rows = (const wm_global_layout *)fix;
    const uint64_t offset = address - rows->origin;
    return rows->home + offset / rows->piece * rows->new_step + offset % rows->piece;
}

static void vote(wm_poll *poll, int64_t bytes, int64_t rows)
{
    if (rows && bytes % rows == 0 && bytes / rows >= SHORTEST_ROW)
        wm_poll_vote(poll, (uint64_t)(bytes / rows), 1);
}

static int64_t lane_address(const wm_sampled_request *request, uint32_t lane)
{
    return (int64_t)((request->base + request->shape.offsets[lane]) & INT64_MAX);
}

/* How far one thread's address moves with its row of the grid, once the move along x is taken off.
 */
static void vote_by_threads(const wm_array_search *s, const wm_sampled_request *a,
                            const wm_sampled_request *b, wm_poll *poll)
{
    const wm_launch *launch = &s->search->kernel->launch;
    const wm_sampled_request *both[] = {a, b};
    int64_t x[2], y[2], address[2];
    for (uint32_t i = 0; i < 2; i++) {
        const uint32_t mask = both[i]->shape.mask;
        const uint32_t lane = i ? wm_highest_bit(mask) : wm_lowest_bit(mask);
        const wm_dim3 block = wm_dim3_position(launch->grid, both[i]->block);
        const wm_dim3 thread =
            wm_dim3_position(launch->block, both[i]->warp * WM_WARP_LANES + lane);
        x[i] = (int64_t)block.x * launch->block.x + thread.x;
        y[i] = (int64_t)block.y * launch->block.y + thread.y;
        address[i] = lane_address(both[i], lane);
    }
    const int64_t step = s->stride ? (int64_t)s->stride : launch->sites.items[a->site].width;
    if (address[1] - address[0] < INT64_MAX / 2 && address[0] - address[1] < INT64_MAX / 2)
        vote(poll, address[1] - address[0] - (x[1] - x[0]) * step, y[1] - y[0]);
}

/* A row is what one more of y, a block, a warp or a lap adds to an address. */
static void guess_rows(const wm_array_search *s, wm_poll *poll)
{
    const wm_sampled_request *requests = s->array->requests, *leader = requests;

    for (const wm_sampled_request *r = requests + 1; r < requests + s->array->count; r++) {
        const wm_sampled_request *previous = r - 1;
        if (r->site != previous->site) {
            leader = r;
            continue;
        }
        if (r->turn == 0)
            vote_by_threads(s, leader, r, poll);
        if (r->block == previous->block && r->warp == previous->warp)
            vote(poll, (int64_t)(r->base - previous->base), 1);
        else if (r->block == leader->block)
            vote(poll, (int64_t)(r->base - leader->base), (int64_t)r->warp - leader->warp);
        else if (r->warp == leader->warp)
            vote(poll, (int64_t)(r->base - leader->base), (int64_t)(r->block - leader->block));
    }
}

/* Padding must not come between lanes that are neighbours in memory, or the code has no such rows.
 */
static bool has_such_rows(const wm_array_search *s, uint64_t origin, uint64_t row)
{
    const wm_sampled_array *array = s->array;
    for (const wm_sampled_request *r = array->requests; r < array->requests + array->count; r++) {
        const uint32_t width = s->search->kernel->launch.sites.items[r->site].width;
        const uint64_t *offsets = r->shape.offsets;
        WM_FOR_EACH_BIT (lane, r->shape.mask & r->shape.mask >> 1)
            if (offsets[lane + 1] - offsets[lane] == width &&
                (r->base + offsets[lane + 1] - origin) % row == 0)
                return false;
    }
    return row % array->widest == 0 && row < array->end - origin;
}

/* The next multiple of `unit` from `bytes` on that is whole elements, if the row is. */
static uint64_t whole_elements(const wm_array_search *s, uint64_t row, uint64_t bytes,
                               uint64_t unit)
{
    uint64_t pitch = wm_round_up(bytes, unit);
    while (row % s->element_bytes == 0 && pitch % s->element_bytes)
        pitch += unit;
    return pitch;
}

/* Lanes that are whole lines apart all use the same banks of L1, and a sector more parts them. On
 * an H100 that made a column of loads 2.6 times as fast, and one of stores 5 to 10% slower. */
static uint64_t pitch_for(const wm_array_search *s, uint64_t row)
{
    if (row % WM_LINE_BYTES == 0)
        return s->stride == row && !s->array->is_written
                   ? whole_elements(s, row, row + 1, WM_SECTOR_BYTES)
                   : row;
    const uint64_t lines = whole_elements(s, row, row, WM_LINE_BYTES);
    return lines - row <= row / MOST_GROWTH ? lines : whole_elements(s, row, row, WM_SECTOR_BYTES);
}

/* Blocks of 100 threads cut a flat array into what look like rows, but the fault is the block's. */
static bool is_one_block(const wm_array_search *s, uint64_t row)
{
    const wm_launch *launch = &s->search->kernel->launch;
    return launch->block.y == 1 && launch->grid.y == 1 &&
           row == launch->block.x * (s->stride ? s->stride : s->array->narrowest);
}

static void consider(const wm_array_search *s, uint64_t row, wm_global_layout *best,
                     wm_global_score *best_score)
{
    /* A stencil's first address is a row into its array. */
    const uint64_t slacks[] = {0, row};
    for (size_t i = 0; i < WM_ARRAY_LEN(slacks) && pitch_for(s, row) != row; i++) {
        const uint64_t origin = wm_array_origin(s->array, slacks[i]);
        if (!has_such_rows(s, origin, row))
            continue;
        const wm_global_layout rows = {
            {.move = pad_rows}, origin, wm_new_home(s, origin), row, pitch_for(s, row)};
        const wm_global_score score = wm_score_global(s, &rows.fix);
        if (wm_layout_cost(score) < wm_layout_cost(*best_score)) {
            *best = rows;
            *best_score = score;
        }
    }
}

static void describe(const wm_array_search *s, wm_global_layout *rows, bool is_declared)
{
    wm_arena *arena = s->search->arena;
    const uint64_t unit = rows->new_step % s->element_bytes || rows->piece % s->element_bytes
                              ? s->array->narrowest
                              : s->element_bytes;
    const uint64_t before = rows->piece / unit, after = rows->new_step / unit;
    wm_edit *edit = &rows->fix.edit;
    *edit = (wm_edit){
        .kind = WM_EDIT_PITCH, .row_bytes = rows->piece, .pad_bytes = rows->new_step - rows->piece};
    edit->title =
        wm_arena_printf(arena, "pad the rows of %s from %" PRIu64 " to %" PRIu64 " elements",
                        s->array->name, before, after);
    edit->reason = wm_arena_printf(
        arena, "Rows of %" PRIu64 " bytes %s.%s", rows->piece,
        rows->piece % WM_LINE_BYTES ? "mostly start inside a sector, so requests straddle one more"
                                    : "put a whole column in the same banks of L1",
        is_declared ? "" : " That length was inferred from the addresses.");
    edit->expression = wm_arena_printf(arena, "row * %" PRIu64 " + col", after);
    edit->code = wm_arena_printf(arena,
                                 "%s[row * %" PRIu64 " + col] // was row * %" PRIu64
                                 "; allocate %" PRIu64 " bytes a row",
                                 s->array->identifier, after, before, rows->new_step);
}

wm_status wm_search_pitch(const wm_array_search *s, wm_error *err)
{
    const uint64_t declared = s->array->declared ? s->array->declared->row_bytes : 0;
    wm_poll poll = {0};
    if (declared || s->stride >= SHORTEST_ROW)
        wm_poll_vote(&poll, declared ? declared : s->stride, 1);
    else
        guess_rows(s, &poll);
    wm_global_layout best = {0};
    wm_global_score score = s->before;
    const double least = wm_poll_lead(&poll) / LEAST_SUPPORT;
    while (poll.count && wm_poll_lead(&poll) >= least) {
        const uint64_t row = wm_poll_take(&poll);
        if (declared || !is_one_block(s, row))
            consider(s, row, &best, &score);
    }
    if (!wm_layout_saves(s, score) && 2 * score.passes > s->before.passes)
        return WM_OK;
    describe(s, &best, declared != 0);
    return wm_offer_layout(s, &best, err);
}
