#include "gen/ir/reals.h"

#include <float.h>

#include "gen/ir/rounding.h"
#include "gen/ir/series.h"

static bool is_ordinary(double x)
{
    return isfinite(x) && x != 0;
}

static uint64_t fused(wm_type type, uint32_t mode, double x, double y, double z)
{
    if (!isfinite(x) || !isfinite(y) || !isfinite(z))
        return wm_float_encode(type, mode, fma(x, y, z));
    /* Fast-math code flushes everywhere, but seldom has anything to flush. */
    if (type == WM_F32 && mode == WM_MODE_FLUSH) {
        const float sum = fmaf((float)x, (float)y, (float)z);
        if (fabsf(sum) > FLT_MIN)
            return wm_real_to_bits(type, sum);
    }
    return wm_float_round(type, mode, wm_unrounded_fma(x, y, z, mode));
}

static double whole(double x, uint32_t mode)
{
    switch (mode & WM_ROUNDING_MASK) {
    case WM_ROUND_TO_ZERO:
        return trunc(x);
    case WM_ROUND_DOWN:
        return floor(x);
    case WM_ROUND_UP:
        return ceil(x);
    default:
        return nearbyint(x);
    }
}

static double in_double(wm_opcode op, uint32_t mode, double x, double y)
{
    switch (op) {
    case WM_IR_QUOTIENT:
        return x / y;
    case WM_IR_ROOT:
        return sqrt(x);
    case WM_IR_RSQRT:
        return 1 / sqrt(x);
    case WM_IR_SIN:
        return wm_series_sin(x);
    case WM_IR_COS:
        return wm_series_cos(x);
    case WM_IR_LOG2:
        return wm_series_log2(x);
    case WM_IR_EXP2:
        return wm_series_exp2(x);
    case WM_IR_TANH:
        return wm_series_tanh(x);
    default:
        return whole(x, mode);
    }
}

static uint64_t rounded(wm_opcode op, wm_type type, uint32_t mode, double x, double y, double z)
{
    /* Adding this zero changes no product, not even the sign of a zero one. */
    const double nothing = (mode & WM_ROUNDING_MASK) == WM_ROUND_DOWN ? 0.0 : -0.0;
    if (op == WM_IR_FMA)
        return fused(type, mode, x, y, z);
    if (op == WM_IR_SUM)
        return fused(type, mode, x, 1, y);
    if (op == WM_IR_PRODUCT)
        return fused(type, mode, x, y, nothing);
    if (op == WM_IR_QUOTIENT && mode != WM_ROUND_TO_EVEN && is_ordinary(x) && is_ordinary(y))
        return wm_float_round(type, mode, wm_unrounded_quotient(x, y));
    if (op == WM_IR_ROOT && mode & WM_ROUNDING_MASK && is_ordinary(x) && x > 0)
        return wm_float_round(type, mode, wm_unrounded_root(x));
    return wm_float_encode(type, mode, in_double(op, mode, x, y));
}

static uint64_t clamped(wm_type type, uint32_t mode, uint64_t bits)
{
    if (!(mode & (WM_MODE_UNIT | WM_MODE_NOT_NEGATIVE)))
        return bits;
    const double x = wm_float_decode(type, 0, bits);
    if (x <= 0 || (isnan(x) && mode & WM_MODE_UNIT))
        return 0;
    return x > 1 && mode & WM_MODE_UNIT ? wm_float_encode(type, 0, 1) : bits;
}

uint64_t wm_real_rounded(wm_opcode op, wm_type type, uint32_t mode, uint64_t a, uint64_t b,
                         uint64_t c)
{
    if (op == WM_IR_FMA && mode == WM_ROUND_TO_EVEN && !wm_type_is_short_float(type))
        return wm_real_fma(type, a, b, c);
    uint64_t result = rounded(op, type, mode, wm_float_decode(type, mode, a),
                              wm_float_decode(type, mode, b), wm_float_decode(type, mode, c));
    /* Of several NaNs, the last in this order wins. */
    const uint64_t order[] = {a, c, b, op == WM_IR_QUOTIENT ? a : b};
    for (size_t i = 0; type == WM_F64 && i < WM_ARRAY_LEN(order); i++)
        result = wm_real_pass_nan(type, order[i], result);
    return clamped(type, mode, result);
}

/* Going through a double would round a large integer twice. */
static uint64_t from_integer(wm_type type, wm_type from, uint32_t mode, uint64_t bits)
{
    const wm_integer_form form = wm_integer_form_of(from);
    const uint64_t magnitude = wm_integer_magnitude(form, bits);
    const bool negative = (bits & form.sign) != 0;
    if (magnitude >> 53)
        return wm_float_round(type, mode, (wm_unrounded){magnitude, 0, negative});
    return wm_float_encode(type, mode, negative ? -(double)magnitude : (double)magnitude);
}

/* Only the unit for doubles keeps a NaN's payload. */
static uint64_t between_floats(wm_type type, wm_type from, uint32_t mode, double value,
                               uint64_t bits)
{
    if (isnan(value) && (type == WM_F64 || from == WM_F64))
        return wm_float_carry_nan(type, from, bits);
    return wm_float_encode(type, mode, value);
}

uint64_t wm_real_convert(wm_type type, wm_type from, uint32_t mode, uint64_t bits)
{
    if (!wm_type_is_float(from))
        return wm_type_is_float(type) ? clamped(type, mode, from_integer(type, from, mode, bits))
                                      : wm_extend(from, bits);
    const double value = wm_float_decode(from, 0, bits);
    if (!wm_type_is_float(type))
        return wm_real_to_integer(wm_integer_form_of(type), from, whole(value, mode));
    return clamped(type, mode, between_floats(type, from, mode, value, bits));
}
