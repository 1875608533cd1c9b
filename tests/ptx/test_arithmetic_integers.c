#include <string.h>

#include "tests/support/harness.h"
#include "tests/support/ptx_families.h"

__extension__ typedef unsigned __int128 uint128;

#define WORDS "(u32/s32/u64/s64)"
#define INTEGERS "(u16/s16/u32/s32/u64/s64)"
#define INT32 "(u32/s32)"

static int128 value(const trial *t, uint64_t bits)
{
    return integer_of(t->types[0], bits);
}

static uint64_t result(const trial *t, int128 exact)
{
    return (uint64_t)(has(t, "sat") ? clamp_to(t->types[0], exact) : exact);
}

static uint64_t sum(trial *t)
{
    return result(t, has(t, "add") ? value(t, t->a) + value(t, t->b)
                                   : value(t, t->a) - value(t, t->b));
}

static uint64_t half_product(const trial *t)
{
    const uint128 product = (uint128)value(t, t->a) * (uint128)value(t, t->b);
    return (uint64_t)(has(t, "hi") ? product >> t->types[0].bits : product);
}

static uint64_t multiply_add(trial *t)
{
    return has(t, "wide") ? half_product(t) + t->c
                          : result(t, value(t, half_product(t)) + value(t, t->c));
}

static uint64_t multiply_24(trial *t)
{
    const number_type narrow = {.bits = 24, .is_signed = t->types[0].is_signed};
    const int128 product = integer_of(narrow, t->a) * integer_of(narrow, t->b);
    return result(t, value(t, (uint64_t)(has(t, "hi") ? product >> 16 : product)) + value(t, t->c));
}

static uint64_t distance(trial *t)
{
    const int128 difference = value(t, t->a) - value(t, t->b);
    return t->c + (uint64_t)(difference < 0 ? -difference : difference);
}

static uint64_t divide(trial *t)
{
    t->is_open = t->b == 0;
    if (t->is_open)
        return 0;
    return (uint64_t)(has(t, "div") ? value(t, t->a) / value(t, t->b)
                                    : value(t, t->a) % value(t, t->b));
}

static uint64_t sign(trial *t)
{
    return has(t, "neg") || value(t, t->a) < 0 ? 0 - t->a : t->a;
}

static uint64_t pick(trial *t)
{
    const uint64_t picked = (value(t, t->a) < value(t, t->b)) == has(t, "min") ? t->a : t->b;
    return has(t, "relu") && value(t, picked) < 0 ? 0 : picked;
}

static int128 part(number_type type, uint64_t packed, uint32_t bits, uint32_t index)
{
    type.bits = bits;
    return integer_of(type, packed >> index * bits);
}

static uint64_t dot_product(trial *t)
{
    const uint32_t count = has(t, "dp4a") ? 4 : 2;
    int128 total = t->c;
    for (uint32_t i = 0; i < count; i++)
        total += part(t->types[0], t->a, 32 / count, i) *
                 part(t->types[1], t->b, 8, has(t, "hi") ? i + 2 : i);
    return (uint64_t)total;
}

static void test_sums_products_and_quotients(void)
{
    static const family families[] = {
        {"(add/sub)." INTEGERS, "111", sum},
        {"(add/sub).sat.s32", "111", sum},
        {"add.(u16x2/s16x2)", "eee", sum},
        {"mul.(lo/hi)." INTEGERS, "111", multiply_add},
        {"mad.(lo/hi)." INTEGERS, "1111", multiply_add},
        {"mad.hi.sat.s32", "1111", multiply_add},
        {"mul.wide.(u16/s16/u32/s32)", "w11", multiply_add},
        {"mad.wide.(u16/s16/u32/s32)", "w11w", multiply_add},
        {"mul24.(lo/hi)." INT32, "111", multiply_24},
        {"mad24.(lo/hi)." INT32, "1111", multiply_24},
        {"mad24.hi.sat.s32", "1111", multiply_24},
        {"sad." INTEGERS, "1111", distance},
        {"(div/rem)." INTEGERS, "111", divide},
        {"(abs/neg).(s16/s32/s64)", "11", sign},
        {"(min/max).(u16/s16/u32/s32/u64/s64/u16x2/s16x2/relu.s32/relu.s16x2)", "eee", pick},
        {"(dp4a/dp2a.lo/dp2a.hi)." INT32 "." INT32, "uuuu", dot_product}};
    expect_families(families, WM_ARRAY_LEN(families));
}

/* a + b or a - b, or a * b + c; with the carry or borrow from e + e or 0 - e if it takes one in. */
static int128 chained(const trial *t, bool takes_carry)
{
    const uint32_t bits = t->types[0].bits;
    if (has(t, "sub") || has(t, "subc"))
        return (int128)t->a - t->b - (takes_carry && t->e != 0);
    const int128 carry = takes_carry ? t->e >> 31 : 0;
    return carry + (which(t, "mad madc") < 2 ? (int128)(half_product(t) & wm_low_bits(bits)) + t->c
                                             : (int128)t->a + t->b);
}

static uint64_t chain_value(trial *t)
{
    return (uint64_t)chained(t, which(t, "addc subc madc") < 3);
}

static uint64_t chain_carry(trial *t)
{
    return (uint64_t)(chained(t, which(t, "addc subc madc") < 3) >> t->types[0].bits);
}

