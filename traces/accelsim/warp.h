/* Folds one warp's instructions into runs, and follows its registers to see where it must wait. */
#ifndef WM_TRACES_ACCELSIM_WARP_H
#define WM_TRACES_ACCELSIM_WARP_H

#include "traces/accelsim/code.h"
#include "traces/import.h"

enum { WM_COPY_GROUPS = 8, WM_REGISTERS = 256 };

/* Start it zeroed, with its block and number. Loads are numbered from 1 in two series: the long
 * ones, and those from shared memory. */
typedef struct {
    uint64_t block;
    uint32_t number;
    uint32_t lanes;  /* active in the run so far, or else in the one before */
    uint32_t length; /* of the run so far */
    bool has_lanes;  /* some instruction of the run has passed its predicate */
    wm_run_draft draft;
    uint32_t issued[2], awaited[2];
    uint32_t group_count, group_ends[WM_COPY_GROUPS]; /* the last long load of the latest groups */
    uint32_t loaded_by[WM_REGISTERS]; /* twice the load's number plus its series, or 0 */
    uint8_t depth[WM_REGISTERS];      /* the chain in this run that leads to its value */
} wm_traced_warp;

/* Adds an instruction to the run, after ending that if it cannot go on. */
wm_status wm_traced_warp_add(wm_traced_warp *warp, wm_import *import,
                             const wm_instruction *instruction, uint32_t mask, wm_error *err);
/* Ends the run with the request or barrier of the instruction just added. */
wm_status wm_traced_warp_issue(wm_traced_warp *warp, wm_import *import,
                               const wm_instruction *instruction, wm_event event, wm_error *err);
/* Ends the run, if there is one. */
wm_status wm_traced_warp_flush(wm_traced_warp *warp, wm_import *import, wm_error *err);

/* Asynchronous copies fill no register. A warp closes them into groups, and waits until only the
 * latest `pending` groups are on their way. */
void wm_traced_warp_close_group(wm_traced_warp *warp);
void wm_traced_warp_await_groups(wm_traced_warp *warp, uint64_t pending);

#endif
