/* Which threads of a block run next. Threads at one step form a group and run together, across
 * warps. The group at the lowest step goes first, so that each warp's lanes part and join just as
 * they would alone. The order follows from the program only, never from who asks for events. */
#ifndef WM_GEN_EXEC_GROUPS_H
#define WM_GEN_EXEC_GROUPS_H

#include "gen/exec/barriers.h"

typedef enum {
    WM_GROUP_READY,
    WM_GROUP_AT_BARRIER,
    WM_GROUP_POLLING, /* its loop does the same again unless memory changes */
} wm_group_state;

typedef struct {
    uint32_t step;
    uint32_t warps; /* those with lanes here */
    wm_group_state state;
    uint32_t lanes[WM_BLOCK_WARPS]; /* zero for other warps */
} wm_thread_group;

typedef struct {
    /* Has no warps once all threads have exited, or if those that are parked can never go on. */
    wm_thread_group running;
    WM_VECTOR(wm_thread_group) parked; /* by step */

    uint32_t yield_at;   /* from this step on, a parked group may have to go first */
    uint32_t favourite;  /* a warp that goes ahead of lower groups, or WM_BLOCK_WARPS */
    uint32_t laps;       /* backward jumps since the favourite was chosen */
    bool has_news;       /* something has happened since the polling threads last looked */
    bool polls_together; /* then a change in who polls is news too */
    uint64_t pollers;    /* a hash of who did, and where */
    bool overtaking;     /* lanes no longer stay behind for those of their warp that poll */
    wm_barriers barriers;
} wm_thread_groups;

/* Starts all of `threads` at step 0. Keeps the memory that *groups has. */
void wm_groups_start(wm_thread_groups *groups, const wm_thread_group *threads);

/* The running warps that have some of the lanes in question, and those that have others. */
typedef struct {
    uint32_t ayes, noes;
} wm_vote;

wm_vote wm_groups_vote(const wm_thread_groups *groups, const uint32_t *lanes);

/* The functions that return bool return false if memory runs out. */

/* After a split vote, parks the running group's `lanes` at `target` in that `state`, and sends the
 * others to `next`. */
bool wm_groups_part(wm_thread_groups *groups, const uint32_t *lanes, wm_vote vote, uint32_t target,
                    wm_group_state state, uint32_t next);
/* Parks the running group, to go on at `next`, and picks the one to run. */
bool wm_groups_park(wm_thread_groups *groups, wm_group_state state, uint32_t next);
/* The running group ends. */
bool wm_groups_exit(wm_thread_groups *groups);
/* Call it for each backward jump. A long loop lets the other warps have a turn now and then, or
 * its events would pile up while they wait for their first. */
void wm_groups_lap(wm_thread_groups *groups);

/* The warps that have parked threads in that state. */
uint32_t wm_groups_parked_warps(const wm_thread_groups *groups, wm_group_state state);
uint32_t wm_groups_living_warps(const wm_thread_groups *groups);

static inline bool wm_groups_go(wm_thread_groups *groups, uint32_t step)
{
    groups->running.step = step;
    return step < groups->yield_at || wm_groups_park(groups, WM_GROUP_READY, step);
}

#endif
