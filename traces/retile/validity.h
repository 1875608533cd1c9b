/* What a recording can answer for, and what has to be assumed of it. */
#ifndef WM_TRACES_RETILE_VALIDITY_H
#define WM_TRACES_RETILE_VALIDITY_H

#include "traces/retile/survey.h"

/* Each fails with the reason. The first needs no events, so it comes before the survey. */
wm_status wm_retile_check_launch(const wm_launch *recorded, wm_error *err);
wm_status wm_retile_check_survey(const wm_launch *recorded, const wm_survey *survey, wm_error *err);
/* With WM_ERR_LAUNCH, since other shapes may do. */
wm_status wm_retile_check_block(const wm_launch *recorded, wm_dim3 block, wm_error *err);

/* Notes them on the new launch. */
wm_status wm_retile_note_assumptions(const wm_launch *recorded, const wm_survey *survey,
                                     wm_launch *launch, wm_error *err);

#endif
