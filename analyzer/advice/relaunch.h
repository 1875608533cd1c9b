/* The same threads in other blocks, or with x and y exchanged. */
#ifndef WM_ANALYZER_ADVICE_RELAUNCH_H
#define WM_ANALYZER_ADVICE_RELAUNCH_H

#include "analyzer/sweep.h"
#include "traces/retile/retile.h"

/* Set the first three, and zero the rest. */
typedef struct {
    const wm_kernel *kernel;
    const wm_sweep_entry *maker; /* launches its code anew; NULL for a trace, which is re-tiled */
    size_t position;             /* of the kernel among those that the maker opens */
    wm_retiler *retiler;
    wm_error refusal; /* why the trace cannot be re-tiled, once that is known */
    bool knows_work;
    uint64_t work;
} wm_relauncher;

void wm_relauncher_free(wm_relauncher *relauncher);

typedef struct {
    wm_kernel *kernel; /* NULL if the launch cannot take that form */
    wm_kernel *under;  /* what it is a view of, or NULL */
} wm_relaunch;

/* The launch in blocks of `block`, after which x and y change places if it `exchanges`. */
wm_status wm_relaunch_open(wm_relauncher *relauncher, wm_dim3 block, bool exchanges,
                           wm_relaunch *relaunch, wm_error *err);
void wm_relaunch_close(wm_relaunch *relaunch);

/* Code that was written for one block may run in another, and do something else. This compares the
 * global addresses that the two write, or those that they read if they write none. */
wm_status wm_does_same_work(wm_relauncher *relauncher, const wm_kernel *other, bool *same,
                            wm_error *err);

/* The threads that any grid has to cover. */
wm_dim3 wm_threads_wanted(const wm_launch *launch);

#endif
