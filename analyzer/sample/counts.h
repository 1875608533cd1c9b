/* Scales a measurement's counts up to the stretch that it stands for. */
#ifndef WM_ANALYZER_SAMPLE_COUNTS_H
#define WM_ANALYZER_SAMPLE_COUNTS_H

#include "analyzer/sample/measure.h"
#include "analyzer/sample/survey.h"

/* How much some blocks do. */
typedef struct {
    double blocks, instructions, requests, transactions;
    double loaded, stored; /* sectors; atomics are both */
} wm_load;

wm_load wm_load_of_tally(const wm_launch *tables, const wm_stretch_tally *tally);
wm_load wm_load_of_replay(const wm_replay_launch *replayed, double blocks);

/* Adds the stretch's counts to the launch's sites, runs and instructions. */
void wm_counts_scale_up(const wm_stretch_tally *stretch, const wm_measurement *steady,
                        wm_replay_launch *launch);
/* Turns so many of the launch's hits in L2 into misses, or back if it is negative. */
void wm_counts_add_misses(wm_replay_launch *launch, double misses);

static inline uint64_t wm_nearest_count(double value)
{
    return value <= 0 ? 0 : value < 0x1p60 ? (uint64_t)(value + 0.5) : UINT64_C(1) << 60;
}

/* Zero where there is nothing to divide by. */
static inline double wm_quotient(double value, double by)
{
    return by > 0 ? value / by : 0;
}

#endif
