/* Rows of any number of launches may be interleaved, and a pipe can be read only once. So all rows
 * first go to one kernel, the holder, in which block n has the rows of launch n as its only warp.
 * Each launch is then made from its block when it is asked for, and memory stays bounded. */
#ifndef WM_TRACES_CSV_LAUNCHES_H
#define WM_TRACES_CSV_LAUNCHES_H

#include "traces/csv/row.h"
#include "traces/source.h"

/* A request at the holder's first site says whose rows follow: its address is their block, and its
 * one lane their warp. */
enum { WM_CSV_MARKER_SITE = 0 };

typedef struct {
    const char *name;
    wm_csv_sizes sizes;
    bool assumes_grid, assumes_block;
    uint64_t misaligned_rows;
    /* While the file is read: the latest marker, and the furthest that rows reach, and where. */
    uint64_t block;
    uint32_t warp;
    uint64_t blocks, blocks_line;
    uint64_t threads, threads_line;
} wm_csv_launch;

typedef WM_VECTOR(wm_csv_launch) wm_csv_launches;

/* Takes over the holder and the launches, also on failure. Their names are in its arena. */
wm_status wm_csv_launch_source(wm_kernel *holder, wm_csv_launches launches, wm_source **source,
                               wm_error *err);

#endif
