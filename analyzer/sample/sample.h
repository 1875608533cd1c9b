/* Estimates a large launch from a few waves of its blocks. docs/sampling.md has the method. */
#ifndef WM_ANALYZER_SAMPLE_SAMPLE_H
#define WM_ANALYZER_SAMPLE_SAMPLE_H

#include "analyzer/replay.h"

typedef enum {
    WM_SAMPLE_NONE,
    WM_SAMPLE_COLD, /* L2 is empty before, and what it holds afterwards does not matter */
    WM_SAMPLE_WARM  /* L2 keeps its contents from launch to launch */
} wm_sample_mode;

static inline wm_sample_mode wm_sample_mode_of(bool samples, bool keeps_l2)
{
    return !samples ? WM_SAMPLE_NONE : keeps_l2 ? WM_SAMPLE_WARM : WM_SAMPLE_COLD;
}

/* Whether it has enough waves for a sample to save much. Its occupancy must be known. */
bool wm_is_worth_sampling(const wm_gpu *gpu, const wm_replay_launch *launch);

/* Fills in the outcome of such a launch, which has no watchers. If no sample can stand for it, that
 * leaves the launch and the device as they were, with `sampling` zero. */
wm_status wm_sample_launch(wm_device *device, wm_replay_launch *launch, wm_sample_mode mode,
                           uint32_t jobs, wm_error *err);

#endif
