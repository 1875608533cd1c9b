/* The executor as a reader: its set-up, and the life of its blocks. */
#include "gen/exec/executor.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_TRIAL = 1 << 21, FIRST_SWEEP = 64 };

/* Most blocks run to their end when first asked, so one set of registers serves them all. */
static wm_slot *take_slots(wm_executor *executor)
{
    if (executor->spare_slots.count)
        return executor->spare_slots.items[--executor->spare_slots.count];
    if (!WM_RESERVE(executor->spare_slots, executor->slot_sets + 1))
        return NULL;
    executor->slot_sets++;
    return wm_arena_alloc(&executor->arena, executor->kernel->plan.initial.count, sizeof(wm_slot));
}

static wm_running_block *take_block(wm_executor *executor)
{
    wm_running_block *block = executor->spare_blocks;
    if (!block)
        return wm_arena_alloc(&executor->arena, 1,
                              sizeof *block + executor->computer.pool.warps * sizeof(wm_queue));
    executor->spare_blocks = block->next_spare;
    return block;
}

wm_running_block *wm_block_start(wm_executor *executor, uint64_t number)
{
    const size_t registers = executor->kernel->plan.initial.count;
    wm_slot *slots = take_slots(executor);
    wm_running_block *block = slots ? take_block(executor) : NULL;
    if (!block)
        return NULL;
    block->slots = slots;
    block->number = number;
    block->instructions = 0;
    block->sweep_at = FIRST_SWEEP;
    block->lap = 0;
    block->joined_run = WM_NO_RUN;
    block->muted = block->known_to_end = false;
    wm_groups_start(&block->groups, &executor->threads);
    memcpy(block->slots, executor->initial_slots, registers * sizeof(wm_slot));
    const wm_dim3 position =
        wm_code_position(executor->kernel, executor->kernel->kernel.launch.grid, number);
    block->slots[WM_REG_BLOCK_X].value.base = position.x;
    block->slots[WM_REG_BLOCK_Y].value.base = position.y;
    block->slots[WM_REG_BLOCK_Z].value.base = position.z;
    return block;
}

static void give_back(wm_executor *executor, wm_running_block *block, const wm_step *owner)
{
    wm_spread_give_back(&executor->computer.pool, block->slots[owner->to].own);
    block->slots[owner->to] = (wm_slot){0};
}

void wm_block_sweep(wm_executor *executor, wm_running_block *block)
{
    const wm_plan *plan = &executor->kernel->plan;
    const uint32_t here = plan->steps.items[block->groups.running.step].basic_block;
    size_t kept = 0;
    for (size_t i = 0; i < block->owners.count; i++) {
        const wm_step *owner = block->owners.items[i];
        if (owner->live_bit != WM_NONE && (wm_is_live(&plan->liveness, here, owner->live_bit) ||
                                           wm_others_need(plan, &block->groups, owner)))
            block->owners.items[kept++] = owner;
        else
            give_back(executor, block, owner);
    }
    block->owners.count = kept;
    block->sweep_at = 2 * kept + FIRST_SWEEP;
}

void wm_block_release_values(wm_executor *executor, wm_running_block *block)
{
    if (!block->slots)
        return;
    while (block->owners.count)
        give_back(executor, block, block->owners.items[--block->owners.count]);
    executor->spare_slots.items[executor->spare_slots.count++] = block->slots;
    block->slots = NULL;
    if (block->overlay.folders)
        wm_overlay_clear(&block->overlay);
}

void wm_block_discard(wm_executor *executor, wm_running_block *block)
{
    wm_block_release_values(executor, block);
    for (uint32_t warp = 0; warp < executor->computer.pool.warps; warp++)
        wm_queue_clear(&executor->pages, &block->queues[warp]);
    block->next_spare = executor->spare_blocks;
    executor->spare_blocks = block;
}

static wm_status open_block(wm_reader *reader, uint64_t number, wm_block **block, wm_error *err)
{
    *block = (wm_block *)wm_block_start((wm_executor *)reader, number);
    return *block ? WM_OK : wm_fail_memory(err);
}

