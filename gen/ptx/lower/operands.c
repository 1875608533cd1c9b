/* The values of operands, and the results' way into their registers. */
#include "gen/ptx/lower/lowering.h"

wm_reg wm_ptx_narrow(wm_builder *b, wm_opcode op, wm_reg left, uint32_t right)
{
    return wm_build_binary(b, op, WM_U32, left, wm_build_constant(b, right));
}

wm_reg wm_ptx_wide(wm_builder *b, wm_opcode op, wm_reg left, uint64_t right)
{
    return wm_build_binary(b, op, WM_U64, left, wm_build_constant(b, right));
}

/* A register with one definition simply stands for that value; any other is a variable. */
wm_reg wm_ptx_register_value(wm_ptx_lowering *l, uint32_t reg)
{
    if (l->values[reg] == WM_NONE)
        l->values[reg] = wm_build_variable(l->b);
    return l->values[reg];
}

static wm_reg literal(wm_builder *b, const wm_ptx_operand *operand, wm_ptx_type type)
{
    const wm_reg bits = wm_build_constant(b, operand->bits);
    const wm_type from = operand->kind == WM_PTX_SINGLE   ? WM_F32
                         : operand->kind == WM_PTX_DOUBLE ? WM_F64
                                                          : WM_S64;
    if (type == WM_PTX_PRED)
        return wm_build_constant(b, (operand->bits != 0) != operand->negated);
    if (type == WM_PTX_F32 && from != WM_F32)
        return wm_build_convert(b, WM_F32, from, bits);
    return type == WM_PTX_F64 && from != WM_F64 ? wm_build_convert(b, WM_F64, from, bits) : bits;
}

static wm_reg register_source(wm_ptx_step *step, const wm_ptx_operand *operand)
{
    const wm_reg value = wm_ptx_register_value(step->lowering, operand->index);
    return operand->negated ? wm_ptx_narrow(step->b, WM_IR_EQ, value, 0) : value;
}

wm_reg wm_ptx_source(wm_ptx_step *step, const wm_ptx_operand *operand, wm_ptx_type type)
{
    if (operand->kind == WM_PTX_VECTOR && operand->count == 1)
        operand = operand->items;
    switch (operand->kind) {
    case WM_PTX_REGISTER:
        return register_source(step, operand);
    case WM_PTX_SPECIAL:
        return wm_ptx_special(step, operand->name);
    case WM_PTX_INTEGER:
    case WM_PTX_SINGLE:
    case WM_PTX_DOUBLE:
        return literal(step->b, operand, type);
    case WM_PTX_VARIABLE:
        return wm_build_constant(step->b, wm_ptx_variable_address(step->lowering, operand->index) +
                                              operand->bits);
    default:
        wm_ptx_malformed(step, "a register or a number");
        return WM_REG_ZERO;
    }
}

wm_reg wm_ptx_integer(wm_ptx_step *step, const wm_ptx_operand *operand)
{
    return wm_ptx_source(step, operand, WM_PTX_U32);
}

bool wm_ptx_expect_operands(wm_ptx_step *step, uint32_t least, uint32_t most)
{
    const uint32_t count = step->instr->operand_count;
    if (count >= least && count <= most)
        return true;
    wm_ptx_malformed(step, wm_ptx_text(step->lowering, "%s%u operand%s, not %u",
                                       least == most   ? ""
                                       : count < least ? "at least "
                                                       : "at most ",
                                       count < least ? least : most,
                                       (count < least ? least : most) == 1 ? "" : "s", count));
    return false;
}

wm_reg wm_ptx_await(wm_ptx_step *step, const wm_ptx_operand *operand, wm_reg token)
{
    for (uint32_t i = 0; i < wm_ptx_part_count(operand); i++) {
        const wm_ptx_operand *part = wm_ptx_part(operand, i);
        if (part->kind != WM_PTX_REGISTER)
            continue;
        const wm_reg value = wm_ptx_register_value(step->lowering, part->index);
        token = token == WM_REG_ZERO ? value
                                     : wm_build_idle(step->b, (const wm_reg[]){token, value, 0});
    }
    return token;
}

void wm_ptx_result(wm_ptx_step *step, const wm_ptx_operand *operand, wm_reg value)
{
    wm_ptx_lowering *l = step->lowering;
    if (operand->kind == WM_PTX_VECTOR && operand->count == 1)
        operand = operand->items;
    if (operand->kind == WM_PTX_NOTHING)
        return;
    if (operand->kind != WM_PTX_REGISTER && operand->kind != WM_PTX_SPECIAL) {
        wm_ptx_malformed(step, "a register for the result");
        return;
    }
    const wm_ptx_pending result = {operand->kind == WM_PTX_REGISTER ? operand->index : WM_NONE,
                                   wm_build_snapshot(step->b, value)};
    (void)wm_ptx_kept(l, WM_PUSH(l->results, result));
}

static bool is_pending(const wm_ptx_lowering *l, size_t given, uint32_t reg)
{
    for (size_t i = 0; i < given; i++)
        if (l->results.items[i].reg == reg)
            return true;
    return false;
}

static wm_reg await_sources(wm_ptx_step *step)
{
    wm_reg token = WM_REG_ZERO;
    for (uint32_t i = 1; i < step->instr->operand_count; i++)
        token = wm_ptx_await(step, &step->instr->operands[i], token);
    return token;
}

static void leave_the_rest_unknown(wm_ptx_step *step)
{
    const wm_ptx_instr *instr = step->instr;
    const size_t given = step->lowering->results.count;
    wm_reg unknown = WM_NONE;
    for (uint32_t i = 0; instr->has_result && i < wm_ptx_part_count(instr->operands); i++) {
        const wm_ptx_operand *result = wm_ptx_part(instr->operands, i);
        for (uint32_t j = 0; j < wm_ptx_part_count(result); j++) {
            const wm_ptx_operand *part = wm_ptx_part(result, j);
            if (part->kind != WM_PTX_REGISTER || is_pending(step->lowering, given, part->index))
                continue;
            if (unknown == WM_NONE)
                unknown = wm_ptx_unknown(step, instr->mnemonic, await_sources(step));
            wm_ptx_result(step, part, unknown);
        }
    }
}

void wm_ptx_commit(wm_ptx_step *step, wm_reg guard, bool in_branch)
{
    wm_ptx_lowering *l = step->lowering;
    leave_the_rest_unknown(step);
    for (size_t i = 0; i < l->results.count; i++) {
        const wm_ptx_pending result = l->results.items[i];
        const bool is_carry = result.reg == WM_NONE;
        if (!is_carry && !in_branch && guard == WM_NONE && l->values[result.reg] == WM_NONE &&
            l->body->registers.items[result.reg].definition) {
            l->values[result.reg] = result.value;
            continue;
        }
        const wm_reg variable = is_carry ? l->carry : wm_ptx_register_value(l, result.reg);
        wm_build_assign(l->b, variable,
                        guard == WM_NONE ? result.value
                                         : wm_build_select(l->b, guard, result.value, variable));
    }
    l->results.count = 0;
}
