/* What a run launches: a pattern's kernels, a kernel of a PTX or CUDA file, or a trace. */
#ifndef WM_API_LAUNCHABLE_H
#define WM_API_LAUNCHABLE_H

#include <stdlib.h>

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

/* Zero all but the first member. */
typedef struct {
    bool wants_sensible;
    wm_dim3 items[WM_MOST_SENSIBLE_SHAPES]; /* if so, those worth a sweep */
    size_t count;
    wm_dim3 own;        /* what --block gives, or else the workload's; all zero if there is none */
    bool own_is_stated; /* and not only a default */
} wm_shape_list;

/* The first member of its implementation's own. It does not change, so threads may share it. */
typedef struct wm_launchable wm_launchable;
struct wm_launchable {
    const wm_workload *workload;
    const char *name; /* the kernel's, or the workload's if none is singled out */
    /* Fails, with the reason, unless --set, or else --arg, can give `name`. */
    wm_status (*check_name)(const wm_launchable *self, const char *name, bool is_argument,
                            wm_error *err);
    /* For a config without a block. With no shapes at all, the choice is left to `open`. */
    wm_status (*list_shapes)(const wm_launchable *self, const wm_config *config,
                             wm_shape_list *shapes, wm_error *err);
    wm_source_factory *open;
    void (*release)(wm_launchable *self); /* what it holds; NULL if it holds nothing */
};

static inline void wm_launchable_free(wm_launchable *launchable)
{
    if (launchable->release)
        launchable->release(launchable);
    free(launchable);
}

typedef enum {
    WM_KERNEL_ALONE,
    WM_KERNEL_TUNED,   /* the others run too, as they are written */
    WM_KERNEL_RESHAPED /* likewise, but only the swept block is for this kernel alone */
} wm_kernel_role;

typedef struct {
    const char *name; /* or NULL */
    wm_kernel_role role;
} wm_kernel_choice;

typedef struct {
    const char *noun; /* "a pattern" */
    bool takes_arguments, is_compiled;
    wm_launch_order order; /* unless the options say otherwise */
    /* Sets *lacks_kernel if it fails because the choice fits no one kernel. */
    wm_status (*prepare)(wm_launch_context *context, wm_workload *workload, wm_kernel_choice kernel,
                         wm_launchable **launchable, bool *lacks_kernel, wm_error *err);
} wm_workload_kind;

extern const wm_workload_kind wm_pattern_kind, wm_ptx_kind, wm_cuda_kind, wm_trace_kind;

/* A sweep's shapes follow from the domain, which may in turn use blockDim. It then gets this. */
#define WM_STAND_IN_BLOCK ((wm_dim3){256, 1, 1})

#endif
