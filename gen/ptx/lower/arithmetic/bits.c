/* Logic, shifts and bit fields. They lean on the IR's shifts, which shift everything out when their
 * count is too large, just as PTX's do. */
#include "gen/ptx/lower/arithmetic/forms.h"

static wm_reg apply(const wm_ptx_operation *o, wm_opcode op, wm_reg a, wm_reg b)
{
    return wm_ptx_apply(o, op, o->type, a, b);
}

/* As a difference, it keeps the executor's cheap form. */
static wm_reg inverse(const wm_ptx_operation *o, wm_reg a)
{
    return apply(o, WM_IR_SUB, wm_ptx_number(o, UINT64_MAX), a);
}

static wm_reg invert(wm_ptx_operation *o)
{
    return inverse(o, o->in[0]);
}

static wm_reg join_predicates(wm_ptx_operation *o)
{
    return wm_ptx_logic(o, o->form->opcode, o->in[0],
                        o->source_count == 2 ? o->in[1] : wm_ptx_number(o, 1));
}

/* The function of `count` inputs that has this truth table. The first input picks its half. */
static wm_reg by_table(const wm_ptx_operation *o, uint64_t table, const wm_reg *in, uint32_t count)
{
    const uint64_t all = wm_low_bits(1U << count);
    if (table == 0 || table == all || count == 0)
        return wm_ptx_number(o, table ? UINT64_MAX : 0);
    const uint64_t half = wm_low_bits(1U << (count - 1));
    const uint64_t if_clear = table & half;
    const uint64_t if_set = table >> (1U << (count - 1));
    const uint64_t flips = if_clear ^ if_set;
    const wm_reg rest = by_table(o, if_clear, in + 1, count - 1);
    if (flips == 0)
        return rest;
    if (flips == half)
        return apply(o, WM_IR_XOR, in[0], rest);
    if (if_set == half)
        return apply(o, WM_IR_OR, in[0], rest);
    return apply(o, WM_IR_XOR, apply(o, WM_IR_AND, in[0], by_table(o, flips, in + 1, count - 1)),
                 rest);
}

static wm_reg any_logic(wm_ptx_operation *o)
{
    uint64_t table = 0;
    if (!wm_build_is_constant(o->step->b, o->in[3], &table))
        return WM_NONE;
    const wm_reg value = by_table(o, table & UINT8_MAX, o->in, 3);
    if (wm_ptx_with(o, WM_MOD_LOGIC))
        o->paired = wm_ptx_join_predicate(o, apply(o, WM_IR_NE, value, WM_REG_ZERO));
    return value;
}

static wm_reg funnel_shift(wm_ptx_operation *o)
{
    const wm_reg count = wm_ptx_limited_count(o, o->in[2]);
    const wm_reg rest = apply(o, WM_IR_SUB, wm_ptx_number(o, 32), count);
    const bool to_right = wm_ptx_word(o, WM_MOD_SIDE);
    const wm_reg low = apply(o, WM_IR_SHR, o->in[0], to_right ? count : rest);
    return apply(o, WM_IR_ADD, low, apply(o, WM_IR_SHL, o->in[1], to_right ? rest : count));
}

static wm_reg low_bits(const wm_ptx_operation *o, wm_reg count)
{
    return wm_ptx_apply_number(o, WM_IR_SUB, o->type,
                               apply(o, WM_IR_SHL, wm_ptx_number(o, 1), count), 1);
}

/* The low `count` bits of a, extended as the instruction's type says. */
static wm_reg extended(const wm_ptx_operation *o, wm_reg a, wm_reg count)
{
    wm_reg sign = WM_REG_ZERO;
    if (wm_type_is_signed(o->type))
        sign = apply(o, WM_IR_SHL, wm_ptx_number(o, 1),
                     wm_ptx_apply_number(o, WM_IR_SUB, WM_U32, count, 1));
    const wm_reg rank = apply(o, WM_IR_ADD, a, sign);
    return apply(o, WM_IR_SUB, apply(o, WM_IR_AND, rank, low_bits(o, count)), sign);
}

/* A field's place or length. PTX takes their low bytes; with 64 bits, the GPU takes all of them. */
static wm_reg field_bound(const wm_ptx_operation *o, wm_reg a)
{
    return wm_type_bits(o->type) == 64 ? a : wm_ptx_widen(o, WM_U8, a);
}

static wm_reg extract_field(wm_ptx_operation *o)
{
    const wm_reg field = apply(o, WM_IR_SHR, o->in[0], field_bound(o, o->in[1]));
    return extended(o, field, field_bound(o, o->in[2]));
}

static wm_reg insert_field(wm_ptx_operation *o)
{
    const wm_reg place = field_bound(o, o->in[2]);
    const wm_reg mask = low_bits(o, field_bound(o, o->in[3]));
    const wm_reg field = apply(o, WM_IR_SHL, apply(o, WM_IR_AND, o->in[0], mask), place);
    const wm_reg kept = inverse(o, apply(o, WM_IR_SHL, mask, place));
    return apply(o, WM_IR_ADD, field, apply(o, WM_IR_AND, o->in[1], kept));
}

static wm_reg make_mask(wm_ptx_operation *o)
{
    const wm_reg mask = low_bits(o, wm_ptx_limited_count(o, o->in[1]));
    return apply(o, WM_IR_SHL, mask, wm_ptx_limited_count(o, o->in[0]));
}

static wm_reg extend(wm_ptx_operation *o)
{
    return extended(o, o->in[0], wm_ptx_limited_count(o, o->in[1]));
}

