/* Brings L2 to the state in which a launch keeps it. The blocks' lines go through the replay's own
 * L2, but with no SM and no time. */
#ifndef WM_ANALYZER_SAMPLE_WARMING_H
#define WM_ANALYZER_SAMPLE_WARMING_H

#include "analyzer/sample/probe.h"

typedef struct {
    uint64_t first, end;  /* of the blocks */
    bool stops_when_full; /* and then lowers `end` */
    /* The outcome. */
    bool is_full;
    uint64_t loaded, stored; /* sectors that the blocks asked for; atomics are both */
    uint64_t dram_read_sectors, dram_write_sectors;
} wm_warming;

wm_status wm_warm_l2(wm_block_probe *probe, wm_device *device, wm_warming *warming, wm_error *err);

#endif
