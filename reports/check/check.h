#ifndef WM_REPORTS_CHECK_CHECK_H
#define WM_REPORTS_CHECK_CHECK_H

#include "reports/check/policy.h"

/* As wm_result_check. `baseline` may be NULL. */
wm_verdict *wm_check_policy(const wm_result *result, const wm_result *baseline,
                            const wm_policy *policy, wm_error *err);

#endif
