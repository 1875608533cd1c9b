/* The warps that a raw trace has under way. No line says that a warp has ended, since lines can
 * follow an EXIT, so once there are more than any GPU holds the oldest makes room. Should it come
 * back after all, only its waits are lost. */
#ifndef WM_TRACES_ACCELSIM_ROSTER_H
#define WM_TRACES_ACCELSIM_ROSTER_H

#include "traces/accelsim/warp.h"

enum { WM_ROSTER_WARPS = 16384 };

/* A zeroed one is empty. */
typedef struct {
    struct wm_roster_entry *index; /* oldest first */
    uint64_t first_warps;          /* how often a block's warp 0 has joined */
    wm_arena arena;
} wm_roster;

wm_status wm_roster_find(wm_roster *roster, wm_import *import, uint64_t block, uint32_t number,
                         wm_traced_warp **warp, wm_error *err);
/* Ends the run of every warp. */
wm_status wm_roster_flush(wm_roster *roster, wm_import *import, wm_error *err);
void wm_roster_free(wm_roster *roster);

#endif
