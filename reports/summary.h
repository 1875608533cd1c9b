/* A program's launches, added up by kernel and block shape. */
#ifndef WM_REPORTS_SUMMARY_H
#define WM_REPORTS_SUMMARY_H

#include "base/names/names.h"
#include "result/figures.h"

typedef struct {
    const wm_kernel_result *first;
    const wm_kernel_result *worst; /* the launch that would rank highest alone */
    uint64_t launches, time_ns, lost_ns;
    wm_figures all, global, shared;
    bool has_gaps, is_partial; /* some launch has accesses that were not analyzed, or is partial */
    bool is_sampled;           /* likewise */
} wm_kernel_sum;

typedef struct {
    wm_names names;
    WM_VECTOR(wm_kernel_sum) sums; /* most time lost first; none for a sweep */
    uint64_t time_ns, lost_ns;     /* of all launches, added up even if they overlap */
} wm_summary;

/* False when memory runs out. Free it either way. */
bool wm_summarize(const wm_result *result, wm_summary *summary);
void wm_summary_free(wm_summary *summary);

/* Of an entry of that result. NULL without memory. */
const wm_named_kernel *wm_summary_kernel(wm_summary *summary, const wm_config_result *config);

#endif
