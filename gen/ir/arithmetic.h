/* What each common value operation does to one lane. It is all inline, so that a loop over lanes
 * with a constant operation becomes vector instructions. */
#ifndef WM_GEN_IR_ARITHMETIC_H
#define WM_GEN_IR_ARITHMETIC_H

#include <math.h>
#include <string.h>

#include "gen/ir/ops.h"

__extension__ typedef unsigned __int128 wm_uint128;

/* An integer type as masks, so that one loop serves all eight. */
typedef struct {
    uint64_t mask; /* its bits */
    uint64_t sign; /* its top bit if it is signed, else 0 */
    uint32_t bits;
} wm_integer_form;

static inline wm_integer_form wm_integer_form_of(wm_type type)
{
    const uint32_t bits = wm_type_bits(type);
    const uint64_t mask = wm_low_bits(bits);
    return (wm_integer_form){mask, wm_type_is_signed(type) ? mask ^ (mask >> 1) : 0, bits};
}

/* How far a value is above its type's lowest. Ranks compare as the values do. */
static WM_ALWAYS_INLINE uint64_t wm_integer_rank(wm_integer_form form, uint64_t a)
{
    return (a & form.mask) ^ form.sign;
}

static WM_ALWAYS_INLINE uint64_t wm_integer_extend(wm_integer_form form, uint64_t a)
{
    return wm_integer_rank(form, a) - form.sign;
}

static WM_ALWAYS_INLINE uint64_t wm_integer_magnitude(wm_integer_form form, uint64_t a)
{
    return (a & form.sign ? 0 - a : a) & form.mask;
}

static WM_ALWAYS_INLINE uint64_t wm_integer_divide(wm_integer_form form, uint64_t a, uint64_t b)
{
    const uint64_t dividend = wm_integer_magnitude(form, a);
    const uint64_t divisor = wm_integer_magnitude(form, b);
    if (divisor == 0)
        return UINT64_MAX;
    /* A 32-bit division takes about half the time. */
    const uint64_t quotient =
        (dividend | divisor) >> 32 ? dividend / divisor : (uint32_t)dividend / (uint32_t)divisor;
    return (a ^ b) & form.sign ? 0 - quotient : quotient;
}

static WM_ALWAYS_INLINE uint64_t wm_integer_shift_right(wm_integer_form form, uint64_t a,
                                                        uint64_t b)
{
    const uint64_t count = b & UINT32_MAX;
    const uint64_t fill = a & form.sign ? UINT64_MAX : 0;
    return (count < 64 ? (wm_integer_extend(form, a) ^ fill) >> count : 0) ^ fill;
}

static WM_ALWAYS_INLINE uint64_t wm_integer_multiply_high(wm_integer_form form, uint64_t a,
                                                          uint64_t b)
{
    if (form.bits < 64)
        return wm_integer_extend(form, a) * wm_integer_extend(form, b) >> form.bits;
    return (uint64_t)((wm_uint128)a * b >> 64) - (a & form.sign ? b : 0) - (b & form.sign ? a : 0);
}

static WM_ALWAYS_INLINE uint64_t wm_integer_op(wm_opcode op, wm_integer_form form, uint64_t a,
                                               uint64_t b)
{
    const uint64_t low = a & form.mask;
    switch (op) {
    case WM_IR_ADD:
        return a + b;
    case WM_IR_SUB:
        return a - b;
    case WM_IR_MUL:
        return a * b;
    case WM_IR_DIV:
        return wm_integer_divide(form, a, b);
    case WM_IR_REM:
        return b & form.mask ? a - wm_integer_divide(form, a, b) * b : UINT64_MAX;
    case WM_IR_MIN:
        return wm_integer_rank(form, a) < wm_integer_rank(form, b) ? a : b;
    case WM_IR_MAX:
        return wm_integer_rank(form, a) < wm_integer_rank(form, b) ? b : a;
    case WM_IR_NEG:
        return 0 - a;
    case WM_IR_ABS:
        return wm_integer_magnitude(form, a);
    case WM_IR_AND:
        return a & b;
    case WM_IR_OR:
        return a | b;
    case WM_IR_XOR:
        return a ^ b;
    case WM_IR_SHL:
        return (b & UINT32_MAX) < 64 ? a << (b & UINT32_MAX) : 0;
    case WM_IR_SHR:
        return wm_integer_shift_right(form, a, b);
    case WM_IR_MUL_HIGH:
        return wm_integer_multiply_high(form, a, b);
    case WM_IR_POPC:
        return wm_count_bits((uint32_t)low) + wm_count_bits((uint32_t)(low >> 32));
    case WM_IR_CLZ:
        return low ? (uint64_t)__builtin_clzll(low) + form.bits - 64 : form.bits;
    case WM_IR_EQ:
        return low == (b & form.mask);
    case WM_IR_NE:
        return low != (b & form.mask);
    case WM_IR_LT:
        return wm_integer_rank(form, a) < wm_integer_rank(form, b);
    case WM_IR_LE:
        return wm_integer_rank(form, a) <= wm_integer_rank(form, b);
    default:
        return a;
    }
}

