/* The wavefronts of shared memory. In each, a bank serves the first lane that waits for it, and
 * those that may go along with that one. */
#include "result/transactions.h"

uint32_t wm_bank_count(const wm_request *request)
{
    return request->rule == WM_RULE_HALF_BANKS ? WM_CELLS / 2 : WM_CELLS;
}

uint32_t wm_bank_bytes(const wm_request *request)
{
    return request->rule == WM_RULE_DOUBLE_BANKS ? 2 * WM_CELL_BYTES : WM_CELL_BYTES;
}

bool wm_loads_in_pairs(const wm_request *request)
{
    return request->rule == WM_RULE_BANKS &&
           request->group_lanes * request->width > WM_CELL_ROW_BYTES;
}

static uint32_t first_bank(const wm_lister *lister, uint32_t lane)
{
    const wm_request *request = lister->request;
    return (uint32_t)(lister->addresses[lane] / wm_bank_bytes(request) % wm_bank_count(request));
}

static uint32_t banks_spanned(const wm_lister *lister, uint32_t lane)
{
    const uint32_t bytes = wm_bank_bytes(lister->request);
    return (uint32_t)wm_divide_up(lister->addresses[lane] % bytes + lister->request->width, bytes);
}

/* What a lane wants of a bank. Lanes that want the same are served together. */
static uint64_t wish_of(const wm_lister *lister, uint32_t lane, uint32_t bank)
{
    const wm_request *request = lister->request;
    const uint64_t address = lister->addresses[lane];
    if (request->in_turns)
        return lane;
    switch (request->rule) {
    case WM_RULE_HALF_BANKS:
        return request->op == WM_OP_STORE ? address : lane;
    case WM_RULE_WIDE_BANKS:
    case WM_RULE_DOUBLE_BANKS:
        return address / WM_CELL_ROW_BYTES / 2;
    default:
        return (address + (bank < first_bank(lister, lane) ? WM_CELL_ROW_BYTES : 0)) /
               WM_CELL_ROW_BYTES;
    }
}

/* The first GPUs broadcast one word in a wavefront: here, the one that most lanes want. */
static uint32_t broadcast_lanes(const wm_lister *lister, const uint32_t *waiting)
{
    uint32_t all = 0;
    uint32_t most = 0;
    for (uint32_t bank = 0; bank < WM_CELLS; bank++)
        all |= waiting[bank];
    WM_FOR_EACH_BIT (lane, all) {
        uint32_t readers = 0;
        WM_FOR_EACH_BIT (other, all)
            if (lister->addresses[other] / WM_CELL_BYTES == lister->addresses[lane] / WM_CELL_BYTES)
                readers |= 1U << other;
        most = wm_count_bits(readers) > wm_count_bits(most) ? readers : most;
    }
    return most;
}

/* Moves lanes from `waiting` into the wavefront's cells. */
static void fill_wavefront(const wm_lister *lister, uint32_t *waiting, wm_transaction *wavefront)
{
    const wm_request *request = lister->request;
    const bool broadcasts = request->rule == WM_RULE_HALF_BANKS && request->op == WM_OP_LOAD;
    const uint32_t readers = broadcasts ? broadcast_lanes(lister, waiting) : 0;
    for (uint32_t bank = 0; bank < WM_CELLS; bank++) {
        uint32_t served = waiting[bank] & readers;
        WM_FOR_EACH_BIT (lane, served ? 0 : waiting[bank])
            if (wish_of(lister, lane, bank) == wish_of(lister, wm_lowest_bit(waiting[bank]), bank))
                served |= 1U << lane;
        waiting[bank] &= ~served;
        wavefront->cells[bank] = served;
        wavefront->lanes |= served;
    }
}

/* Puts each lane into `count` cells, or as many as it spans, from `skip` past its first bank. */
static void mark_banks(const wm_lister *lister, uint32_t lanes, uint32_t skip, uint32_t count,
                       uint32_t *cells)
{
    for (uint32_t bank = 0; bank < WM_CELLS; bank++)
        cells[bank] = 0;
    WM_FOR_EACH_BIT (lane, lanes)
        for (uint32_t i = 0; i < WM_MIN(count, banks_spanned(lister, lane)); i++)
            cells[(first_bank(lister, lane) + skip + i) % wm_bank_count(lister->request)] |=
                1U << lane;
}

/* On older GPUs an element's first bank stands for all of its banks. */
static void list_turn(wm_lister *lister, uint32_t group, uint32_t turn)
{
    const wm_rule rule = lister->request->rule;
    uint32_t waiting[WM_CELLS];
    mark_banks(lister, group, 0, rule == WM_RULE_BANKS ? WM_CELLS : 1, waiting);
    for (;;) {
        wm_transaction wavefront = {.group = group, .turn = turn};
        fill_wavefront(lister, waiting, &wavefront);
        if (!wavefront.lanes)
            return;
        if (rule == WM_RULE_HALF_BANKS)
            mark_banks(lister, wavefront.lanes, turn, 1, wavefront.cells);
        else if (rule != WM_RULE_BANKS)
            mark_banks(lister, wavefront.lanes, 0, WM_CELLS, wavefront.cells);
        wm_list_one(lister, &wavefront);
    }
}

void wm_list_wavefronts(wm_lister *lister, uint32_t group)
{
    const wm_request *request = lister->request;
    const uint32_t turns = request->rule == WM_RULE_HALF_BANKS
                               ? (uint32_t)wm_divide_up(request->width, WM_CELL_BYTES)
                               : 1U + request->compares;
    for (uint32_t turn = 0; turn < turns; turn++)
        list_turn(lister, group, turn);
    /* Fermi takes one more for each group of 16-byte accesses, in which it serves no lane. */
    if (request->rule == WM_RULE_NARROW_BANKS && request->width >= 16)
        wm_list_one(lister, &(wm_transaction){.group = group});
}
