#include "analyzer/replay/warps.h"

enum {
    /* No warp gets a turn while the pipe, or its scheduler, is further behind than this. */
    PIPE_BACKLOG_CYCLES = 64,
    ISSUE_BACKLOG_CYCLES = 32,
    PREFETCHED_EVENTS = 6,
    /* As a rule, lower addresses are offsets into shared memory, with no line to prefetch. */
    SMALLEST_GLOBAL_ADDRESS = 1 << 24
};

bool wm_sm_init(wm_sm *sm, const wm_gpu *gpu, uint32_t number)
{
    sm->wake = WM_NEVER;
    return wm_l1_init(&sm->l1, gpu, number) && wm_constants_init(sm, gpu);
}

void wm_sm_free(wm_sm *sm)
{
    wm_l1_free(&sm->l1);
    wm_cache_free(&sm->constants);
}

static wm_status start_block(wm_sm *sm, wm_sm_context *context, wm_block_order order)
{
    wm_launch_view *launch = &context->launches[order.launch];
    const wm_warp_watcher *watcher = launch->of->warp_watcher;
    const uint32_t block_slot = wm_lowest_bit(~sm->used_blocks);
    wm_resident_block *block = &sm->blocks[block_slot];
    if (order.resets_l1) {
        wm_l1_reset(&sm->l1, context->gpu, launch->of->occupancy.l1_bytes);
        wm_cache_empty(&sm->constants);
    }
    *block = (wm_resident_block){.number = order.number, .launch = order.launch};
    WM_TRY(
        launch->reader->open_block(launch->reader, order.number, &block->handle, &context->error));
    sm->used_blocks |= wm_slot_bit(block_slot);
    sm->by_age[sm->block_count++] = (uint8_t)block_slot;
    uint64_t time = WM_MAX(WM_MAX(order.time, sm->starter_free), context->l1.epoch_start);
    for (uint32_t number = 0; number < launch->of->needs.warps;
         number++, time += context->gpu->warp_start_cycles) {
        const uint32_t slot = wm_lowest_bit(~sm->used_warps);
        wm_warp *warp = &sm->warps[slot];
        sm->used_warps |= wm_slot_bit(slot);
        block->warps |= wm_slot_bit(slot);
        if (watcher && watcher->sm == sm->l1.sm) {
            sm->watched |= wm_slot_bit(slot);
            sm->shown[slot] = time;
        }
        warp->block = (uint8_t)block_slot;
        warp->number = (uint8_t)number;
        warp->launch = order.launch;
        warp->earliness = wm_earliness(order.number);
        warp->scheduler = (uint8_t)((uint8_t)slot % (uint8_t)context->gpu->schedulers);
        launch->work.lifetimes -= time;
        WM_TRY(wm_refill(sm, context, warp));
        wm_sleep_until(sm, context, slot, time);
    }
    sm->starter_free = time;
    block->alive = block->warps;
    return WM_OK;
}

void wm_sm_wake(wm_sm *sm, uint64_t epoch_start)
{
    wm_tickets_close(&sm->l1.tickets);
    for (uint64_t left = sm->parked; left; left &= left - 1) {
        const uint32_t slot = wm_lowest_bit(left);
        wm_settle_loads(sm, &sm->warps[slot], sm->warps[slot].awaited, &sm->ready[slot]);
    }
    const uint64_t sleepers = sm->asleep | sm->parked;
    uint64_t due = 0;
    for (uint64_t left = sleepers; left; left &= left - 1)
        due |= (uint64_t)(sm->ready[wm_lowest_bit(left)] < epoch_start + WM_EPOCH_CYCLES)
               << wm_lowest_bit(left);
    sm->parked = 0;
    sm->asleep = sleepers & ~due;
    sm->due = due;
    for (; due; due &= due - 1) {
        const wm_warp *warp = &sm->warps[wm_lowest_bit(due)];
        for (ptrdiff_t i = 0; i < WM_MIN(warp->end - warp->next, PREFETCHED_EVENTS); i += 2)
            __builtin_prefetch(&warp->next[i].shape);
    }
}

void wm_sm_look_ahead(const wm_sm *sm, const wm_sm_context *context)
{
    const wm_cache cache = sm->l1.cache;
    for (uint64_t left = sm->due; left; left &= left - 1) {
        const wm_warp *warp = &sm->warps[wm_lowest_bit(left)];
        const ptrdiff_t count = WM_MIN(warp->end - warp->next, PREFETCHED_EVENTS);
        for (ptrdiff_t i = 0; i < count; i++) {
            const wm_event *event = &warp->next[i];
            if (!event->shape || event->address < SMALLEST_GLOBAL_ADDRESS)
                continue;
            const uint64_t first = event->address / WM_LINE_BYTES;
            const uint64_t last =
                (event->address + event->shape->offsets[WM_WARP_LANES - 1]) / WM_LINE_BYTES;
            wm_l1_prefetch(&cache, &context->l1.hash, first);
            if (last != first)
                wm_l1_prefetch(&cache, &context->l1.hash, last);
        }
    }
}

