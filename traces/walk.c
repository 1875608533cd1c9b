#include "traces/walk.h"

#include "traces/barriers.h"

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
    w->held = 0;
    w->named = (wm_named_barriers){0};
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

static wm_status walk_picks(walk *w, uint64_t count, wm_error *err)
{
    const wm_kernel *kernel = w->kernel;
    const uint64_t blocks = wm_dim3_volume(kernel->launch.grid);
    WM_TRY(kernel->open_reader(kernel, &w->reader, err));
    wm_status status = WM_OK;
    for (w->number = kernel->next_block(kernel, 0); w->number != WM_NO_BLOCK && status == WM_OK;
         w->number = kernel->next_block(kernel, next_pick(blocks, count, w->number + 1))) {
        status = w->reader->open_block(w->reader, w->number, &w->block, err);
        if (status == WM_OK) {
            status = walk_block(w, err);
            w->reader->close_block(w->reader, w->block);
        }
    }
    w->reader->close(w->reader);
    return status;
}

wm_status wm_kernel_walk(const wm_kernel *kernel, wm_visit_fn *visit, void *context, wm_error *err)
{
    return walk_picks(&(walk){.kernel = kernel, .visit = visit, .context = context}, UINT64_MAX,
                      err);
}

wm_status wm_kernel_walk_some(const wm_kernel *kernel, uint32_t count, wm_visit_fn *visit,
                              void *context, wm_error *err)
{
    return walk_picks(&(walk){.kernel = kernel, .visit = visit, .context = context}, count, err);
}
