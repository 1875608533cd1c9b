/* Takes a warp's request through its SM: counts it, books the pipes, and passes it to L1. */
#ifndef WM_ANALYZER_REPLAY_REQUESTS_H
#define WM_ANALYZER_REPLAY_REQUESTS_H

#include "analyzer/replay/sm.h"

/* The pipe stalls once the port to L2 is this far behind. */
enum { WM_PORT_QUEUE_CYCLES = 128 };

/* Each warp slot has its own stretch of local memory, beyond every real address. */
#define WM_FIRST_LOCAL_LINE (UINT64_C(1) << 58)
#define WM_LOCAL_LINES_PER_WARP UINT64_C(0x400425)

/* A warp's turn. Times are cycles: `now` is the SM's clock, and `time` the warp's own. */
typedef struct {
    wm_sm *sm;
    wm_sm_context *context;
    wm_launch_view *launch;
    wm_warp *warp;
    uint32_t slot;
    uint64_t now, time;
} wm_turn;

bool wm_constants_init(wm_sm *sm, const wm_gpu *gpu);
/* Returns when the values are there. */
uint64_t wm_load_constants(wm_turn turn, const wm_event *event, const wm_cost *cost);
/* Corrects the shared half of an asynchronous copy when its global half comes. Returns the passes
 * that this adds. */
uint32_t wm_follow_copy(wm_turn turn, const wm_event *event, const wm_cost *cost);
/* Takes the warp's open shared half to cost what has been counted for it. */
void wm_settle_copy(wm_turn turn);
/* Keeps the request if it is its site's worst so far. */
void wm_offer_request(wm_turn turn, const wm_event *event, uint32_t transactions, uint32_t ideal);

/* The pipe that L1 and shared memory have in common. Returns when it is through. */
static WM_ALWAYS_INLINE uint64_t wm_book_pipe(const wm_turn *turn, uint32_t passes,
                                              uint32_t delay_ticks)
{
    wm_sm *sm = turn->sm;
    const uint64_t ticks = (uint64_t)passes * WM_TICKS_PER_CYCLE + delay_ticks;
    turn->launch->work.pipe_ticks += ticks;
    sm->pipe_free = WM_MAX(sm->pipe_free, turn->now * WM_TICKS_PER_CYCLE) + ticks;
    return WM_MAX(turn->time, sm->pipe_free / WM_TICKS_PER_CYCLE);
}

static inline uint64_t wm_first_line_of(const wm_turn *turn, const wm_site *site, uint64_t address)
{
    if (site->space != WM_SPACE_LOCAL)
        return address / WM_LINE_BYTES;
    const uint64_t owner = (uint64_t)turn->sm->l1.sm * WM_SM_WARPS + turn->slot;
    return WM_FIRST_LOCAL_LINE + owner * WM_LOCAL_LINES_PER_WARP + address / WM_WORD_BYTES;
}

static WM_ALWAYS_INLINE uint64_t wm_send_to_l1(const wm_turn *turn, const wm_event *event,
                                               const wm_cost *cost, uint64_t served)
{
    wm_sm *sm = turn->sm;
    wm_warp *warp = turn->warp;
    const wm_site *site = &turn->launch->sites[event->site];
    /* The copy engine has a pipe of its own, which is taken to pass a line a cycle. */
    if (WM_UNLIKELY(wm_site_is_bulk(site))) {
        sm->copier_free = WM_MAX(sm->copier_free, turn->now) + cost->line_count;
        served = WM_MAX(turn->time, sm->copier_free);
    }
    const wm_l1_access access = {site,
                                 cost,
                                 &turn->launch->counts[event->site],
                                 turn->launch->of->l1_watcher,
                                 wm_first_line_of(turn, site, event->address),
                                 turn->now,
                                 served,
                                 event->site,
                                 warp->launch};
    if (wm_site_is_long_load(site))
        warp->tickets[warp->loads++ % WM_LOADS_IN_FLIGHT] = (uint16_t)sm->l1.tickets.next;
    const uint32_t tag_passes = site->op == WM_OP_STORE
                                    ? wm_l1_store(&sm->l1, &turn->context->l1, &access)
                                    : wm_l1_fetch(&sm->l1, &turn->context->l1, &access);
    const uint64_t port_free = sm->l1.port_free / 2;
    if (WM_UNLIKELY(port_free > served + WM_PORT_QUEUE_CYCLES) && !wm_site_is_bulk(site)) {
        sm->pipe_free = (port_free - WM_PORT_QUEUE_CYCLES) * WM_TICKS_PER_CYCLE;
        sm->l1.stalled += port_free - WM_PORT_QUEUE_CYCLES - served;
    }
    return tag_passes > cost->passes ? wm_book_pipe(turn, tag_passes - cost->passes, 0) : served;
}

/* Returns when it is served. */
static WM_ALWAYS_INLINE uint64_t wm_issue_request(const wm_turn *turn, const wm_event *event,
                                                  bool is_paid)
{
    wm_launch_view *launch = turn->launch;
    wm_warp *warp = turn->warp;
    const wm_site *site = &launch->sites[event->site];
    const wm_cost *cost = wm_cost_table_find(&launch->costs, site, event);
    wm_site_counts *counts = &launch->counts[event->site];
    counts->requests++;
    counts->active_lanes += cost->lanes;
    counts->transactions += cost->transactions;
    counts->ideal_transactions += cost->ideal;
    counts->lines += cost->line_count;
    counts->sectors_moved += cost->sectors;
    /* An asynchronous copy is offered once its real cost is known. */
    if (WM_UNLIKELY(wm_worst_score(cost->transactions, cost->ideal, warp->earliness) >=
                    launch->worst.scores[event->site]) &&
        (!(site->flags & WM_SITE_ASYNC) || site->space == WM_SPACE_CONSTANT))
        wm_offer_request(*turn, event, cost->transactions, cost->ideal);
    if (WM_UNLIKELY(site->space == WM_SPACE_CONSTANT)) {
        const uint64_t ready = wm_load_constants(*turn, event, cost);
        warp->shared_ready = WM_MAX(warp->shared_ready, ready);
        return turn->time;
    }
    const uint32_t more =
        WM_UNLIKELY(site->flags & WM_SITE_ASYNC) ? wm_follow_copy(*turn, event, cost) : 0;
    const uint64_t served =
        wm_book_pipe(turn, cost->passes + more - (is_paid && cost->passes),
                     site->space == WM_SPACE_SHARED ? 0 : turn->context->pipe_delay_ticks);
    if (site->space != WM_SPACE_SHARED)
        return wm_send_to_l1(turn, event, cost, served);
    warp->shared_ready = WM_MAX(warp->shared_ready, served + turn->context->gpu->shared_cycles);
    return served;
}

#endif
