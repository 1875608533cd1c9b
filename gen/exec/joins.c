#include "gen/exec/joins.h"

#include <stdlib.h>

#include "gen/ir/waits.h"

/* Paths through jumps multiply, so only short ones are joined, and only so many. */
enum { MOST_PARTS = 4, MOST_JOINED = 4096, MOST_LINE_SHARES = 64 };
/* A run waits before it starts, so joining holds up a chain that could overlap the loads. */
enum { MOST_HELD_UP = 12 };

typedef struct {
    uint32_t last_step;
    uint32_t parts;
    uint32_t lap; /* at its end */
} path;

typedef struct {
    wm_plan *plan;
    wm_launch *launch;
    WM_VECTOR(path) paths; /* by run */
    size_t most_runs;
} joiner;

static bool join(const wm_run *first, const wm_run *second, wm_run *both)
{
    *both = *first;
    both->chain = (uint16_t)WM_MIN(first->chain + second->chain, UINT16_MAX);
    both->share_count += second->share_count;
    wm_run_add_wait(both, (wm_wait){second->wait_loads, second->wait_shared});
    uint32_t instructions = 0;
    for (uint32_t pipe = 0; pipe < WM_CLASS_COUNT; pipe++) {
        both->counts[pipe] = (uint16_t)(first->counts[pipe] + second->counts[pipe]);
        instructions += (uint32_t)first->counts[pipe] + second->counts[pipe];
    }
    const bool waits_early =
        (second->wait_loads || second->wait_shared) && first->chain > MOST_HELD_UP;
    return !waits_early && instructions < UINT16_MAX && both->share_count <= MOST_LINE_SHARES;
}

static bool copy_shares(wm_launch *launch, const wm_run *run)
{
    bool kept = true;
    for (uint32_t i = 0; i < run->share_count && kept; i++) {
        const wm_line_share share = launch->line_shares.items[run->first_share + i];
        kept = WM_PUSH(launch->line_shares, share);
    }
    return kept;
}

/* Joins `run` to the one that starts at `step`, if it can. */
static bool extend(joiner *j, uint32_t run, bool taken, uint32_t step)
{
    wm_launch *launch = j->launch;
    const wm_step *steps = j->plan->steps.items;
    for (uint32_t left = MOST_JOINED; steps[step].run == WM_NO_RUN; step++)
        if (--left == 0)
            return true;
    const path shorter = j->paths.items[run];
    const bool ends_lap = steps[shorter.last_step].detail <= shorter.last_step;
    const uint32_t lap =
        ends_lap ? (taken && steps[shorter.last_step].lap_mask ? shorter.lap + 1 : 0) : shorter.lap;
    const path longer = {step, shorter.parts + 1, lap & steps[step].lap_mask};
    const wm_run first = launch->runs.items[run];
    const wm_run second = launch->runs.items[steps[step].run + longer.lap];
    wm_run both;
    if (launch->runs.count == j->most_runs || longer.parts > MOST_PARTS ||
        !join(&first, &second, &both))
        return true;
    both.first_share = (uint32_t)launch->line_shares.count;
    j->plan->joins.items[run].next[taken] = (uint32_t)launch->runs.count;
    return copy_shares(launch, &first) && copy_shares(launch, &second) &&
           WM_PUSH(launch->runs, both) && WM_PUSH(j->paths, longer);
}

bool wm_plan_join_runs(wm_plan *plan, wm_launch *launch)
{
    joiner j = {.plan = plan, .launch = launch, .most_runs = launch->runs.count + MOST_JOINED};
    bool kept = true;
    for (uint32_t at = 0; at < plan->steps.count; at++) {
        const wm_step *step = &plan->steps.items[at];
        for (uint32_t lap = 0; kept && step->run != WM_NO_RUN && lap <= step->lap_mask; lap++)
            kept = WM_PUSH(j.paths, (path){at, 1, lap});
    }
    for (uint32_t run = 0; run < j.paths.count && kept; run++) {
        const uint32_t at = j.paths.items[run].last_step;
        const wm_step *last = &plan->steps.items[at];
        kept = WM_PUSH(plan->joins, (wm_run_joins){{WM_NO_RUN, WM_NO_RUN}});
        if (kept && wm_opcode_jumps(last->op))
            kept = extend(&j, run, true, last->detail) &&
                   (last->op == WM_IR_JUMP || extend(&j, run, false, at + 1));
    }
    free(j.paths.items);
    return kept;
}
