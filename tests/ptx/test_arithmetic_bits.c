/* The expectations go bit by bit, as the ISA's definitions do. */
#include <stdlib.h>
#include <string.h>

#include "tests/support/harness.h"
#include "tests/support/ptx_families.h"

#define BITS "(b16/b32/b64)"
#define WORDS "(u32/s32/u64/s64)"

static uint64_t bit(uint64_t value, uint64_t place)
{
    return value >> place & 1;
}

static uint32_t width(const trial *t)
{
    return t->types[0].bits;
}

static uint64_t logic(trial *t)
{
    const uint64_t results[] = {
        t->a & t->b, t->a | t->b, t->a ^ t->b, has(t, "pred") ? !t->a : ~t->a, t->a == 0, t->a};
    return results[which(t, "and or xor not cnot")];
}

static uint64_t by_table(trial *t)
{
    const uint64_t table = strtoul(strstr(t->code, "0x"), NULL, 16);
    uint64_t d = 0;
    for (uint32_t i = 0; i < 32; i++)
        d |= bit(table, 4 * bit(t->a, i) + 2 * bit(t->b, i) + bit(t->c, i)) << i;
    return d;
}

static uint64_t table_predicate(trial *t)
{
    return has(t, "and") ? by_table(t) && t->e : by_table(t) || t->e;
}

static void test_logic(void)
{
    static const family families[] = {
        {"(and/or/xor)." BITS, "111", logic},
        {"(not/cnot)." BITS, "11", logic},
        {"(and/or/xor).pred", "ppp", logic},
        {"(not/mov).pred", "pp", logic},
        {"lop3.b32 d, a, b, c, 0x(0/1/2/3/4/5/6/7/8/9/a/b/c/d/e/f)(0/6/8/a/d/f);", "1111",
         by_table},
        {"lop3.(and/or).b32 _|d, a, b, c, 0x80, e;", "p111p", table_predicate}};
    expect_families(families, WM_ARRAY_LEN(families));
}

static uint64_t shift(trial *t)
{
    const uint64_t count = WM_MIN(t->b, width(t));
    if (has(t, "shl"))
        return count == 64 ? 0 : t->a << count;
    return (uint64_t)(integer_of(t->types[0], t->a) >> count);
}

static uint64_t limited(const trial *t, uint64_t count)
{
    return has(t, "wrap") ? count % 32 : WM_MIN(count, 32);
}

static uint64_t funnel(trial *t)
{
    const uint64_t both = t->b << 32 | t->a;
    return has(t, "l") ? both << limited(t, t->c) >> 32 : both >> limited(t, t->c);
}

static uint64_t field(const trial *t, uint64_t place, uint64_t length)
{
    const bool fills =
        t->types[0].is_signed && length && bit(t->a, WM_MIN(place + length, width(t)) - 1);
    uint64_t d = 0;
    for (uint32_t i = 0; i < width(t); i++)
        d |= (i < length && place + i < width(t) ? bit(t->a, place + i) : fills) << i;
    return d;
}

static uint64_t extract(trial *t)
{
    t->is_open = width(t) == 64 && (t->b | t->c) > 255;
    return field(t, t->b % 256, t->c % 256);
}

static uint64_t extend(trial *t)
{
    return field(t, 0, limited(t, t->b));
}

static uint64_t insert(trial *t)
{
    const uint64_t place = t->c % 256;
    uint64_t d = 0;
    t->is_open = width(t) == 64 && (t->c | t->e) > 255;
    for (uint32_t i = 0; i < width(t); i++)
        d |= (i >= place && i - place < t->e % 256 ? bit(t->a, i - place) : bit(t->b, i)) << i;
    return d;
}

static uint64_t mask(trial *t)
{
    const uint64_t first = limited(t, t->a);
    const uint64_t end = WM_MIN(first + limited(t, t->b), 32);
    return (UINT64_C(1) << end) - (UINT64_C(1) << first);
}

static void test_shifts_and_fields(void)
{
    static const family families[] = {{"(shl/shr)." BITS, "11n", shift},
                                      {"shr.(u16/s16/u32/s32/u64/s64)", "11n", shift},
                                      {"shf.(l/r).(clamp/wrap).b32", "111n", funnel},
                                      {"bfe." WORDS, "11nn", extract},
                                      {"bfi.(b32/b64)", "111nn", insert},
                                      {"bmsk.(clamp/wrap).b32", "1nn", mask},
                                      {"szext.(clamp/wrap).(u32/s32)", "11n", extend}};
    expect_families(families, WM_ARRAY_LEN(families));
}

