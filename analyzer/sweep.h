/* Replays many configurations, on all cores. */
#ifndef WM_ANALYZER_SWEEP_H
#define WM_ANALYZER_SWEEP_H

#include "analyzer/analyze.h"

/* Called from several threads at once. */
typedef wm_status wm_source_factory(const void *subject, const wm_config *config,
                                    wm_source **source, wm_error *err);

typedef struct {
    wm_source_factory *open;
    const void *subject;
    const char *kernel_name;
    const char *workload; /* "" unless the sweep has several */
    wm_config config;
    wm_analysis analysis; /* but for its jobs */
    bool is_baseline;
} wm_sweep_entry;

/* Work that fills `part`, which is empty before. */
typedef wm_status wm_sweep_step(const void *context, wm_result *part, wm_error *err);
/* Has the outcome of `step`, which it may know without calling it. Threads call it at once. */
typedef wm_status wm_step_taker(const void *memory, uint64_t position, wm_sweep_step *step,
                                const void *context, wm_result *part, wm_error *err);

typedef struct {
    const wm_sweep_entry *entries;
    size_t entry_count;
    size_t first, stride; /* the positions to replay; a stride of 1 from 0 gives all */

    uint32_t jobs;
    wm_progress_fn *progress; /* may be NULL */
    void *progress_context;
    wm_step_taker *take_step;
    const void *memory;
} wm_sweep_plan;

/* Appends an entry for each configuration, and then does wm_result_conclude; one of several
 * launches is added up. A configuration that cannot launch is listed as skipped. If one fails in
 * another way, nothing is appended, and the result's `failed_at` is its position. */
wm_status wm_sweep_run(const wm_sweep_plan *plan, wm_result *result, wm_error *err);

enum { WM_MOST_SENSIBLE_SHAPES = 256 };

/* The block shapes worth trying for a domain. Returns how many. */
size_t wm_sensible_shapes(wm_dim3 domain, wm_dim3 shapes[WM_MOST_SENSIBLE_SHAPES]);

#endif
