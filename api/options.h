/* The options, parsed. */
#ifndef WM_API_OPTIONS_H
#define WM_API_OPTIONS_H

#include "analyzer/analyze.h"
#include "api/option_batch.h"
#include "api/option_diff.h"
#include "api/option_explain.h"
#include "api/option_row.h"
#include "gen/ptx/launch/argument.h"
#include "reports/check/policy.h"
#include "traces/select.h"

enum { WM_SWEEP_LIMIT = 100000 }; /* configurations */
enum { WM_PARAM_LIMIT = 256 };

typedef struct {
    const char *name;
    const wm_param *values; /* only those of a preset's key can be words */
    size_t count;
} wm_varied_param;

/* A zeroed one has every default. */
struct wm_options {
    bool has_gpu;
    wm_gpu gpu;
    wm_config config; /* without params and shapes */
    wm_formulas formulas;
    WM_VECTOR(wm_param) set;
    WM_VECTOR(wm_varied_param) varied;
    WM_VECTOR(wm_dim3) blocks;
    bool all_blocks;    /* --blocks all */
    const char *kernel; /* the last --kernel or --tune */
    bool tunes;         /* they came from --tune */
    bool kernel_is_list;
    WM_VECTOR(const char *) kernels; /* the names in all of them, for a sweep */
    WM_VECTOR(wm_launch_range) launches;
    WM_VECTOR(wm_argument) arguments;
    WM_VECTOR(const char *) includes;
    const char *standard, *compiler;
    bool cold, warm_l2, overlap, sample, salvage;
    wm_watch_request watch;
    bool advise;
    wm_explain_options explain;
    wm_policy check;
    wm_batch_options batch;
    wm_diff_options diff;
    uint64_t max_size; /* of a recording */
    uint32_t jobs;
    WM_VECTOR(const char *) words; /* as on a command line, less what cannot change a result */
    wm_progress_fn *progress;
    void *progress_context;
    wm_pace pace;
    wm_arena arena;
};

/* `options` itself, or the defaults if it is NULL. */
const wm_options *wm_options_or_defaults(const wm_options *options);
/* New options with all of these that can change a result, and as many jobs. */
wm_options *wm_options_copy(const wm_options *options, wm_error *err);
wm_status wm_options_gpu(const wm_options *options, wm_gpu *gpu, wm_error *err);
uint32_t wm_options_jobs(const wm_options *options);

static inline bool wm_options_list_blocks(const wm_options *options)
{
    return options->blocks.count || options->all_blocks;
}

/* ---- option_launch.c ---- */

/* The first option that only a compiler could obey, or NULL. */
const char *wm_options_for_compiler(const wm_options *options);

/* ---- option_params.c ---- */

/* Those that are set, each with its one value, and then those that are varied. */
size_t wm_options_param_count(const wm_options *options);
wm_varied_param wm_options_param(const wm_options *options, size_t index);
/* A name such as "a.ptx:n" is for that workload alone, and comes before a plain "n" there. Returns
 * whether the parameter is for `workload`, and drops the workload from its name. */
bool wm_options_param_for(const wm_options *options, size_t index, const char *workload,
                          wm_varied_param *param);
/* As --set gpu.KEY=VALUE would. */
wm_status wm_options_set_key(wm_options *options, const wm_gpu_key *key, wm_span value,
                             wm_error *err);
/* The key that "sms" or "gpu.sms" names, or NULL. */
const wm_gpu_key *wm_options_gpu_key(const char *name);

/* ---- option_replay.c ---- */

wm_launch_order wm_options_order(const wm_options *options, wm_launch_order usual);

#endif
