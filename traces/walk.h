/* Visits all of a kernel's events, for those who copy them rather than replay them. */
#ifndef WM_TRACES_WALK_H
#define WM_TRACES_WALK_H

#include "traces/source.h"

typedef wm_status wm_visit_fn(void *context, uint64_t block, uint32_t warp, const wm_event *events,
                              uint32_t count, wm_error *err);

/* Goes block by block. Inside a block the warps take turns, and none passes a barrier before those
 * that it waits for have had their chance to reach it, so that a generator never has to run far
 * ahead. It starts with wm_kernel_check_effort. */
wm_status wm_kernel_walk(const wm_kernel *kernel, wm_visit_fn *visit, void *context, wm_error *err);

/* The same for at most `count` blocks from all over the grid, with the first and the last. */
wm_status wm_kernel_walk_some(const wm_kernel *kernel, uint32_t count, wm_visit_fn *visit,
                              void *context, wm_error *err);

/* The same for one block, through a reader of the kernel. */
wm_status wm_block_walk(const wm_kernel *kernel, wm_reader *reader, uint64_t number,
                        wm_visit_fn *visit, void *context, wm_error *err);

/* Refuses a kernel that is run from its code and would take days, judging by a few of its blocks.
 * The message ends with `remedy`. A trace is no more work than it was to read. */
wm_status wm_kernel_check_effort(const wm_kernel *kernel, const char *remedy, wm_error *err);

#endif
