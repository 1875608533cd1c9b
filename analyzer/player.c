#include "analyzer/player.h"

#include <stdlib.h>

#include "analyzer/collect.h"

void wm_player_cool(wm_player *player)
{
    if (player->device)
        wm_device_cool(player->device);
    wm_watch_free(player->watch);
    player->watch = NULL;
}

void wm_player_free(wm_player *player)
{
    wm_device_free(player->device);
    wm_watch_free(player->watch);
}

static wm_status need_device(wm_player *player, wm_error *err)
{
    if (!player->watch)
        player->watch = wm_watch_new(player->gpu, player->request, err);
    if (!player->watch)
        return err->status;
    if (!player->device)
        player->device = wm_device_new(player->gpu);
    return player->device ? WM_OK : wm_fail_memory(err);
}

static wm_status prepare(const wm_player *player, const wm_kernel *kernel, wm_result *result,
                         wm_replay_launch *play, wm_error *err)
{
    const wm_launch *launch = &kernel->launch;
    play->kernel = kernel;
    play->choice = player->request.choice;
    if (wm_occupancy_of_launch(player->gpu, launch, &play->needs, &play->occupancy, err) != WM_OK)
        return wm_error_prefix(err, "%.200s: ", launch->name);
    play->sites = calloc(launch->sites.count + 1, sizeof *play->sites);
    play->runs = calloc(launch->runs.count + 1, sizeof *play->runs);
    play->worst = calloc(launch->sites.count + 1, sizeof(const wm_request *));
    play->arena = result ? &result->arena : NULL;
    return play->sites && play->runs && play->worst ? WM_OK : wm_fail_memory(err);
}

wm_status wm_player_play(wm_player *player, wm_kernel *const *kernels, size_t count, uint32_t jobs,
                         wm_result *result, wm_error *err)
{
    WM_TRY(need_device(player, err));
    wm_replay_launch *plays = calloc(count, sizeof *plays);
    if (!plays)
        return wm_fail_memory(err);
    wm_status status = WM_OK;
    for (size_t i = 0; i < count && status == WM_OK; i++)
        status = prepare(player, kernels[i], result, &plays[i], err);
    if (status == WM_OK)
        status = wm_watch_attach(player->watch, plays, count, err);
    if (status == WM_OK)
        status = wm_replay(player->device, plays, count, jobs, err);
    if (status == WM_OK && result)
        status = wm_collect(player->gpu, plays, count, player->watch, result, err);
    for (size_t i = 0; i < count; i++) {
        free(plays[i].sites);
        free(plays[i].runs);
        free(plays[i].worst);
    }
    free(plays);
    return status;
}
