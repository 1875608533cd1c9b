/* Sums, products and quotients of integers. */
#include "gen/ptx/lower/arithmetic/forms.h"

static bool wants_high(const wm_ptx_operation *o)
{
    return wm_ptx_word(o, WM_MOD_HALF) == 1;
}

/* a + b or a - b, with .sat if the instruction has it. */
static wm_reg add_to(const wm_ptx_operation *o, wm_opcode op, wm_reg a, wm_reg b)
{
    if (!wm_ptx_with(o, WM_MOD_SAT))
        return wm_ptx_apply(o, op, o->type, a, b);
    const wm_reg exact =
        wm_ptx_apply(o, op, WM_S64, wm_ptx_widen(o, WM_S32, a), wm_ptx_widen(o, WM_S32, b));
    return wm_ptx_saturate(o, WM_S64, exact, 32, true);
}

static wm_reg add(wm_ptx_operation *o)
{
    return add_to(o, o->form->opcode, o->in[0], o->in[1]);
}

static wm_reg product(const wm_ptx_operation *o)
{
    if (wants_high(o) && wm_type_bits(o->type) == 64)
        o->step->cost = wm_type_is_signed(o->type) ? 17 : 7;
    return wm_ptx_apply(o, wants_high(o) ? WM_IR_MUL_HIGH : WM_IR_MUL, o->type, o->in[0], o->in[1]);
}

/* Without a third source, that is zero. */
static wm_reg multiply_add(wm_ptx_operation *o)
{
    return add_to(o, WM_IR_ADD, product(o), o->in[2]);
}

static wm_reg multiply_wide(wm_ptx_operation *o)
{
    const wm_type wide = wm_type_bits(o->type) == 16 ? WM_S32 : WM_S64;
    const wm_reg a = wm_ptx_widen(o, o->type, o->in[0]);
    const wm_reg b = wm_ptx_widen(o, o->type, o->in[1]);
    return wm_ptx_apply(o, WM_IR_ADD, wide, wm_ptx_apply(o, WM_IR_MUL, wide, a, b), o->in[2]);
}

static wm_reg low_24_bits(const wm_ptx_operation *o, wm_reg a)
{
    const uint64_t sign = wm_type_is_signed(o->type) ? 1 << 23 : 0;
    const wm_reg rank = wm_ptx_apply_number(o, WM_IR_ADD, WM_U64, a, sign);
    return wm_ptx_apply_number(o, WM_IR_SUB, WM_U64,
                               wm_ptx_apply_number(o, WM_IR_AND, WM_U64, rank, wm_low_bits(24)),
                               sign);
}

static wm_reg multiply_24(wm_ptx_operation *o)
{
    const wm_reg a = low_24_bits(o, o->in[0]);
    const wm_reg full = wm_ptx_apply(o, WM_IR_MUL, WM_S64, a, low_24_bits(o, o->in[1]));
    return add_to(o, WM_IR_ADD,
                  wm_ptx_apply_number(o, WM_IR_SHR, WM_S64, full, wants_high(o) ? 16 : 0),
                  o->in[2]);
}

/* Adds b to *a, and returns the carry. */
static wm_reg carry_of(const wm_ptx_operation *o, wm_reg *a, wm_reg b)
{
    const wm_type type = wm_type_unsigned(o->type);
    *a = wm_ptx_apply(o, WM_IR_ADD, type, *a, b);
    return wm_ptx_apply(o, WM_IR_LT, type, *a, b);
}

/* The GPU subtracts by adding the inverse and 1, so its flag is set when there is no borrow. */
static wm_reg with_carry(const wm_ptx_operation *o, wm_reg carry_in)
{
    wm_reg value = o->source_count == 3 ? product(o) : o->in[0];
    wm_reg term = o->in[o->source_count - 1];
    if (o->form->opcode == WM_IR_SUB)
        term = wm_ptx_apply(o, WM_IR_SUB, o->type, wm_ptx_number(o, UINT64_MAX), term);
    const wm_reg first = carry_of(o, &value, term);
    const wm_reg second = carry_in == WM_REG_ZERO ? WM_REG_ZERO : carry_of(o, &value, carry_in);
    if (wm_ptx_with(o, WM_MOD_CC))
        wm_ptx_set_carry(o, wm_ptx_logic(o, WM_IR_OR, first, second));
    return value;
}

static wm_reg start_chain(wm_ptx_operation *o)
{
    return with_carry(o, wm_ptx_number(o, o->form->opcode == WM_IR_SUB));
}

static wm_reg continue_chain(wm_ptx_operation *o)
{
    return with_carry(o, o->step->carry);
}

static wm_reg add_distance(wm_ptx_operation *o)
{
    const wm_reg most = wm_ptx_apply(o, WM_IR_MAX, o->type, o->in[0], o->in[1]);
    const wm_reg least = wm_ptx_apply(o, WM_IR_MIN, o->type, o->in[0], o->in[1]);
    return add_to(o, WM_IR_ADD, wm_ptx_apply(o, WM_IR_SUB, o->type, most, least), o->in[2]);
}

static wm_reg pick(wm_ptx_operation *o)
{
    const wm_reg picked = wm_ptx_plain(o);
    return wm_ptx_with(o, WM_MOD_RELU) ? wm_ptx_apply_number(o, WM_IR_MAX, o->type, picked, 0)
                                       : picked;
}

