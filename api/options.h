/* The options, parsed. */
#ifndef WM_API_OPTIONS_H
#define WM_API_OPTIONS_H

#include "analyzer/gpu.h"
#include "gen/ptx/launch/argument.h"
#include "traces/source.h"

enum { WM_SWEEP_LIMIT = 100000 }; /* configurations */

typedef struct {
    const char *name;
    const int64_t *values;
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
    const char *kernel; /* the last --kernel */
    bool kernel_is_list;
    WM_VECTOR(const char *) kernels; /* the names in all of them, for a sweep */
    WM_VECTOR(wm_argument) arguments;
    WM_VECTOR(const char *) includes;
    const char *standard, *compiler;
    uint32_t jobs;
    WM_VECTOR(const char *) words; /* as on a command line, less what cannot change a result */
    wm_progress_fn *progress;
    void *progress_context;
    wm_arena arena;
};

/* `options` itself, or the defaults if it is NULL. */
const wm_options *wm_options_or_defaults(const wm_options *options);
wm_status wm_options_gpu(const wm_options *options, wm_gpu *gpu, wm_error *err);
uint32_t wm_options_jobs(const wm_options *options);

/* Those that are set, each with its one value, and then those that are varied. */
size_t wm_options_param_count(const wm_options *options);
wm_varied_param wm_options_param(const wm_options *options, size_t index);
/* A name such as "a.ptx:n" is for that workload alone, and comes before a plain "n" there. Returns
 * whether the parameter is for `workload`, and drops the workload from its name. */
bool wm_options_param_for(const wm_options *options, size_t index, const char *workload,
                          wm_varied_param *param);
/* The first option that only a compiler could obey, or NULL. */
const char *wm_options_for_compiler(const wm_options *options);

/* ---- option_params.c ---- */

wm_status wm_options_set_params(wm_options *options, const char *text, wm_error *err);
wm_status wm_options_vary_param(wm_options *options, const char *text, wm_error *err);
wm_status wm_options_define(wm_options *options, const char *text, wm_error *err);

#endif
