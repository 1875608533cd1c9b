/* A block's numbered barriers. They count warps, as the GPU's do. */
#ifndef WM_GEN_EXEC_BARRIERS_H
#define WM_GEN_EXEC_BARRIERS_H

#include "gen/ir/program.h"

/* A warp's latest arrival. */
typedef struct {
    uint32_t site;
    uint8_t number;
    uint8_t warps; /* how many it waits for; 0 for all that have not exited */
} wm_arrival;

typedef struct {
    wm_arrival latest[WM_BLOCK_WARPS];
    uint32_t passed[WM_NAMED_BARRIERS]; /* warps that arrived and did not wait */
} wm_barriers;

/* Of the `waiting` warps, those whose barriers are complete. As on the GPU, a warp that has exited
 * is not missed by a barrier for the whole block, but it is by one with a count. */
uint32_t wm_barriers_open(wm_barriers *barriers, uint32_t waiting, uint32_t alive);

/* The `waiting` warps that are at the same barrier as `warp`. */
uint32_t wm_barriers_company(const wm_barriers *barriers, uint32_t waiting, uint32_t warp);

#endif
