/* Where the warps of a block wait for each other: at barriers, and at its end. */
#include "analyzer/replay/warps.h"

/* A barrier lets its warps go this far apart. */
enum { RELEASE_CYCLES = 2 };

/* While a warp waits at a barrier, its `ready` is when it came. */
static void let_go(wm_sm *sm, wm_sm_context *context, wm_resident_block *block, uint64_t warps,
                   uint64_t time)
{
    uint64_t waited = 0;
    block->waiting &= ~warps;
    for (time += context->gpu->barrier_cycles; warps; warps &= warps - 1, time += RELEASE_CYCLES) {
        const uint32_t slot = wm_lowest_bit(warps);
        waited += time - WM_MIN(time, sm->ready[slot]);
        if (wm_is_watched(sm, slot)) {
            wm_show_warp(sm, context, slot, WM_WARP_MEMORY, sm->ready[slot]);
            wm_show_warp(sm, context, slot, WM_WARP_BARRIER, time);
        }
        wm_sleep_until(sm, context, slot, WM_MAX(time, sm->ready[slot]));
    }
    context->launches[block->launch].work.barrier_cycles += waited;
}

/* Warps that have ended do not hold a barrier up. */
static inline void let_go_if_all_wait(wm_sm *sm, wm_sm_context *context, wm_resident_block *block)
{
    if (block->waiting != block->alive)
        return;
    if (block->uses_named)
        wm_named_barriers_release(&sm->named[block - sm->blocks]);
    let_go(sm, context, block, block->waiting, block->time);
}

/* A block holds all of its slots until its last warp has ended. It does not wait for its stores. */
void wm_end_warp(wm_turn turn)
{
    if (WM_UNLIKELY(turn.warp->has_open_copy))
        wm_settle_copy(turn);
    wm_sm *sm = turn.sm;
    wm_sm_context *context = turn.context;
    wm_resident_block *block = &sm->blocks[turn.warp->block];
    if (wm_is_watched(sm, turn.slot))
        wm_show_warp(sm, context, turn.slot, WM_WARP_MEMORY, turn.time);
    turn.launch->work.lifetimes += turn.time;
    block->alive &= ~wm_slot_bit(turn.slot);
    block->time = WM_MAX(block->time, turn.time);
    if (block->alive) {
        let_go_if_all_wait(sm, context, block);
        return;
    }
    turn.launch->reader->close_block(turn.launch->reader, block->handle);
    sm->used_warps &= ~block->warps;
    sm->watched &= ~block->warps;
    sm->used_blocks &= ~wm_slot_bit(turn.warp->block);
    uint8_t *place = memchr(sm->by_age, turn.warp->block, sm->block_count--);
    memmove(place, place + 1, (size_t)(sm->by_age + sm->block_count - place));
    context->ends[context->end_count++] = wm_block_end(block->time, sm->l1.sm, block->launch);
}

static void arrive_at_named(wm_turn turn, const wm_event *event)
{
    wm_resident_block *block = &turn.sm->blocks[turn.warp->block];
    wm_named_barriers *named = &turn.sm->named[turn.warp->block];
    if (!block->uses_named)
        *named = (wm_named_barriers){0};
    block->uses_named = true;
    const wm_named_barrier opened =
        wm_named_barriers_arrive(named, event, block->waiting & wm_slot_bit(turn.slot), turn.time);
    let_go(turn.sm, turn.context, block, opened.waiting, opened.time);
}

bool wm_arrive_at_barrier(wm_turn turn, const wm_event *event)
{
    const bool waits = !(turn.launch->sites[event->site].flags & WM_SITE_ARRIVE_ONLY);
    wm_resident_block *block = &turn.sm->blocks[turn.warp->block];
    turn.launch->counts[event->site].requests++;
    if (waits) {
        block->waiting |= wm_slot_bit(turn.slot);
        block->time = WM_MAX(block->time, turn.time);
        turn.sm->ready[turn.slot] = turn.time;
    }
    if (WM_UNLIKELY(wm_barrier_counts_threads(event)))
        arrive_at_named(turn, event);
    let_go_if_all_wait(turn.sm, turn.context, block);
    return waits;
}