static uint64_t scan(trial *t)
{
    const uint32_t top = width(t) - 1;
    const uint64_t sign = t->types[0].is_signed ? bit(t->a, top) : 0;
    uint64_t ones = 0;
    uint64_t reversed = 0;
    uint32_t highest = UINT32_MAX;
    for (uint32_t i = 0; i <= top; i++) {
        ones += bit(t->a, i);
        reversed |= bit(t->a, i) << (top - i);
        highest = bit(t->a, i) != sign ? i : highest;
    }
    const uint64_t results[] = {ones, reversed, top - highest,
                                highest == UINT32_MAX ? highest : top - highest, highest};
    return results[which(t, "popc brev clz shiftamt")];
}

static uint64_t nth_set_bit(trial *t)
{
    const int64_t offset = (int32_t)t->c;
    int64_t wanted = llabs(offset);
    t->is_open = t->b > 31;
    if (offset == 0)
        return !t->is_open && bit(t->a, t->b) ? t->b : UINT32_MAX;
    for (int64_t place = (int64_t)t->b; place >= 0 && place<32; place += offset> 0 ? 1 : -1)
        if (bit(t->a, (uint64_t)place) && --wanted == 0)
            return (uint64_t)place;
    return UINT32_MAX;
}

static uint64_t permute(trial *t)
{
    const uint64_t k = t->c % 4;
    uint64_t d = 0;
    for (uint64_t i = 0; i < 4; i++) {
        const uint64_t sources[] = {k + i,
                                    (k - i) % 8,
                                    k,
                                    WM_MAX(i, k),
                                    WM_MIN(i, k),
                                    k % 2 * 2 + i % 2,
                                    t->c >> 4 * i & 15};
        const uint64_t source = sources[which(t, "f4e b4e rc8 ecl ecr rc16")];
        const uint8_t byte = (uint8_t)((source % 8 < 4 ? t->a : t->b) >> source % 4 * 8);
        d |= (uint64_t)(source < 8 ? byte : byte < 128 ? 0 : 255) << 8 * i;
    }
    return d;
}

static void test_counting_and_permuting(void)
{
    static const family families[] = {
        {"(popc/clz).(b32/b64)", "u1", scan},
        {"brev.(b32/b64)", "11", scan},
        {"bfind(/.shiftamt)." WORDS, "u1", scan},
        {"fns.b32", "11nn", nth_set_bit},
        {"prmt.b32(/.f4e/.b4e/.rc8/.ecl/.ecr/.rc16)", "1111", permute}};
    expect_families(families, WM_ARRAY_LEN(families));
}

static uint64_t two_halves(trial *t)
{
    return t->b << width(t) / 2 | t->a;
}

static uint64_t four_quarters(trial *t)
{
    const uint32_t bits = width(t) / 4;
    const uint64_t part = wm_low_bits(bits);
    return ((t->e & part) << bits | (t->c & part)) << 2 * bits | (t->b & part) << bits |
           (t->a & part);
}

static uint64_t upper_half(trial *t)
{
    return t->a >> width(t) / 2;
}

static uint64_t second_source(trial *t)
{
    return t->b;
}

static void test_moves(void)
{
    static const family families[] = {
        {"mov.(b16/b32/b64/u16/s32/u64/f32/f64)", "11", logic},
        {"mov.b32 {d}, {a};", "11", logic},
        {"mov.(b32/b64) d, {a, b};", "1hh", two_halves},
        {"mov.(b32/b64) {d, _}, a;", "h1", logic},
        {"mov.(b32/b64) {_, d}, a;", "h1", upper_half},
        {"mov.b64 %rd9, 0; { .reg .b16 x<4>; cvt.u16.u32 x0, a; cvt.u16.u32 x1, b;"
         "cvt.u16.u32 x2, c; cvt.u16.u32 x3, e; mov.b64 d, {x0, x1, x2, x3}; }",
         "1uuuu", four_quarters},
        {"mov.b32 d, 0; { .reg .b8 x<4>; mov.b32 {x0, x1, x2, x3}, a; mov.b32 d, {x0, x1, x2, x3}; "
         "}",
         "11", logic},
        {"mov.v2.b32 {a, b}, {b, a}; mov.b32 d, a;", "111", second_source},
        {"mov.v2.b32 {a, b}, {b, a}; mov.b32 d, b;", "111", logic}};
    expect_families(families, WM_ARRAY_LEN(families));
}

TEST_MAIN(TEST(test_logic), TEST(test_shifts_and_fields), TEST(test_counting_and_permuting),
          TEST(test_moves))
