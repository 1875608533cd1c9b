/* The run time: a smooth maximum of the times that each part of the GPU would need by itself. */
#ifndef WM_ANALYZER_ESTIMATE_H
#define WM_ANALYZER_ESTIMATE_H

#include "analyzer/replay.h"

typedef struct {
    uint64_t time_ns;
    const char *bottleneck;
} wm_estimate;

wm_estimate wm_estimate_time(const wm_gpu *gpu, const wm_replay_counts *counts);

#endif
