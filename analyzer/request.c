#include "analyzer/request.h"

#include "analyzer/cost.h"

bool wm_is_worse(const wm_made_request *a, const wm_made_request *b)
{
    const int32_t order = WM_COMPARE(a->transactions - a->ideal, b->transactions - b->ideal);
    if (order)
        return order > 0;
    return a->block != b->block ? a->block < b->block : a->warp < b->warp;
}

static wm_rule bank_rule(const wm_gpu *gpu)
{
    static const wm_rule rules[] = {[WM_BANKS_PAIRED] = WM_RULE_BANKS,
                                    [WM_BANKS_HALF_WARP] = WM_RULE_HALF_BANKS,
                                    [WM_BANKS_NARROW] = WM_RULE_NARROW_BANKS,
                                    [WM_BANKS_WIDE] = WM_RULE_WIDE_BANKS};
    const bool doubled = gpu->banks == WM_BANKS_WIDE && gpu->bank_bytes > WM_WORD_BYTES;
    return doubled ? WM_RULE_DOUBLE_BANKS : rules[gpu->banks];
}

static wm_rule rule_of(const wm_gpu *gpu, const wm_site *site)
{
    const bool in_sectors = wm_transaction_bytes(gpu) == WM_SECTOR_BYTES;
    if (site->space == WM_SPACE_SHARED)
        return bank_rule(gpu);
    if (site->space == WM_SPACE_CONSTANT)
        return WM_RULE_ADDRESSES;
    if (gpu->coalescing == WM_COALESCE_HALF_WARP_STRICT && site->space != WM_SPACE_TEXTURE)
        return WM_RULE_SEQUENCE;
    if (wm_works_by_half_warps(gpu))
        return WM_RULE_SEGMENTS;
    if (gpu->coalescing == WM_COALESCE_LINES && wm_fills_l1(site, gpu))
        return in_sectors ? WM_RULE_SECTORED_LINES : WM_RULE_LINES;
    return in_sectors ? WM_RULE_SECTORS : WM_RULE_PART_LINES;
}

static uint32_t group_lanes(const wm_gpu *gpu, const wm_site *site, const wm_shape *shape)
{
    if (site->space == WM_SPACE_SHARED)
        return gpu->banks == WM_BANKS_PAIRED ? wm_bank_group_lanes(site, shape)
                                             : wm_old_bank_group_lanes(gpu, site);
    if (site->space == WM_SPACE_CONSTANT)
        return wm_works_by_half_warps(gpu) ? WM_HALF_WARP : WM_WARP_LANES;
    return gpu->coalescing == WM_COALESCE_SECTORS ? WM_WARP_LANES : wm_old_group_lanes(gpu, site);
}

static bool takes_turns(const wm_gpu *gpu, const wm_site *site)
{
    if (site->space == WM_SPACE_SHARED && gpu->banks != WM_BANKS_PAIRED)
        return site->op == WM_OP_ATOMIC;
    return site->space != WM_SPACE_CONSTANT && wm_site_goes_in_rounds(site);
}

/* A text trace may name an array without saying where it is. */
static const wm_array *placed_array(const wm_launch *launch, const wm_site *site)
{
    const wm_array *array = site->array == WM_NONE ? NULL : &launch->arrays.items[site->array];
    return array && (array->address || array->bytes) ? array : NULL;
}

const wm_request *wm_describe_request(wm_arena *arena, const wm_gpu *gpu, const wm_launch *launch,
                                      const wm_site *site, const wm_made_request *made)
{
    const wm_array *array = placed_array(launch, site);
    const uint64_t origin = array ? array->address : 0;
    const wm_rule rule = rule_of(gpu, site);
    wm_request request = {.block = made->block,
                          .mask = made->shape->mask,
                          .transactions = made->transactions,
                          .ideal = made->ideal,
                          .block_x = launch->hides_threads ? 0 : (uint16_t)launch->block.x,
                          .warp = made->warp,
                          .in_array = array != NULL,
                          .origin = (uint8_t)(origin % WM_REQUEST_ALIGNMENT),
                          .space = site->space,
                          .op = site->op,
                          .width = site->width,
                          .rule = (uint8_t)rule,
                          .group_lanes = (uint8_t)group_lanes(gpu, site, made->shape),
                          .in_turns = takes_turns(gpu, site),
                          .compares = rule == WM_RULE_BANKS && site->op == WM_OP_ATOMIC &&
                                      site->flags & WM_SITE_COMPARES};
    int64_t offsets[WM_WARP_LANES] = {0};
    WM_FOR_EACH_BIT (lane, request.mask)
        offsets[lane] = (int64_t)(made->address + made->shape->offsets[lane] - origin);
    wm_request_set_offsets(&request, offsets);
    return wm_request_copy(arena, &request);
}
