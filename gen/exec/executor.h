/* What the parts of the executor share. It runs a whole block at a time, one step for all the
 * threads that are at it, and queues each warp's events until they are asked for. */
#ifndef WM_GEN_EXEC_EXECUTOR_H
#define WM_GEN_EXEC_EXECUTOR_H

#include "gen/exec/compute.h"
#include "gen/exec/groups.h"
#include "gen/exec/overlay.h"
#include "gen/exec/plan.h"
#include "gen/exec/queue.h"

typedef struct {
    wm_kernel kernel;
    wm_program program; /* its launch has moved to the kernel */
    wm_plan plan;
    uint64_t max_instructions;
    bool is_exchanged; /* the code's x is the launch's y, and the other way round */
} wm_program_kernel;

/* The coordinates that the code sees, of element `number` of the launch's grid or block. */
static inline wm_dim3 wm_code_position(const wm_program_kernel *kernel, wm_dim3 dim,
                                       uint64_t number)
{
    const wm_dim3 position = wm_dim3_position(dim, number);
    return kernel->is_exchanged ? wm_dim3_exchanged(position) : position;
}

typedef struct {
    wm_value value;
    wm_spread *own; /* where its private values go; NULL until it has had one */
} wm_slot;

typedef struct wm_running_block {
    uint64_t number;
    uint64_t instructions; /* run so far */
    bool muted;            /* a trial run, which makes no events */
    bool known_to_end;

    WM_VECTOR(const wm_step *) owners; /* for each slot with a spread of its own, a step to it */
    size_t sweep_at;                   /* with this many, the dead ones give theirs back */
    uint32_t lap;                      /* of the unrolled loop that the running group is in, or 0 */
    uint32_t joined_run; /* what the running group's run has grown into, or WM_NO_RUN */
    wm_thread_groups groups;
    wm_overlay overlay; /* shared and local arrays */
    wm_slot *slots;     /* NULL once it has ended */
    struct wm_running_block *next_spare;
    wm_queue queues[]; /* by warp */
} wm_running_block;

/* The view of a warp that has only some of its lanes active. */
typedef struct {
    const wm_spread *spread;
    uint32_t warp;
    wm_warp_view view;
} wm_partial_view;

enum { WM_PARTIAL_VIEW_BITS = 10 };

typedef struct {
    wm_reader reader;
    const wm_program_kernel *kernel;
    wm_computer computer;
    wm_page_pool pages;
    wm_shape_table shapes;
    wm_overlay global_overlay;
    wm_thread_group threads; /* all of a block */
    wm_slot *initial_slots;
    wm_memo_history *memo_histories;   /* by step */
    wm_shape_history *shape_histories; /* by site */
    wm_partial_view *partial_views;
    wm_running_block *spare_blocks;
    WM_VECTOR(wm_slot *) spare_slots; /* has room for all of the sets */
    size_t slot_sets;
    uint64_t instructions; /* over all blocks */
    uint64_t next_trial;   /* the count at which a block is next tried for endlessness */
    uint32_t effort;       /* how much has been queued since events were asked for */
    wm_arena arena;
} wm_executor;

/* executor.c */
wm_status wm_executor_open(const wm_kernel *kernel, wm_reader **reader, wm_error *err);
wm_running_block *wm_block_start(wm_executor *executor, uint64_t number); /* NULL: no memory */
/* Takes back the spreads that no thread will read. All must be at the start of a basic block. */
void wm_block_sweep(wm_executor *executor, wm_running_block *block);
void wm_block_release_values(wm_executor *executor, wm_running_block *block);
void wm_block_discard(wm_executor *executor, wm_running_block *block);

static inline void wm_block_charge(wm_executor *executor, wm_running_block *block, uint64_t work)
{
    block->instructions += work;
    executor->instructions += work;
}

/* Whether threads that are parked may still read their lanes of the step's result register. */
static inline bool wm_others_need(const wm_plan *plan, const wm_thread_groups *groups,
                                  const wm_step *step)
{
    for (size_t i = 0; step->live_bit != WM_NONE && i < groups->parked.count; i++) {
        const wm_step *resumes_at = &plan->steps.items[groups->parked.items[i].step];
        if (wm_is_live(&plan->liveness, resumes_at->basic_block, step->live_bit))
            return true;
    }
    return false;
}

/* run.c: runs the block until `warp` has events or the block has ended. */
wm_status wm_block_run(wm_executor *executor, wm_running_block *block, uint32_t warp,
                       wm_error *err);

/* emit.c: the view lasts until the next call. */
wm_warp_view *wm_view_of(wm_executor *executor, wm_spread *spread, uint32_t warp, uint32_t mask);
/* Each queues events for the running group, and returns false if memory runs out. */
bool wm_emit_request(wm_executor *executor, wm_running_block *block, const wm_step *step,
                     uint32_t run);
bool wm_emit_bulk(wm_executor *executor, wm_running_block *block, const wm_step *step,
                  uint32_t run);
/* A run, and for the warps in `arriving` their latest arrival at a barrier. */
bool wm_emit_run(wm_executor *executor, wm_running_block *block, uint32_t run, uint32_t arriving);

/* control.c: false if memory runs out. */
bool wm_leave_basic_block(wm_executor *executor, wm_running_block *block, const wm_step *step,
                          uint32_t run, uint32_t next);

/* contents.c and across.c. Their results may be in the scratch spread. */
wm_status wm_touch_contents(wm_executor *executor, wm_running_block *block, const wm_step *step,
                            wm_value *result, wm_error *err);
wm_value wm_run_across_lanes(wm_executor *executor, const wm_running_block *block,
                             const wm_step *step);

/* The GPU lets lanes on different paths meet at a shuffle or a vote, and we cannot. */
wm_status wm_check_members(const wm_executor *executor, const wm_running_block *block,
                           const wm_step *step, wm_error *err);

/* checks.c: CHECK and KNOWN. */
wm_status wm_run_check(wm_executor *executor, const wm_running_block *block, const wm_step *step,
                       wm_error *err);

/* hangs.c. The first puts the step's place in front of the error. */
wm_status wm_blame_step(const wm_executor *executor, const wm_step *step, wm_error *err);
wm_status wm_fail_endless(const wm_executor *executor, const wm_step *step, wm_error *err);
wm_status wm_fail_stuck(const wm_executor *executor, const wm_running_block *block, wm_error *err);

#endif
