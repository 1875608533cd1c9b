/* A target's contents. One in several regions is read and written in all: those that its address is
 * outside of ignore that. */
#include "gen/ptx/lower/targets.h"

/* Only shared and constant variables lie side by side, with no check of their own bounds. */
static bool has_neighbours(const wm_ptx_regions *regions, const wm_ptx_target *target)
{
    return (target->space == WM_PTX_SHARED || target->space == WM_PTX_CONST) &&
           !wm_ptx_origins_equal(target->origins, regions->in_space[target->space]);
}

static wm_reg is_inside(wm_builder *b, const wm_ptx_region *region, wm_place place)
{
    return wm_ptx_wide(b, WM_IR_LT, wm_ptx_wide(b, WM_IR_ADD, place.address, place.offset),
                       region->bytes);
}

/* What a read finds outside all of its regions. */
static wm_reg stray_value(wm_ptx_step *step, const wm_ptx_target *target)
{
    const wm_ptx_regions *regions = &step->lowering->regions;
    if (!has_neighbours(regions, target) ||
        wm_ptx_is_alone(regions, target, wm_ptx_next_region(regions, target, WM_NONE)))
        return WM_REG_ZERO;
    const char *refusal = wm_ptx_text(
        step->lowering,
        "an address or a branch depends on what %.100s (line %u of the PTX) reads outside its "
        "variables\nCheck the index.",
        step->instr->mnemonic, step->instr->line);
    return wm_build_opaque(step->b, step->pipe, 0, (const wm_reg[]){0, 0, 0}, refusal);
}

/* A write outside its own variables would be lost to the one that it lands in. */
static void check_write(wm_ptx_step *step, const wm_ptx_target *target, uint64_t offset)
{
    wm_ptx_lowering *l = step->lowering;
    if (!has_neighbours(&l->regions, target) || l->has_cluster)
        return;
    wm_reg is_stray = wm_build_constant(l->b, 1);
    for (uint32_t i = WM_NONE; (i = wm_ptx_next_region(&l->regions, target, i)) != WM_NONE;) {
        const wm_place place = wm_ptx_place_in(&l->regions, i, target, offset);
        is_stray = wm_build_select(l->b, is_inside(l->b, &l->regions.list.items[i], place),
                                   WM_REG_ZERO, is_stray);
    }
    const uint32_t first = wm_ptx_next_region(&l->regions, target, WM_NONE);
    const char *what =
        wm_ptx_text(l, "%s writes outside %s, and addresses or branches depend on shared memory",
                    step->instr->mnemonic, l->regions.list.items[first].title);
    wm_build_check(l->b, WM_U32, is_stray, 1, l->shared_matters,
                   wm_ptx_check_here(step, what, NULL, "Check the index."));
}

/* `value` where the place is in its region, and `others` elsewhere. */
static wm_reg choose(wm_ptx_step *step, const wm_ptx_target *target, uint32_t number,
                     wm_place place, wm_reg value, wm_reg others)
{
    wm_ptx_lowering *l = step->lowering;
    const wm_ptx_region *region = &l->regions.list.items[number];
    const bool alone = wm_ptx_is_alone(&l->regions, target, number);
    /* This never fails. It makes the checks of writes needed whenever the value is. */
    if (target->space == WM_PTX_SHARED)
        wm_build_check(l->b, WM_U32, l->shared_matters, 1, value, (wm_check){0});
    if (!alone)
        return wm_build_select(l->b, is_inside(l->b, region, place), value, others);
    if (target->space != WM_PTX_SHARED && target->space != WM_PTX_CONST)
        return value;
    const wm_reg offset = wm_ptx_wide(step->b, WM_IR_ADD, place.address, place.offset);
    wm_build_check(step->b, WM_S64, offset, region->bytes, value,
                   wm_ptx_check_here(step, "an address or a branch depends on byte ",
                                     wm_ptx_text(l, " of %s, which is outside it", region->title),
                                     "Check the index."));
    return value;
}

static bool holds(const wm_ptx_region *region, uint64_t address)
{
    return address - region->start < region->bytes;
}

/* A fixed address says best whose it is: the assembler merges accesses to neighbours. */
static wm_ptx_target pinned(const wm_ptx_lowering *l, const wm_ptx_target *target, uint64_t offset)
{
    wm_ptx_target narrow = *target;
    uint64_t address = 0;
    const bool may_be_remote =
        l->regions.remote != WM_NONE && wm_ptx_origins_have(target->origins, l->regions.remote);
    if (target->space == WM_PTX_GLOBAL || may_be_remote ||
        !wm_build_is_constant(l->b, target->address, &address))
        return narrow;
    const uint32_t first = wm_ptx_next_region(&l->regions, target, WM_NONE);
    if (first != WM_NONE && holds(&l->regions.list.items[first], address + offset)) {
        narrow.origins = wm_ptx_origin(first);
        return narrow;
    }
    for (uint32_t i = 0; i < l->regions.list.count; i++) {
        const wm_ptx_region *region = &l->regions.list.items[i];
        if (i != l->regions.remote && region->space == target->space &&
            holds(region, address + offset))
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
    wm_reg value = stray_value(step, &from);
    for (uint32_t i = WM_NONE; (i = wm_ptx_next_region(regions, &from, i)) != WM_NONE;) {
        const wm_place place = wm_ptx_place_in(regions, i, &from, offset);
        value = choose(step, &from, i, place,
                       wm_build_read(step->b, i, wm_word_type(bytes), place, token), value);
    }
    return value;
}

void wm_ptx_write(wm_ptx_step *step, const wm_ptx_target *target, uint64_t offset, uint32_t bytes,
                  wm_reg value)
{
    const wm_ptx_regions *regions = &step->lowering->regions;
    const wm_ptx_target to = pinned(step->lowering, target, offset);
    check_write(step, &to, offset);
    for (uint32_t i = WM_NONE; (i = wm_ptx_next_region(regions, &to, i)) != WM_NONE;)
        if (i != regions->remote)
            wm_build_write(step->b, i, wm_word_type(bytes),
                           wm_ptx_place_in(regions, i, target, offset), value);
}

wm_reg wm_ptx_update(wm_ptx_step *step, const wm_ptx_target *target, uint64_t offset,
                     wm_ptx_change change)
{
    const wm_ptx_regions *regions = &step->lowering->regions;
    check_write(step, target, offset);
    wm_reg old = WM_REG_ZERO;
    for (uint32_t i = WM_NONE; (i = wm_ptx_next_region(regions, target, i)) != WM_NONE;) {
        const wm_place place = wm_ptx_place_in(regions, i, target, offset);
        old = choose(step, target, i, place,
                     wm_build_update(step->b, i, change.kind, change.type, place, change.value,
                                     change.expected),
                     old);
    }
    return old;
}
