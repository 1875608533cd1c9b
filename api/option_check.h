#ifndef WM_API_OPTION_CHECK_H
#define WM_API_OPTION_CHECK_H

#include "api/option_row.h"
#include "reports/check/policy.h"

/* A zeroed one has every default. Its memory is in the options' arena. */
typedef wm_policy wm_check_options;

extern const wm_option_row wm_check_option_rows[];

#endif
