/* The executor's main loop. */
#include <inttypes.h>

#include "gen/exec/executor.h"

/* Whether threads that are parked may still read their lanes of the step's result register. */
static bool others_need(const wm_plan *plan, const wm_thread_groups *groups, const wm_step *step)
{
    for (size_t i = 0; step->live_bit != WM_NONE && i < groups->parked.count; i++) {
        const wm_step *resumes_at = &plan->steps.items[groups->parked.items[i].step];
        if (wm_is_live(&plan->liveness, resumes_at->basic_block, step->live_bit))
            return true;
    }
    return false;
}

static bool assign_lanes(wm_executor *executor, wm_running_block *block, wm_slot *slot,
                         wm_value value, bool keep_others)
{
    wm_spread_pool *pool = &executor->computer.pool;
    const wm_thread_group *group = &block->groups.running;
    if (!slot->own) {
        slot->own = wm_spread_take(pool);
        if (!slot->own)
            return false;
        block->has_private = true;
    }
    if (!keep_others && value.spread == pool->scratch) {
        pool->scratch = slot->own;
        slot->own = value.spread;
        slot->value = value;
        return true;
    }
    if (keep_others && slot->value.spread != slot->own) {
        pool->ops->blend(wm_value_lanes(pool, slot->value), pool->all_warps,
                         executor->threads.lanes, slot->own->lanes);
        slot->value.base = 0;
    }
    wm_lane_input fresh = wm_value_lanes(pool, value);
    fresh.base -= slot->value.base;
    pool->ops->blend(fresh, group->warps, group->lanes, slot->own->lanes);
    slot->value.spread = slot->own;
    return true;
}

static inline bool assign(wm_executor *executor, wm_running_block *block, const wm_step *step,
                          wm_value value)
{
    wm_slot *slot = &block->slots[step->to];
    if (value.base == slot->value.base && value.spread == slot->value.spread)
        return true;
    const bool keep_others = others_need(&executor->kernel->plan, &block->groups, step);
    if (keep_others || wm_value_is_private(value))
        return assign_lanes(executor, block, slot, value, keep_others);
    slot->value = value;
    return true;
}

static inline bool compute(wm_executor *executor, wm_running_block *block, const wm_step *step)
{
    const wm_slot *slots = block->slots;
    if (!slots[step->in[0]].value.spread && !slots[step->in[1]].value.spread &&
        !slots[step->in[2]].value.spread) {
        const uint64_t bits =
            wm_evaluate(step->op, step->type, step->from, slots[step->in[0]].value.base,
                        slots[step->in[1]].value.base, slots[step->in[2]].value.base);
        return assign(executor, block, step, (wm_value){bits, NULL});
    }

    const wm_operation operation = {
        step->op,
        step->type,
        step->from,
        {slots[step->in[0]].value, slots[step->in[1]].value, slots[step->in[2]].value}};
    wm_memo_history *history = &executor->memo_histories[step - executor->kernel->plan.steps.items];
    return assign(
        executor, block, step,
        wm_compute(&executor->computer, &operation, block->groups.running.warps, history));
}

static bool jump_together(wm_executor *executor, wm_running_block *block, uint32_t run, bool taken,
                          uint32_t target)
{
    if (target < block->groups.yield_at)
        block->joined_run = executor->kernel->plan.joins.items[run].next[taken];
    return (block->joined_run != WM_NO_RUN || wm_emit_run(executor, block, run, 0)) &&
           wm_groups_go(&block->groups, target);
}

static bool jump(wm_executor *executor, wm_running_block *block, const wm_step *step, uint32_t run,
                 uint32_t next)
{
    const wm_value condition = block->slots[step->in[0]].value;
    const bool jumps_if = step->op == WM_IR_JUMP_IF;
    bool holds = (uint32_t)condition.base != 0;
    if (condition.spread) {
        const wm_spread_pool *pool = &executor->computer.pool;
        uint32_t tested[WM_BLOCK_WARPS];
        const uint32_t *lanes = condition.spread->nonzero;
        if (!lanes || holds) {
            pool->ops->test(wm_value_lanes(pool, condition), block->groups.running.warps, tested);
            lanes = tested;
        }
        const wm_vote vote = wm_groups_vote(&block->groups, lanes);
        if (vote.ayes && vote.noes)
            return wm_emit_run(executor, block, run, 0) &&
                   wm_groups_part(&block->groups, lanes, vote, jumps_if ? step->detail : next,
                                  jumps_if ? next : step->detail);
        holds = vote.ayes != 0;
    }
    const bool taken = holds == jumps_if;
    return jump_together(executor, block, run, taken, taken ? step->detail : next);
}

