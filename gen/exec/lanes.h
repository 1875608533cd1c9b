/* Operations on every lane of some warps, for values that have no cheaper form. */
#ifndef WM_GEN_EXEC_LANES_H
#define WM_GEN_EXEC_LANES_H

#include "base/cpu.h"
#include "gen/ir/ops.h"

/* Thread t has the value base + lanes[t]. */
typedef struct {
    uint64_t base;
    const uint64_t *lanes;
} wm_lane_input;

typedef struct {
    wm_opcode op;
    wm_type type, from;
    wm_lane_input in[3];
} wm_lane_job;

/* `warps` is a mask of the warps to work on; `masks` has a mask of lanes for each. */
typedef struct {
    /* `out` must not overlap the inputs. */
    void (*apply)(const wm_lane_job *job, uint32_t warps, uint64_t *out);
    /* Finds the lanes whose condition holds. */
    void (*test)(wm_lane_input condition, uint32_t warps, uint32_t *masks);
    /* Copies the lanes in `masks`, and leaves the others. */
    void (*blend)(wm_lane_input value, uint32_t warps, const uint32_t *masks, uint64_t *out);
} wm_lane_ops;

const wm_lane_ops *wm_lane_ops_for(wm_isa isa);

#endif
