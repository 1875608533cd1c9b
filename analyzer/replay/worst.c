#include "analyzer/replay/worst.h"

#include <stdlib.h>

static uint64_t block_number(const wm_request_choice *choice, wm_dim3 grid)
{
    const wm_dim3 at = choice->block;
    if (choice->is_linear)
        return at.x;
    if (at.x >= grid.x || at.y >= grid.y || at.z >= grid.z)
        return WM_NO_BLOCK;
    return ((uint64_t)at.z * grid.y + at.y) * grid.x + at.x;
}

bool wm_worst_init(wm_worst_requests *worst, const wm_replay_launch *launch)
{
    const size_t sites = launch->kernel->launch.sites.count;
    worst->choice = launch->choice;
    worst->chosen_block = block_number(&launch->choice, launch->kernel->launch.grid);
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

static bool is_chosen(const wm_worst_requests *worst, wm_worst_request *kept,
                      const wm_made_request *request)
{
    const wm_request_choice *choice = &worst->choice;
    return (!choice->has_block || request->block == worst->chosen_block) &&
           (!choice->has_warp || request->warp == choice->warp) &&
           (!choice->nth || ++kept->seen == choice->nth);
}

void wm_worst_offer(wm_worst_requests *worst, uint32_t site, const wm_made_request *request)
{
    wm_worst_request *kept = &worst->at[site];
    if (!is_chosen(worst, kept, request) ||
        (kept->request.shape && !wm_is_worse(request, &kept->request)))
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
