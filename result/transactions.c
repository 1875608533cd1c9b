#include "result/transactions.h"

void wm_list_one(wm_lister *lister, const wm_transaction *transaction)
{
    lister->count++;
    if (lister->visit)
        lister->visit(lister->context, transaction);
}

uint32_t wm_lanes_alike(const wm_request *request, uint32_t lane)
{
    const int64_t offset = wm_request_offset(request, lane);
    uint32_t alike = 0;
    WM_FOR_EACH_BIT (other, request->mask)
        alike |= (uint32_t)(wm_request_offset(request, other) == offset) << other;
    return alike;
}

static void list_addresses(wm_lister *lister, uint32_t group)
{
    for (uint32_t left = group; left;) {
        const uint32_t first = wm_lowest_bit(left);
        const uint32_t lanes = wm_lanes_alike(lister->request, first) & left;
        wm_list_one(lister, &(wm_transaction){.group = group,
                                              .lanes = lanes,
                                              .address = lister->addresses[first],
                                              .cells = {lanes}});
        left &= ~lanes;
    }
}

/* The first of the waiting lanes at each address. */
static uint32_t next_round(const wm_request *request, uint32_t waiting)
{
    uint32_t round = 0;
    while (waiting) {
        round |= 1U << wm_lowest_bit(waiting);
        waiting &= ~wm_lanes_alike(request, wm_lowest_bit(waiting));
    }
    return round;
}

static void list_round(wm_lister *lister, uint32_t lanes, uint32_t round)
{
    const wm_request *request = lister->request;
    for (uint32_t first = 0; first < WM_WARP_LANES; first += request->group_lanes) {
        const uint32_t group =
            request->mask & (uint32_t)(wm_low_bits(request->group_lanes) << first);
        if (!(group & lanes))
            continue;
        if (request->rule == WM_RULE_ADDRESSES)
            list_addresses(lister, group);
        else if (request->space == WM_SPACE_SHARED)
            wm_list_wavefronts(lister, group);
        else
            wm_list_lines(lister, group, group & lanes, round);
    }
}

uint32_t wm_list_transactions(const wm_request *request, wm_transaction_fn *visit, void *context)
{
    wm_lister lister = {.request = request, .visit = visit, .context = context};
    WM_FOR_EACH_BIT (lane, request->mask)
        lister.addresses[lane] = wm_request_address(request, lane);
    /* In shared memory, lanes take their turns at the banks. */
    const bool in_rounds = request->in_turns && request->space != WM_SPACE_SHARED;
    uint32_t waiting = request->mask;
    for (uint32_t round = 0; waiting; round++) {
        const uint32_t lanes = in_rounds ? next_round(request, waiting) : waiting;
        list_round(&lister, lanes, round);
        waiting &= ~lanes;
    }
    return lister.count;
}
