#include "analyzer/replay/dispatcher.h"

#include <stdlib.h>

#include "analyzer/replay/ticks.h"

/* An SM takes a block at most this often. */
enum { SM_INTERVAL_CYCLES = 25 };
enum { EAGER_PERIOD = 13 };

_Static_assert(WM_REPLAY_LAUNCHES == 64, "a block's end has six bits for its launch");

static uint64_t block_from(const wm_dispatcher *d, uint32_t launch, uint64_t from)
{
    const wm_kernel *kernel = d->launches[launch].kernel;
    const uint64_t number = kernel->next_block(kernel, from);
    return d->window && number >= d->window->end ? WM_NO_BLOCK : number;
}

bool wm_dispatcher_init(wm_dispatcher *d, const wm_gpu *gpu, const wm_replay_launch *launches,
                        uint32_t launch_count, wm_window *window, uint32_t sm_count)
{
    *d = (wm_dispatcher){.gpu = gpu,
                         .launches = launches,
                         .window = window,
                         .launch_count = window ? 1 : launch_count,
                         .sm_count = sm_count,
                         .rooms = calloc(sm_count, sizeof *d->rooms),
                         .ends = malloc((size_t)sm_count * WM_SM_WARPS * sizeof *d->ends),
                         .head = WM_NONE,
                         .interval =
                             (uint64_t)gpu->clock_mhz * WM_TICKS_PER_CYCLE / gpu->blocks_per_us,
                         .soonest = WM_NEVER};
    d->next_sm = d->eager_sms = sm_count > EAGER_PERIOD * gpu->eager_sms ? gpu->eager_sms : 0;
    for (uint32_t sm = 0; d->rooms && sm < sm_count; sm++)
        d->rooms[sm].set_up_for = WM_NONE;
    for (uint32_t i = 0; i < d->launch_count; i++)
        d->at[i] = (wm_dispatch){.footprint = wm_block_footprint_of(gpu, launches[i].needs),
                                 .next_block = block_from(d, i, window ? window->first : 0),
                                 .ready = WM_NEVER};
    return d->rooms && d->ends;
}

void wm_dispatcher_free(wm_dispatcher *d)
{
    free(d->rooms);
    free(d->ends);
}

static void choose_head(wm_dispatcher *d)
{
    const uint32_t before = d->head;
    d->head = WM_NONE;
    uint64_t ready = WM_NEVER;
    for (uint32_t i = 0; i < d->launch_count; i++)
        if (d->at[i].next_block != WM_NO_BLOCK && d->at[i].ready < ready) {
            d->head = i;
            ready = d->at[i].ready;
        }
    for (uint32_t sm = 0; d->head != before && sm < d->sm_count; sm++)
        d->may_fit[sm / 64] |= UINT64_C(1) << sm % 64;
}

void wm_dispatcher_make_ready(wm_dispatcher *d, uint32_t launch, uint64_t time)
{
    wm_dispatch *at = &d->at[launch];
    at->ready = at->last_start = at->last_end = time;
    d->ended |= (uint64_t)(at->next_block == WM_NO_BLOCK) << launch;
    d->soonest = WM_MIN(d->soonest, time);
    choose_head(d);
}

void wm_dispatcher_take_end(wm_dispatcher *d, uint64_t block_end)
{
    size_t at = d->end_count++;
    for (; at && d->ends[(at - 1) / 2] > block_end; at = (at - 1) / 2)
        d->ends[at] = d->ends[(at - 1) / 2];
    d->ends[at] = block_end;
    d->soonest = WM_MIN(d->soonest, block_end >> 16);
}

static uint64_t pop_end(wm_dispatcher *d)
{
    const uint64_t first = d->ends[0];
    const uint64_t moved = d->ends[--d->end_count];
    size_t at = 0;
    for (size_t child = 1; child < d->end_count; at = child, child = 2 * at + 1) {
        child += d->ends[child + 1] < d->ends[child]; /* `moved` is still just past the end */
        if (d->ends[child] >= moved)
            break;
        d->ends[at] = d->ends[child];
    }
    d->ends[at] = moved;
    return first;
}

static void free_slots(wm_dispatcher *d, uint64_t block_end)
{
    const uint32_t launch = d->window ? 0 : block_end % WM_REPLAY_LAUNCHES;
    const uint32_t sm = (uint16_t)block_end / WM_REPLAY_LAUNCHES;
    const uint64_t time = block_end >> 16;
    wm_dispatch *at = &d->at[launch];
    wm_sm_room *room = &d->rooms[sm];
    room->blocks--;
    room->taken.warps -= at->footprint.warps;
    room->taken.registers -= at->footprint.registers;
    room->taken.shared_bytes -= at->footprint.shared_bytes;
    if (--room->blocks_of[launch] == 0)
        at->sm_cycles += time - WM_MIN(time, room->busy_since[launch]);
    d->may_fit[sm / 64] |= UINT64_C(1) << sm % 64;
    at->last_end = WM_MAX(at->last_end, time);
    d->ended |= (uint64_t)(--at->running == 0 && at->next_block == WM_NO_BLOCK) << launch;
}

