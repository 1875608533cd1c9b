/* A kernel that can be launched in any shape: a pattern, or a kernel of a PTX or CUDA file. */
#ifndef WM_API_LAUNCHABLE_H
#define WM_API_LAUNCHABLE_H

#include "analyzer/sweep.h"
#include "api/compilations.h"
#include "api/options.h"
#include "gen/ptx/launch/launch.h"

/* What the launchables of one run share. */
typedef struct {
    const wm_options *options;
    wm_words command; /* the words after "warpmem" that ask for this run */
    wm_ptx_request request;
    wm_compilations compilations;
} wm_launch_context;

typedef struct {
    wm_dim3 items[WM_MOST_SENSIBLE_SHAPES];
    size_t count;
} wm_shape_list;

/* The first member of its implementation's own. It does not change, so threads may share it. */
typedef struct wm_launchable wm_launchable;
struct wm_launchable {
    const wm_workload *workload;
    const char *name; /* the kernel's */
    /* Fails, with the reason, unless --set, or else --arg, can give `name`. */
    wm_status (*check_name)(const wm_launchable *self, const char *name, bool is_argument,
                            wm_error *err);
    /* The block that --block gives for a config without one, or else those worth a sweep. With
     * none, the choice is left to `open`. */
    wm_status (*list_shapes)(const wm_launchable *self, const wm_config *config,
                             wm_shape_list *shapes, wm_error *err);
    wm_source_factory *open;
    void (*close)(wm_launchable *self);
};

typedef struct {
    const char *noun; /* "a pattern" */
    bool takes_arguments, is_compiled;
    /* `kernel` may be NULL. Sets *lacks_kernel if it fails because that names no one kernel. */
    wm_status (*prepare)(wm_launch_context *context, const wm_workload *workload,
                         const char *kernel, wm_launchable **launchable, bool *lacks_kernel,
                         wm_error *err);
} wm_workload_kind;

extern const wm_workload_kind wm_pattern_kind, wm_ptx_kind, wm_cuda_kind;

/* A sweep's shapes follow from the domain, which may in turn use blockDim. It then gets this. */
#define WM_STAND_IN_BLOCK ((wm_dim3){256, 1, 1})

#endif
