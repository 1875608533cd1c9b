/* A jump that all the running threads take the same way need not make an event: its run can be
 * joined to the next one. That about halves the events of a loop. */
#ifndef WM_GEN_EXEC_JOINS_H
#define WM_GEN_EXEC_JOINS_H

#include "gen/exec/plan.h"

/* Adds the joined runs to the launch, and fills in the plan's joins. False if memory runs out. */
bool wm_plan_join_runs(wm_plan *plan, wm_launch *launch);

#endif
