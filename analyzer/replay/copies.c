#include "analyzer/replay/requests.h"

static void recount(wm_site_counts *counts, uint32_t counted, uint32_t ideal, uint32_t real)
{
    counts->transactions += (uint64_t)real - counted;
    if (counts->sectors_moved)
        counts->sectors_moved += (uint64_t)real - counted;
    counts->ideal_transactions -= ideal - WM_MIN(ideal, real);
}

void wm_offer_request(wm_turn turn, const wm_event *event, uint32_t transactions, uint32_t ideal)
{
    const wm_made_request request = {event->shape,
                                     event->address,
                                     turn.sm->blocks[turn.warp->block].number,
                                     (uint16_t)transactions,
                                     (uint16_t)WM_MIN(ideal, transactions),
                                     turn.warp->number};
    wm_worst_offer(&turn.launch->worst, event->site, &request);
}

void wm_settle_copy(wm_turn turn)
{
    const wm_open_copy *copy = &turn.sm->copies[turn.slot];
    turn.warp->has_open_copy = false;
    if (wm_worst_score(copy->wavefronts, WM_MIN(copy->ideal, copy->wavefronts),
                       turn.warp->earliness) < turn.launch->worst.scores[copy->site])
        return;
    wm_shape shape;
    uint64_t addresses[WM_WARP_LANES];
    for (uint32_t lane = 0; lane < WM_WARP_LANES; lane++)
        addresses[lane] = copy->address + (uint32_t)(copy->to.addresses[lane] - copy->address);
    const wm_event event = {.address = wm_shape_from_addresses(&shape, copy->to.mask, addresses),
                            .shape = &shape,
                            .site = copy->site};
    wm_offer_request(turn, &event, copy->wavefronts, copy->ideal);
}

uint32_t wm_follow_copy(wm_turn turn, const wm_event *event, const wm_cost *cost)
{
    const wm_site *sites = turn.launch->sites;
    const wm_site *site = &sites[event->site];
    wm_open_copy *copy = &turn.sm->copies[turn.slot];
    if (site->space == WM_SPACE_SHARED) {
        if (turn.warp->has_open_copy)
            wm_settle_copy(turn);
        *copy = (wm_open_copy){wm_copy_half_of(event), event->site, cost->transactions, cost->ideal,
                               event->address};
        turn.warp->has_open_copy = true;
        return 0;
    }
    const wm_copy_half from = wm_copy_half_of(event);
    uint32_t transactions = cost->transactions;
    uint32_t more = 0;
    if (turn.warp->has_open_copy && !(from.mask & ~copy->to.mask) &&
        wm_copy_halves_match(sites, copy->site, event->site)) {
        const uint32_t wavefronts = wm_copy_wavefronts(site, &from, &copy->to);
        more = wavefronts - WM_MIN(wavefronts, copy->wavefronts);
        recount(&turn.launch->counts[copy->site], copy->wavefronts, copy->ideal, wavefronts);
        copy->wavefronts = wavefronts;
        if (site->hint == WM_HINT_BYPASS_L1) {
            transactions = wm_copy_uncached_sectors(&from, &copy->to);
            recount(&turn.launch->counts[event->site], cost->transactions, cost->ideal,
                    transactions);
        }
    }
    if (turn.warp->has_open_copy)
        wm_settle_copy(turn);
    wm_offer_request(turn, event, transactions, cost->ideal);
    return more;
}
