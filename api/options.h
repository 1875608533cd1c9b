/* The options, parsed. */
#ifndef WM_API_OPTIONS_H
#define WM_API_OPTIONS_H

#include "analyzer/gpu.h"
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
    wm_config config; /* its params are in `set` */
    WM_VECTOR(wm_param) set;
    WM_VECTOR(wm_varied_param) varied;
    WM_VECTOR(wm_dim3) blocks;
    const char *kernel;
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

#endif
