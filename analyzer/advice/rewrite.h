/* A kernel with other layouts and wider accesses, made on the fly from the events of the original.
 */
#ifndef WM_ANALYZER_ADVICE_REWRITE_H
#define WM_ANALYZER_ADVICE_REWRITE_H

#include "analyzer/advice/search.h"

/* No site may be in two of them. A zeroed one changes nothing. */
typedef struct {
    const wm_layout_fix *const *fixes;
    size_t fix_count;
    wm_widening widening;
} wm_rewrite;

/* The original and the fixes have to outlive it. */
wm_status wm_kernel_rewritten(const wm_kernel *original, wm_rewrite rewrite, wm_kernel **kernel,
                              wm_error *err);

/* Fills `moved` with the request's new shape, and returns its base. */
uint64_t wm_move_request(const wm_layout_fix *fix, uint64_t base, const wm_shape *shape,
                         uint32_t width, wm_shape *moved);

#endif