static bool fits(const wm_dispatcher *d, const wm_sm_room *room)
{
    const wm_block_footprint block = d->at[d->head].footprint;
    const uint32_t own = room->blocks_of[d->head];
    if (own == d->launches[d->head].occupancy.blocks_per_sm)
        return false;
    if (!room->blocks || (own == room->blocks && room->set_up_for == d->head))
        return true;
    return room->blocks < d->gpu->max_blocks &&
           room->taken.warps + block.warps <= d->gpu->max_warps &&
           room->taken.registers + block.registers <= d->gpu->registers &&
           room->taken.shared_bytes + block.shared_bytes <= room->carveout_bytes;
}

/* Without any, it lowers *retry to when an SM that has room takes blocks again. */
static uint32_t find_room(wm_dispatcher *d, uint64_t now, uint64_t *retry)
{
    const uint32_t words = (uint32_t)wm_divide_up(d->sm_count, 64);
    for (uint32_t step = 0; step <= words; step++) {
        const uint32_t word = (d->next_sm / 64 + step) % words;
        for (uint64_t left = d->may_fit[word] & (step ? UINT64_MAX : UINT64_MAX << d->next_sm % 64);
             left; left &= left - 1) {
            const uint32_t sm = 64 * word + wm_lowest_bit(left);
            const wm_sm_room *room = &d->rooms[sm];
            if (!fits(d, room))
                d->may_fit[word] ^= left & (0 - left);
            else if (room->next_start <= now)
                return sm;
            else
                *retry = WM_MIN(*retry, room->next_start);
        }
    }
    return WM_NONE;
}

/* An H100 has a few SMs outside its full GPCs, which get their turn after every twelve times as
 * many others, and so more often. Hence the blocks of one SM are not a fixed distance apart, which
 * would line up their tiles in L1. */
static uint32_t eager_sm(const wm_dispatcher *d, uint64_t now)
{
    const uint64_t blocks = wm_dim3_volume(d->launches[d->head].kernel->launch.grid);
    const uint64_t sm =
        d->eager_sms ? d->at[d->head].started % (EAGER_PERIOD * (uint64_t)d->eager_sms) : 0;
    if (sm >= d->eager_sms)
        return WM_NONE;
    const wm_sm_room *room = &d->rooms[sm];
    const bool has_its_share = (uint64_t)room->blocks_of[d->head] * d->sm_count >= blocks;
    return !has_its_share && room->next_start <= now && fits(d, room) ? (uint32_t)sm : WM_NONE;
}

static uint32_t choose_sm(wm_dispatcher *d, uint64_t now, uint64_t *retry)
{
    uint32_t sm = eager_sm(d, now);
    if (sm != WM_NONE)
        return sm;
    sm = find_room(d, now, retry);
    if (sm != WM_NONE)
        d->next_sm = sm + 1 == d->sm_count ? d->eager_sms : WM_MAX(sm + 1, d->eager_sms);
    return sm;
}

/* Returns the part that counts the block. */
static uint8_t enter_window(wm_window *window, uint64_t number, uint64_t now)
{
    const bool is_inner = number >= window->inner_first && number < window->inner_end;
    window->starts[window->started++] = now;
    window->inner_started += is_inner;
    return is_inner                       ? WM_INNER_WINDOW
           : number < window->inner_first ? WM_WHOLE_WINDOW
                                          : WM_END_OF_WINDOW;
}

static wm_block_order place(wm_dispatcher *d, uint32_t sm, uint64_t now)
{
    const wm_replay_launch *launch = &d->launches[d->head];
    wm_dispatch *at = &d->at[d->head];
    wm_sm_room *room = &d->rooms[sm];
    const uint8_t part =
        d->window ? enter_window(d->window, at->next_block, now) : (uint8_t)d->head;
    const wm_block_order order = {at->next_block, now + d->gpu->block_start_cycles, part,
                                  !room->blocks && room->set_up_for != d->head};
    if (order.resets_l1) {
        room->set_up_for = d->head;
        room->carveout_bytes = launch->occupancy.carveout_bytes;
    }
    room->blocks++;
    room->taken.warps += at->footprint.warps;
    room->taken.registers += at->footprint.registers;
    room->taken.shared_bytes += at->footprint.shared_bytes;
    if (room->blocks_of[d->head]++ == 0)
        room->busy_since[d->head] = now;
    at->started++;
    at->running++;
    at->last_start = order.time;
    at->next_block = block_from(d, d->head, at->next_block + 1);
    if (at->next_block == WM_NO_BLOCK)
        choose_head(d);
    room->next_start = now + SM_INTERVAL_CYCLES;

    d->clock += d->interval;
    return order;
}

bool wm_dispatcher_next(wm_dispatcher *d, uint64_t until, uint32_t *sm, wm_block_order *order)
{
    while (d->soonest < until) {
        d->clock = WM_MAX(d->clock, d->soonest * WM_TICKS_PER_CYCLE);
        const uint64_t now = d->soonest = d->clock / WM_TICKS_PER_CYCLE;
        if (now >= until)
            break;
        while (d->end_count && d->ends[0] >> 16 <= now)
            free_slots(d, pop_end(d));
        const uint64_t ready = d->head == WM_NONE ? WM_NEVER : d->at[d->head].ready;
        uint64_t retry = ready > now ? ready : WM_NEVER;
        *sm = ready <= now ? choose_sm(d, now, &retry) : WM_NONE;
        if (*sm != WM_NONE) {
            *order = place(d, *sm, now);
            return true;
        }
        d->soonest = WM_MIN(d->end_count ? d->ends[0] >> 16 : WM_NEVER, retry);
    }
    return false;
}
