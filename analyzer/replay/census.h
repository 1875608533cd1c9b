/* What a device's L2 holds. */
#ifndef WM_ANALYZER_REPLAY_CENSUS_H
#define WM_ANALYZER_REPLAY_CENSUS_H

#include "analyzer/replay/l2.h"

const wm_l2 *wm_device_l2(const wm_device *device);

/* The share of its ways that are in use, judged by some of the sets. Without an L2 it is 1. */
double wm_l2_fullness(const wm_l2 *l2);

/* Sectors that have yet to be written back. */
typedef struct {
    double now;
    double steady; /* if L2 goes on filling in the same proportions */
} wm_dirty_sectors;

wm_dirty_sectors wm_l2_dirty_sectors(const wm_l2 *l2);

#endif
