/* Requests to a target. */
#include "gen/ptx/lower/targets.h"

enum { MOST_NAMES = 4, BULK_WIDTH = 16 };

static uint32_t add_alias(wm_ptx_lowering *l, const wm_ptx_target *target)
{
    const char *name = NULL;
    uint32_t count = 0;
    for (uint32_t i = WM_NONE;
         count <= MOST_NAMES && (i = wm_ptx_next_region(&l->regions, target, i)) != WM_NONE;
         count++)
        name = name ? wm_ptx_text(l, "%s or %s", name, l->regions.list.items[i].name)
                    : l->regions.list.items[i].name;
    if (!name || count > MOST_NAMES)
        return WM_NONE;
    return wm_build_array(
        l->b, (wm_array){.name = name, .space = (uint8_t)wm_ptx_traced_space(target->space)},
        (wm_contents){0});
}

static uint32_t array_of(wm_ptx_lowering *l, const wm_ptx_target *target)
{
    wm_ptx_regions *regions = &l->regions;
    const uint32_t first = wm_ptx_next_region(regions, target, WM_NONE);
    if (first == WM_NONE || wm_ptx_is_alone(regions, target, first))
        return first;
    for (size_t i = 0; i < regions->aliases.count; i++)
        if (wm_ptx_origins_equal(regions->aliases.items[i].origins, target->origins))
            return regions->aliases.items[i].array;
    const wm_ptx_alias alias = {target->origins, add_alias(l, target)};
    (void)wm_ptx_kept(l, WM_PUSH(regions->aliases, alias));
    return alias.array;
}

wm_reg wm_ptx_request(wm_ptx_step *step, const wm_ptx_target *target, uint64_t offset, wm_site site,
                      wm_reg data)
{
    step->cost = 0;
    if (step->instr->flags & WM_PTX_FREE)
        return WM_REG_ZERO;
    site.array = array_of(step->lowering, target);
    if (site.space != WM_SPACE_TEXTURE)
        site.space = (uint8_t)wm_ptx_traced_space(target->space);
    return wm_build_access(
        step->b, site, wm_ptx_place_in(&step->lowering->regions, site.array, target, offset), data);
}

void wm_ptx_request_bulk(wm_ptx_step *step, const wm_ptx_target *target, wm_op op, wm_reg bytes)
{
    const wm_site site = {.array = array_of(step->lowering, target),
                          .space = WM_SPACE_GLOBAL,
                          .op = (uint8_t)op,
                          .width = BULK_WIDTH,
                          .hint = WM_HINT_BYPASS_L1,
                          .flags = WM_SITE_ASYNC | WM_SITE_BULK |
                                   (op == WM_OP_ATOMIC ? WM_SITE_NO_RESULT : 0)};
    step->cost = 0;
    wm_build_bulk(step->b, site, wm_ptx_place_in(&step->lowering->regions, site.array, target, 0),
                  bytes);
}
