/* A PTX or CUDA kernel for each combination of those values that change its code: macros, and names
 * between the angle brackets of --kernel. */
#ifndef WM_API_VARIANTS_H
#define WM_API_VARIANTS_H

#include "api/workload.h"

enum { WM_VARIANT_LIMIT = 1024 };

/* A name that --set or --vary gives. */
typedef struct {
    wm_varied_param param;
    bool is_macro, is_in_kernel_name;
    bool is_refused; /* as a macro */
} wm_variant_axis;

typedef struct {
    wm_ptx_kernel kernel;
    wm_error failure; /* its status is WM_OK if the kernel was made */
    bool lacks_kernel;
} wm_variant;

/* Set the first three members, and zero the rest. */
typedef struct {
    wm_launch_context *context;
    const wm_workload *workload;
    const char *wanted; /* the kernel's name, or NULL */
    WM_VECTOR(wm_variant_axis) axes;
    wm_variant *items;
    size_t count;
    const wm_ptx_kernel *first; /* that could be made */
} wm_variants;

/* Fails only if none can be made, or a macro is wrong. Free them also then. */
wm_status wm_variants_make(wm_variants *variants, bool *lacks_kernel, wm_error *err);
void wm_variants_free(wm_variants *variants);

bool wm_variants_depend_on(const wm_variants *variants, const char *name);
/* One that could not be made is WM_ERR_LAUNCH. */
wm_status wm_variants_find(const wm_variants *variants, const wm_config *config,
                           const wm_ptx_kernel **kernel, wm_error *err);

/* Those of a launchable of PTX or CUDA source. */
const wm_variants *wm_variants_of(const wm_launchable *launchable);

/* ---- variant_code.c ---- */

/* Makes variant number `index`, leaving its registers unknown. */
wm_status wm_variant_make(const wm_variants *variants, size_t index, wm_variant *variant);
/* wm_cuda_check_macro, with the options of the run. */
wm_status wm_variants_check_macro(const wm_variants *variants, const char *name, const char *value,
                                  bool *is_used, wm_error *err);

static inline size_t wm_variant_axis_length(const wm_variant_axis *axis)
{
    return axis->is_macro || axis->is_in_kernel_name ? axis->param.count : 1;
}

#endif
