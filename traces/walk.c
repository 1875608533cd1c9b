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

wm_status wm_kernel_walk(const wm_kernel *kernel, wm_visit_fn *visit, void *context, wm_error *err)
{
    walk w = {.kernel = kernel, .visit = visit, .context = context};
    WM_TRY(kernel->open_reader(kernel, &w.reader, err));
    wm_status status = WM_OK;
    for (w.number = kernel->next_block(kernel, 0); w.number != WM_NO_BLOCK && status == WM_OK;
         w.number = kernel->next_block(kernel, w.number + 1)) {
        status = w.reader->open_block(w.reader, w.number, &w.block, err);
        if (status == WM_OK) {
            status = walk_block(&w, err);
            w.reader->close_block(w.reader, w.block);
        }
    }
    w.reader->close(w.reader);
    return status;
}
