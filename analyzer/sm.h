/* One SM: its resident blocks, and the scheduler that interleaves their warps. A warp runs until it
 * needs a value that has not arrived or meets a barrier; then the warp that is ready soonest runs.
 */
#ifndef WM_ANALYZER_SM_H
#define WM_ANALYZER_SM_H

#include "analyzer/async_copy.h"
#include "analyzer/cost_table.h"
#include "analyzer/l1.h"
#include "traces/barriers.h"
#include "traces/source.h"

enum { WM_LOADS_IN_FLIGHT = 16, WM_MAX_SCHEDULERS = 8, WM_WHEEL_SLOTS = 64 };

/* A wm_run, as the scheduler needs it. */
typedef struct {
    uint64_t count; /* how often it has happened */
    uint32_t instructions;
    uint32_t cycles; /* for a warp that has its scheduler to itself */
    uint8_t may_fly; /* how many of the warp's latest loads it can do without */
    bool wait_shared;
} wm_run_timing;

/* What the SMs of one thread share. */
typedef struct {
    const wm_gpu *gpu;
    const wm_launch *launch;
    wm_run_timing *runs; /* run n is at n + 1, and WM_NO_RUN wraps around to 0 */
    wm_reader *reader;
    wm_cost_table costs;
    wm_crossbar crossbar;
    wm_site_counts *sites;
    uint64_t epoch_start;
    /* The warps that wake in this epoch, by when, for the SM that is running. */
    uint64_t wheel[WM_WHEEL_SLOTS];
    uint64_t wheel_filled;
    wm_error error;
} wm_sm_context;

/* It fits one of the host's cache lines. The counts of loads wrap around. */
typedef struct {
    const wm_event *next, *end;
    uint64_t shared_ready;  /* when its shared and constant loads so far are done */
    uint8_t loads, settled; /* long loads issued, and known to be done */
    uint8_t awaited;        /* while parked, how many have to be done */
    uint8_t block, number;  /* its block's slot, and its number in the block */
    uint8_t scheduler;
    bool has_last; /* no events follow these */
    uint16_t tickets[WM_LOADS_IN_FLIGHT];
} wm_warp;

/* Sets of warps are masks of the SM's warp slots. */
typedef struct {
    wm_block *handle;
    uint64_t warps, alive, waiting;
    uint64_t time;   /* the latest that one of its warps began to wait at a barrier, or ended */
    bool uses_named; /* until then, its named barriers are those of an earlier block */
} wm_resident_block;

typedef struct {
    uint64_t number, time;
} wm_block_order;

typedef struct {
    uint32_t resident; /* blocks, those on order included */
    uint32_t order_count;
    uint64_t next_start; /* the soonest that it can take another block */
    uint64_t wake;       /* the soonest that it has anything to do */
    uint64_t used_warps, used_blocks;
    uint64_t asleep; /* warps that are ready at a known time */
    uint64_t due;    /* warps that wake in the coming epoch */
    uint64_t parked; /* warps that wait for an answer from L2 */
    uint64_t pipe_free, copier_free, issue_free[WM_MAX_SCHEDULERS];
    uint64_t instructions, passes, blocks_run, finish;
    uint64_t ready[WM_SM_WARPS];
    wm_block_order orders[WM_SM_WARPS];
    wm_resident_block blocks[WM_SM_WARPS];
    wm_warp warps[WM_SM_WARPS];
    wm_l1 l1;
    wm_named_barriers named[WM_SM_WARPS]; /* by block, and apart since few kernels use them */
    wm_open_copy copies[WM_SM_WARPS];     /* by warp, likewise */
} wm_sm;

/* The SMs together hold far more than the host's caches do, so each epoch finds an SM's data cold.
 * It therefore takes three calls, each of which fetches what the next one needs; between them the
 * caller works on other SMs. The last starts the blocks on order and runs to the end of the epoch,
 * and leaves any error in the context. */
void wm_sm_wake(wm_sm *sm, uint64_t epoch_start);
void wm_sm_look_ahead(const wm_sm *sm);
wm_status wm_sm_run_epoch(wm_sm *sm, wm_sm_context *context);
/* Closes the blocks that an error left open. */
void wm_sm_abandon(wm_sm *sm, wm_sm_context *context);

#endif
