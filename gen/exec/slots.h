/* Gives the program's registers their places in a running block. Those that never outlive a basic
 * block share, which keeps thousands of open blocks small. */
#ifndef WM_GEN_EXEC_SLOTS_H
#define WM_GEN_EXEC_SLOTS_H

#include "gen/exec/plan.h"

/* Renumbers the steps' registers and fills in the plan's `initial`. False if memory runs out. */
bool wm_plan_assign_slots(wm_plan *plan, const wm_program *program);

#endif
