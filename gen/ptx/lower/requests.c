/* Requests to a target, and its contents. A target in several regions is read and written in all:
 * the ones that its address is outside of ignore that. */
#include "gen/ptx/lower/targets.h"

enum { MOST_NAMES = 4, BULK_WIDTH = 16 };

static bool is_alone(const wm_ptx_regions *regions, const wm_ptx_target *target, uint32_t region)
{
    return region == wm_ptx_next_region(regions, target, WM_NONE) &&
           wm_ptx_next_region(regions, target, region) == WM_NONE;
}

static wm_place place_in(const wm_ptx_regions *regions, uint32_t array, const wm_ptx_target *target,
                         uint64_t offset)
{
    const uint64_t start = array < regions->list.count ? regions->list.items[array].start : 0;
    return (wm_place){target->address, target->start + offset - start};
}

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
    if (first == WM_NONE || is_alone(regions, target, first))
        return first;
    for (size_t i = 0; i < regions->aliases.count; i++)
        if (regions->aliases.items[i].origins == target->origins)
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
    return wm_build_access(step->b, site,
                           place_in(&step->lowering->regions, site.array, target, offset), data);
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
    wm_build_bulk(step->b, site, place_in(&step->lowering->regions, site.array, target, 0), bytes);
}

wm_type wm_ptx_word_type(uint32_t bytes)
{
    return (wm_type)(WM_U8 + 2 * wm_lowest_bit(bytes));
}

/* `value` where the place is in its region, and `others` elsewhere. */
static wm_reg choose(wm_ptx_step *step, const wm_ptx_target *target, uint32_t number,
                     wm_place place, wm_reg value, wm_reg others)
{
    wm_ptx_lowering *l = step->lowering;
    const wm_ptx_region *region = &l->regions.list.items[number];
    const bool alone = is_alone(&l->regions, target, number);
    if (alone && target->space != WM_PTX_SHARED && target->space != WM_PTX_CONST)
        return value;
    const wm_reg offset = wm_ptx_wide(step->b, WM_IR_ADD, place.address, place.offset);
    if (!alone)
        return wm_build_select(step->b, wm_ptx_wide(step->b, WM_IR_LT, offset, region->bytes),
                               value, others);
    wm_build_check(step->b, WM_S64, offset, region->bytes, value,
                   wm_ptx_check_here(step, "an address or a branch depends on byte ",
                                     wm_ptx_text(l, " of %s, which is outside it", region->title),
                                     "Check the index."));
    return value;
}

/* The assembler merges accesses to neighbouring variables, so a fixed address says best whose it
 * is.
 */
static wm_ptx_target pinned(const wm_ptx_lowering *l, const wm_ptx_target *target, uint64_t offset)
{
    wm_ptx_target narrow = *target;
    uint64_t address = 0;
    const bool may_be_remote =
        l->regions.remote != WM_NONE && target->origins & wm_ptx_origin(l->regions.remote);
    if (target->space == WM_PTX_GLOBAL || may_be_remote ||
        !wm_build_is_constant(l->b, target->address, &address))
        return narrow;
    for (uint32_t i = 0; i < l->regions.list.count; i++) {
        const wm_ptx_region *region = &l->regions.list.items[i];
        if (i != l->regions.remote && region->space == target->space &&
            address + offset - region->start < region->bytes)
            narrow.origins = wm_ptx_origin(i);
    }
    return narrow;
}

static wm_reg fold_parameter(const wm_ptx_lowering *l, uint64_t address, uint32_t bytes)
{
    const wm_contents *contents = &l->regions.list.items[l->regions.parameters].contents;
    return wm_build_constant(l->b, contents->read(contents->context, address, bytes));
}

wm_reg wm_ptx_read(wm_ptx_step *step, const wm_ptx_target *target, uint64_t offset, uint32_t bytes,
                   wm_reg token)
{
    const wm_ptx_regions *regions = &step->lowering->regions;
    uint64_t address = 0;
    if (target->space == WM_PTX_PARAM && wm_build_is_constant(step->b, target->address, &address))
        return fold_parameter(step->lowering, address + offset, bytes);
    const wm_ptx_target from = pinned(step->lowering, target, offset);
    wm_reg value = WM_REG_ZERO;
    for (uint32_t i = WM_NONE; (i = wm_ptx_next_region(regions, &from, i)) != WM_NONE;) {
        const wm_place place = place_in(regions, i, &from, offset);
        value = choose(step, &from, i, place,
                       wm_build_read(step->b, i, wm_ptx_word_type(bytes), place, token), value);
    }
    return value;
}

void wm_ptx_write(wm_ptx_step *step, const wm_ptx_target *target, uint64_t offset, uint32_t bytes,
                  wm_reg value)
{
    const wm_ptx_regions *regions = &step->lowering->regions;
    const wm_ptx_target to = pinned(step->lowering, target, offset);
    for (uint32_t i = WM_NONE; (i = wm_ptx_next_region(regions, &to, i)) != WM_NONE;)
        if (i != regions->remote)
            wm_build_write(step->b, i, wm_ptx_word_type(bytes),
                           place_in(regions, i, target, offset), value);
}

wm_reg wm_ptx_update(wm_ptx_step *step, const wm_ptx_target *target, uint64_t offset,
                     wm_ptx_change change)
{
    const wm_ptx_regions *regions = &step->lowering->regions;
    wm_reg old = WM_REG_ZERO;
    for (uint32_t i = WM_NONE; (i = wm_ptx_next_region(regions, target, i)) != WM_NONE;) {
        const wm_place place = place_in(regions, i, target, offset);
        old = choose(step, target, i, place,
                     wm_build_update(step->b, i, change.kind, change.type, place, change.value,
                                     change.expected),
                     old);
    }
    return old;
}
