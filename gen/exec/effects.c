/* The steps that go thread by thread: those on arrays' contents, and checks that are not plain. */
#include <inttypes.h>
#include <stdio.h>

#include "gen/exec/executor.h"

static uint64_t updated(const wm_step *step, uint64_t old, uint64_t value, uint64_t expected)
{
    static const wm_opcode opcodes[] = {
        [WM_ATOMIC_ADD] = WM_IR_ADD, [WM_ATOMIC_SUB] = WM_IR_SUB, [WM_ATOMIC_MIN] = WM_IR_MIN,
        [WM_ATOMIC_MAX] = WM_IR_MAX, [WM_ATOMIC_AND] = WM_IR_AND, [WM_ATOMIC_OR] = WM_IR_OR,
        [WM_ATOMIC_XOR] = WM_IR_XOR};
    if (step->from == WM_ATOMIC_EXCHANGE)
        return value;
    if (step->from == WM_ATOMIC_COMPARE_EXCHANGE)
        return wm_extend(step->type, old) == wm_extend(step->type, expected) ? value : old;
    return wm_evaluate(opcodes[step->from], step->type, step->type, old, value, 0);
}

/* Index arrays are nearly always of this kind, and need none of the overlay's work. */
static void read_unwritten(const wm_contents *contents, uint64_t array_bytes, const wm_step *step,
                           const wm_thread_group *group, wm_lane_input address, uint64_t *results)
{
    const wm_contents own = *contents;
    const uint32_t bytes = wm_type_bits(step->type) / 8;
    const uint64_t end = array_bytes < bytes ? 0 : array_bytes - bytes + 1;
    const uint64_t base = address.base + step->offset;
    WM_FOR_EACH_BIT (warp, group->warps)
        WM_FOR_EACH_BIT (lane, group->lanes[warp]) {
            const uint32_t t = warp * WM_WARP_LANES + lane;
            const uint64_t offset = base + address.lanes[t];
            results[t] = offset < end ? own.read(own.context, offset, bytes) : 0;
        }
}

wm_status wm_touch_contents(wm_executor *executor, wm_running_block *block, const wm_step *step,
                            wm_error *err)
{
    const wm_program_kernel *kernel = executor->kernel;
    const wm_array *array = &kernel->kernel.launch.arrays.items[step->detail];
    wm_overlay *overlay =
        array->space == WM_SPACE_GLOBAL ? &executor->global_overlay : &block->overlay;

    wm_element element = {.array = step->detail,
                          .contents = &kernel->program.contents.items[step->detail],
                          .array_bytes = array->bytes,
                          .bytes = wm_type_bits(step->type) / 8};
    const wm_thread_group *group = &block->groups.running;
    uint64_t *results = executor->computer.pool.scratch->lanes;
    if (!kernel->plan.slice.array_written[step->detail]) {
        read_unwritten(element.contents, array->bytes, step, group,
                       wm_value_lanes(&executor->computer.pool, block->slots[step->in[0]].value),
                       results);
        return WM_OK;
    }
    WM_FOR_EACH_BIT (warp, group->warps)
        WM_FOR_EACH_BIT (lane, group->lanes[warp]) {
            const uint32_t t = warp * WM_WARP_LANES + lane;
            element.copy = array->space == WM_SPACE_LOCAL ? t : 0;
            element.offset = wm_value_in_thread(block->slots[step->in[0]].value, t) + step->offset;
            if (step->op != WM_IR_WRITE)
                results[t] = wm_overlay_read(overlay, &element);
            if (step->op == WM_IR_READ)
                continue;
            uint64_t value = wm_value_in_thread(block->slots[step->in[1]].value, t);
            if (step->op == WM_IR_UPDATE)
                value = updated(step, results[t], value,
                                wm_value_in_thread(block->slots[step->in[2]].value, t));
            WM_TRY(wm_overlay_write(overlay, &element, value, err));
        }
    return WM_OK;
}

static wm_status fail_check(const wm_executor *executor, const wm_running_block *block,
                            const wm_step *step, uint32_t thread, wm_error *err)
{
    const wm_launch *launch = &executor->kernel->kernel.launch;
    const wm_check *check = &executor->kernel->program.checks.items[step->detail];
    const wm_dim3 t = wm_dim3_position(launch->block, thread);
    const wm_dim3 b = wm_dim3_position(launch->grid, block->number);
    const uint64_t bits =
        wm_extend(step->type, wm_value_in_thread(block->slots[step->in[0]].value, thread));
    char value[24] = "";
    if (check->after && wm_type_is_signed(step->type))
        snprintf(value, sizeof value, "%" PRId64, (int64_t)bits);
    else if (check->after)
        snprintf(value, sizeof value, "%" PRIu64, bits);
    return wm_fail(err, WM_ERR_LAUNCH,
                   "%s: %s%s%s, in thread (%u, %u, %u) of block (%u, %u, %u)%s%s", check->where,
                   check->before, value, check->after ? check->after : "", t.x, t.y, t.z, b.x, b.y,
                   b.z, check->detail ? "\n" : "", check->detail ? check->detail : "");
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

wm_status wm_run_check(wm_executor *executor, const wm_running_block *block, const wm_step *step,
                       wm_error *err)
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
                              err);
    }
    return WM_OK;
}
