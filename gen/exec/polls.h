/* Loops that wait for another thread: spin locks, flags and mbarriers. */
#ifndef WM_GEN_EXEC_POLLS_H
#define WM_GEN_EXEC_POLLS_H

#include "gen/exec/plan.h"

/* Sets `polls` in each backward jump whose loop reads written memory and carries no register from
 * lap to lap, so that another lap can differ only if memory has changed. */
void wm_plan_find_polls(wm_plan *plan);

#endif
