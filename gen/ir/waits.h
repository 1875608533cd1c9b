/* Where a warp first needs each loaded value, as the GPU's scoreboard would find it. */
#ifndef WM_GEN_IR_WAITS_H
#define WM_GEN_IR_WAITS_H

#include "gen/ir/flow.h"

/* As in wm_run. */
typedef struct {
    uint8_t loads;
    bool shared;
} wm_wait;

/* The stricter of two waits that happen together. */
static inline wm_wait wm_wait_both(wm_wait a, wm_wait b)
{
    const uint8_t loads = a.loads && b.loads ? WM_MIN(a.loads, b.loads) : a.loads | b.loads;
    return (wm_wait){loads, a.shared || b.shared};
}

static inline void wm_run_add_wait(wm_run *run, wm_wait more)
{
    const wm_wait wait = wm_wait_both((wm_wait){run->wait_loads, run->wait_shared}, more);
    run->wait_loads = wait.loads;
    run->wait_shared = wait.shared;
}

/* Returns what each instruction waits for, or NULL if memory runs out. */
wm_wait *wm_waits_find(const wm_program *program, const wm_flow *flow, wm_arena *arena);

#endif
