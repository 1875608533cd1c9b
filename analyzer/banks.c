/* Shared memory: 32 banks of 4 bytes. Lanes are served in groups of consecutive lanes, and a group
 * costs as many wavefronts as its fullest bank has distinct words. */
#include "analyzer/cost.h"

/* Whether each active lane has the address of lane ^ distance, or that lane is inactive. */
static bool in_pairs(const wm_shape *shape, uint32_t distance)
{
    WM_FOR_EACH_BIT (lane, shape->mask) {
        const uint32_t partner = lane ^ distance;
        if (shape->mask >> partner & 1 && shape->offsets[lane] != shape->offsets[partner])
            return false;
    }
    return true;
}

/* A group asks for 128 bytes. Lanes that load in pairs share their halves, so twice as many fit. */
uint32_t wm_bank_group_lanes(const wm_site *site, const wm_shape *shape)
{
    if (site->width <= WM_WORD_BYTES)
        return WM_WARP_LANES;
    const bool paired = site->op == WM_OP_LOAD && (in_pairs(shape, 1) || in_pairs(shape, 2));
    return (paired ? 2U : 1U) * WM_LINE_BYTES / site->width;
}

static uint32_t group_wavefronts(const wm_site *site, const wm_lane_request *request,
                                 uint32_t group)
{
    wm_line_use rows[2 * WM_WARP_LANES];
    if (site->op != WM_OP_ATOMIC || site->flags & WM_SITE_MERGES_LANES)
        return wm_busiest_bank(rows, wm_lines_of(request, group, rows));

    /* Each lane of an atomic needs its own turn, even at a word that another lane has. */
    uint32_t count = 0;
    WM_FOR_EACH_BIT (lane, group) {
        const uint64_t first = (request->shape->offsets[lane] + request->alignment) % WM_LINE_BYTES;
        const uint64_t words = wm_words_touched(first, request->width);
        rows[count++].words = (uint32_t)(words | words >> 32);
    }
    return wm_busiest_bank(rows, count);
}

wm_cost wm_bank_cost(const wm_site *site, const wm_lane_request *request)
{
    if (WM_UNLIKELY(request->gpu->banks != WM_BANKS_PAIRED))
        return wm_old_bank_cost(site, request);
    const uint32_t mask = request->shape->mask;
    const uint32_t size = wm_bank_group_lanes(site, request->shape);
    uint32_t wavefronts = 0;
    uint32_t groups = 0;
    for (uint32_t first = 0; first < WM_WARP_LANES; first += size) {
        const uint32_t group = wm_lane_group(mask, first, size);
        if (group) {
            wavefronts += group_wavefronts(site, request, group);
            groups++;
        }
    }
    /* A swap has two operands to bring, and takes a wavefront for each. */
    const uint32_t operands = site->op == WM_OP_ATOMIC && site->flags & WM_SITE_COMPARES ? 2 : 1;
    wavefronts *= operands;
    groups *= operands;
    return (wm_cost){.transactions = (uint16_t)wavefronts,
                     .ideal = (uint16_t)groups,
                     .passes = (uint16_t)wavefronts,
                     .lanes = (uint16_t)wm_count_bits(mask)};
}
