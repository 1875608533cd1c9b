/* Advice for a sweep. */
#ifndef WM_API_ADVICE_H
#define WM_API_ADVICE_H

#include "api/lineup.h"

/* Gives advice to the fastest entry of a ranked result, if one of `entries` made it. */
wm_status wm_advise_best(const wm_task *task, const wm_sweep_entry *entries, size_t count,
                         wm_result *result, wm_error *err);

#endif
