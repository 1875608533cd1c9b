/* Sorts a warp's lanes into sets with equal keys: the step that all coalescing rests on. */
#ifndef WM_ANALYZER_MATCH_H
#define WM_ANALYZER_MATCH_H

#include "base/cpu.h"
#include "base/terms.h"

/* Stores each set as a mask of lanes, in order of their first lanes, and returns how many there
 * are. Lanes outside `mask` may hold anything. */
uint32_t wm_match_lanes(wm_isa isa, const uint64_t keys[WM_WARP_LANES], uint32_t mask,
                        uint32_t sets[WM_WARP_LANES]);

#endif
