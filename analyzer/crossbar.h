/* Carries requests from the SMs of one thread to L2. They are filed by the thread that serves their
 * slice and by when they leave, so that each slice can take them in (time, SM) order with no sort.
 */
#ifndef WM_ANALYZER_CROSSBAR_H
#define WM_ANALYZER_CROSSBAR_H

#include "analyzer/l2.h"
#include "base/vector.h"

/* An epoch is no longer than a trip to L2, so no SM needs an answer in the epoch that asked. */
enum { WM_EPOCH_CYCLES = 256, WM_EPOCH_PHASES = 4, WM_MAX_WORKERS = 8 };

typedef WM_VECTOR(wm_l2_request) wm_l2_queue;

typedef struct {
    wm_l2_queue queues[WM_MAX_WORKERS][WM_EPOCH_PHASES];
    uint8_t server_of[WM_L2_SLICES];
    const wm_cache *l2;
    bool failed; /* memory ran out */
} wm_crossbar;

/* `request` lacks only its set and tag. */
static inline void wm_crossbar_send(wm_crossbar *crossbar, uint64_t line, wm_l2_request request)
{
    request.set = wm_cache_set_of(crossbar->l2, line);
    request.tag = wm_cache_tag_of(line);
    const uint32_t phase =
        WM_MIN(request.time / (WM_EPOCH_CYCLES / WM_EPOCH_PHASES), WM_EPOCH_PHASES - 1);
    wm_l2_queue *queue = &crossbar->queues[crossbar->server_of[request.set % WM_L2_SLICES]][phase];
    if (WM_UNLIKELY(!WM_PUSH(*queue, request)))
        crossbar->failed = true;
}

#endif
