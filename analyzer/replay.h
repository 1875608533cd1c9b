/* Replays one launch through the SMs, L2 and DRAM, starting cold. */
#ifndef WM_ANALYZER_REPLAY_H
#define WM_ANALYZER_REPLAY_H

#include "analyzer/gpu.h"
#include "result/result.h"
#include "traces/source.h"

/* What a replay counts beyond the sites' own figures. */
typedef struct {
    uint64_t instructions;
    uint64_t l2_reads, l2_writes; /* requests of up to one line; atomics are writes */
    uint64_t dram_read_sectors, dram_write_sectors;
    uint64_t cycles; /* until the last warp and DRAM are done, if L2 never queued */
    /* The most that any one SM had. */
    uint64_t busiest_blocks, busiest_instructions, busiest_passes;
} wm_replay_counts;

/* Zeroed arrays, with an item for each of the launch's sites and runs. */
typedef struct {
    wm_site_counts *sites;
    uint64_t *runs; /* how often each happened */
} wm_replay_tallies;

/* The outcome does not depend on `jobs`. */
wm_status wm_replay(const wm_kernel *kernel, const wm_gpu *gpu,
                    const wm_occupancy_result *occupancy, uint32_t jobs, wm_replay_tallies tallies,
                    wm_replay_counts *counts, wm_error *err);

#endif
