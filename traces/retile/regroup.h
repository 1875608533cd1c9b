/* Writes all the events of a recorded launch as those of other blocks. */
#ifndef WM_TRACES_RETILE_REGROUP_H
#define WM_TRACES_RETILE_REGROUP_H

#include "traces/retile/survey.h"
#include "traces/spool.h"

/* `launch` has the new grid and block. Each of its blocks starts inside the recorded grid.
 * With `y_first`, blocks and lanes are numbered along y before x. */
wm_status wm_regroup(const wm_kernel *recorded, const wm_survey *survey, const wm_launch *launch,
                     bool y_first, wm_spool *spool, wm_error *err);

#endif