/* A warp arrives at a barrier once each of its lanes has either reached it or exited. */
static bool leave_basic_block(wm_executor *executor, wm_running_block *block, const wm_step *step,
                              uint32_t run, uint32_t next)
{
    wm_thread_groups *groups = &block->groups;
    if (wm_opcode_jumps(step->op))
        return jump(executor, block, step, run, next);
    const uint32_t settled = ~wm_groups_parked_warps(groups, false);
    if (step->op == WM_IR_BARRIER) {
        block->barrier_site = step->detail;
        return wm_emit_run(executor, block, run, settled) && wm_groups_wait(groups, next);
    }
    if (!wm_emit_run(executor, block, run, settled & wm_groups_parked_warps(groups, true)))
        return false;
    wm_groups_exit(groups);
    return true;
}

static wm_status fail_endless(const wm_executor *executor, const wm_step *step, wm_error *err)
{
    const wm_launch *launch = &executor->kernel->kernel.launch;
    wm_error_set(err, WM_ERR_LIMIT,
                 "the loop has not ended after %" PRIu64 " warp instructions in one block\n"
                 "If it is meant to be that long, raise --max-instructions.",
                 executor->kernel->max_instructions);
    if (step->location == WM_NONE)
        return wm_error_prefix(err, "%s: ", launch->name);
    const wm_location *location = &launch->locations.items[step->location];
    return wm_error_prefix(err, "%s:%u: ", location->file, location->line);
}

/* Thousands of blocks are open at once, so none would reach its budget for hours if all looped
 * forever. Each time the work doubles, the block at hand is therefore run to its end alone. */
static wm_status try_to_end(wm_executor *executor, wm_running_block *block, wm_error *err)
{
    executor->next_trial = UINT64_MAX;
    wm_status status = WM_OK;
    if (!block->known_to_end) {
        wm_running_block *trial = wm_block_start(executor, block->number);
        if (!trial)
            return wm_fail_memory(err);
        trial->muted = true;
        status = wm_block_run(executor, trial, 0, err);
        wm_block_discard(executor, trial);
    }
    block->known_to_end = true;
    executor->next_trial = 2 * executor->instructions;
    /* Any other fault is reported when the block really gets there, whichever block was tried. */
    return status == WM_ERR_LAUNCH ? WM_OK : status;
}

static wm_status jump_back(wm_executor *executor, wm_running_block *block, const wm_step *step,
                           wm_error *err)
{
    if (block->instructions > executor->kernel->max_instructions)
        return fail_endless(executor, step, err);
    wm_groups_lap(&block->groups);
    return executor->instructions > executor->next_trial ? try_to_end(executor, block, err) : WM_OK;
}

static void charge(wm_executor *executor, wm_running_block *block, const wm_step *step)
{
    const uint64_t work = (uint64_t)step->weight * wm_count_bits(block->groups.running.warps);
    block->instructions += work;
    executor->instructions += work;
}

/* Runs the running group up to and including its next step that makes events. */
static wm_status run_stretch(wm_executor *executor, wm_running_block *block, wm_error *err)
{
    const wm_step *steps = executor->kernel->plan.steps.items;
    const wm_step *step = &steps[block->groups.running.step];
    for (; step->op != WM_IR_ACCESS && !wm_opcode_ends_block(step->op); step++) {
        bool kept = true;
        if (wm_opcode_makes_value(step->op)) {
            kept = compute(executor, block, step);
        } else if (step->op == WM_IR_CHECK) {
            WM_TRY(wm_run_check(executor, block, step, err));
        } else {
            WM_TRY(wm_touch_contents(executor, block, step, err));
            kept = step->op == WM_IR_WRITE ||
                   assign(executor, block, step, (wm_value){0, executor->computer.pool.scratch});
        }
        if (!kept)
            return wm_fail_memory(err);
    }
    charge(executor, block, step);
    const uint32_t next = (uint32_t)(step - steps) + 1;
    const uint32_t run = block->joined_run == WM_NO_RUN ? step->run : block->joined_run;
    block->joined_run = WM_NO_RUN;
    if (step->op == WM_IR_ACCESS) {
        block->groups.running.step = next;
        return wm_emit_request(executor, block, step, run) ? WM_OK : wm_fail_memory(err);
    }
    if (wm_opcode_jumps(step->op) && step->detail < next)
        WM_TRY(jump_back(executor, block, step, err));
    return leave_basic_block(executor, block, step, run, next) ? WM_OK : wm_fail_memory(err);
}

static bool has_threads_left(const wm_thread_groups *groups, uint32_t warp)
{
    const uint32_t warps = groups->running.warps | wm_groups_parked_warps(groups, false) |
                           wm_groups_parked_warps(groups, true);
    return warps >> warp & 1;
}

wm_status wm_block_run(wm_executor *executor, wm_running_block *block, uint32_t warp, wm_error *err)
{
    if (!has_threads_left(&block->groups, warp))
        return WM_OK;
    if (!block->muted)
        executor->effort = 0;
    while (block->groups.running.warps) {
        if (executor->effort >= WM_PAGE_EVENTS &&
            (block->queues[warp].first || !has_threads_left(&block->groups, warp)))
            return WM_OK;
        WM_TRY(run_stretch(executor, block, err));
    }
    wm_block_release_values(executor, block);
    return WM_OK;
}
