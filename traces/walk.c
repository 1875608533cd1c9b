#include "traces/walk.h"

#include "traces/barriers.h"

/* A replay gets through some millions of events a second, so the limit is about a day's worth. Up
 * to FEW_BLOCKS, the budget of instructions for each block keeps a launch near it. */
enum { MOST_EVENTS_BITS = 38, FEW_BLOCKS = 4096, TRIED_BLOCKS = 3 };

typedef struct {
    const wm_kernel *kernel;
    wm_reader *reader;
    wm_visit_fn *visit;
    void *context;
    wm_block *block;
    uint64_t number;
    wm_batch unvisited[WM_BLOCK_WARPS];
    uint32_t alive, held; /* masks of warps */
    wm_named_barriers named;
} walk;

static void arrive(walk *w, uint32_t warp, const wm_event *event)
{
    const bool waits = !(w->kernel->launch.sites.items[event->site].flags & WM_SITE_ARRIVE_ONLY);
    const uint32_t waiter = (uint32_t)waits << warp;
    w->held |= waiter;
    if (wm_barrier_counts_threads(event))
        w->held &= ~(uint32_t)wm_named_barriers_arrive(&w->named, event, waiter, 0).waiting;
}

/* Visits one batch of the warp, or the part of it up to a barrier. */
static wm_status take_turn(walk *w, uint32_t warp, wm_error *err)
{
    wm_batch *batch = &w->unvisited[warp];
    if (batch->count == 0)
        WM_TRY(w->reader->next_batch(w->reader, w->block, warp, batch, err));
    if (batch->count == 0) {
        w->alive &= ~(1U << warp);
        return WM_OK;
    }
    uint32_t count = 0;
    while (count < batch->count) {
        const wm_event *event = &batch->events[count++];
        if (event->site != WM_NONE && !event->shape) {
            arrive(w, warp, event);
            break;
        }
    }
    batch->events += count;
    batch->count -= count;
    return w->visit(w->context, w->number, warp, batch->events - count, count, err);
}

static wm_status walk_block(walk *w, wm_error *err)
{
    w->alive = (uint32_t)wm_low_bits(wm_launch_warps_per_block(&w->kernel->launch));
    while (w->alive) {
        if (w->held == w->alive) {
            w->held = 0;
            wm_named_barriers_release(&w->named);
        }
        WM_FOR_EACH_BIT (warp, w->alive & ~w->held)
            WM_TRY(take_turn(w, warp, err));
    }
    return WM_OK;
}

wm_status wm_block_walk(const wm_kernel *kernel, wm_reader *reader, uint64_t number,
                        wm_visit_fn *visit, void *context, wm_error *err)
{
    walk w = {
        .kernel = kernel, .reader = reader, .visit = visit, .context = context, .number = number};
    WM_TRY(reader->open_block(reader, number, &w.block, err));
    const wm_status status = walk_block(&w, err);
    reader->close_block(reader, w.block);
    return status;
}

/* The first of `count` picks that is not below `from`. Each of the inner ones is somewhere in its
 * own stretch of the grid, since evenly spaced ones could all lie on one edge. */
static uint64_t next_pick(uint64_t blocks, uint64_t count, uint64_t from)
{
    if (count >= blocks || from == 0 || from >= blocks)
        return from;
    const uint64_t stretch = blocks / count;
    for (uint64_t i = 1; i + 1 < count; i++) {
        const uint64_t pick = i * stretch + (i * WM_GOLDEN >> 32) % stretch;
        if (pick >= from)
            return pick;
    }
    return blocks - 1;
}

static wm_status walk_picks(const wm_kernel *kernel, uint64_t count, wm_visit_fn *visit,
                            void *context, wm_error *err)
{
    const uint64_t blocks = wm_dim3_volume(kernel->launch.grid);
    wm_reader *reader = NULL;
    WM_TRY(kernel->open_reader(kernel, &reader, err));
    wm_status status = WM_OK;
    for (uint64_t number = kernel->next_block(kernel, 0); number != WM_NO_BLOCK && status == WM_OK;
         number = kernel->next_block(kernel, next_pick(blocks, count, number + 1)))
        status = wm_block_walk(kernel, reader, number, visit, context, err);
    reader->close(reader);
    return status;
}

wm_status wm_kernel_walk(const wm_kernel *kernel, wm_visit_fn *visit, void *context, wm_error *err)
{
    WM_TRY(wm_kernel_check_effort(kernel, "Make the grid smaller.", err));
    return walk_picks(kernel, UINT64_MAX, visit, context, err);
}

wm_status wm_kernel_walk_some(const wm_kernel *kernel, uint32_t count, wm_visit_fn *visit,
                              void *context, wm_error *err)
{
    return walk_picks(kernel, count, visit, context, err);
}

typedef struct {
    uint64_t last_block;
    uint64_t first, inner; /* events */
} effort;

static wm_status count_events(void *context, uint64_t block, uint32_t warp, const wm_event *events,
                              uint32_t count, wm_error *err)
{
    (void)warp, (void)events, (void)err;
    effort *seen = context;
    if (block != seen->last_block)
        *(block ? &seen->inner : &seen->first) += count;
    return WM_OK;
}

wm_status wm_kernel_check_effort(const wm_kernel *kernel, const char *remedy, wm_error *err)
{
    const wm_launch *launch = &kernel->launch;
    const uint64_t blocks = wm_dim3_volume(launch->grid);
    if (!kernel->exchange_xy || blocks <= FEW_BLOCKS)
        return WM_OK;
    /* A block may fail only because it runs out of turn, so faults are left to the real run. */
    effort seen = {.last_block = blocks - 1};
    const wm_status tried = wm_kernel_walk_some(kernel, TRIED_BLOCKS, count_events, &seen, err);
    if (tried == WM_ERR_LIMIT || tried == WM_ERR_MEMORY || tried == WM_ERR_IO)
        return tried;
    const uint64_t each = WM_MAX(WM_MIN(seen.first, seen.inner), wm_launch_warps_per_block(launch));
    if (blocks <= (UINT64_C(1) << MOST_EVENTS_BITS) / each)
        return WM_OK;
    return wm_fail(err, WM_ERR_LIMIT,
                   "%.200s: a grid of %s makes about %.1e warp events, which is more than the "
                   "limit of 2^%d and could take days\n%s",
                   launch->name, wm_dim3_format(launch->grid).text, (double)blocks * (double)each,
                   MOST_EVENTS_BITS, remedy);
}