static wm_reg dot_product(wm_ptx_operation *o)
{
    const wm_ptx_type *types = o->step->instr->types;
    const uint32_t count = wm_ptx_with(o, WM_MOD_HALF) ? 2 : 4;
    wm_reg sum = o->in[2];
    for (uint32_t i = 0; i < count; i++) {
        const wm_reg a = wm_ptx_whole_element(o, types[0], o->in[0], 32 / count, i);
        const wm_reg b = wm_ptx_whole_element(o, types[1], o->in[1], 8, wants_high(o) ? 2 + i : i);
        sum = wm_ptx_apply(o, WM_IR_ADD, WM_S32, sum, wm_ptx_apply(o, WM_IR_MUL, WM_S32, a, b));
    }
    return sum;
}

enum { SIGNED = WM_ON_S16 | WM_ON_S32 | WM_ON_S64, NARROW = WM_ON_INT32 | WM_ON_U16 | WM_ON_S16 };

const wm_ptx_form wm_ptx_integer_forms[] = {
    {"add", {WM_ON_INTEGERS | WM_ON_INT16X2}, 0, 0, "ee", add, WM_IR_ADD, {1, 2}},
    {"add", {WM_ON_S32}, WM_MOD_SAT, 0, "11", add, WM_IR_ADD, {5}},
    {"add", {WM_ON_WORDS}, WM_MOD_CC, 0, "11", start_chain, WM_IR_ADD, {1, 2}},
    {"addc", {WM_ON_WORDS}, 0, WM_MOD_CC, "11", continue_chain, WM_IR_ADD, {1, 2}},
    {"sub", {WM_ON_INTEGERS}, 0, 0, "11", add, WM_IR_SUB, {1, 2}},
    {"sub", {WM_ON_S32}, WM_MOD_SAT, 0, "11", add, WM_IR_SUB, {5}},
    {"sub", {WM_ON_WORDS}, WM_MOD_CC, 0, "11", start_chain, WM_IR_SUB, {1, 2}},
    {"subc", {WM_ON_WORDS}, 0, WM_MOD_CC, "11", continue_chain, WM_IR_SUB, {1, 2}},
    {"mul", {WM_ON_INTEGERS}, WM_MOD_HALF, 0, "11", multiply_add, 0, {1, 4}},
    {"mul", {NARROW}, WM_MOD_WIDE, 0, "11", multiply_wide, 0, {1}},
    {"mad", {WM_ON_INTEGERS}, WM_MOD_HALF, 0, "111", multiply_add, 0, {1, 4}},
    {"mad", {NARROW}, WM_MOD_WIDE, 0, "11w", multiply_wide, 0, {1}},
    {"mad", {WM_ON_S32}, WM_MOD_HALF | WM_MOD_SAT, 0, "111", multiply_add, 0, {6}},
    {"mad", {WM_ON_WORDS}, WM_MOD_HALF | WM_MOD_CC, 0, "111", start_chain, WM_IR_ADD, {2, 6}},
    {"madc", {WM_ON_WORDS}, WM_MOD_HALF, WM_MOD_CC, "111", continue_chain, WM_IR_ADD, {2, 6}},
    {"mul24", {WM_ON_INT32}, WM_MOD_HALF, 0, "11", multiply_24, 0, {3}},
    {"mad24", {WM_ON_INT32}, WM_MOD_HALF, 0, "111", multiply_24, 0, {3}},
    {"mad24", {WM_ON_S32}, WM_MOD_HALF | WM_MOD_SAT, 0, "111", multiply_24, 0, {9}},
    {"sad", {WM_ON_INTEGERS}, 0, 0, "111", add_distance, 0, {1, 10}},
    {"div", {SIGNED}, 0, 0, "11", wm_ptx_plain, WM_IR_DIV, {25, 85}},
    {"rem", {SIGNED}, 0, 0, "11", wm_ptx_plain, WM_IR_REM, {23, 80}},
    {"div", {WM_ON_INTEGERS}, 0, 0, "11", wm_ptx_plain, WM_IR_DIV, {18, 70}},
    {"rem", {WM_ON_INTEGERS}, 0, 0, "11", wm_ptx_plain, WM_IR_REM, {17, 65}},
    {"abs", {SIGNED}, 0, 0, "1", wm_ptx_plain, WM_IR_ABS, {1, 5}},
    {"neg", {SIGNED}, 0, 0, "1", wm_ptx_plain, WM_IR_NEG, {1, 2}},
    {"min", {WM_ON_INTEGERS | WM_ON_INT16X2}, 0, WM_MOD_RELU, "ee", pick, WM_IR_MIN, {1, 4}},
    {"max", {WM_ON_INTEGERS | WM_ON_INT16X2}, 0, WM_MOD_RELU, "ee", pick, WM_IR_MAX, {1, 4}},
    {"dp4a", {WM_ON_INT32, WM_ON_INT32}, 0, 0, "12u", dot_product, 0, {1}},
    {"dp2a", {WM_ON_INT32, WM_ON_INT32}, WM_MOD_HALF, 0, "12u", dot_product, 0, {1}},
    {0}};
