/* The builder's values: folding, reuse, and what each would cost on the GPU. */
#include <string.h>

#include "gen/ir/builder_state.h"

/* The GPU has no divider: the compiler multiplies by a constant's reciprocal, or calls a routine.
 */
enum { DIVIDE_BY_CONSTANT_COST = 3, INTEGER_DIVIDE_COST = 18, REAL_DIVIDE_COST = 8 };

static uint32_t slot_of(uint64_t hash)
{
    return (uint32_t)(hash >> 32) % WM_REMEMBERED_VALUES;
}

void wm_build_for_free(wm_builder *b, bool free_of_cost)
{
    b->for_free = free_of_cost;
}

bool wm_build_is_constant(const wm_builder *b, wm_reg reg, uint64_t *bits)
{
    const wm_register *known = &b->program.registers.items[reg];
    if (known->is_constant && bits)
        *bits = known->value;
    return known->is_constant;
}

static bool is_constant(const wm_builder *b, wm_reg reg, wm_type type, uint64_t wanted)
{
    uint64_t bits = 0;
    return wm_build_is_constant(b, reg, &bits) && wm_extend(type, bits) == wanted;
}

wm_reg wm_build_constant(wm_builder *b, uint64_t bits)
{
    if (bits == 0)
        return WM_REG_ZERO;
    wm_reg *slot = &b->constants[slot_of(wm_hash_add(0, bits))];
    if (!is_constant(b, *slot, WM_U64, bits))
        *slot = wm_builder_register(b, (wm_register){.is_constant = true, .value = bits});
    return *slot;
}

/* The operand that an integer operation leaves as it is, or WM_NONE. */
static wm_reg unchanged_operand(const wm_builder *b, const wm_instr *instr)
{
    const wm_opcode op = instr->op;
    const bool commutes = op == WM_IR_ADD || op == WM_IR_OR || op == WM_IR_XOR || op == WM_IR_MUL;
    const bool shifts = op == WM_IR_SHL || op == WM_IR_SHR;
    if (wm_type_is_float(instr->type) ||
        !(commutes || shifts || op == WM_IR_SUB || op == WM_IR_DIV))
        return WM_NONE;
    const uint64_t neutral = op == WM_IR_MUL || op == WM_IR_DIV;
    if (is_constant(b, instr->in[1], shifts ? WM_U32 : instr->type, neutral))
        return instr->in[0];
    return commutes && is_constant(b, instr->in[0], instr->type, neutral) ? instr->in[1] : WM_NONE;
}

static bool fuses_with_multiply(const wm_builder *b, const wm_instr *add)
{
    if (wm_build_position(b) == b->joined_at)
        return false;
    const wm_instr *last = &b->program.instrs.items[wm_build_position(b) - 1];
    return last->op == WM_IR_MUL && last->cost &&
           (last->to == add->in[0] || last->to == add->in[1]);
}

static uint16_t cost_of(const wm_builder *b, const wm_instr *instr)
{
    const bool real = wm_type_is_float(instr->type);
    uint64_t divisor = 0;
    if (b->for_free || instr->op == WM_IR_MOV)
        return 0;
    if (instr->op == WM_IR_ADD || instr->op == WM_IR_SUB)
        return !fuses_with_multiply(b, instr);
    if (instr->op != WM_IR_DIV && instr->op != WM_IR_REM && instr->op != WM_IR_SQRT)
        return 1;
    if (real)
        return REAL_DIVIDE_COST;
    if (!wm_build_is_constant(b, instr->in[1], &divisor))
        return INTEGER_DIVIDE_COST;
    return divisor & (divisor - 1) ? DIVIDE_BY_CONSTANT_COST : 1;
}

static wm_class pipe_of(const wm_instr *instr)
{
    if (instr->op == WM_IR_CONVERT &&
        (wm_type_is_float(instr->type) || wm_type_is_float(instr->from)))
        return instr->type == WM_F32 && wm_type_bits(instr->from) <= 32 ? WM_CLASS_INTEGER
                                                                        : WM_CLASS_SPECIAL;
    if (!wm_type_is_float(instr->type))
        return instr->op == WM_IR_MUL || instr->op == WM_IR_MUL_HIGH ? WM_CLASS_MULTIPLY
                                                                     : WM_CLASS_INTEGER;
    return instr->type == WM_F64 ? WM_CLASS_DOUBLE : WM_CLASS_FLOAT;
}

/* Whether the instruction at `position` made the same value, and it still holds. */
static bool still_holds(const wm_builder *b, uint32_t position, const wm_instr *instr)
{
    const wm_instr *earlier = &b->program.instrs.items[position];
    if (position < b->joined_at || earlier->op != instr->op || earlier->type != instr->type ||
        earlier->from != instr->from || memcmp(earlier->in, instr->in, sizeof instr->in) != 0)
        return false;
    for (uint32_t i = 0; i < WM_ARRAY_LEN(instr->in); i++)
        if (b->facts.items[instr->in[i]].assigned_at > position)
            return false;
    return true;
}

