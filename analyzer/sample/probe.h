/* Runs single blocks of a launch with no SM and no time, which is far cheaper than a replay. */
#ifndef WM_ANALYZER_SAMPLE_PROBE_H
#define WM_ANALYZER_SAMPLE_PROBE_H

#include "analyzer/cost_table.h"
#include "analyzer/replay.h"
#include "traces/walk.h"

typedef struct {
    const wm_gpu *gpu;
    const wm_replay_launch *launch;
    const wm_kernel *kernel;
    uint64_t blocks, wave; /* of the grid, and how many the GPU holds at once */
    wm_reader *reader;
    wm_cost_table costs;
} wm_block_probe;

#endif
