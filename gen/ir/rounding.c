#include "gen/ir/rounding.h"

#include <float.h>

enum { DOUBLE_DIGITS = 53, TOP_DIGIT = 125 /* leaves room for a carry */ };

typedef struct {
    int32_t fraction_bits, least_exponent; /* of a normal number */
    uint64_t largest;                      /* what is above it is infinity or a NaN */
    uint32_t padding;                      /* zeros that follow the fraction */
} format;

static const format *format_of(wm_type type)
{
    static const format formats[WM_TYPE_COUNT] = {
        [WM_F32] = {23, -126, 0x7f7fffff, 0}, [WM_F64] = {52, -1022, 0x7fefffffffffffff, 0},
        [WM_F16] = {10, -14, 0x7bff, 0},      [WM_BF16] = {7, -126, 0x7f7f, 0},
        [WM_TF32] = {10, -126, 0x3fbff, 13},  [WM_E4M3] = {3, -6, 0x7e, 0},
        [WM_E5M2] = {2, -14, 0x7b, 0}};
    return &formats[type];
}

static uint64_t sign_bit(wm_type type, bool negative)
{
    return (uint64_t)negative << (wm_type_bits(type) - 1);
}

/* `digits` is not zero. */
static int32_t top_digit(wm_uint128 digits)
{
    const uint64_t high = (uint64_t)(digits >> 64);
    return high ? 127 - __builtin_clzll(high) : 63 - __builtin_clzll((uint64_t)digits);
}

/* The same number with another exponent. Digits that fall off leave the last one set. */
static wm_uint128 digits_at(wm_unrounded value, int32_t exponent)
{
    const int32_t lost = exponent - value.exponent;
    if (lost <= 0)
        return value.digits << -lost;
    return lost > 127 ? 1 : value.digits >> lost | (value.digits << (128 - lost) != 0);
}

static int32_t magnitude(wm_unrounded value)
{
    return value.exponent + top_digit(value.digits);
}

/* `x` is finite. */
static wm_unrounded unrounded_of(double x)
{
    int exponent = 0;
    const double fraction = frexp(fabs(x), &exponent);
    return (wm_unrounded){(uint64_t)(fraction * 0x1p53), exponent - DOUBLE_DIGITS, signbit(x) != 0};
}

static wm_unrounded sum(wm_unrounded a, wm_unrounded b, uint32_t mode)
{
    const bool rounds_down = (mode & WM_ROUNDING_MASK) == WM_ROUND_DOWN;
    if (!a.digits && !b.digits)
        return (wm_unrounded){.negative = a.negative == b.negative ? a.negative : rounds_down};
    if (!a.digits || !b.digits)
        return a.digits ? a : b;
    const int32_t exponent = WM_MAX(magnitude(a), magnitude(b)) - TOP_DIGIT;
    const wm_uint128 x = digits_at(a, exponent);
    const wm_uint128 y = digits_at(b, exponent);
    if (a.negative == b.negative)
        return (wm_unrounded){x + y, exponent, a.negative};
    if (x == y)
        return (wm_unrounded){.negative = rounds_down};
    return x > y ? (wm_unrounded){x - y, exponent, a.negative}
                 : (wm_unrounded){y - x, exponent, b.negative};
}

wm_unrounded wm_unrounded_fma(double x, double y, double z, uint32_t mode)
{
    const wm_unrounded a = unrounded_of(x);
    const wm_unrounded b = unrounded_of(y);
    const wm_unrounded product = {a.digits * b.digits, a.exponent + b.exponent,
                                  a.negative != b.negative};
    return sum(product, unrounded_of(z), mode);
}

wm_unrounded wm_unrounded_quotient(double x, double y)
{
    const wm_unrounded a = unrounded_of(x);
    const wm_unrounded b = unrounded_of(y);
    const wm_uint128 dividend = a.digits << 64;
    return (wm_unrounded){dividend / b.digits | (dividend % b.digits != 0),
                          a.exponent - 64 - b.exponent, a.negative != b.negative};
}

wm_unrounded wm_unrounded_root(double x)
{
    const wm_unrounded a = unrounded_of(x);
    const int32_t exponent = a.exponent - 64 - (a.exponent % 2 != 0);
    const wm_uint128 square = digits_at(a, exponent);
    uint64_t root = 0;
    for (uint64_t digit = UINT64_C(1) << 63; digit; digit >>= 1)
        if ((wm_uint128)(root | digit) * (root | digit) <= square)
            root |= digit;
    return (wm_unrounded){root | ((wm_uint128)root * root != square), exponent / 2, false};
}

