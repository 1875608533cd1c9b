/* Arithmetic on floats. */
#include "gen/ir/rounding.h"
#include "gen/ptx/lower/arithmetic/forms.h"

static uint64_t sign_bit(const wm_ptx_operation *o)
{
    return UINT64_C(1) << (wm_type_bits(o->type) - 1);
}

static wm_reg real(const wm_ptx_operation *o, double value)
{
    return wm_ptx_number(o, wm_float_encode(o->type, 0, value));
}

static wm_reg masked(const wm_ptx_operation *o, wm_reg a, uint64_t mask)
{
    return wm_ptx_apply_number(o, WM_IR_AND, WM_U64, a, mask);
}

static wm_reg rounded(wm_ptx_operation *o)
{
    return wm_build_rounded(o->step->b, o->form->opcode, o->type, wm_ptx_mode(o), o->in);
}

/* Without a mode, the IR has an operation that runs with vector instructions. */
static wm_reg common_or_rounded(wm_ptx_operation *o, wm_opcode common)
{
    return wm_ptx_mode(o) ? rounded(o) : wm_ptx_apply(o, common, o->type, o->in[0], o->in[1]);
}

static wm_reg add(wm_ptx_operation *o)
{
    return common_or_rounded(o, WM_IR_ADD);
}

static wm_reg subtract(wm_ptx_operation *o)
{
    if (wm_ptx_mode(o))
        o->in[1] = wm_ptx_apply(o, WM_IR_NEG, o->type, o->in[1], WM_REG_ZERO);
    return common_or_rounded(o, WM_IR_SUB);
}

static wm_reg multiply(wm_ptx_operation *o)
{
    return common_or_rounded(o, WM_IR_MUL);
}

/* With one source, it divides 1 by that. */
static wm_reg divide(wm_ptx_operation *o)
{
    if (o->source_count == 1) {
        o->in[1] = o->in[0];
        o->in[0] = real(o, 1);
    }
    return common_or_rounded(o, WM_IR_DIV);
}

/* It multiplies by the reciprocal, which is flushed to zero for the largest divisors. */
static wm_reg divide_roughly(wm_ptx_operation *o)
{
    const wm_reg size = masked(o, o->in[1], sign_bit(o) - 1);
    const wm_reg is_huge = wm_ptx_apply(o, WM_IR_LT, o->type, real(o, 0x1p126), size);
    const wm_reg zero =
        wm_ptx_apply(o, WM_IR_MUL, o->type, o->in[0], masked(o, o->in[1], sign_bit(o)));
    return wm_build_select(o->step->b, is_huge, zero, divide(o));
}

static wm_reg estimate(wm_ptx_operation *o)
{
    o->step->pipe = WM_CLASS_SPECIAL;
    return o->form->opcode == WM_IR_QUOTIENT ? divide(o) : rounded(o);
}

/* The special function unit sees and makes only the upper half of a double. */
static wm_reg estimate_upper_half(wm_ptx_operation *o)
{
    o->in[0] = masked(o, o->in[0], ~wm_low_bits(32));
    return masked(o, estimate(o), ~wm_low_bits(32));
}

static wm_reg change_sign(wm_ptx_operation *o)
{
    o->in[0] = wm_ptx_flushed(o, o->type, o->in[0]);
    return wm_ptx_plain(o);
}

static wm_reg with_sign_of(const wm_ptx_operation *o, wm_reg sign, wm_reg size)
{
    const wm_reg top = masked(o, sign, sign_bit(o));
    return wm_ptx_apply(o, WM_IR_OR, WM_U64, top, masked(o, size, sign_bit(o) - 1));
}

static wm_reg copy_sign(wm_ptx_operation *o)
{
    o->step->pipe = WM_CLASS_INTEGER;
    return with_sign_of(o, o->in[0], o->in[1]);
}

static wm_reg unless_nan(const wm_ptx_operation *o, wm_reg tested, wm_reg value)
{
    const wm_reg is_number = wm_ptx_apply(o, WM_IR_EQ, o->type, tested, tested);
    return wm_build_select(o->step->b, is_number, value, wm_ptx_number(o, sign_bit(o) - 1));
}

static wm_reg pick(wm_ptx_operation *o)
{
    wm_reg picked = WM_REG_ZERO;
    for (uint32_t i = 0; i < o->source_count; i++) {
        wm_reg a = wm_ptx_flushed(o, o->type, o->in[i]);
        if (wm_ptx_with(o, WM_MOD_ABS))
            a = masked(o, a, sign_bit(o) - 1);
        picked = i ? wm_ptx_apply(o, o->form->opcode, o->type, picked, a) : a;
    }
    for (uint32_t i = 0; i < o->source_count && wm_ptx_with(o, WM_MOD_NAN); i++)
        picked = unless_nan(o, o->in[i], picked);
    if (!wm_ptx_with(o, WM_MOD_XORSIGN))
        return picked;
    const wm_reg sign = wm_ptx_apply(o, WM_IR_XOR, WM_U32, o->in[0], o->in[1]);
    return unless_nan(o, picked, with_sign_of(o, sign, picked));
}

