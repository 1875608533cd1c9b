/* The steps that can stop a launch. */
#include <inttypes.h>
#include <stdio.h>

#include "gen/exec/executor.h"

static wm_status fail_check(const wm_executor *executor, const wm_running_block *block,
                            const wm_step *step, uint32_t thread, bool is_misaligned, wm_error *err)
{
    const wm_launch *launch = &executor->kernel->kernel.launch;
    const wm_check *check = &executor->kernel->program.checks.items[step->detail];
    const wm_dim3 t = wm_dim3_position(launch->block, thread);
    const wm_dim3 b = wm_dim3_position(launch->grid, block->number);
    const uint64_t bits =
        wm_extend(step->type, wm_value_in_thread(block->slots[step->in[0]].value, thread));
    const char *after = is_misaligned ? check->misaligned : check->after;
    const char *detail =
        is_misaligned ? "The GPU would stop with a misaligned address." : check->detail;
    char value[24] = "";
    if (check->after && wm_type_is_signed(step->type))
        snprintf(value, sizeof value, "%" PRId64, (int64_t)bits);
    else if (check->after)
        snprintf(value, sizeof value, "%" PRIu64, bits);
    return wm_fail(err, WM_ERR_LAUNCH,
                   "%s: %s%s%s, in thread (%u, %u, %u) of block (%u, %u, %u)%s%s", check->where,
                   check->before, value, after ? after : "", t.x, t.y, t.z, b.x, b.y, b.z,
                   detail ? "\n" : "", detail ? detail : "");
}

/* The idle threads of a block are often out of range, and the views know the active ones. */
static bool views_in_range(wm_executor *executor, const wm_running_block *block,
                           const wm_step *step)
{
    const wm_value value = block->slots[step->in[0]].value;
    const wm_thread_group *group = &block->groups.running;
    if (!value.spread || wm_value_is_private(value))
        return false;
    WM_FOR_EACH_BIT (warp, group->warps) {
        const wm_warp_view *view = wm_view_of(executor, value.spread, warp, group->lanes[warp]);
        const uint64_t least = wm_extend(step->type, value.base + view->distance);
        if (least >= step->offset || view->extent >= step->offset - least ||
            wm_extend(step->type, least + view->extent) != least + view->extent)
            return false;
    }
    return true;
}

static wm_status check_range(wm_executor *executor, const wm_running_block *block,
                             const wm_step *step, wm_error *err)
{
    const wm_value value = block->slots[step->in[0]].value;
    if (wm_value_is_below(value, step->type, step->offset) || views_in_range(executor, block, step))
        return WM_OK;

    /* Every value that a narrower type can have above this is negative. */
    const uint32_t bits = wm_type_bits(step->type) - wm_type_is_signed(step->type);
    const uint64_t largest = WM_MIN(step->offset - 1, wm_low_bits(bits));
    const wm_spread_pool *pool = &executor->computer.pool;
    const wm_thread_group *group = &block->groups.running;
    const wm_lane_job job = {
        WM_IR_LE,
        wm_type_unsigned(step->type),
        step->type,
        {wm_value_lanes(pool, value), {largest, pool->flat->lanes}, {0, pool->flat->lanes}}};
    uint32_t within[WM_BLOCK_WARPS];
    pool->ops->apply(&job, group->warps, pool->scratch->lanes);
    pool->ops->test((wm_lane_input){0, pool->scratch->lanes}, group->warps, within);
    WM_FOR_EACH_BIT (warp, group->warps) {
        const uint32_t outside = group->lanes[warp] & (step->offset ? ~within[warp] : UINT32_MAX);
        if (outside)
            return fail_check(executor, block, step, warp * WM_WARP_LANES + wm_lowest_bit(outside),
                              false, err);
    }
    return WM_OK;
}

/* The first running thread whose value has one of `bits`, or WM_NONE. */
static uint32_t first_with(const wm_executor *executor, const wm_running_block *block,
                           wm_value value, uint64_t bits)
{
    if (!wm_value_is_private(value) &&
        !((value.base | (value.spread ? value.spread->bits : 0)) & bits))
        return WM_NONE;
    const wm_thread_group *group = &block->groups.running;
    const wm_lane_input input = wm_value_lanes(&executor->computer.pool, value);
    WM_FOR_EACH_BIT (warp, group->warps) {
        const uint64_t *lanes = input.lanes + (size_t)warp * WM_WARP_LANES;
        uint64_t any = 0;
        for (uint32_t lane = 0; lane < WM_WARP_LANES; lane++)
            any |= input.base + lanes[lane];
        WM_FOR_EACH_BIT (lane, any & bits ? group->lanes[warp] : 0)
            if ((input.base + lanes[lane]) & bits)
                return warp * WM_WARP_LANES + lane;
    }
    return WM_NONE;
}

static wm_status check_known(const wm_executor *executor, const wm_running_block *block,
                             const wm_step *step, wm_error *err)
{
    const wm_value doubt = block->slots[step->in[0]].value;
    const uint32_t thread = first_with(executor, block, doubt, UINT8_MAX);
    if (thread == WM_NONE)
        return WM_OK;
    const uint8_t cause = (uint8_t)wm_value_in_thread(doubt, thread);
    wm_error_set(err, WM_ERR_INPUT, "%s", executor->kernel->program.causes.items[cause - 1]);
    return wm_blame_step(executor, step, err);
}

wm_status wm_run_check(wm_executor *executor, const wm_running_block *block, const wm_step *step,
                       wm_error *err)
{
    if (step->op == WM_IR_KNOWN)
        return check_known(executor, block, step, err);
    WM_TRY(check_range(executor, block, step, err));
    const uint32_t thread =
        step->from > 1
            ? first_with(executor, block, block->slots[step->in[0]].value, step->from - 1U)
            : WM_NONE;
    return thread == WM_NONE ? WM_OK : fail_check(executor, block, step, thread, true, err);
}
