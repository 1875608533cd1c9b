/* Regroups the threads of one recorded launch into blocks of another shape. That is right only if
 * a thread's accesses follow from its global index, which a trace can disprove but never prove. */
#ifndef WM_TRACES_RETILE_RETILE_H
#define WM_TRACES_RETILE_RETILE_H

#include "traces/source.h"

/* It does not change, so threads may share it. */
typedef struct wm_retiler wm_retiler;

/* Reads the kernel through once, or says why it cannot be re-tiled. It takes the kernel over, also
 * on failure. */
wm_status wm_retiler_new(wm_kernel *recorded, wm_retiler **retiler, wm_error *err);
void wm_retiler_free(wm_retiler *retiler); /* after its kernels; accepts NULL */

const wm_launch *wm_retiler_launch(const wm_retiler *retiler);

/* The threads that every shape has to cover. `asked` is all zero unless the user gave them. */
wm_status wm_retiler_domain(const wm_retiler *retiler, wm_dim3 asked, wm_dim3 *domain,
                            wm_error *err);

/* The launch as `config` asks for it, but for its grid. A block that the recording cannot answer
 * for is WM_ERR_LAUNCH. */
wm_status wm_retile(const wm_retiler *retiler, const wm_config *config, wm_kernel **kernel,
                    wm_error *err);

/* The same, after which x and y change places, as by a kernel's exchange_xy. */
wm_status wm_retile_exchanged(const wm_retiler *retiler, const wm_config *config,
                              wm_kernel **kernel, wm_error *err);

#endif
