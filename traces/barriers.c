#include "traces/barriers.h"

wm_named_barrier wm_named_barriers_arrive(wm_named_barriers *barriers, const wm_event *event,
                                          uint64_t waiter, uint64_t time)
{
    wm_named_barrier *barrier = &barriers->at[event->address % WM_NAMED_BARRIERS];
    barrier->waiting |= waiter;
    barrier->time = WM_MAX(barrier->time, time);
    /* A warp counts as 32 threads, however many of its lanes are active. */
    if (++barrier->arrived < wm_divide_up(event->address / WM_BARRIER_IDS, WM_WARP_LANES))
        return (wm_named_barrier){0};
    const wm_named_barrier opened = *barrier;
    *barrier = (wm_named_barrier){0};
    return opened;
}

void wm_named_barriers_release(wm_named_barriers *barriers)
{
    for (uint32_t number = 0; number < WM_NAMED_BARRIERS; number++)
        if (barriers->at[number].waiting)
            barriers->at[number] = (wm_named_barrier){0};
}
