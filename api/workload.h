/* Whatever the user names as input. */
#ifndef WM_API_WORKLOAD_H
#define WM_API_WORKLOAD_H

#include "api/options.h"
#include "gen/pattern/pattern.h"
#include "traces/input.h"

struct wm_workload {
    const char *name;
    const char *inline_text; /* set if it came as text, not by name */
    wm_pattern *pattern;     /* NULL for a trace */
    wm_input *unread;        /* a trace that has been opened and not yet replayed */
    bool is_folder, can_reopen;
    wm_arena arena;
};

/* The launch that the options describe, or those launches of a trace that they select. */
wm_status wm_workload_source(wm_workload *workload, const wm_options *options, wm_source **source,
                             wm_error *err);

/* Fails if the options name a kernel other than the pattern's. */
wm_status wm_workload_check_kernel(const wm_workload *workload, const wm_options *options,
                                   wm_error *err);

#endif