static wm_reg compute(wm_builder *b, wm_instr instr)
{
    uint64_t bits[3] = {0};
    uint64_t hash = (uint64_t)instr.op << 8 | instr.type;
    bool all_constant = true;
    for (uint32_t i = 0; i < WM_ARRAY_LEN(instr.in); i++) {
        all_constant &= wm_build_is_constant(b, instr.in[i], &bits[i]);
        hash = wm_hash_add(hash, instr.in[i]);
    }
    if (all_constant) {
        const uint64_t value =
            wm_evaluate(instr.op, instr.type, instr.from, bits[0], bits[1], bits[2]);
        return wm_build_constant(
            b, wm_extend(wm_opcode_compares(instr.op) ? WM_U64 : instr.type, value));
    }
    uint32_t *slot = &b->computed[slot_of(hash)];
    if (*slot && still_holds(b, *slot - 1, &instr))
        return b->program.instrs.items[*slot - 1].to;

    instr.cost = cost_of(b, &instr);
    instr.pipe = (uint8_t)pipe_of(&instr);
    const wm_reg result = wm_builder_append_with_result(b, instr);
    if (b->status == WM_OK)
        *slot = wm_build_position(b);
    return result;
}

wm_reg wm_build_unary(wm_builder *b, wm_opcode op, wm_type type, wm_reg a)
{
    return op == WM_IR_MOV ? wm_build_snapshot(b, a) : wm_build_binary(b, op, type, a, WM_REG_ZERO);
}

wm_reg wm_build_binary(wm_builder *b, wm_opcode op, wm_type type, wm_reg left, wm_reg right)
{
    const wm_instr instr = {.op = (uint8_t)op, .type = (uint8_t)type, .in = {left, right}};
    const wm_reg same = unchanged_operand(b, &instr);
    return same == WM_NONE || wm_build_is_constant(b, same, NULL) ? compute(b, instr)
                                                                  : wm_build_snapshot(b, same);
}

wm_reg wm_build_ternary(wm_builder *b, wm_opcode op, wm_type type, wm_reg first, wm_reg second,
                        wm_reg third)
{
    return compute(
        b, (wm_instr){.op = (uint8_t)op, .type = (uint8_t)type, .in = {first, second, third}});
}

wm_reg wm_build_rounded(wm_builder *b, wm_opcode op, wm_type type, uint32_t mode,
                        const wm_reg in[3])
{
    return compute(b, (wm_instr){.op = (uint8_t)op,
                                 .type = (uint8_t)type,
                                 .from = (uint8_t)mode,
                                 .in = {in[0], in[1], in[2]}});
}

wm_reg wm_build_convert(wm_builder *b, wm_type to, wm_type from, wm_reg a)
{
    const bool narrows =
        !wm_type_is_float(to) && !wm_type_is_float(from) && wm_type_bits(to) <= wm_type_bits(from);
    if ((narrows || to == from) && !wm_build_is_constant(b, a, NULL))
        return wm_build_snapshot(b, a);
    return compute(
        b, (wm_instr){.op = WM_IR_CONVERT, .type = (uint8_t)to, .from = (uint8_t)from, .in = {a}});
}

wm_reg wm_build_select(wm_builder *b, wm_reg condition, wm_reg if_true, wm_reg if_false)
{
    uint64_t known = 0;
    if (wm_build_is_constant(b, condition, &known))
        return wm_build_snapshot(b, (uint32_t)known ? if_true : if_false);
    return compute(
        b, (wm_instr){.op = WM_IR_SELECT, .type = WM_U64, .in = {if_true, if_false, condition}});
}

static wm_reg across_lanes(wm_builder *b, wm_instr instr)
{
    b->program.launch.crosses_lanes = true;
    instr.pipe = WM_CLASS_SHUFFLE;
    instr.cost = !b->for_free;
    return wm_builder_append_with_result(b, instr);
}

wm_reg wm_build_shuffle(wm_builder *b, wm_reg value, wm_reg lane, wm_reg members)
{
    return across_lanes(
        b, (wm_instr){.op = WM_IR_SHUFFLE, .type = WM_U64, .in = {value, lane, members}});
}

wm_reg wm_build_ballot(wm_builder *b, wm_reg condition, wm_reg members)
{
    return across_lanes(
        b, (wm_instr){.op = WM_IR_BALLOT, .type = WM_U32, .in = {condition, WM_REG_ZERO, members}});
}

wm_reg wm_build_match(wm_builder *b, wm_type type, wm_reg value, wm_reg members)
{
    return across_lanes(
        b,
        (wm_instr){.op = WM_IR_MATCH, .type = (uint8_t)type, .in = {value, WM_REG_ZERO, members}});
}

wm_reg wm_build_reduce(wm_builder *b, wm_opcode op, wm_type type, wm_reg value, wm_reg team,
                       wm_reg members)
{
    return across_lanes(b, (wm_instr){.op = WM_IR_REDUCE,
                                      .type = (uint8_t)type,
                                      .from = (uint8_t)op,
                                      .in = {value, team, members}});
}

wm_reg wm_build_variable(wm_builder *b)
{
    const wm_reg variable = wm_builder_register(b, (wm_register){0});
    b->facts.items[variable].is_variable = variable != WM_REG_ZERO;
    return variable;
}

void wm_build_assign(wm_builder *b, wm_reg variable, wm_reg value)
{
    wm_builder_append(b,
                      (wm_instr){.op = WM_IR_MOV, .type = WM_U64, .to = variable, .in = {value}});
    b->facts.items[variable].assigned_at = wm_build_position(b);
}

wm_reg wm_build_snapshot(wm_builder *b, wm_reg reg)
{
    if (!b->facts.items[reg].is_variable)
        return reg;
    return compute(b, (wm_instr){.op = WM_IR_MOV, .type = WM_U64, .in = {reg}});
}
