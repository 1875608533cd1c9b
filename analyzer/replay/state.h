/* A replay in progress, for its set-up, its epochs and its outcome. */
#ifndef WM_ANALYZER_REPLAY_STATE_H
#define WM_ANALYZER_REPLAY_STATE_H

#include "analyzer/replay/sm.h"
#include "base/team.h"

/* An epoch with fewer busy SMs than this is over before another thread could have started on it. */
enum { WM_SMS_WORTH_A_THREAD = 16 };

typedef struct {
    wm_sm_context context;
    wm_l2_work l2_work[WM_REPLAY_LAUNCHES];
    uint32_t first_sm, end_sm;
    wm_status status;
} wm_worker;

typedef struct {
    const wm_gpu *gpu;
    const wm_l2 *l2;
    wm_replay_launch *launches;
    uint32_t launch_count;
    wm_window *window;                 /* if the launches are its parts */
    uint64_t ends[WM_REPLAY_LAUNCHES]; /* the cycle of each launch's last write */
    wm_dispatcher dispatcher;
    wm_sm *sms;
    wm_sm **awake;     /* room for each worker to list its own */
    uint32_t sm_count; /* those that can get a block */
    wm_team *team;
    wm_worker *workers[WM_MAX_WORKERS];
    uint32_t worker_count;
    uint64_t epoch_start;
    uint64_t told_blocks; /* those that had ended when the pace was last told */
} wm_replay_state;

/* The end of the launches, from `launch` on, whose work counts for that one. */
static inline uint32_t wm_parts_end(const wm_replay_state *r, uint32_t launch)
{
    return r->window && launch == WM_WHOLE_WINDOW ? r->launch_count : launch + 1;
}

wm_status wm_run_epochs(wm_replay_state *r, wm_error *err);
/* Fills in the launch's outcome. */
void wm_sum_up(const wm_replay_state *r, uint32_t launch);
/* The same for its worst requests. False if memory ran out. */
bool wm_gather_worst(const wm_replay_state *r, uint32_t launch);

#endif
