/* What sampled requests cost by the GPU's own rule, and how much of that a layout could change. */
#include "analyzer/advice/shared/sample.h"
#include "analyzer/cost.h"

/* Weights are whole numbers, so that equal costs compare equal. */
enum { WEIGHT_OF_ONE = 16 };
/* 32 lanes in random banks take 3.5 wavefronts on average, which is 2.5 too many. */
enum { CHANCE_CONFLICTS = 4 };

static wm_cost cost_at(const wm_bank_sample *sample, const wm_bank_request *request,
                       const uint64_t addresses[WM_WARP_LANES])
{
    const wm_site *sites = sample->launch->sites.items;
    wm_shape shape;
    const uint64_t base = wm_shape_from_addresses(&shape, request->mask, addresses);
    const wm_lane_request lanes = {.shape = &shape,
                                   .alignment = base % WM_LINE_BYTES,
                                   .width = sites[request->site].width,
                                   .isa = wm_best_isa(),
                                   .gpu = sample->gpu,
                                   .odd_line = base / WM_LINE_BYTES % 2};
    wm_cost cost = wm_bank_cost(&sites[request->site], &lanes);
    if (request->from_site != WM_NONE) {
        const wm_copy_half to = wm_copy_half_of(&(wm_event){.address = base, .shape = &shape});
        cost.transactions =
            (uint16_t)wm_copy_wavefronts(&sites[request->from_site], &request->from, &to);
    }
    return cost;
}

uint32_t wm_wavefronts_in_layout(const wm_bank_sample *sample, const wm_bank_request *request,
                                 const wm_tile_layout *layout)
{
    uint64_t moved[WM_WARP_LANES] = {0};
    WM_FOR_EACH_BIT (lane, request->mask)
        moved[lane] = wm_tile_move(layout, request->addresses[lane]);
    return cost_at(sample, request, moved).transactions;
}

/* Lanes on one address stay on one in every layout. The others get banks of their own here. */
static uint32_t least_wavefronts(const wm_bank_sample *sample, const wm_bank_request *request,
                                 uint32_t width)
{
    uint64_t packed[WM_WARP_LANES] = {0};
    uint64_t next = 0;
    WM_FOR_EACH_BIT (lane, request->mask) {
        packed[lane] = next;
        WM_FOR_EACH_BIT (earlier, request->mask & (uint32_t)wm_low_bits(lane))
            if (request->addresses[earlier] == request->addresses[lane])
                packed[lane] = packed[earlier];
        next += packed[lane] == next ? WM_MAX(width, WM_WORD_BYTES) : 0;
    }
    const uint32_t wavefronts = cost_at(sample, request, packed).transactions;
    return WM_MIN(WM_MAX(wavefronts, request->ideal), request->wavefronts);
}

static uint32_t count_distinct(const uint64_t *values, uint32_t count)
{
    uint32_t distinct = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t first = 0;
        while (values[first] != values[i])
            first++;
        distinct += first == i;
    }
    return distinct;
}

/* From one lane to the next, strides add one of a few numbers, and swizzles flip one of a few sets
 * of bits. Data brings a new step nearly every time. */
static bool is_scattered(const wm_bank_request *request)
{
    uint64_t sums[WM_WARP_LANES];
    uint64_t flips[WM_WARP_LANES];
    uint32_t steps = 0;
    uint64_t previous = request->addresses[wm_lowest_bit(request->mask)];
    WM_FOR_EACH_BIT (lane, request->mask & (request->mask - 1)) {
        sums[steps] = request->addresses[lane] - previous;
        flips[steps++] = request->addresses[lane] ^ previous;
        previous = request->addresses[lane];
    }
    const uint32_t by_sum = count_distinct(sums, steps);
    const uint32_t by_flip = count_distinct(flips, steps);
    return 2 * WM_MIN(by_sum, by_flip) > steps + 1;
}

static double weight_of_each(const wm_bank_sample *sample, const wm_site_sample *site)
{
    uint64_t kept = 0;
    for (uint32_t i = 0; i < sample->slots; i++)
        kept += site->requests[i] ? site->requests[i]->weight : 0;
    return (double)(WEIGHT_OF_ONE * site->seen) / (double)WM_MAX(kept, 1);
}

void wm_weigh_site(const wm_bank_sample *sample, wm_site_sample *site)
{
    const double each = weight_of_each(sample, site);
    uint64_t ideal = 0;
    uint64_t scattered = 0;
    for (uint32_t i = 0; i < sample->slots; i++) {
        wm_bank_request *request = site->requests[i];
        if (!request)
            continue;
        const wm_cost cost = cost_at(sample, request, request->addresses);
        request->weight = (uint64_t)((double)request->weight * each);
        request->wavefronts = cost.transactions;
        request->ideal = WM_MIN(cost.ideal, cost.transactions);
        request->least = least_wavefronts(sample, request, site->site->width);
        const uint64_t removable = request->weight * (request->wavefronts - request->least);
        site->conflicts += request->weight * (request->wavefronts - request->ideal);
        site->removable += removable;
        scattered += is_scattered(request) ? removable : 0;
        ideal += request->weight * request->ideal;
    }
    site->is_scattered = 2 * scattered > site->removable;
    site->is_by_chance = site->is_scattered && site->removable <= CHANCE_CONFLICTS * ideal;
}
