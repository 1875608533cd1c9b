/* An asynchronous copy goes from L1 straight into shared memory, so its cost depends on both
 * of its addresses. Its shared half comes first, and is corrected when the global half follows. */
#ifndef WM_ANALYZER_ASYNC_COPY_H
#define WM_ANALYZER_ASYNC_COPY_H

#include "traces/event.h"

typedef struct {
    uint32_t mask;
    uint32_t addresses[WM_WARP_LANES]; /* their low bits tell lines apart well enough */
} wm_copy_half;

/* A warp's latest shared half, and what was counted for it. */
typedef struct {
    wm_copy_half to;
    uint32_t site;
    uint32_t wavefronts, ideal;
    uint64_t address; /* its base, whole */
} wm_open_copy;

wm_copy_half wm_copy_half_of(const wm_event *event);

/* Whether two of `sites` are halves of one instruction: by their id, or else as neighbours on one
 * line. */
bool wm_copy_halves_match(const wm_site *sites, uint32_t shared, uint32_t global);

/* Past L1, each line is fetched once for every 32 bytes of shared memory that it goes to. */
uint32_t wm_copy_uncached_sectors(const wm_copy_half *from, const wm_copy_half *to);

/* `global` is the site of `from`. */
uint32_t wm_copy_wavefronts(const wm_site *global, const wm_copy_half *from,
                            const wm_copy_half *to);

#endif
