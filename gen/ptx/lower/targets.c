#include "gen/ptx/lower/targets.h"

uint32_t wm_ptx_next_region(const wm_ptx_regions *regions, const wm_ptx_target *target,
                            uint32_t previous)
{
    for (uint32_t i = previous + 1; i < regions->list.count; i++)
        if (target->origins & wm_ptx_origin(i) && regions->list.items[i].space == target->space)
            return i;
    return WM_NONE;
}

/* The address less `start`. */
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

wm_reg wm_ptx_address(wm_ptx_step *step, const wm_ptx_operand *operand, wm_ptx_space space)
{
    return address_from(step, operand, space, 0);
}

/* An address in a single buffer is measured from that buffer's start, as its check needs it. */
wm_ptx_target wm_ptx_target_in(wm_ptx_step *step, const wm_ptx_operand *operand, wm_ptx_space space)
{
    const wm_ptx_regions *regions = &step->lowering->regions;
    wm_ptx_target target = {.space = space, .origins = wm_ptx_origins_of(regions, operand, space)};
    const uint32_t first = wm_ptx_next_region(regions, &target, WM_NONE);
    if (space == WM_PTX_GLOBAL && first != WM_NONE &&
        wm_ptx_next_region(regions, &target, first) == WM_NONE)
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
        spaces |= (uint32_t)((origins & regions->in_space[space]) != 0) << space;
    return spaces & (spaces - 1) ? spaces | 1U << WM_PTX_GLOBAL : spaces;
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
        visit_space(step, operand, wm_lowest_bit(spaces), visit, false);
        return;
    }
    const wm_reg address = wm_ptx_address(step, operand, WM_PTX_GENERIC);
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
