/* From a source's launches to a result. */
#ifndef WM_ANALYZER_ANALYZE_H
#define WM_ANALYZER_ANALYZE_H

#include "analyzer/gpu_changes.h"
#include "analyzer/watch/watch.h"

typedef enum {
    WM_EACH_COLD,   /* one by one, as under the profiler */
    WM_EACH_WARM,   /* one by one, and L2 keeps its contents */
    WM_SIDE_BY_SIDE /* streams share the GPU, and L2 keeps its contents */
} wm_launch_order;

typedef struct {
    const wm_gpu *preset;
    wm_gpu_changes changes;
    wm_launch_order order;
    bool warms_up; /* a source's only launch runs once before, as in a benchmark's loop */
    bool samples;
    wm_watch_request watch;
    wm_pace pace;
    uint32_t jobs;
} wm_analysis;

/* Appends an entry for each launch to the result. */
wm_status wm_analyze_source(wm_source *source, const wm_analysis *analysis, wm_result *result,
                            wm_error *err);

#endif
