/* Scales the time and DRAM's traffic from measurements up to the launch. */
#ifndef WM_ANALYZER_SAMPLE_ESTIMATE_H
#define WM_ANALYZER_SAMPLE_ESTIMATE_H

#include "analyzer/sample/counts.h"
#include "analyzer/sample/warming.h"

/* Start it zeroed. */
typedef struct {
    double ns;
    double busy_ns[WM_RESOURCE_COUNT];
    double warp_cycles[WM_WARP_STATE_COUNT], sm_cycles;
    double dram_reads, dram_writes;
    double first_reads; /* those of dram_reads that the steady state does not have */
    double ramp_ns;     /* what filling and draining the GPU adds */
    double start_ns;    /* what the time before the steady state adds; mostly it saves some */
    uint64_t tail_ns;
    double misfit; /* the furthest that a measured block's work is from its stretch's mean */
} wm_sample_estimate;

/* Adds a stretch, as if L2 were in its steady state throughout. */
void wm_estimate_add(wm_sample_estimate *estimate, const wm_gpu *gpu,
                     const wm_stretch_tally *stretch, const wm_measurement *steady);

/* At first L2 misses more and writes less back, and what is dirty at the end is never written. */
typedef struct {
    wm_warming warming; /* of the L2 that the launch finds */
    double dirty;       /* sectors after that */
    double later_blocks;
    const wm_measurement *cold; /* of the steady measurement's blocks on an empty L2, or NULL */
} wm_launch_start;

void wm_estimate_start(wm_sample_estimate *estimate, const wm_launch_start *start,
                       const wm_measurement *steady);

void wm_estimate_finish(const wm_sample_estimate *estimate, const wm_gpu *gpu,
                        wm_replay_launch *launch);

#endif
