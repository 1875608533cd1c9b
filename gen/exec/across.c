/* The steps whose result in one lane depends on the other lanes of its warp. */
#include "gen/exec/executor.h"

typedef struct {
    uint32_t mask;
    wm_lane_input value, other; /* from the warp's lane 0 */
    uint64_t *out;
} warp_job;

static uint64_t lane_of(wm_lane_input input, uint32_t lane)
{
    return input.base + input.lanes[lane];
}

static void shuffle(const warp_job *job)
{
    WM_FOR_EACH_BIT (lane, job->mask) {
        const uint32_t source = lane_of(job->other, lane) % WM_WARP_LANES;
        job->out[lane] = lane_of(job->value, job->mask >> source & 1 ? source : lane);
    }
}

static void fill(const warp_job *job, uint32_t lanes, uint64_t value)
{
    WM_FOR_EACH_BIT (lane, lanes)
        job->out[lane] = value;
}

/* Those of `lanes` that agree with the lowest of them in `bits` of the input. */
static uint32_t first_team(wm_lane_input input, uint32_t lanes, uint64_t bits)
{
    const uint64_t wanted = lane_of(input, wm_lowest_bit(lanes));
    uint32_t team = 0;
    WM_FOR_EACH_BIT (lane, lanes)
        team |= (uint32_t)(((lane_of(input, lane) ^ wanted) & bits) == 0) << lane;
    return team;
}

static void match(const warp_job *job, wm_type type)
{
    for (uint32_t left = job->mask, team = 0; left; left &= ~team) {
        team = first_team(job->value, left, wm_low_bits(wm_type_bits(type)));
        fill(job, team, team);
    }
}

static void ballot(const warp_job *job)
{
    uint32_t ayes = 0;
    WM_FOR_EACH_BIT (lane, job->mask)
        ayes |= (uint32_t)((uint32_t)lane_of(job->value, lane) != 0) << lane;
    fill(job, job->mask, ayes);
}

static void reduce(const warp_job *job, const wm_step *step)
{
    for (uint32_t left = job->mask, team = 0; left; left &= ~team) {
        team = first_team(job->other, left, UINT32_MAX);
        uint64_t all = lane_of(job->value, wm_lowest_bit(team));
        WM_FOR_EACH_BIT (lane, team & (team - 1))
            all =
                wm_evaluate(step->from, step->type, step->type, all, lane_of(job->value, lane), 0);
        fill(job, team, all);
    }
}

static void run_warp(const warp_job *job, const wm_step *step)
{
    if (step->op == WM_IR_SHUFFLE)
        shuffle(job);
    else if (step->op == WM_IR_MATCH)
        match(job, step->type);
    else if (step->op == WM_IR_BALLOT)
        ballot(job);
    else
        reduce(job, step);
}

wm_value wm_run_across_lanes(wm_executor *executor, const wm_running_block *block,
                             const wm_step *step)
{
    wm_spread_pool *pool = &executor->computer.pool;
    const wm_thread_group *group = &block->groups.running;
    const wm_value value = block->slots[step->in[0]].value;
    const wm_value other = block->slots[step->in[1]].value;
    if (!value.spread && (step->op == WM_IR_SHUFFLE || (step->op != WM_IR_MATCH && !value.base)))
        return value;
    const wm_lane_input in[] = {wm_value_lanes(pool, value), wm_value_lanes(pool, other)};
    uint64_t *out = pool->scratch->lanes;
    WM_FOR_EACH_BIT (warp, group->warps) {
        const size_t first = (size_t)warp * WM_WARP_LANES;
        const warp_job job = {group->lanes[warp],
                              {in[0].base, in[0].lanes + first},
                              {in[1].base, in[1].lanes + first},
                              out + first};
        run_warp(&job, step);
    }
    if (wm_value_is_private(value) || wm_value_is_private(other))
        return (wm_value){0, pool->scratch};

    /* Libraries broadcast the warp's number with a shuffle, and all their addresses follow from it.
     */
    const uint32_t warp = wm_lowest_bit(group->warps);
    const uint64_t any = out[warp * WM_WARP_LANES + wm_lowest_bit(group->lanes[warp])];
    for (uint32_t t = 0; t < pool->threads; t++)
        if (!(group->lanes[t / WM_WARP_LANES] >> t % WM_WARP_LANES & 1))
            out[t] = any;
    return wm_spread_intern_scratch(pool, 64);
}

static bool is_about_to(const wm_step *next, wm_opcode op)
{
    while (!wm_opcode_ends_block(next->op) && (next->op != op || next->in[2] == WM_REG_ZERO))
        next++;
    return next->op == op;
}

wm_status wm_check_members(const wm_executor *executor, const wm_running_block *block,
                           const wm_step *step, wm_error *err)
{
    const wm_thread_groups *groups = &block->groups;
    for (size_t i = 0; i < groups->parked.count; i++) {
        const wm_thread_group *other = &groups->parked.items[i];
        WM_FOR_EACH_BIT (warp, other->state == WM_GROUP_READY ? other->warps & groups->running.warps
                                                              : 0) {
            const uint32_t thread =
                warp * WM_WARP_LANES + wm_lowest_bit(groups->running.lanes[warp]);
            if (!(wm_value_in_thread(block->slots[step->in[2]].value, thread) &
                  other->lanes[warp]) ||
                !is_about_to(&executor->kernel->plan.steps.items[other->step], step->op))
                continue;
            wm_error_set(
                err, WM_ERR_LAUNCH,
                "the mask of this shuffle or vote names lanes of warp %u that do theirs on another "
                "path, which is not supported\n"
                "Do it before or after the branch, or give each path a mask of its own lanes.",
                warp);
            return wm_blame_step(executor, step, err);
        }
    }
    return WM_OK;
}
