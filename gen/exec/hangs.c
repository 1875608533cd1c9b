/* What to say of a block that would never end. */
#include <inttypes.h>

#include "gen/exec/executor.h"

wm_status wm_blame_step(const wm_executor *executor, const wm_step *step, wm_error *err)
{
    const wm_launch *launch = &executor->kernel->kernel.launch;
    if (step->location == WM_NONE)
        return wm_error_prefix(err, "%s: ", launch->name);
    const wm_location *location = &launch->locations.items[step->location];
    return wm_error_prefix(err, "%s:%u: ", location->file, location->line);
}

wm_status wm_fail_endless(const wm_executor *executor, const wm_step *step, wm_error *err)
{
    wm_error_set(err, WM_ERR_LIMIT,
                 "the loop has not ended after %" PRIu64 " warp instructions in one block\n"
                 "If it is meant to be that long, raise --max-instructions.",
                 executor->kernel->max_instructions);
    return wm_blame_step(executor, step, err);
}

static const wm_thread_group *first_in(const wm_thread_groups *groups, wm_group_state state)
{
    for (size_t i = 0; i < groups->parked.count; i++)
        if (groups->parked.items[i].state == state)
            return &groups->parked.items[i];
    return NULL;
}

static wm_status fail_polling(const wm_executor *executor, const wm_thread_group *group,
                              wm_dim3 block, wm_error *err)
{
    const wm_step *step = &executor->kernel->plan.steps.items[group->step];
    while (!wm_opcode_reads_memory(step->op))
        step++;
    const wm_memory *memory = &executor->kernel->program.memories.items[step->detail];
    wm_error_set(err, WM_ERR_LAUNCH,
                 "this wait can never complete: warp %u of block (%u, %u, %u) polls %s, and no "
                 "thread is left to change it\n%s",
                 wm_lowest_bit(group->warps), block.x, block.y, block.z, memory->name,
                 memory->space == WM_SPACE_GLOBAL
                     ? "Blocks run one after another here, so one cannot wait for a later one, as "
                       "in a grid-wide barrier."
                     : "Check the counts of arrivals and of bytes, and the block's size.");
    return wm_blame_step(executor, step, err);
}

static wm_status fail_barrier(const wm_executor *executor, const wm_thread_groups *groups,
                              wm_dim3 block, wm_error *err)
{
    const wm_thread_group *group = groups->parked.items;
    const uint32_t warp = wm_lowest_bit(group->warps);
    const uint32_t alive = wm_groups_living_warps(groups);
    const wm_arrival arrival = groups->barriers.latest[warp];
    const uint32_t company = wm_barriers_company(&groups->barriers, alive, warp);
    wm_error_set(
        err, WM_ERR_LAUNCH,
        "barrier %u can never complete in block (%u, %u, %u): it waits for %u threads and %u have "
        "arrived\n%s",
        arrival.number, block.x, block.y, block.z,
        WM_WARP_LANES * (arrival.warps ? arrival.warps : wm_count_bits(alive)),
        WM_WARP_LANES * (wm_count_bits(company) + groups->barriers.passed[arrival.number]),
        company == alive
            ? "No other thread is left to arrive; check its count and the block's size."
            : "The other threads wait at another barrier.");
    return wm_blame_step(executor, &executor->kernel->plan.steps.items[group->step - 1], err);
}

wm_status wm_fail_stuck(const wm_executor *executor, const wm_running_block *block, wm_error *err)
{
    const wm_dim3 position = wm_dim3_position(executor->kernel->kernel.launch.grid, block->number);
    const wm_thread_group *polling = first_in(&block->groups, WM_GROUP_POLLING);
    return polling ? fail_polling(executor, polling, position, err)
                   : fail_barrier(executor, &block->groups, position, err);
}
