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
    wm_l2_queue queues[WM_EPOCH_PHASES][WM_MAX_WORKERS];
    uint8_t server_of[WM_L2_SLICES];
    wm_cache l2; /* for its hash */
    bool failed; /* memory ran out */
} wm_crossbar;

/* The queues, by server, for what leaves at `time` in its epoch. */
static inline wm_l2_queue *wm_crossbar_queues(wm_crossbar *crossbar, uint32_t time)
{
    return crossbar
        ->queues[WM_MIN(time / (WM_EPOCH_CYCLES / WM_EPOCH_PHASES), WM_EPOCH_PHASES - 1)];
}

static WM_ALWAYS_INLINE void wm_crossbar_send(wm_crossbar *crossbar, wm_l2_queue *queues,
                                              wm_l2_sender sender, uint64_t line, uint32_t sectors,
                                              uint32_t words)
{
    const uint32_t set = wm_cache_set_of(&crossbar->l2, line);
    wm_l2_queue *queue = &queues[crossbar->server_of[set % WM_L2_SLICES]];
    if (WM_UNLIKELY(queue->count == queue->capacity) && !WM_RESERVE(*queue, queue->count + 1)) {
        crossbar->failed = true;
        return;
    }
    wm_l2_request *request = &queue->items[queue->count++];
    request->from = sender;
    request->set = set;
    request->tag = wm_cache_tag_of(line);
    request->words = words;
    request->sectors = (uint16_t)sectors;
}

#endif
