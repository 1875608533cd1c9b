/* Shared memory from the first CUDA GPUs up to Kepler, as the programming guides of their day
 * describe it. In a wavefront each bank serves one lane, and those that may go along with it. An
 * aligned access to several banks meets the same lanes in each, so its first bank stands for all.
 */
#include "analyzer/cost.h"

typedef struct {
    const wm_site *site;
    const wm_gpu *gpu;
    uint64_t addresses[WM_WARP_LANES]; /* from the start of the base's row of banks */
} bank_request;

static uint32_t bank_of(const bank_request *r, uint32_t lane)
{
    const uint32_t banks = r->gpu->banks == WM_BANKS_HALF_WARP ? WM_HALF_WARP : WM_WARP_LANES;
    return (uint32_t)(r->addresses[lane] / r->gpu->bank_bytes % banks);
}

/* Those of `lanes` that are in the bank of `leader`, and in the same aligned `bytes`. */
static uint32_t lanes_beside(const bank_request *r, uint32_t lanes, uint32_t leader, uint32_t bytes)
{
    uint32_t found = 0;
    WM_FOR_EACH_BIT (lane, lanes)
        if (r->addresses[lane] / bytes == r->addresses[leader] / bytes &&
            bank_of(r, lane) == bank_of(r, leader))
            found |= 1U << lane;
    return found;
}

/* The first GPUs broadcast one word in a wavefront. The guide leaves open which; this takes the
 * one that most lanes want. */
static uint32_t broadcast_lanes(const bank_request *r, uint32_t waiting)
{
    uint32_t most = 0;
    WM_FOR_EACH_BIT (lane, waiting) {
        const uint32_t readers = lanes_beside(r, waiting, lane, WM_WORD_BYTES);
        if (wm_count_bits(readers) > wm_count_bits(most))
            most = readers;
    }
    return most;
}

static uint32_t served_with(const bank_request *r, uint32_t waiting, uint32_t leader)
{
    if (r->site->op == WM_OP_ATOMIC)
        return 1U << leader;
    if (r->gpu->banks != WM_BANKS_HALF_WARP)
        return lanes_beside(r, waiting, leader, wm_bank_row_bytes(r->gpu));
    /* Of the stores to one address, only one is made. */
    return r->site->op == WM_OP_STORE ? lanes_beside(r, waiting, leader, 1) : 1U << leader;
}

/* The lanes that the next wavefront serves. */
static uint32_t next_wavefront(const bank_request *r, uint32_t waiting)
{
    const bool broadcasts = r->gpu->banks == WM_BANKS_HALF_WARP && r->site->op == WM_OP_LOAD;
    uint32_t served = broadcasts ? broadcast_lanes(r, waiting) : 0;
    uint32_t busy = served ? 1U << bank_of(r, wm_lowest_bit(served)) : 0;
    WM_FOR_EACH_BIT (lane, waiting)
        if (!(busy >> bank_of(r, lane) & 1)) {
            busy |= 1U << bank_of(r, lane);
            served |= served_with(r, waiting, lane);
        }
    return served;
}

static uint32_t group_wavefronts(const bank_request *r, uint32_t group)
{
    /* Fermi takes one more for each quarter-warp of 16-byte accesses. */
    uint32_t wavefronts = r->gpu->banks == WM_BANKS_NARROW && r->site->width >= 16;
    for (; group; wavefronts++)
        group &= ~next_wavefront(r, group);
    return wavefronts;
}

uint32_t wm_old_bank_group_lanes(const wm_gpu *gpu, const wm_site *site)
{
    if (gpu->banks == WM_BANKS_HALF_WARP)
        return WM_HALF_WARP;
    return WM_MIN(wm_bank_row_bytes(gpu) / site->width, WM_WARP_LANES);
}

wm_cost wm_old_bank_cost(const wm_site *site, const wm_lane_request *request)
{
    const wm_gpu *gpu = request->gpu;
    const uint32_t mask = request->shape->mask;
    const uint32_t base = request->alignment + (request->odd_line ? WM_LINE_BYTES : 0);
    bank_request r = {site, gpu, {0}};
    WM_FOR_EACH_BIT (lane, mask)
        r.addresses[lane] = base + request->shape->offsets[lane];

    /* The first GPUs split a wide access into a request for each word; later ones, the warp. */
    const bool halves = gpu->banks == WM_BANKS_HALF_WARP;
    const uint32_t repeats = halves ? (uint32_t)wm_divide_up(site->width, WM_WORD_BYTES) : 1;
    const uint32_t size = wm_old_bank_group_lanes(gpu, site);
    wm_cost cost = {.lanes = (uint16_t)wm_count_bits(mask)};
    for (uint32_t first = 0; first < WM_WARP_LANES; first += size) {
        const uint32_t group = wm_lane_group(mask, first, size);
        if (group) {
            cost.transactions += (uint16_t)(repeats * group_wavefronts(&r, group));
            cost.ideal += (uint16_t)repeats;
        }
    }
    /* Before Kepler, the banks ran at half the clock of the cores. */
    cost.passes = (uint16_t)(cost.transactions * (gpu->banks == WM_BANKS_WIDE ? 1 : 2));
    return cost;
}
