#include "gen/exec/groups.h"

#include <string.h>

enum { LAPS_PER_TURN = 256, NO_FAVOURITE = WM_BLOCK_WARPS };

void wm_groups_start(wm_thread_groups *groups, const wm_thread_group *threads)
{
    groups->running = *threads;
    groups->parked.count = 0;
    groups->yield_at = UINT32_MAX;
    groups->favourite = NO_FAVOURITE;
    groups->laps = 0;
}

uint32_t wm_groups_parked_warps(const wm_thread_groups *groups, bool at_barrier)
{
    uint32_t warps = 0;
    for (size_t i = 0; i < groups->parked.count; i++)
        if (groups->parked.items[i].at_barrier == at_barrier)
            warps |= groups->parked.items[i].warps;
    return warps;
}

static void merge(wm_thread_group *into, const wm_thread_group *from)
{
    into->warps |= from->warps;
    for (uint32_t warp = 0; warp < WM_BLOCK_WARPS; warp++)
        into->lanes[warp] |= from->lanes[warp];
}

static bool park(wm_thread_groups *groups, const wm_thread_group *group)
{
    size_t at = 0;
    for (; at < groups->parked.count && groups->parked.items[at].step <= group->step; at++) {
        wm_thread_group *other = &groups->parked.items[at];
        if (other->step == group->step && other->at_barrier == group->at_barrier) {
            merge(other, group);
            return true;
        }
    }
    if (!WM_RESERVE(groups->parked, groups->parked.count + 1))
        return false;
    wm_thread_group *slot = &groups->parked.items[at];
    memmove(slot + 1, slot, (groups->parked.count++ - at) * sizeof *slot);
    *slot = *group;
    return true;
}

static void remove_parked(wm_thread_groups *groups, size_t at)
{
    wm_thread_group *slot = &groups->parked.items[at];
    memmove(slot, slot + 1, (--groups->parked.count - at) * sizeof *slot);
}

static void open_barrier(wm_thread_groups *groups)
{
    for (size_t at = 0; at < groups->parked.count; at++)
        groups->parked.items[at].at_barrier = false;
}

/* Takes the lowest group that has one of the `wanted` warps, less the warps that have lanes in a
 * still lower one. */
static void take_lowest(wm_thread_groups *groups, uint32_t wanted)
{
    uint32_t behind = 0;
    size_t at = 0;
    wm_thread_group *group = groups->parked.items;
    for (; group->at_barrier || !(group->warps & wanted); at++, group++)
        behind |= group->at_barrier ? 0 : group->warps;
    groups->running = *group;
    if (!(group->warps & behind)) {
        remove_parked(groups, at);
        return;
    }
    WM_FOR_EACH_BIT (warp, group->warps)
        (behind >> warp & 1 ? &groups->running : group)->lanes[warp] = 0;
    groups->running.warps &= ~behind;
    group->warps &= behind;
}

static void pick(wm_thread_groups *groups)
{
    groups->running.warps = 0;
    groups->yield_at = UINT32_MAX;
    if (groups->parked.count == 0)
        return;
    const uint32_t runnable = wm_groups_parked_warps(groups, false);
    if (!runnable)
        open_barrier(groups);
    if (!((uint64_t)runnable >> groups->favourite & 1))
        groups->favourite = NO_FAVOURITE;
    take_lowest(groups, groups->favourite == NO_FAVOURITE ? UINT32_MAX : 1U << groups->favourite);
    for (size_t at = groups->parked.count; at-- > 0;)
        if (!groups->parked.items[at].at_barrier)
            groups->yield_at = groups->parked.items[at].step;
}

bool wm_groups_yield(wm_thread_groups *groups)
{
    if (!park(groups, &groups->running))
        return false;
    pick(groups);
    return true;
}

wm_vote wm_groups_vote(const wm_thread_groups *groups, const uint32_t *lanes)
{
    const wm_thread_group *running = &groups->running;
    wm_vote vote = {0};
    WM_FOR_EACH_BIT (warp, running->warps) {
        vote.ayes |= (uint32_t)((running->lanes[warp] & lanes[warp]) != 0) << warp;
        vote.noes |= (uint32_t)((running->lanes[warp] & ~lanes[warp]) != 0) << warp;
    }
    return vote;
}

bool wm_groups_part(wm_thread_groups *groups, const uint32_t *lanes, wm_vote vote, uint32_t target,
                    uint32_t next)
{
    wm_thread_group *running = &groups->running;
    wm_thread_group taken = {.step = target, .warps = vote.ayes};
    WM_FOR_EACH_BIT (warp, vote.ayes) {
        taken.lanes[warp] = running->lanes[warp] & lanes[warp];
        running->lanes[warp] &= ~lanes[warp];
    }
    running->warps = vote.noes;
    groups->yield_at = WM_MIN(groups->yield_at, target);
    return park(groups, &taken) && wm_groups_go(groups, next);
}

bool wm_groups_wait(wm_thread_groups *groups, uint32_t next)
{
    groups->running.step = next;
    groups->running.at_barrier = groups->parked.count > 0;
    groups->laps = 0;
    return !groups->running.at_barrier || wm_groups_yield(groups);
}

void wm_groups_exit(wm_thread_groups *groups)
{
    pick(groups);
}

void wm_groups_lap(wm_thread_groups *groups)
{
    if (++groups->laps < LAPS_PER_TURN)
        return;
    groups->laps = 0;
    const uint32_t others = wm_groups_parked_warps(groups, false) & ~groups->running.warps;
    if (!others)
        return;
    const uint32_t later = others & ~(uint32_t)wm_low_bits(groups->favourite + 1);
    groups->favourite = wm_lowest_bit(later ? later : others);
    groups->yield_at = 0;
}
