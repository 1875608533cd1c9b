#include "tests/support/ptx_numbers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/harness.h"

number_type number_type_named(wm_span word)
{
    static const struct {
        const char *name;
        number_type type;
    } floats[] = {{"f16", {16, 1, true, 5, 10}},  {"bf16", {16, 1, true, 8, 7}},
                  {"f32", {32, 1, true, 8, 23}},  {"tf32", {32, 1, true, 8, 10}},
                  {"f64", {64, 1, true, 11, 52}}, {"e4m3", {8, 1, true, 4, 3}},
                  {"e5m2", {8, 1, true, 5, 2}}};
    number_type type = {0};
    const bool is_pair = word.length > 2 && memcmp(word.start + word.length - 2, "x2", 2) == 0;
    word.length -= is_pair ? 2 : 0;
    for (size_t i = 0; i < WM_ARRAY_LEN(floats); i++)
        if (wm_span_is(word, floats[i].name))
            type = floats[i].type;
    if (word.length > 1 && strchr("bsu", word.start[0]) &&
        strspn(word.start + 1, "0123456789") == word.length - 1)
        type = (number_type){.bits = (uint32_t)strtoul(word.start + 1, NULL, 10),
                             .is_signed = word.start[0] == 's'};
    type.elements = is_pair ? 2 : 1;
    return type;
}

int128 integer_of(number_type type, uint64_t bits)
{
    const int128 size = (int128)1 << type.bits;
    const int128 value = bits % size;
    return type.is_signed && value >= size / 2 ? value - size : value;
}

int128 clamp_to(number_type type, int128 value)
{
    const int128 size = (int128)1 << type.bits;
    const int128 least = type.is_signed ? -size / 2 : 0;
    return WM_MAX(least, WM_MIN(value, least + size - 1));
}

static int32_t bias(number_type type)
{
    return (1 << (type.exponent_bits - 1)) - 1;
}

/* Only tf32 has any. */
static uint32_t unused_bits(number_type type)
{
    return type.bits - (uint32_t)(1 + type.exponent_bits + type.fraction_bits);
}

/* e4m3 has no infinity and only one NaN, and uses the room for numbers. */
static bool has_infinity(number_type type)
{
    return type.exponent_bits != 4;
}

double least_normal(number_type type)
{
    return ldexp(1, 1 - bias(type));
}

double largest_finite(number_type type)
{
    return has_infinity(type) ? ldexp(2 - ldexp(1, -type.fraction_bits), bias(type)) : 448;
}

double real_of(number_type type, uint64_t bits)
{
    const uint64_t one = UINT64_C(1) << type.fraction_bits;
    const uint64_t fraction = (bits >> unused_bits(type)) % one;
    const int32_t exponent =
        (int32_t)((bits >> unused_bits(type)) / one % (1U << type.exponent_bits));
    double size = ldexp((double)(exponent ? one + fraction : fraction),
                        WM_MAX(exponent, 1) - bias(type) - type.fraction_bits);
    if (size > largest_finite(type))
        size = fraction ? NAN : INFINITY;
    return bits >> (type.bits - 1) & 1 ? -size : size;
}

uint64_t bits_of(number_type type, double value)
{
    if (isnan(value))
        return wm_low_bits(type.bits - 1);
    const double size = fabs(value);
    uint64_t bits = wm_low_bits((uint32_t)type.exponent_bits) << type.fraction_bits;
    if (size <= largest_finite(type)) {
        const int32_t exponent = ilogb(fmax(size, least_normal(type)));
        bits = ((uint64_t)(exponent + bias(type) - 1) << type.fraction_bits) +
               (uint64_t)ldexp(size, type.fraction_bits - exponent);
    }
    return (uint64_t)(signbit(value) != 0) << (type.bits - 1) | bits << unused_bits(type);
}

static uint64_t test_real(number_type type, uint32_t nth, uint64_t *seed)
{
    static const double borders[] = {0x1p-149, 0x1p-126, 0x1p-24, 0x1p-14, 0x1p-9,
                                     127.5,    255.5,    464,     61440,   65520,
                                     0x1p31,   0x1p32,   0x1p63,  0x1p64,  0x1p128};
    const uint64_t normal = bits_of(type, least_normal(type));
    const uint64_t one = bits_of(type, 1);
    const uint64_t infinity = bits_of(type, INFINITY);
    const uint64_t edges[EDGE_VALUES / 2] = {0,
                                             1,
                                             normal - 1,
                                             normal,
                                             bits_of(type, 0.5),
                                             one - 1,
                                             one,
                                             one + 1,
                                             bits_of(type, 1.5),
                                             bits_of(type, 2.5),
                                             infinity - 1,
                                             infinity,
                                             infinity + 1,
                                             bits_of(type, NAN)};
    const uint64_t sign = (uint64_t)(nth % 2) << (type.bits - 1);
    if (nth < EDGE_VALUES)
        return sign | edges[nth / 2];
    const uint64_t any = random_next(seed);
    const uint32_t zeros = random_below(seed, (uint32_t)type.fraction_bits);
    const uint32_t pick = random_below(seed, 64);
    if (pick < WM_ARRAY_LEN(borders))
        return sign ^ (bits_of(type, borders[pick]) + any % 3 - 1);
    /* Few digits make ties and exact results. */
    return pick < 48 ? sign ^ (one - 4 * normal + (any % (12 * normal) >> zeros << zeros)) : any;
}

static uint64_t test_integer(uint32_t bits, uint32_t nth, uint64_t *seed)
{
    const uint64_t top = UINT64_C(1) << (bits - 1);
    const uint64_t edges[EDGE_VALUES / 2] = {
        0, 1, 2, 7, 127, 128, 255, 256, 0x8000, 1 << 23, 0x7f80ff01, top / 2, top - 2, top - 1};
    if (nth < EDGE_VALUES)
        return nth % 2 ? ~edges[nth / 2] : edges[nth / 2];
    const uint64_t any = random_next(seed);
    const uint32_t shift = random_below(seed, 2 * bits);
    return (shift < bits ? any & wm_low_bits(shift) : any) ^ (nth % 2 ? UINT64_MAX : 0);
}

uint64_t test_value(number_type type, uint32_t nth, uint64_t *seed)
{
    uint64_t value = 0;
    for (uint32_t i = 0; i < type.elements; i++) {
        const uint32_t own = i ? random_below(seed, 2 * EDGE_VALUES) : nth;
        const uint64_t element =
            type.exponent_bits ? test_real(type, own, seed) : test_integer(type.bits, own, seed);
        value |= (element & wm_low_bits(type.bits)) << i * type.bits;
    }
    return value;
}
