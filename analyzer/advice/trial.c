#include "analyzer/advice/trial.h"

#include <stdlib.h>

#include "result/figures.h"

static void forget_replays(wm_trials *trials)
{
    trials->replays.kernels.count = 0;
    wm_arena_free(&trials->replays.arena);
}

void wm_trials_free(wm_trials *trials)
{
    forget_replays(trials);
    wm_player_free(&trials->player);
    free(trials->replays.kernels.items);
    free(trials->suggestions.items);
}

static wm_outcome outcome_of(const wm_kernel_result *entry)
{
    const wm_totals *totals = &entry->totals;
    const wm_figures global = wm_kernel_figures(&(wm_gpu_result){0}, entry, WM_SPACE_GLOBAL);
    return (wm_outcome){.time_ns = totals->time_ns,
                        .global_requests = global.counts.requests,
                        .global_sectors = global.counts.sectors_moved,
                        .global_excess = global.excess,
                        .shared_wavefronts = totals->shared_wavefronts,
                        .shared_bank_conflicts = totals->shared_bank_conflicts,
                        .l2_sectors = totals->l2_read_sectors + totals->l2_write_sectors +
                                      totals->l2_atomic_sectors,
                        .dram_sectors = totals->dram_read_sectors + totals->dram_write_sectors,
                        .shared_bytes = entry->shared_bytes,
                        .blocks_per_sm = entry->occupancy.blocks_per_sm,
                        .warps_per_sm = entry->occupancy.warps_per_sm,
                        .grid = entry->grid,
                        .block = entry->config.block,
                        .bottleneck = entry->bottleneck};
}

static wm_status play(wm_trials *trials, const wm_kernel *kernel, wm_kernel_result *entry,
                      wm_error *err)
{
    wm_kernel *played = (wm_kernel *)kernel;
    wm_player_cool(&trials->player);
    if (trials->warms_up)
        WM_TRY(wm_player_play(&trials->player, &played, 1, trials->jobs, NULL, err));
    trials->replays.kernels.count = 0;
    WM_TRY(wm_player_play(&trials->player, &played, 1, trials->jobs, &trials->replays, err));
    *entry = trials->replays.kernels.items[0];
    return WM_OK;
}

wm_status wm_trials_begin(wm_trials *trials, const wm_kernel *kernel, wm_kernel_result *entry,
                          wm_error *err)
{
    forget_replays(trials);
    trials->suggestions.count = 0;
    WM_TRY(play(trials, kernel, entry, err));
    trials->before = outcome_of(entry);
    return WM_OK;
}

wm_status wm_trials_replay(wm_trials *trials, const wm_kernel *changed, wm_outcome *outcome,
                           wm_error *err)
{
    wm_kernel_result entry;
    const wm_status status = play(trials, changed, &entry, err);
    *outcome = status == WM_OK ? outcome_of(&entry) : (wm_outcome){.time_ns = UINT64_MAX};
    return wm_only_rules_out(status) ? WM_OK : status;
}

bool wm_outcome_gains(const wm_gpu *gpu, const wm_outcome *before, const wm_outcome *after,
                      uint32_t ties)
{
    return (double)after->time_ns * (100.0 + ties * gpu->tie_percent) <
           (double)before->time_ns * 100;
}

wm_status wm_trials_suggest(wm_trials *trials, const wm_edit *edits, size_t count, wm_outcome after,
                            wm_error *err)
{
    const wm_suggestion_result suggestion = {
        wm_arena_copy(trials->arena, edits, count, sizeof *edits), count, after,
        wm_outcome_gains(trials->player.gpu, &trials->before, &after, 1)};
    return suggestion.edits && WM_PUSH(trials->suggestions, suggestion) ? WM_OK
                                                                        : wm_fail_memory(err);
}