static void test_carries(void)
{
    static const family families[] = {
        {"(add/sub).cc." WORDS, "111", chain_value},
        {"mad.(lo/hi).cc." WORDS, "1111", chain_value},
        {"add.cc." WORDS " a, a, b; addc.u32 d, 0, 0;", "u11", chain_carry},
        {"sub.cc." WORDS " a, a, b; subc.u32 d, 0, 0;", "u11", chain_carry},
        {"mad.(lo/hi).cc." WORDS " a, a, b, c; addc.u32 d, 0, 0;", "u111", chain_carry},
        {"add.cc.u32 e, e, e;\naddc(/.cc)." WORDS " d, a, b;", "1111u", chain_value},
        {"sub.cc.u32 e, 0, e;\nsubc(/.cc)." WORDS " d, a, b;", "1111u", chain_value},
        {"add.cc.u32 e, e, e;\nmadc.(lo/hi)(/.cc)." WORDS " d, a, b, c;", "1111u", chain_value},
        {"add.cc.u32 e, e, e;\naddc.cc." WORDS " a, a, b; addc.u32 d, 0, 0;", "u111u", chain_carry},
        {"sub.cc.u32 e, 0, e;\nsubc.cc." WORDS " a, a, b; subc.u32 d, 0, 0;", "u111u", chain_carry},
        {"add.cc.u32 e, e, e;\nmadc.(lo/hi).cc." WORDS " a, a, b, c; addc.u32 d, 0, 0;", "u111u",
         chain_carry}};
    expect_families(families, WM_ARRAY_LEN(families));
}

static uint64_t convert(trial *t)
{
    return (uint64_t)value(t, result(t, integer_of(t->types[1], t->a)));
}

static uint64_t pack(trial *t)
{
    const uint32_t bits = t->types[0].bits;
    const uint64_t high = (uint64_t)clamp_to(t->types[0], (int32_t)t->a) & wm_low_bits(bits);
    const uint64_t low = (uint64_t)clamp_to(t->types[0], (int32_t)t->b) & wm_low_bits(bits);
    return (t->c << bits | high) << bits | low;
}

static void test_conversions(void)
{
    static const family families[] = {
        {"cvt(/.sat).(u8/s8/u16/s16/u32/s32/u64/s64).(u8/s8/u16/s16/u32/s32/u64/s64)", "12",
         convert},
        {"cvt.(u8/s8/u16/s16/u32/s32).(s8/u16/s32/u64)", "q2", convert},
        {"cvt.(s32/u64).(u8/s8/s16/u32/s32)", "1q", convert},
        {"cvt.pack.sat.(u16/s16).s32", "u22", pack},
        {"cvt.pack.sat.(u8/s8/u4/s4/u2/s2).s32.b32", "u223", pack}};
    expect_families(families, WM_ARRAY_LEN(families));
}

static int128 video_part(const trial *t, uint32_t operation, int128 a, int128 b)
{
    const int128 count = has(t, "wrap") ? b % 32 : WM_MIN(b, 32);
    const bool orders[] = {a == b, a != b, a<b, a <= b, a> b, a >= b};
    switch (operation) {
    case 0:
        return a + b;
    case 1:
        return a - b;
    case 2:
        return a > b ? a - b : b - a;
    case 3:
        return WM_MIN(a, b);
    case 4:
        return WM_MAX(a, b);
    case 5:
        return (a + b + (a + b < 0 ? -1 : 1)) / 2;
    case 6:
        return orders[which(t, "eq ne lt le gt ge")];
    default:
        return has(t, "vshl") ? a * ((int128)1 << count) : a >> count;
    }
}

static uint64_t video(trial *t)
{
    static const char *const names[] = {"vadd", "vsub", "vabs", "vmin", "vmax", "vavr", "vset"};
    uint32_t operation = 0;
    while (operation < WM_ARRAY_LEN(names) && strncmp(t->code, names[operation], 4) != 0)
        operation++;
    const char digit = strchr(t->code, '.')[-1];
    const number_type to = {.bits = digit == '4'   ? 8
                                    : digit == '2' ? 16
                                                   : 32,
                            .is_signed = t->types[0].is_signed};
    const number_type *from = t->types[2].bits ? t->types + 1 : t->types;
    uint64_t packed = 0;
    uint64_t total = t->c;
    for (uint32_t i = 0; i < 32 / to.bits; i++) {
        const int128 exact = video_part(t, operation, part(from[0], t->a, to.bits, i),
                                        part(from[1], t->b, to.bits, i));
        packed |= ((uint64_t)(has(t, "sat") ? clamp_to(to, exact) : exact) & wm_low_bits(to.bits))
                  << i * to.bits;
        total += (uint64_t)exact;
    }
    return has(t, "add") ? total : packed;
}

#define MIXED "(u32.u32.u32/s32.s32.s32/u32.s32.u32)"
static void test_video_instructions(void)
{
    static const family families[] = {
        {"(vadd/vsub/vabsdiff/vmin/vmax)." MIXED, "uuu", video},
        {"(vadd/vsub/vabsdiff/vmin/vmax)." MIXED ".add", "uuuu", video},
        {"(vadd/vsub/vabsdiff/vmin/vmax/vavrg)(2/4)." MIXED "(/.sat/.add)", "uuuu", video},
        {"vset(2/4).(u32.u32/s32.u32).(eq/ne/lt/le/gt/ge)(/.add)", "uuuu", video},
        {"(vshl/vshr).u32." INT32 ".u32.(clamp/wrap)", "uun", video},
        {"(vshl/vshr).u32." INT32 ".u32.(clamp/wrap).add", "uunu", video}};
    expect_families(families, WM_ARRAY_LEN(families));
}

TEST_MAIN(TEST(test_sums_products_and_quotients), TEST(test_carries), TEST(test_conversions),
          TEST(test_video_instructions))
