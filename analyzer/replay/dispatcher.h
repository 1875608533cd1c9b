/* Hands blocks to the SMs as their slots come free: one at a time for the whole GPU, in the order
 * of their numbers, and round-robin over the SMs that have room. A launch gets only the room that
 * those which became ready before it have no blocks left for. */
#ifndef WM_ANALYZER_REPLAY_DISPATCHER_H
#define WM_ANALYZER_REPLAY_DISPATCHER_H

#include "analyzer/replay.h"

#define WM_NEVER UINT64_MAX

typedef struct {
    uint64_t number, time;
    uint8_t launch;
    bool resets_l1; /* the SM is idle, and last ran another launch */
} wm_block_order;

/* What the blocks on one SM take of it. */
typedef struct {
    wm_block_footprint taken;
    uint64_t next_start;
    uint32_t blocks;
    uint32_t carveout_bytes; /* it can change only while the SM is idle */
    uint32_t set_up_for;     /* a launch, or WM_NONE */
    uint8_t blocks_of[WM_REPLAY_LAUNCHES];
    uint64_t busy_since[WM_REPLAY_LAUNCHES];
} wm_sm_room;

/* One launch. Times are cycles. */
typedef struct {
    wm_block_footprint footprint;
    uint64_t next_block;
    uint64_t ready; /* WM_NEVER until the launch before it in its stream has ended */
    uint64_t last_start, last_end;
    uint64_t started, running;
    uint64_t sm_cycles;
} wm_dispatch;

typedef struct {
    const wm_gpu *gpu;
    const wm_replay_launch *launches;
    wm_window *window; /* or NULL. Its parts are one launch here, and several for the SMs */
    uint32_t launch_count, sm_count;
    wm_dispatch at[WM_REPLAY_LAUNCHES];
    wm_sm_room *rooms;
    uint64_t *ends; /* a heap of the blocks that have ended, and whose slots are not yet free */
    size_t end_count;
    uint64_t may_fit[1024 / 64]; /* the SMs that have not turned the head's blocks down */
    uint32_t head;               /* the launch that is being handed out, or WM_NONE */
    uint32_t eager_sms;          /* the first ones, which are outside the round */
    uint32_t next_sm;
    uint64_t clock, interval; /* in ticks */
    uint64_t soonest;         /* the cycle in which it next has something to do */
    uint64_t ended; /* a bit for each launch whose last block has ended; the caller clears them */
} wm_dispatcher;

/* Free it even on failure. */
bool wm_dispatcher_init(wm_dispatcher *d, const wm_gpu *gpu, const wm_replay_launch *launches,
                        uint32_t launch_count, wm_window *window, uint32_t sm_count);
void wm_dispatcher_free(wm_dispatcher *d);

void wm_dispatcher_make_ready(wm_dispatcher *d, uint32_t launch, uint64_t time);

static inline uint64_t wm_block_end(uint64_t time, uint32_t sm, uint32_t launch)
{
    return time << 16 | sm << 6 | launch;
}

void wm_dispatcher_take_end(wm_dispatcher *d, uint64_t block_end);

/* Gives the next block that is handed out before the cycle `until`, and its SM. */
bool wm_dispatcher_next(wm_dispatcher *d, uint64_t until, uint32_t *sm, wm_block_order *order);

#endif
