/* Replays a few waves of blocks, and takes rates from the middle of them. */
#ifndef WM_ANALYZER_SAMPLE_MEASURE_H
#define WM_ANALYZER_SAMPLE_MEASURE_H

#include "analyzer/replay/census.h"
#include "analyzer/sample/probe.h"

typedef struct {
    wm_replay_launch whole, inner, last;
    double blocks, inner_blocks;
    double ns_per_block; /* between the first waves and the last */
    wm_dirty_sectors dirty_before, dirty_after;
} wm_measurement;

uint64_t wm_measured_blocks(const wm_block_probe *probe);

/* Starts at the block `first`, on L2 as it is. Free the measurement even on failure. */
wm_status wm_measure(const wm_block_probe *probe, wm_device *device, uint64_t first, uint32_t jobs,
                     wm_measurement *measurement, wm_error *err);
/* Whether blocks go on finding more and more in L1 that earlier ones left. */
bool wm_l1_is_still_warming(const wm_measurement *measurement);
void wm_measurement_free(wm_measurement *measurement);

#endif
