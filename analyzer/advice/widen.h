/* Joins a thread's accesses to neighbouring bytes into one wider access, which takes the place of
 * the first of them. */
#ifndef WM_ANALYZER_ADVICE_WIDEN_H
#define WM_ANALYZER_ADVICE_WIDEN_H

#include "traces/launch.h"

enum { WM_WIDEN_WINDOW = 8 }; /* wide accesses that a warp has begun and may go on with */

typedef struct {
    uint8_t *widths; /* the new one of each of the launch's sites, or 0; NULL to widen none */
} wm_widening;

/* What one warp has done lately. Start it zeroed. */
typedef struct {
    struct {
        uint64_t key;
        uint32_t bytes; /* a mask of those that were asked for */
    } open[WM_WIDEN_WINDOW];
    uint32_t next;
    uint32_t dropped_loads; /* bit n is the n-th latest of the original long loads */
} wm_widening_warp;

/* Whether the launch's tables have room for what the next function adds. */
bool wm_can_widen(const wm_launch *launch);
/* Adds a wide twin of each site, and each run in the forms that it can take on. */
bool wm_widen_tables(const wm_widening *widening, wm_launch *launch);
/* `original` is the launch as it was before that. */
void wm_widen_event(const wm_widening *widening, const wm_launch *original, wm_widening_warp *warp,
                    wm_event *event);

#endif
