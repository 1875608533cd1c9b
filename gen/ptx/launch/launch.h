/* From the user's arguments to one launch of a PTX kernel. */
#ifndef WM_GEN_PTX_LAUNCH_LAUNCH_H
#define WM_GEN_PTX_LAUNCH_LAUNCH_H

#include "base/buffer.h"
#include "gen/ptx/launch/data_file.h"
#include "gen/ptx/launch/kernel.h"
#include "gen/random.h"
#include "traces/source.h"

/* What all launches of a run share. It has to outlive their kernels. Named arguments and a config's
 * parameters that do not fit the kernel are passed over, since they may be meant for another. */
typedef struct {
    const wm_formulas *formulas;
    const wm_argument *arguments;
    size_t argument_count;
    const wm_data_files *files;
    const wm_random *random;
    const char *gpu;
    uint32_t architecture; /* the GPU's; 0 when unknown */
} wm_ptx_request;

/* What the user left out that a launch cannot do without. A zeroed one is empty. */
typedef struct {
    wm_buffer what;                /* "n and alpha"; empty if nothing is missing */
    WM_VECTOR(const char *) words; /* options that would complete the command */
    wm_arena arena;
} wm_ptx_gaps;

wm_status wm_ptx_find_gaps(const wm_ptx_kernel *kernel, const wm_ptx_request *request,
                           const wm_config *config, wm_ptx_gaps *gaps, wm_error *err);
void wm_ptx_gaps_free(wm_ptx_gaps *gaps);

/* Appends "name(const float *a, int n)", in a shorter form if that takes more than `room`. */
void wm_ptx_write_signature(const wm_ptx_kernel *kernel, size_t room, wm_buffer *text);

/* These are for a launch without gaps. */

/* The block or the domain that the user gives, or all zero. */
wm_status wm_ptx_given_shape(const wm_ptx_kernel *kernel, const wm_ptx_request *request,
                             const wm_config *config, wm_extent which, wm_dim3 *shape,
                             wm_error *err);
wm_status wm_ptx_open(const wm_ptx_kernel *kernel, const wm_ptx_request *request,
                      const wm_config *config, wm_source **source, wm_error *err);

/* `shape`, but 1 along the axes where the kernel never looks at its thread's index. */
wm_dim3 wm_ptx_along_thread_axes(const wm_ptx_kernel *kernel, wm_dim3 shape);

#endif
