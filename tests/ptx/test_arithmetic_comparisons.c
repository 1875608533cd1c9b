#include <math.h>

#include "tests/support/harness.h"
#include "tests/support/ptx_families.h"

#define ORDERS "(eq/ne/lt/le/gt/ge)"
#define ALL_ORDERS "(eq/ne/lt/le/gt/ge/equ/neu/ltu/leu/gtu/geu/num/nan)"
#define SCALARS "(b16/s32/u64/f32/f64)"

static double flushed(const trial *t, number_type type, uint64_t bits)
{
    const double x = real_of(type, bits);
    return has(t, "ftz") && fabs(x) < least_normal(type) ? 0 : x;
}

static bool compare(const trial *t, number_type type, uint32_t element)
{
    const uint64_t a = t->a >> element * type.bits;
    const uint64_t b = t->b >> element * type.bits;
    if (!type.exponent_bits) {
        const int128 x = integer_of(type, a);
        const int128 y = integer_of(type, b);
        const bool results[] = {x == y, x != y, x<y, x <= y, x> y, x >= y};
        const uint32_t order = which(t, "eq ne lt le gt ge lo ls hi hs");
        return results[order < 6 ? order : order - 4];
    }
    const double x = flushed(t, type, a);
    const double y = flushed(t, type, b);
    const bool results[] = {x == y, x != y, x<y, x <= y, x> y, x >= y};
    const uint32_t order = which(t, "eq ne lt le gt ge equ neu ltu leu gtu geu nan num");
    if (isnan(x) || isnan(y))
        return order >= 6 && order <= 12;
    return order < 12 ? results[order % 6] : order == 13;
}

/* The codes that join with a predicate negate it. */
static uint64_t joined(const trial *t, bool holds)
{
    const bool results[] = {holds && !t->c, holds || !t->c, holds != !t->c, holds};
    return results[which(t, "and or xor")];
}

static uint64_t one_predicate(trial *t)
{
    return joined(t, compare(t, t->types[0], 0));
}

static uint64_t two_predicates(trial *t)
{
    const number_type type = t->types[0];
    return one_predicate(t) +
           2 * joined(t, type.elements == 2 ? compare(t, type, 1) : !compare(t, type, 0));
}

static uint64_t truth_value(trial *t)
{
    const number_type to = t->types[0];
    const uint64_t truth = to.exponent_bits ? bits_of(to, 1) : UINT64_MAX;
    const uint64_t low = joined(t, compare(t, t->types[1], 0)) ? truth : 0;
    if (t->types[1].elements == 1)
        return low;
    return (joined(t, compare(t, t->types[1], 1)) ? truth << 16 : 0) | (low & UINT16_MAX);
}

static void test_comparisons(void)
{
    static const family families[] = {
        {"setp." ORDERS ".(u16/s16/u32/s32/u64/s64) d|q, a, b;", "p11", two_predicates},
        {"setp.(lo/ls/hi/hs).(u16/u32/u64)", "p11", one_predicate},
        {"setp.(eq/ne).(b16/b32/b64)", "p11", one_predicate},
        {"setp." ALL_ORDERS ".(f32/ftz.f32/f64/f16x2/ftz.f16x2/bf16x2) d|q, a, b;", "p11",
         two_predicates},
        {"setp." ALL_ORDERS ".(f16/ftz.f16/bf16)", "p11", one_predicate},
        {"setp.lt.(and/or/xor).(s32/f32/f16x2) d|q, a, b, !c;", "p11p", two_predicates},
        {"set.(eq/lt/ge).(u32/s32/f32/f16/bf16).(s16/u32/s64/f32/f64)", "122", truth_value},
        {"set.hi.u32.(u16/u64)", "122", truth_value},
        {"set.(le/neu/nan)(/.ftz).(u16.f16/f16.f16/s32.f32/f16x2.f16x2/u32.f16x2)", "122",
         truth_value},
        {"set.(le/neu).(s16.bf16/bf16x2.bf16x2/s32.bf16x2)", "122", truth_value},
        {"set.gt.(and/or/xor).(u32.s32/f32.f32/f16x2.f16x2) d, a, b, !c;", "122p", truth_value}};
    expect_families(families, WM_ARRAY_LEN(families));
}

static uint64_t selection(trial *t)
{
    if (has(t, "selp"))
        return t->c ? t->a : t->b;
    return (t->types[1].exponent_bits ? flushed(t, t->types[1], t->c) >= 0 : (int32_t)t->c >= 0)
               ? t->a
               : t->b;
}

static uint64_t class_holds(trial *t)
{
    const double x = real_of(t->types[0], t->a);
    const bool is_subnormal = x != 0 && fabs(x) < least_normal(t->types[0]);
    const bool results[] = {
        isfinite(x), isinf(x), !isnan(x), isnan(x), isfinite(x) && !is_subnormal, is_subnormal};
    return results[which(t, "finite infinite number notanumber normal")];
}

static void test_selections_and_classes(void)
{
    static const family families[] = {
        {"selp." SCALARS, "111p", selection},
        {"slct." SCALARS ".s32", "1112", selection},
        {"slct(/.ftz)." SCALARS ".f32", "1112", selection},
        {"testp.(finite/infinite/number/notanumber/normal/subnormal).(f32/f64)", "p1",
         class_holds}};
    expect_families(families, WM_ARRAY_LEN(families));
}

TEST_MAIN(TEST(test_comparisons), TEST(test_selections_and_classes))
