#include "gen/ptx/lower/targets.h"

uint32_t wm_ptx_next_region(const wm_ptx_regions *regions, const wm_ptx_target *target,
                            uint32_t previous)
{
    const wm_ptx_origins set = target->origins;
    const uint32_t from = previous + 1;
    if (from < WM_PTX_NEAR_REGIONS && set.near >> from)
        return from + wm_lowest_bit(set.near >> from);
    if (set.far != WM_PTX_ALL_FAR)
        return set.far && set.far >= from ? set.far : WM_NONE;
    for (uint32_t i = WM_MAX(from, WM_PTX_NEAR_REGIONS); i < regions->list.count; i++)
        if (regions->list.items[i].space == target->space)
            return i;
    return WM_NONE;
}

bool wm_ptx_is_alone(const wm_ptx_regions *regions, const wm_ptx_target *target, uint32_t region)
{
    return region == wm_ptx_next_region(regions, target, WM_NONE) &&
           wm_ptx_next_region(regions, target, region) == WM_NONE;
}

wm_place wm_ptx_place_in(const wm_ptx_regions *regions, uint32_t array, const wm_ptx_target *target,
                         uint64_t offset)
{
    const uint64_t start = array < regions->list.count ? regions->list.items[array].start : 0;
    return (wm_place){target->address, target->start + offset - start};
}

/* The value in the brackets, less `start`. Unless `space` is global or generic, only 32 bits of it
 * count. */
static wm_reg address_from(wm_ptx_step *step, const wm_ptx_operand *operand, wm_ptx_space space,
                           uint64_t start)
{
    if (operand->kind != WM_PTX_ADDRESS) {
        wm_ptx_malformed(step, "an address in brackets");
        return WM_REG_ZERO;
    }
    const wm_ptx_operand *base = &operand->items[0];
    const wm_reg value = wm_ptx_source(step, base, WM_PTX_U64);
    uint64_t offset = operand->bits - start;
    if (space > WM_PTX_GLOBAL)
        return wm_build_convert(step->b, WM_U64, WM_U32,
                                wm_ptx_narrow(step->b, WM_IR_ADD, value, (uint32_t)offset));
    if (base->kind == WM_PTX_VARIABLE)
        offset += wm_ptx_window(step->lowering->body->variables.items[base->index].declared.space);
    return wm_ptx_wide(step->b, WM_IR_ADD, value, offset);
}

/* An address in a single buffer is measured from that buffer's start, as its check needs it. */
wm_ptx_target wm_ptx_target_in(wm_ptx_step *step, const wm_ptx_operand *operand, wm_ptx_space space)
{
    const wm_ptx_regions *regions = &step->lowering->regions;
    wm_ptx_target target = {.space = space, .origins = wm_ptx_origins_of(regions, operand, space)};
    const uint32_t first = wm_ptx_next_region(regions, &target, WM_NONE);
    if (space == WM_PTX_GLOBAL && first != WM_NONE && wm_ptx_is_alone(regions, &target, first))
        target.start = regions->list.items[first].start;
    target.address = address_from(step, operand, space, target.start);
    return target;
}

wm_ptx_target wm_ptx_target_plus(wm_ptx_step *step, const wm_ptx_target *target, wm_reg bytes)
{
    wm_ptx_target moved = *target;
    moved.address = wm_build_binary(step->b, WM_IR_ADD, WM_U64, target->address, bytes);
    return moved;
}

wm_reg wm_ptx_is_in_space(wm_builder *b, wm_reg address, wm_ptx_space space)
{
    const wm_reg window = wm_ptx_wide(b, WM_IR_SHR, address, WM_PTX_SPACE_SHIFT);
    return space == WM_PTX_GLOBAL
               ? wm_build_binary(b, WM_IR_LE, WM_U64, wm_build_constant(b, WM_PTX_SPACE_COUNT),
                                 window)
               : wm_ptx_wide(b, WM_IR_EQ, window, space);
}

/* A mask. Stray addresses are taken to be global, whose checks catch them. */
static uint32_t possible_spaces(const wm_ptx_regions *regions, const wm_ptx_operand *operand)
{
    const wm_ptx_origins origins = wm_ptx_origins_of(regions, operand, WM_PTX_GENERIC);
    uint32_t spaces = 0;
    for (uint32_t space = WM_PTX_GLOBAL; space < WM_PTX_SPACE_COUNT; space++)
        spaces |= (uint32_t)wm_ptx_origins_any(wm_ptx_origins_in(regions, origins, space)) << space;
    return spaces & (spaces - 1) ? spaces | 1U << WM_PTX_GLOBAL : spaces;
}

/* Only the low bits of the address are used, so a null pointer would pass for the first byte. */
static void check_window(wm_ptx_step *step, const wm_ptx_operand *operand, wm_ptx_space space)
{
    const wm_reg address = address_from(step, operand, WM_PTX_GENERIC, 0);
    /* Bytes just below the window are left to the check of its bounds, which says more. */
    const wm_reg distance =
        wm_ptx_wide(step->b, WM_IR_SUB, address, wm_ptx_window(space) - INT32_MAX);
    wm_ptx_check_not_stray(step, distance, UINT32_MAX);
}

static void visit_space(wm_ptx_step *step, const wm_ptx_operand *operand, wm_ptx_space space,
                        wm_ptx_target_fn *visit, bool in_branch)
{
    const wm_ptx_target target = wm_ptx_target_in(step, operand, space);
    visit(step, &target);
    wm_ptx_commit(step, WM_NONE, in_branch);
}

void wm_ptx_visit_targets(wm_ptx_step *step, const wm_ptx_operand *operand, wm_ptx_target_fn *visit)
{
    wm_builder *b = step->b;
    const wm_ptx_space named = step->instr->spaces[0];
    const uint32_t spaces =
        named == WM_PTX_GENERIC ? possible_spaces(&step->lowering->regions, operand) : 1U << named;
    step->is_committed = true;
    if (!(spaces & (spaces - 1))) {
        if (named == WM_PTX_GENERIC && spaces != 1U << WM_PTX_GLOBAL)
            check_window(step, operand, wm_lowest_bit(spaces));
        visit_space(step, operand, wm_lowest_bit(spaces), visit, false);
        return;
    }
    const wm_reg address = address_from(step, operand, WM_PTX_GENERIC, 0);
    const wm_label done = wm_build_label(b);
    WM_FOR_EACH_BIT (space, spaces & ~(1U << WM_PTX_GLOBAL)) {
        const wm_label elsewhere = wm_build_label(b);
        wm_build_branch(b, wm_ptx_is_in_space(b, address, space), false, elsewhere);
        visit_space(step, operand, space, visit, true);
        wm_build_jump(b, done);
        wm_build_place_label(b, elsewhere);
    }
    visit_space(step, operand, WM_PTX_GLOBAL, visit, true);
    wm_build_place_label(b, done);
}
