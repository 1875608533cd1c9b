/* Several saved results as one. */
#ifndef WM_REPORTS_MERGE_H
#define WM_REPORTS_MERGE_H

#include "result/result.h"

typedef struct {
    const char *path; /* as the user gave it */
    wm_result *result;
} wm_saved_result;

/* Takes over the results, also on failure. `count` is at least 1. */
wm_result *wm_merge_results(const wm_saved_result *saved, size_t count, wm_error *err);

#endif
