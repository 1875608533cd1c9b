/* How a baseline was made differently from the result that is held to it. */
#ifndef WM_REPORTS_CHECK_ORIGINS_H
#define WM_REPORTS_CHECK_ORIGINS_H

#include "reports/check/judge.h"
#include "result/match.h"

typedef enum {
    WM_OTHER_COMPILER = 1,
    WM_OTHER_PRESET = 2,
    WM_OTHER_SIZE = 4,
    WM_OTHER_BLOCK = 8
} wm_origin_difference;

/* Returns a bit for each, and warns of those that are not among `known`. */
uint32_t wm_name_differences(wm_judge *judge, const wm_result *baseline, const wm_entry_pair *pair,
                             uint32_t known);

#endif