enum {
    SCALAR = WM_ON_FLOATS | WM_ON_HALVES,
    ANY = SCALAR | WM_ON_F32X2,
    ROUGH = WM_ON_F32 | WM_ON_HALVES,
    FTZ = WM_MOD_FTZ,
    CLAMPS = WM_MOD_FTZ | WM_MOD_SAT,
    MODES = WM_MOD_ROUNDING | CLAMPS,
    PICKS = WM_MOD_FTZ | WM_MOD_NAN,
    SIGNS = WM_MOD_XORSIGN | WM_MOD_ABS,
    APPROX = WM_MOD_APPROX
};

const wm_ptx_form wm_ptx_float_forms[] = {
    {"add", {ANY}, 0, MODES, "ee", add, WM_IR_SUM, {1, 1}},
    {"sub", {ANY}, 0, MODES, "ee", subtract, WM_IR_SUM, {1, 1}},
    {"mul", {ANY}, 0, MODES, "ee", multiply, WM_IR_PRODUCT, {1, 1}},
    {"fma", {ANY}, WM_MOD_ROUNDING, CLAMPS | WM_MOD_RELU, "eee", rounded, WM_IR_FMA, {1, 1}},
    {"mad", {WM_ON_FLOATS}, WM_MOD_ROUNDING, CLAMPS, "111", rounded, WM_IR_FMA, {1, 1}},
    {"div", {WM_ON_FLOATS}, WM_MOD_ROUNDING, FTZ, "11", divide, WM_IR_QUOTIENT, {10, 15}},
    {"div", {WM_ON_F32}, WM_MOD_FULL, FTZ, "11", divide, WM_IR_QUOTIENT, {6}},
    {"div", {WM_ON_F32}, APPROX, FTZ, "11", divide_roughly, WM_IR_QUOTIENT, {2}},
    {"rcp", {WM_ON_FLOATS}, WM_MOD_ROUNDING, FTZ, "1", divide, WM_IR_QUOTIENT, {9, 12}},
    {"rcp", {WM_ON_F32}, APPROX, FTZ, "1", estimate, WM_IR_QUOTIENT, {1}},
    {"rcp", {WM_ON_F64}, APPROX | FTZ, 0, "1", estimate_upper_half, WM_IR_QUOTIENT, {0, 1}},
    {"sqrt", {WM_ON_FLOATS}, WM_MOD_ROUNDING, FTZ, "1", rounded, WM_IR_ROOT, {10, 16}},
    {"sqrt", {WM_ON_F32}, APPROX, FTZ, "1", estimate, WM_IR_ROOT, {1}},
    {"rsqrt", {WM_ON_F64}, APPROX | FTZ, 0, "1", estimate_upper_half, WM_IR_RSQRT, {0, 1}},
    {"rsqrt", {WM_ON_F64}, APPROX, 0, "1", rounded, WM_IR_RSQRT, {0, 11}},
    {"rsqrt", {WM_ON_F32}, APPROX, FTZ, "1", estimate, WM_IR_RSQRT, {1}},
    {"sin", {WM_ON_F32}, APPROX, FTZ, "1", estimate, WM_IR_SIN, {2}},
    {"cos", {WM_ON_F32}, APPROX, FTZ, "1", estimate, WM_IR_COS, {2}},
    {"lg2", {WM_ON_F32}, APPROX, FTZ, "1", estimate, WM_IR_LOG2, {1}},
    {"ex2", {ROUGH}, APPROX, FTZ, "e", estimate, WM_IR_EXP2, {1}},
    {"tanh", {ROUGH}, APPROX, 0, "e", estimate, WM_IR_TANH, {1}},
    /* Whatever reads a float can change its sign on the way. */
    {"neg", {SCALAR}, 0, FTZ, "e", change_sign, WM_IR_NEG, {0, 0}},
    {"abs", {SCALAR}, 0, FTZ, "e", change_sign, WM_IR_ABS, {0, 0}},
    {"copysign", {WM_ON_FLOATS}, 0, 0, "11", copy_sign, 0, {1, 1}},
    {"min", {SCALAR}, 0, PICKS | WM_MOD_ABS, "ee?e", pick, WM_IR_MIN, {1, 4}},
    {"max", {SCALAR}, 0, PICKS | WM_MOD_ABS, "ee?e", pick, WM_IR_MAX, {1, 4}},
    {"min", {ROUGH}, SIGNS, PICKS, "ee", pick, WM_IR_MIN, {1}},
    {"max", {ROUGH}, SIGNS, PICKS, "ee", pick, WM_IR_MAX, {1}},
    {0}};