static uint32_t oldest_of(const wm_sm *sm, uint64_t warps)
{
    if (!(warps & (warps - 1)))
        return wm_lowest_bit(warps);
    const uint8_t *block = sm->by_age;
    while (!(sm->blocks[*block].warps & warps))
        block++;
    return wm_lowest_bit(sm->blocks[*block].warps & warps);
}

static uint32_t next_of(const wm_sm *sm, uint64_t warps)
{
    const uint64_t later = warps & (UINT64_MAX - 1) << sm->last_turn;
    return wm_lowest_bit(later ? later : warps);
}

/* Gives turns to the eligible warps while their schedulers and the pipe have room. */
static wm_status give_turns(wm_sm *sm, wm_sm_context *context, uint32_t tick)
{
    const uint64_t now = context->l1.epoch_start + (uint64_t)tick * WM_WHEEL_CYCLES;
    uint64_t held = 0;
    sm->retry = WM_NEVER;
    for (;;) {
        sm->eligible |= context->wheel[tick];
        context->wheel[tick] = 0;
        if (!(sm->eligible & ~held))
            return WM_OK;
        const uint64_t pipe_free = sm->pipe_free / WM_TICKS_PER_CYCLE;
        if (pipe_free > now + PIPE_BACKLOG_CYCLES) {
            sm->retry = pipe_free - PIPE_BACKLOG_CYCLES / 2;
            return WM_OK;
        }
        const uint32_t slot = context->gpu->scheduler == WM_ROUND_ROBIN
                                  ? next_of(sm, sm->eligible & ~held)
                                  : oldest_of(sm, sm->eligible & ~held);
        const uint32_t scheduler = sm->warps[slot].scheduler;
        const wm_scheduler *s = &sm->schedulers[scheduler];
        const uint64_t issue_free = s->issue_free / WM_TICKS_PER_CYCLE;
        if (issue_free > now + ISSUE_BACKLOG_CYCLES) {
            held |= context->warps_of[scheduler];
            sm->retry = WM_MIN(sm->retry, issue_free - ISSUE_BACKLOG_CYCLES / 2);
            continue;
        }
        sm->eligible &= ~wm_slot_bit(slot);
        sm->last_turn = slot;
        WM_TRY(wm_take_turn(sm, context, slot, now));
    }
}

static void wake_for_retry(const wm_sm *sm, wm_sm_context *context, uint32_t least)
{
    const uint64_t start = context->l1.epoch_start;
    const uint64_t tick = WM_MAX((WM_MAX(sm->retry, start) - start) / WM_WHEEL_CYCLES, least);
    if (sm->eligible && tick < WM_WHEEL_SLOTS)
        context->wheel_filled |= wm_slot_bit((uint32_t)tick);
}

wm_status wm_sm_run_epoch(wm_sm *sm, wm_sm_context *context)
{
    context->l1.turn++;
    for (uint64_t due = sm->due; due; due &= due - 1)
        wm_sleep_until(sm, context, wm_lowest_bit(due), sm->ready[wm_lowest_bit(due)]);
    for (uint32_t i = 0; i < sm->order_count; i++)
        WM_TRY(start_block(sm, context, sm->orders[i]));
    sm->order_count = 0;

    wake_for_retry(sm, context, 0);
    const bool ran = context->wheel_filled != 0;
    while (context->wheel_filled) {
        const uint32_t tick = wm_lowest_bit(context->wheel_filled);
        WM_TRY(give_turns(sm, context, tick));
        context->wheel_filled &= ~wm_slot_bit(tick);
        wake_for_retry(sm, context, tick + 1);
    }
    sm->wake = ran ? 0 : sm->eligible ? sm->retry : WM_NEVER;
    for (uint64_t left = ran ? 0 : sm->asleep; left; left &= left - 1)
        sm->wake = WM_MIN(sm->wake, sm->ready[wm_lowest_bit(left)]);
    return context->l1.crossbar.failed ? wm_fail_memory(&context->error) : WM_OK;
}

void wm_sm_abandon(wm_sm *sm, wm_sm_context *context)
{
    for (; sm->used_blocks; sm->used_blocks &= sm->used_blocks - 1) {
        const wm_resident_block *block = &sm->blocks[wm_lowest_bit(sm->used_blocks)];
        wm_reader *reader = context->launches[block->launch].reader;
        reader->close_block(reader, block->handle);
    }
}
