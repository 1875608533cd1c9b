/* The run time: the launch, plus a smooth maximum of the replay's time and L2's. */
#ifndef WM_ANALYZER_ESTIMATE_H
#define WM_ANALYZER_ESTIMATE_H

#include "analyzer/replay.h"

typedef struct {
    uint64_t time_ns;
    const char *bottleneck;
} wm_estimate;

wm_estimate wm_estimate_time(const wm_gpu *gpu, const wm_replay_counts *counts);

#endif
