/* Replays a launch and its changed forms under the same conditions, and keeps those that help. */
#ifndef WM_ANALYZER_ADVICE_TRIAL_H
#define WM_ANALYZER_ADVICE_TRIAL_H

#include "analyzer/advice/search.h"
#include "analyzer/player.h"

/* Set the first four, and zero the rest. */
typedef struct {
    wm_player player;
    uint32_t jobs;
    bool warms_up;   /* each launch runs once before */
    wm_arena *arena; /* for what is kept */
    wm_result replays;
    wm_outcome before;
    WM_VECTOR(wm_suggestion_result) suggestions;
} wm_trials;

void wm_trials_free(wm_trials *trials);

/* Replays the launch as it is, and starts afresh. The entry lasts until the next such call. */
wm_status wm_trials_begin(wm_trials *trials, const wm_kernel *kernel, wm_kernel_result *entry,
                          wm_error *err);
/* A changed launch that cannot run takes for ever. */
wm_status wm_trials_replay(wm_trials *trials, const wm_kernel *changed, wm_outcome *outcome,
                           wm_error *err);
/* Copies the edits, but not their text. */
wm_status wm_trials_suggest(wm_trials *trials, const wm_edit *edits, size_t count, wm_outcome after,
                            wm_error *err);

static inline uint64_t wm_outcome_waste(const wm_outcome *outcome)
{
    return outcome->global_excess + outcome->shared_bank_conflicts;
}

/* Whether `after` beats `before` by more than `ties` times what the model cannot tell apart. */
bool wm_outcome_gains(const wm_gpu *gpu, const wm_outcome *before, const wm_outcome *after,
                      uint32_t ties);

/* Whether an error only says that one changed launch does not work. */
static inline bool wm_only_rules_out(wm_status status)
{
    return status != WM_OK && status != WM_ERR_MEMORY && status != WM_ERR_IO;
}

#endif