/* From here on, `type` is WM_F32 or WM_F64. */
static WM_ALWAYS_INLINE double wm_real_from_bits(wm_type type, uint64_t bits)
{
    const uint32_t low = (uint32_t)bits;
    float narrow = 0;
    double wide = 0;
    memcpy(&narrow, &low, sizeof narrow);
    memcpy(&wide, &bits, sizeof wide);
    return type == WM_F32 ? (double)narrow : wide;
}

/* CPUs disagree on which NaN an operation makes, so every NaN becomes the one that the GPU makes
 * from numbers. */
static WM_ALWAYS_INLINE uint64_t wm_real_to_bits(wm_type type, double value)
{
    const float narrow = (float)value;
    uint32_t low = 0;
    uint64_t bits = 0;
    memcpy(&low, &narrow, sizeof low);
    memcpy(&bits, &value, sizeof bits);
    if (isnan(value))
        return type == WM_F32 ? INT32_MAX : UINT64_MAX << 51;
    return type == WM_F32 ? low : bits;
}

/* Only in double precision does the GPU pass on an operand's NaN, made quiet. */
static WM_ALWAYS_INLINE uint64_t wm_real_pass_nan(wm_type type, uint64_t operand, uint64_t result)
{
    const bool passes = type == WM_F64 && isnan(wm_real_from_bits(type, operand)) &&
                        isnan(wm_real_from_bits(type, result));
    return passes ? operand | UINT64_C(1) << 51 : result;
}

/* As on the GPU, a number wins over a NaN, and -0 is below +0. */
static WM_ALWAYS_INLINE double wm_real_least(double x, double y)
{
    return x < y || isnan(y) || (x == y && signbit(x)) ? x : y;
}

static WM_ALWAYS_INLINE double wm_real_number(wm_opcode op, double x, double y)
{
    switch (op) {
    case WM_IR_ADD:
        return x + y;
    case WM_IR_SUB:
        return x - y;
    case WM_IR_MUL:
        return x * y;
    case WM_IR_DIV:
        return x / y;
    case WM_IR_REM:
        return fmod(x, y);
    case WM_IR_MIN:
        return wm_real_least(x, y);
    case WM_IR_MAX:
        return -wm_real_least(-x, -y);
    case WM_IR_NEG:
        return -x;
    case WM_IR_ABS:
        return fabs(x);
    case WM_IR_SQRT:
        return sqrt(x);
    case WM_IR_FLOOR:
        return floor(x);
    case WM_IR_CEIL:
        return ceil(x);
    default:
        return x;
    }
}

/* A double has more than twice a float's digits, so rounding its result again is exact. */
static WM_ALWAYS_INLINE uint64_t wm_real_op(wm_opcode op, wm_type type, uint64_t a, uint64_t b)
{
    const double x = wm_real_from_bits(type, a);
    const double y = wm_real_from_bits(type, b);
    if (wm_opcode_compares(op))
        return op == WM_IR_EQ ? x == y : op == WM_IR_NE ? x != y : op == WM_IR_LT ? x < y : x <= y;
    const uint64_t result = wm_real_to_bits(type, wm_real_number(op, x, y));
    /* Of two NaNs the second wins, but in a division. */
    return op == WM_IR_DIV ? wm_real_pass_nan(type, a, wm_real_pass_nan(type, b, result))
                           : wm_real_pass_nan(type, b, wm_real_pass_nan(type, a, result));
}

static WM_ALWAYS_INLINE uint64_t wm_real_fma(wm_type type, uint64_t a, uint64_t b, uint64_t c)
{
    const double x = wm_real_from_bits(type, a);
    const double y = wm_real_from_bits(type, b);
    const double z = wm_real_from_bits(type, c);
    const double sum = type == WM_F32 ? fmaf((float)x, (float)y, (float)z) : fma(x, y, z);
    const uint64_t result = wm_real_to_bits(type, sum);
    return wm_real_pass_nan(type, b, wm_real_pass_nan(type, c, wm_real_pass_nan(type, a, result)));
}

/* Truncates and saturates. Here `from` may be any float type. */
static WM_ALWAYS_INLINE uint64_t wm_real_to_integer(wm_integer_form form, wm_type from,
                                                    double value)
{
    const uint64_t largest = form.mask ^ form.sign;
    if (isnan(value))
        return from == WM_F64 || form.bits == 64 ? form.mask ^ (form.mask >> 1) : 0;
    if (value >= (double)largest)
        return largest;
    if (value <= -(double)form.sign)
        return 0 - form.sign;
    return value < 0 ? 0 - (uint64_t)-value : (uint64_t)value;
}

#endif