/* One unit counts, finds and reverses bits, and it is the one for special functions. */
static wm_reg count_bits(wm_ptx_operation *o)
{
    o->step->pipe = WM_CLASS_SPECIAL;
    return wm_ptx_plain(o);
}

static wm_reg find_top_bit(wm_ptx_operation *o)
{
    const uint32_t top = wm_type_bits(o->type) - 1;
    wm_reg a = o->in[0];
    if (wm_type_is_signed(o->type))
        a = apply(o, WM_IR_XOR, a, wm_ptx_apply_number(o, WM_IR_SHR, o->type, a, top));
    const wm_reg zeros = apply(o, WM_IR_CLZ, a, WM_REG_ZERO);
    o->step->pipe = WM_CLASS_SPECIAL;
    if (!wm_ptx_with(o, WM_MOD_SHIFTAMT))
        return wm_ptx_apply(o, WM_IR_SUB, WM_U32, wm_ptx_number(o, top), zeros);
    const wm_reg found = apply(o, WM_IR_NE, a, WM_REG_ZERO);
    return wm_build_select(o->step->b, found, zeros, wm_ptx_number(o, UINT32_MAX));
}

static wm_reg three_operands(wm_ptx_operation *o)
{
    return wm_build_ternary(o->step->b, o->form->opcode, o->type, o->in[0], o->in[1], o->in[2]);
}

static wm_reg permute_by_pattern(wm_ptx_operation *o)
{
    /* The four selectors of each pattern, the first of them lowest. */
    static const uint64_t patterns[] = {0x6543543243213210, 0x0123701267015670, 0x3333222211110000,
                                        0x3333322232113210, 0x3210221011100000, 0x3232101032321010};
    const wm_reg choice = wm_ptx_apply_number(o, WM_IR_AND, WM_U32, o->in[2], 3);
    const wm_reg place = wm_ptx_apply_number(o, WM_IR_MUL, WM_U32, choice, 16);
    const wm_reg pattern = wm_ptx_number(o, patterns[wm_ptx_word(o, WM_MOD_PATTERN)]);
    o->in[2] = wm_ptx_apply(o, WM_IR_SHR, WM_U64, pattern, place);
    return three_operands(o);
}

const wm_ptx_form wm_ptx_bit_forms[] = {
    {"and", {WM_ON_BITS}, 0, 0, "11", wm_ptx_plain, WM_IR_AND, {1, 2}},
    {"or", {WM_ON_BITS}, 0, 0, "11", wm_ptx_plain, WM_IR_OR, {1, 2}},
    {"xor", {WM_ON_BITS}, 0, 0, "11", wm_ptx_plain, WM_IR_XOR, {1, 2}},
    {"not", {WM_ON_BITS}, 0, 0, "1", invert, 0, {1, 2}},
    {"cnot", {WM_ON_BITS}, 0, 0, "1", wm_ptx_plain, WM_IR_EQ, {2, 3}},
    /* A comparison takes in one more predicate, and whatever reads one can negate it. */
    {"and", {WM_ON_PRED}, 0, 0, "pp", join_predicates, WM_IR_AND, {0}},
    {"or", {WM_ON_PRED}, 0, 0, "pp", join_predicates, WM_IR_OR, {0}},
    {"xor", {WM_ON_PRED}, 0, 0, "pp", join_predicates, WM_IR_XOR, {0}},
    {"not", {WM_ON_PRED}, 0, 0, "p", join_predicates, WM_IR_XOR, {0}},
    {"lop3", {WM_ON_B32}, 0, WM_MOD_LOGIC, "111u", any_logic, 0, {1}},
    {"shl", {WM_ON_BITS}, 0, 0, "1u", wm_ptx_plain, WM_IR_SHL, {1, 2}},
    {"shr", {WM_ON_BITS | WM_ON_INTEGERS}, 0, 0, "1u", wm_ptx_plain, WM_IR_SHR, {1, 2}},
    {"shf", {WM_ON_B32}, WM_MOD_SIDE | WM_MOD_LIMIT, 0, "11u", funnel_shift, 0, {1}},
    {"bfe", {WM_ON_WORDS}, 0, 0, "1uu", extract_field, 0, {2, 4}},
    {"bfi", {WM_ON_BIT_WORDS}, 0, 0, "11uu", insert_field, 0, {2, 5}},
    {"bmsk", {WM_ON_B32}, WM_MOD_LIMIT, 0, "uu", make_mask, 0, {1}},
    {"szext", {WM_ON_INT32}, WM_MOD_LIMIT, 0, "1u", extend, 0, {1}},
    {"popc", {WM_ON_BIT_WORDS}, 0, 0, "1", count_bits, WM_IR_POPC, {1, 3}},
    {"clz", {WM_ON_BIT_WORDS}, 0, 0, "1", count_bits, WM_IR_CLZ, {2, 6}},
    {"brev", {WM_ON_BIT_WORDS}, 0, 0, "1", count_bits, WM_IR_REVERSE, {1, 2}},
    {"bfind", {WM_ON_WORDS}, 0, WM_MOD_SHIFTAMT, "1", find_top_bit, 0, {1, 7}},
    {"fns", {WM_ON_B32}, 0, 0, "1uu", three_operands, WM_IR_NTH_BIT, {53}},
    {"prmt", {WM_ON_B32}, 0, 0, "111", three_operands, WM_IR_PERMUTE, {1}},
    {"prmt", {WM_ON_B32}, WM_MOD_PATTERN, 0, "111", permute_by_pattern, WM_IR_PERMUTE, {1}},
    {0}};
