/* One SM: its resident blocks, and the scheduler that interleaves their warps. Switching between
 * warps costs nothing. */
#ifndef WM_ANALYZER_REPLAY_SM_H
#define WM_ANALYZER_REPLAY_SM_H

#include "analyzer/async_copy.h"
#include "analyzer/cost_table.h"
#include "analyzer/replay/dispatcher.h"
#include "analyzer/replay/l1.h"
#include "analyzer/replay/run_timing.h"
#include "analyzer/replay/worst.h"
#include "traces/barriers.h"

enum {
    WM_MAX_SCHEDULERS = 8,
    WM_WHEEL_SLOTS = 64,
    WM_WHEEL_CYCLES = WM_EPOCH_CYCLES / WM_WHEEL_SLOTS
};

/* What one launch has asked of the SMs of one thread, beyond what its runs tell. */
typedef struct {
    uint64_t pipe_ticks, constant_cycles;
    uint64_t lifetimes, ready_cycles, barrier_cycles; /* over its warps */
} wm_sm_work;

/* One thread's view of one launch. */
typedef struct {
    const wm_replay_launch *of;
    const wm_site *sites;
    wm_site_counts *counts; /* by site */
    wm_run_timing *runs;
    wm_reader *reader;
    wm_cost_table costs;
    wm_sm_work work;
    wm_worst_requests worst;
} wm_launch_view;

/* What the SMs of one thread share. */
typedef struct {
    const wm_gpu *gpu;
    wm_launch_view *launches;
    uint32_t
        turn_cycles; /* how far ahead of the SM's clock a warp may get before it queues again */
    uint32_t pipe_delay_ticks;
    uint64_t warps_of[WM_MAX_SCHEDULERS]; /* each scheduler's slots */
    uint64_t *ends; /* of the blocks that have ended in this epoch, as wm_block_end makes them */
    size_t end_count;
    /* The warps that wake in this epoch, by when, for the SM that is running. */
    uint64_t wheel[WM_WHEEL_SLOTS];
    uint64_t wheel_filled;
    wm_l1_context l1;
    wm_error error;
} wm_sm_context;

/* The counts of loads wrap around. */
typedef struct {
    const wm_event *next, *end;
    uint64_t shared_ready;  /* when its shared and constant loads so far are done */
    uint8_t loads, settled; /* long loads issued, and known to be done */
    uint8_t awaited;        /* while parked, how many have to be done */
    uint8_t block, number;  /* its block's slot, and its number in the block */
    uint8_t scheduler, launch;
    uint8_t prepaid;    /* passes of predicated accesses whose requests may yet come */
    bool has_last;      /* no events follow these */
    bool has_open_copy; /* the shared half of an asynchronous copy awaits its global half */
    uint16_t earliness; /* of its block */
    uint16_t tickets[WM_LOADS_IN_FLIGHT];
} wm_warp;

/* Sets of warps are masks of the SM's warp slots. */
typedef struct {
    wm_block *handle;
    uint64_t warps, alive, waiting;
    uint64_t time; /* the latest that one of its warps began to wait at a barrier, or ended */
    uint64_t number;
    uint8_t launch;
    bool uses_named; /* until then, its named barriers are those of an earlier block */
} wm_resident_block;

/* When its parts are next idle. */
typedef struct {
    uint64_t issue_free; /* in ticks */
    uint64_t unit_free[WM_UNIT_COUNT];
} wm_scheduler;

typedef struct {
    uint32_t order_count;
    uint64_t wake; /* the soonest that it has anything to do */
    uint64_t used_warps, used_blocks;
    uint64_t asleep;   /* warps that are ready at a known time */
    uint64_t due;      /* warps that wake in the coming epoch */
    uint64_t parked;   /* warps that wait for an answer from L2 */
    uint64_t eligible; /* warps that could run, if their scheduler and the pipe had room */
    uint64_t retry;    /* when one of those next has */
    uint32_t block_count, last_turn;
    uint8_t by_age[WM_SM_WARPS]; /* the blocks' slots, oldest first */
    uint64_t watched;            /* warps whose launch wants to see them */
    uint64_t pipe_free;          /* in ticks */
    uint64_t copier_free, constants_free, starter_free;
    wm_scheduler schedulers[WM_MAX_SCHEDULERS];
    uint64_t ready[WM_SM_WARPS];
    wm_block_order orders[WM_SM_WARPS];
    wm_resident_block blocks[WM_SM_WARPS];
    wm_warp warps[WM_SM_WARPS];
    wm_l1 l1;
    wm_cache constants;
    uint64_t shown[WM_SM_WARPS];          /* how far the watcher has seen each warp */
    wm_open_copy copies[WM_SM_WARPS];     /* by warp, and apart since few kernels use them */
    wm_named_barriers named[WM_SM_WARPS]; /* by block, likewise; a block zeroes its own */
} wm_sm;

/* Start it zeroed up to `named`, and free it even on failure. */
bool wm_sm_init(wm_sm *sm, const wm_gpu *gpu, uint32_t number);
void wm_sm_free(wm_sm *sm);

/* The SMs together hold far more than the host's caches do, so each epoch finds an SM's data cold.
 * It therefore takes three calls, each of which fetches what the next one needs; between them the
 * caller works on other SMs. The last starts the blocks on order and runs to the end of the epoch,
 * and leaves any error in the context. */
void wm_sm_wake(wm_sm *sm, uint64_t epoch_start);
void wm_sm_look_ahead(const wm_sm *sm, const wm_sm_context *context);
wm_status wm_sm_run_epoch(wm_sm *sm, wm_sm_context *context);
/* Closes the blocks that an error left open. */
void wm_sm_abandon(wm_sm *sm, wm_sm_context *context);

#endif