/* `quarters` is a magnitude with two digits too many. */
static bool rounds_away(uint32_t mode, bool negative, uint64_t quarters)
{
    const uint64_t rest = quarters & 3;
    switch (mode & WM_ROUNDING_MASK) {
    case WM_ROUND_TO_ZERO:
        return false;
    case WM_ROUND_DOWN:
        return rest && negative;
    case WM_ROUND_UP:
        return rest && !negative;
    case WM_ROUND_TIES_AWAY:
        return rest >= 2;
    default:
        return rest == 3 || (rest == 2 && quarters & 4);
    }
}

static uint64_t beyond_largest(wm_type type, uint32_t mode, bool negative, bool is_infinite)
{
    const format *f = format_of(type);
    const uint64_t bits = f->largest + (is_infinite && !(mode & WM_MODE_FINITE));
    return sign_bit(type, negative) | bits << f->padding;
}

uint64_t wm_float_round(wm_type type, uint32_t mode, wm_unrounded value)
{
    const format *f = format_of(type);
    const uint64_t sign = sign_bit(type, value.negative);
    if (!value.digits)
        return sign;
    /* The GPU rounds as if exponents had no floor, and then flushes what is below it. */
    const int32_t lowest = f->least_exponent - (mode & WM_MODE_FLUSH ? 1 : 0);
    const int32_t exponent = WM_MAX(magnitude(value), lowest);
    const uint64_t quarters = (uint64_t)digits_at(value, exponent - f->fraction_bits - 2);
    const uint64_t digits = (quarters >> 2) + rounds_away(mode, value.negative, quarters);
    if (exponent < f->least_exponent)
        return sign | (digits >> (f->fraction_bits + 1)) << f->fraction_bits << f->padding;
    /* The leading digit, and a carry out of the fraction, each add one to the exponent's field. */
    const wm_uint128 bits =
        ((wm_uint128)(exponent - f->least_exponent) << f->fraction_bits) + digits;
    if (bits > f->largest)
        return beyond_largest(type, mode, value.negative, rounds_away(mode, value.negative, 3));

    return sign | (uint64_t)bits << f->padding;
}

uint64_t wm_float_encode(wm_type type, uint32_t mode, double value)
{
    const uint32_t harmless = fabs(value) >= FLT_MIN ? WM_MODE_FLUSH : 0;
    if ((mode & ~harmless) == WM_ROUND_TO_EVEN && !wm_type_is_short_float(type))
        return wm_real_to_bits(type, value);
    if (isnan(value) && type == WM_F64)
        return wm_real_to_bits(type, value);
    if (isnan(value))
        return (sign_bit(type, true) - 1) & ~wm_low_bits(format_of(type)->padding);
    return isinf(value) ? beyond_largest(type, mode, value < 0, true)
                        : wm_float_round(type, mode, unrounded_of(value));
}

static double decode_magnitude(wm_type type, uint64_t bits)
{
    const format *f = format_of(type);
    if (bits > f->largest)
        return bits == f->largest + 1 && type != WM_E4M3 ? INFINITY : NAN;
    const uint64_t above_least = WM_MAX(bits >> f->fraction_bits, 1) - 1;
    return ldexp((double)(bits - (above_least << f->fraction_bits)),
                 (int32_t)above_least + f->least_exponent - f->fraction_bits);
}

double wm_float_decode(wm_type type, uint32_t mode, uint64_t bits)
{
    if (!wm_type_is_short_float(type)) {
        const double value = wm_real_from_bits(type, bits);
        const double least = type == WM_F32 ? FLT_MIN : DBL_MIN;
        return mode & WM_MODE_FLUSH && fabs(value) < least ? copysign(0, value) : value;
    }
    const format *f = format_of(type);
    const uint64_t sign = sign_bit(type, true);
    const uint64_t rest = (bits & (sign - 1)) >> f->padding;
    const bool flushed = mode & WM_MODE_FLUSH && rest >> f->fraction_bits == 0;
    const double value = flushed ? 0 : decode_magnitude(type, rest);
    return bits & sign ? -value : value;
}

uint64_t wm_float_carry_nan(wm_type type, wm_type from, uint64_t bits)
{
    const format *f = format_of(type);
    const uint64_t fraction = bits << (64 - format_of(from)->fraction_bits) | UINT64_C(1) << 63;
    return sign_bit(type, bits & sign_bit(from, true)) | (f->largest + 1) |
           fraction >> (64 - f->fraction_bits);
}
