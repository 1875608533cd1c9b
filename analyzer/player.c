#include "analyzer/player.h"

#include <stdlib.h>

#include "analyzer/collect.h"
#include "traces/walk.h"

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

static wm_status replay(const wm_player *player, wm_replay_launch *plays, size_t count,
                        uint32_t jobs, wm_error *err)
{
    const bool is_worth_it = count == 1 && wm_is_worth_sampling(player->gpu, plays);
    if (player->sample && is_worth_it)
        WM_TRY(wm_sample_launch(player->device, plays, player->sample, jobs, err));
    if (plays->sampling.is_sampled)
        return WM_OK;
    const bool is_watched = player->request.misses || player->request.timeline;
    plays->pace = count == 1 ? player->pace : (wm_pace){0};
    plays->could_be_sampled = is_worth_it && !player->sample && !is_watched;
    for (size_t i = 0; i < count; i++)
        WM_TRY(wm_kernel_check_effort(
            plays[i].kernel,
            plays->could_be_sampled
                ? "Use --sample, whose cost does not grow with the grid, or a smaller size."
                : "Make the grid smaller.",
            err));
    return wm_replay(player->device, plays, count, jobs, err);
}

/* Only a launch that has the GPU to itself can be sampled. */
static bool samples_in_turn(const wm_player *player, const wm_replay_launch *plays, size_t count)
{
    bool is_worth_it = false;
    for (size_t i = 0; player->sample && i < count; i++) {
        if (plays[i].kernel->launch.stream != plays->kernel->launch.stream)
            return false;
        is_worth_it |= wm_is_worth_sampling(player->gpu, &plays[i]);
    }
    return is_worth_it;
}

static wm_status replay_in_turn(const wm_player *player, wm_replay_launch *plays, size_t count,
                                uint32_t jobs, wm_error *err)
{
    uint64_t start_ns = 0;
    for (size_t i = 0; i < count; i++) {
        WM_TRY(replay(player, &plays[i], 1, jobs, err));
        plays[i].timing.start_ns = start_ns;
        start_ns += plays[i].time_ns;
    }
    return WM_OK;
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
        status = samples_in_turn(player, plays, count)
                     ? replay_in_turn(player, plays, count, jobs, err)
                     : replay(player, plays, count, jobs, err);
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
