/* A block's barriers that wait for a stated number of threads.
 *
 * A barrier for the whole block needs none of this: it opens when every living warp waits. So does
 * any other barrier, so that wrong counts cannot hang a reader. */
#ifndef WM_TRACES_BARRIERS_H
#define WM_TRACES_BARRIERS_H

#include "traces/event.h"

typedef struct {
    uint64_t waiting; /* a mask of warps, numbered as the caller likes */
    uint64_t time;    /* of the latest arrival */
    uint32_t arrived; /* warps, waiting or not */
} wm_named_barrier;

/* Start it zeroed. */
typedef struct {
    wm_named_barrier at[WM_NAMED_BARRIERS];
} wm_named_barriers;

static inline bool wm_barrier_counts_threads(const wm_event *event)
{
    return event->address >= WM_BARRIER_IDS;
}

/* Takes the arrival of a warp at such a barrier. `waiter` is the warp's bit, or 0 if it goes on.
 * Returns the barrier as it was if this opens it, and otherwise one with nobody waiting. */
wm_named_barrier wm_named_barriers_arrive(wm_named_barriers *barriers, const wm_event *event,
                                          uint64_t waiter, uint64_t time);

/* For when all the waiting warps are let go. Arrivals that nobody waits for yet still count. */
void wm_named_barriers_release(wm_named_barriers *barriers);

#endif
