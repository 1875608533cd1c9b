/* Which threads of a block run next. Threads at one step form a group and run together, across
 * warps. The group at the lowest step goes first, so that each warp's lanes part and join just as
 * they would alone. The order follows from the program only, never from who asks for events. */
#ifndef WM_GEN_EXEC_GROUPS_H
#define WM_GEN_EXEC_GROUPS_H

#include "base/terms.h"
#include "base/vector.h"

typedef struct {
    uint32_t step;
    uint32_t warps; /* those with lanes here */
    bool at_barrier;
    uint32_t lanes[WM_BLOCK_WARPS]; /* zero for other warps */
} wm_thread_group;

typedef struct {
    wm_thread_group running;           /* has no warps once all threads have exited */
    WM_VECTOR(wm_thread_group) parked; /* by step */
    uint32_t yield_at;                 /* from this step on, a parked group may have to go first */
    uint32_t favourite; /* a warp that goes ahead of lower groups, or WM_BLOCK_WARPS */
    uint32_t laps;      /* backward jumps since the favourite was chosen */
} wm_thread_groups;

/* Starts all of `threads` at step 0. Keeps the memory that *groups has. */
void wm_groups_start(wm_thread_groups *groups, const wm_thread_group *threads);

/* The running warps that have some of the lanes in question, and those that have others. */
typedef struct {
    uint32_t ayes, noes;
} wm_vote;

wm_vote wm_groups_vote(const wm_thread_groups *groups, const uint32_t *lanes);

/* The functions that return bool return false if memory runs out. */

/* After a split vote, sends the running group's `lanes` to `target`, and the others to `next`. */
bool wm_groups_part(wm_thread_groups *groups, const uint32_t *lanes, wm_vote vote, uint32_t target,
                    uint32_t next);
/* Parks the running group and picks the one to go on. */
bool wm_groups_yield(wm_thread_groups *groups);
/* The running group waits at a barrier, to go on at `next`. */
bool wm_groups_wait(wm_thread_groups *groups, uint32_t next);
/* The running group ends. */
void wm_groups_exit(wm_thread_groups *groups);
/* Call it for each backward jump. A long loop lets the other warps have a turn now and then, or
 * its events would pile up while they wait for their first. */
void wm_groups_lap(wm_thread_groups *groups);

/* Of the parked threads, the warps that have some that can run, and those with some at a barrier.
 */
uint32_t wm_groups_parked_warps(const wm_thread_groups *groups, bool at_barrier);

static inline bool wm_groups_go(wm_thread_groups *groups, uint32_t step)
{
    groups->running.step = step;
    return step < groups->yield_at || wm_groups_yield(groups);
}

#endif
