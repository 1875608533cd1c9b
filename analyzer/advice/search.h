/* The search for other layouts of a launch's arrays. It judges by a few blocks' requests, and what
 * it finds is then replayed in full. */
#ifndef WM_ANALYZER_ADVICE_SEARCH_H
#define WM_ANALYZER_ADVICE_SEARCH_H

#include "analyzer/advice/widen.h"
#include "analyzer/gpu.h"
#include "result/result.h"
#include "traces/source.h"

/* Another layout of one array. It is the first member of its implementation's own. */
typedef struct wm_layout_fix wm_layout_fix;
struct wm_layout_fix {
    wm_edit edit;
    const bool *sites; /* for each of the launch's, whether its addresses move */
    /* Where a lane's access of `width` bytes goes. Threads call it at once. */
    uint64_t (*move)(const wm_layout_fix *fix, uint64_t address, uint32_t width);
    uint32_t more_shared; /* bytes a block */
};

typedef struct {
    const wm_gpu *gpu;
    const wm_kernel *kernel;
    const wm_kernel_result *before; /* its replay as it is */
    const char *only_array;         /* or NULL for all */
    wm_arena *arena;                /* for fixes and texts */
    WM_VECTOR(const wm_layout_fix *) fixes;
    WM_VECTOR(const char *) remarks;
    wm_widening widening;
    WM_VECTOR(wm_edit) widened; /* what that takes */
    const char *column_walk;    /* an array whose lanes are whole rows apart, or NULL */
} wm_search;

wm_status wm_search_remark(wm_search *search, wm_error *err, const char *format, ...)
    WM_PRINTF(3, 4);

/* For each array with bank conflicts, adds the best padding and the best swizzle that remove some,
 * and a remark on any that have to stay. */
wm_status wm_search_shared(wm_search *search, wm_error *err);
/* For each array with excess transactions, adds the layouts and the wider accesses that remove
 * some. */
wm_status wm_search_global(wm_search *search, wm_error *err);

#endif
