#include "analyzer/replay/worst.h"

#include <stdlib.h>

bool wm_worst_init(wm_worst_requests *worst, size_t sites)
{
    worst->scores = calloc(sites + 1, sizeof *worst->scores);
    worst->at = calloc(sites + 1, sizeof *worst->at);
    return worst->scores && worst->at;
}

void wm_worst_free(wm_worst_requests *worst)
{
    free(worst->scores);
    free(worst->at);
    wm_arena_free(&worst->arena);
}

void wm_worst_offer(wm_worst_requests *worst, uint32_t site, const wm_made_request *request)
{
    wm_worst_request *kept = &worst->at[site];
    if (kept->request.shape && !wm_is_worse(request, &kept->request))
        return;
    const bool is_loose = request->shape->id == WM_SHAPE_LOOSE;
    if (is_loose && !kept->room)
        kept->room = wm_arena_alloc(&worst->arena, 1, sizeof *kept->room);
    if (is_loose && !kept->room) {
        worst->failed = true;
        return;
    }
    kept->request = *request;
    if (is_loose) {
        *kept->room = *request->shape;
        kept->request.shape = kept->room;
    }
    worst->scores[site] =
        wm_worst_score(request->transactions, request->ideal, wm_earliness(request->block));
}
