/* What the parts that make the runs of one stretch share. */
#ifndef WM_GEN_IR_TIMELINE_H
#define WM_GEN_IR_TIMELINE_H

#include "gen/ir/runs.h"
#include "gen/ir/schedule.h"
#include "gen/ir/waits.h"

/* What comes before one request of a lap, or after the last. Runs are numbered as in lap 0. */
typedef struct {
    uint32_t own_run;    /* the one that ends it */
    uint32_t common_run; /* the latest up to that one that all threads go through */
    uint8_t load;        /* the request's wm_load_kind */
} wm_gap;

typedef struct {
    wm_program *program;
    const wm_flow *flow;
    wm_block_runs *blocks;
    wm_stretch stretch;
    wm_schedule schedule;
    wm_gap *gaps;
    uint32_t requests; /* in a lap; there is one more gap */
    /* By task: the latest load of each kind that it needs or is, counted from 1 as they issue. */
    uint32_t (*needs)[WM_LOAD_NONE];
} wm_timeline;

static inline const wm_instr *wm_timeline_instr(const wm_timeline *t, uint32_t task)
{
    return &t->program->instrs.items[t->schedule.tasks[task].at];
}

/* awaits.c: gives the runs their waits, and fills in `needs`. `in_order` is wm_waits_find's result,
 * and `scratch` has room for two numbers for each task and two more. Returns what is left to wait
 * for if the loop ends before the last of its laps. */
wm_wait wm_timeline_wait(const wm_timeline *t, const wm_wait *in_order, uint32_t *scratch);

/* counts.c: gives them the rest. `scratch` is as above. False if memory runs out. */
bool wm_timeline_count(const wm_timeline *t, uint32_t *scratch);

#endif
