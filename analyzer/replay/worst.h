/* The worst request that one thread has seen at each site of a launch. The order is wm_is_worse's,
 * and one warp's requests come in its program's order, so no thread's share shows in the outcome.
 */
#ifndef WM_ANALYZER_REPLAY_WORST_H
#define WM_ANALYZER_REPLAY_WORST_H

#include "analyzer/replay.h"
#include "analyzer/request.h"

typedef struct {
    wm_made_request request; /* has no shape until there is one */
    wm_shape *room;          /* for a loose shape */
    uint64_t seen;           /* requests of the chosen warp */
} wm_worst_request;

typedef struct {
    uint32_t *scores; /* by site: a request that scores less is not worse */
    wm_worst_request *at;
    wm_request_choice choice;
    uint64_t chosen_block; /* WM_NO_BLOCK if the grid has no such */
    wm_arena arena;
    bool failed; /* for want of memory */
} wm_worst_requests;

/* Start it zeroed, and free it even on failure. */
bool wm_worst_init(wm_worst_requests *worst, const wm_replay_launch *launch);
void wm_worst_free(wm_worst_requests *worst);
void wm_worst_offer(wm_worst_requests *worst, uint32_t site, const wm_made_request *request);

/* Never less for an earlier block. */
static inline uint16_t wm_earliness(uint64_t block)
{
    return (uint16_t)(UINT16_MAX -
                      (block < INT16_MAX ? block : INT16_MAX + WM_MIN(block >> 10, INT16_MAX)));
}

static inline uint32_t wm_worst_score(uint32_t transactions, uint32_t ideal, uint16_t earliness)
{
    return (transactions - ideal) << 16 | earliness;
}

#endif