static wm_status next_batch(wm_reader *reader, wm_block *block, uint32_t warp, wm_batch *batch,
                            wm_error *err)
{
    wm_executor *executor = (wm_executor *)reader;
    wm_running_block *running = (wm_running_block *)block;
    wm_queue *queue = &running->queues[warp];
    if (!queue->first && running->groups.running.warps)
        WM_TRY(wm_block_run(executor, running, warp, err));
    *batch = wm_queue_next(&executor->pages, queue);
    batch->is_last = !queue->first && !running->groups.running.warps;
    return WM_OK;
}

static void close_block(wm_reader *reader, wm_block *block)
{
    wm_block_discard((wm_executor *)reader, (wm_running_block *)block);
}

static void close_executor(wm_reader *reader)
{
    wm_executor *executor = (wm_executor *)reader;
    for (wm_running_block *block = executor->spare_blocks; block; block = block->next_spare) {
        free(block->groups.parked.items);
        free(block->owners.items);
    }
    free(executor->spare_slots.items);
    wm_computer_free(&executor->computer);
    wm_arena_free(&executor->pages.arena);
    wm_shape_table_free(&executor->shapes);
    wm_overlay_clear(&executor->global_overlay);
    wm_arena_free(&executor->arena);
    free(executor);
}

/* Threads form warps in x, then y, then z order. */
static bool number_threads(wm_executor *executor, wm_dim3 block)
{
    wm_spread_pool *pool = &executor->computer.pool;
    executor->threads.warps = pool->all_warps;
    for (uint32_t t = 0; t < pool->threads; t++)
        executor->threads.lanes[t / WM_WARP_LANES] |= 1U << t % WM_WARP_LANES;
    for (uint32_t axis = 0; axis < 3; axis++) {
        for (uint32_t t = 0; t < pool->threads; t++)
            pool->scratch->lanes[t] =
                wm_dim3_along(wm_code_position(executor->kernel, block, t), axis);
        const wm_value index = wm_spread_intern_scratch(pool, 64);
        if (wm_value_is_private(index))
            return false;
        executor->initial_slots[WM_REG_THREAD_X + axis].value = index;
    }
    return true;
}

static bool set_up(wm_executor *e)
{
    const wm_plan *plan = &e->kernel->plan;
    const wm_launch *launch = &e->kernel->kernel.launch;
    e->initial_slots = wm_arena_alloc(&e->arena, plan->initial.count, sizeof(wm_slot));
    e->memo_histories = wm_arena_alloc(&e->arena, plan->steps.count, sizeof(wm_memo_history));
    e->shape_histories = wm_arena_alloc(&e->arena, launch->sites.count, sizeof(wm_shape_history));
    e->partial_views =
        wm_arena_alloc(&e->arena, 1 << WM_PARTIAL_VIEW_BITS, sizeof(wm_partial_view));
    if (!wm_computer_init(&e->computer, (uint32_t)wm_dim3_volume(launch->block), wm_best_isa()) ||
        !e->initial_slots || !e->memo_histories || !e->shape_histories || !e->partial_views)
        return false;
    for (size_t reg = 0; reg < plan->initial.count; reg++)
        e->initial_slots[reg].value.base = plan->initial.items[reg];
    return number_threads(e, launch->block);
}

wm_status wm_executor_open(const wm_kernel *kernel, wm_reader **reader, wm_error *err)
{
    wm_executor *executor = calloc(1, sizeof *executor);
    if (!executor)
        return wm_fail_memory(err);
    executor->reader = (wm_reader){open_block, next_batch, close_block, close_executor};
    executor->kernel = (const wm_program_kernel *)kernel;
    /* A trial run would write global memory a second time. */
    executor->next_trial = executor->kernel->plan.in_order ? UINT64_MAX : FIRST_TRIAL;
    if (!set_up(executor)) {
        close_executor(&executor->reader);
        return wm_fail_memory(err);
    }
    *reader = &executor->reader;
    return WM_OK;
}
