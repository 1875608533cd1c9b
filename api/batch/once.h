/* Doing each step of a sweep only once, over any number of runs. */
#ifndef WM_API_BATCH_ONCE_H
#define WM_API_BATCH_ONCE_H

#include "analyzer/sweep.h"

/* One sweep's share of a journal. */
typedef struct {
    wm_journal *journal; /* NULL to do every step */
    uint64_t digest;
    const wm_result *result; /* which the parts are for */
} wm_sweep_memory;

/* Its `memory` is a wm_sweep_memory. A launch that cannot run or end is remembered too. */
wm_step_taker wm_take_step_once;

#endif
