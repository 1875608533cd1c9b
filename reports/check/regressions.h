/* Holds one launch to its partner in the baseline. */
#ifndef WM_REPORTS_CHECK_REGRESSIONS_H
#define WM_REPORTS_CHECK_REGRESSIONS_H

#include "reports/check/origins.h"

/* Added up over the launches. It counts accesses of a line, whatever their number of copies. */
typedef struct {
    uint64_t compared, added, improved, broken, waived;
    uint64_t timed; /* launches whose time was compared */
} wm_baseline_counts;

/* The entry before is NULL for a new kernel. `differences` are wm_name_differences'. */
void wm_find_regressions(wm_judge *judge, const wm_result *baseline, const wm_entry_pair *entries,
                         const wm_line_pairs *lines, uint32_t differences,
                         wm_baseline_counts *counts);

#endif
