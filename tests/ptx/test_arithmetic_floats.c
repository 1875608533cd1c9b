/* The expectations come from the CPU's own arithmetic, in the rounding mode that is asked for. */
#include <fenv.h>
#include <math.h>
#include <string.h>

#include "tests/support/harness.h"
#include "tests/support/ptx_families.h"

#define ROUNDED "(rn/rz/rm/rp)"
#define WHOLE "(rni/rzi/rmi/rpi)"
#define INTEGERS "(u8/s8/u16/s16/u32/s32/u64/s64)"
#define CLAMPS "(/.ftz)(/.sat)"
#define SIGNLESS "(f32/ftz.f32/f64/f16/ftz.f16/f16x2/bf16/bf16x2)"

typedef enum {
    ADD,
    SUB,
    MUL,
    FMA,
    MAD,
    DIV,
    RCP,
    SQRT,
    FROM_SIGNED,
    FROM_UNSIGNED,
    SAME
} operation;

typedef struct {
    operation op;
    double x, y, z;
    uint64_t whole;
} problem;

static int rounding_of(const trial *t)
{
    static const int modes[] = {FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD, FE_TONEAREST};
    return modes[WM_MIN(which(t, "rz rm rp"), which(t, "rzi rmi rpi"))];
}

static double solve(const volatile problem *p)
{
    switch (p->op) {
    case ADD:
        return p->x + p->y;
    case SUB:
        return p->x - p->y;
    case MUL:
        return p->x * p->y;
    case FMA:
    case MAD:
        return fma(p->x, p->y, p->z);
    case DIV:
        return p->x / p->y;
    case RCP:
        return 1 / p->x;
    case SQRT:
        return sqrt(p->x);
    case FROM_SIGNED:
        return (double)(int64_t)p->whole;
    case FROM_UNSIGNED: /* clang converts by subtracting, which rounds 0 down to -0 */
        return p->whole ? (double)p->whole : 0;
    default:
        return p->x;
    }
}

/* `volatile` keeps the compiler from moving the work out of the mode's reach. */
static double solve_in_mode(volatile problem p, int mode)
{
    if (mode == FE_TONEAREST)
        return solve(&p);
    fesetround(mode);
    const volatile double result = solve(&p);
    fesetround(FE_TONEAREST);
    return result;
}

/* Of the two doubles around an inexact result, the odd one can be rounded again without harm. */
static double solve_to_odd(const trial *t, problem p)
{
    const double below = solve_in_mode(p, FE_DOWNWARD);
    const double above = solve_in_mode(p, FE_UPWARD);
    uint64_t bits = 0;
    memcpy(&bits, &below, sizeof bits);
    return below == above ? solve_in_mode(p, rounding_of(t)) : bits % 2 ? below : above;
}

static double to_whole(const trial *t, double x)
{
    const int mode = rounding_of(t);
    if (mode == FE_TONEAREST)
        return has(t, "rna") ? round(x) : rint(x);
    return mode == FE_DOWNWARD ? floor(x) : mode == FE_UPWARD ? ceil(x) : trunc(x);
}

static double to_type(const trial *t, number_type type, double x, bool flushes)
{
    if (!isfinite(x) || x == 0 || type.bits == 64)
        return x;
    const int32_t unit =
        ilogb(flushes ? x : fmax(fabs(x), least_normal(type))) - type.fraction_bits;
    const double value = ldexp(to_whole(t, ldexp(x, -unit)), unit);
    if (flushes && fabs(value) < least_normal(type))
        return copysign(0, x);
    const bool stops_short = fabs(to_whole(t, copysign(0.75, x))) == 0;
    return stops_short ? copysign(fmin(fabs(value), largest_finite(type)), x) : value;
}

static uint64_t finish(const trial *t, problem p, bool flushes)
{
    const number_type type = t->types[0];
    double x = type.bits == 64 ? solve_in_mode(p, rounding_of(t)) : solve_to_odd(t, p);
    x = to_type(t, type, x, flushes);
    if (has(t, "satfinite") && fabs(x) > largest_finite(type))
        x = copysign(largest_finite(type), x);
    if (has(t, "relu") && x <= 0)
        x = 0;
    if (has(t, "sat"))
        x = x > 0 ? fmin(x, 1) : 0;
    return bits_of(type, x);
}

static double operand(number_type type, uint64_t bits, bool flushes)
{
    const double x = real_of(type, bits);
    return flushes && fabs(x) < least_normal(type) ? copysign(0, x) : x;
}

static double source(const trial *t, uint64_t bits)
{
    return operand(t->types[0], bits, has(t, "ftz"));
}

static uint64_t basic(trial *t)
{
    const problem p = {which(t, "add sub mul fma mad div rcp sqrt"), source(t, t->a),
                       source(t, t->b), source(t, t->c), 0};
    return finish(t, p, has(t, "ftz"));
}

static void test_correctly_rounded_operations(void)
{
    static const family families[] = {
        {"(add/sub/mul)(/.rn/.rz/.rm/.rp)" CLAMPS ".f32", "111", basic},
        {"(add/sub/mul)(/.rn/.rz/.rm/.rp).(f64/f32x2)", "eee", basic},
        {"(add/sub/mul)" CLAMPS ".(f16/f16x2)", "eee", basic},
        {"(add/sub/mul)(/.rn).(bf16/bf16x2)", "eee", basic},
        {"fma." ROUNDED CLAMPS ".f32", "1111", basic},
        {"(fma/mad)." ROUNDED ".(f32/f64)", "1111", basic},
        {"fma.(rn/rm.ftz).f32x2", "eeee", basic},
        {"fma.rn(/.ftz)(/.sat/.relu).(f16/f16x2)", "eeee", basic},
        {"fma.rn(/.relu).(bf16/bf16x2)", "eeee", basic},
        {"div." ROUNDED ".(f32/ftz.f32/f64)", "111", basic},
        {"(rcp/sqrt)." ROUNDED ".(f32/ftz.f32/f64)", "11", basic}};
    expect_families(families, WM_ARRAY_LEN(families));
    EXPECT_EQUAL("the rounding mode", fegetround(), FE_TONEAREST);
}

static uint64_t sign(trial *t)
{
    const double x = source(t, t->a);
    const double results[] = {-x, fabs(x),
                              copysign(source(t, t->b), t->a >> (t->types[0].bits - 1) ? -1 : 1)};
    return bits_of(t->types[0], results[which(t, "neg abs")]);
}

static double picked(const trial *t, double x, double y)
{
    if (isnan(x) || isnan(y))
        return has(t, "NaN") ? NAN : isnan(x) ? y : x;
    if (x == y)
        return (signbit(x) != 0) == has(t, "min") ? x : y;
    return (x < y) == has(t, "min") ? x : y;
}

static double picking_source(const trial *t, uint64_t bits)
{
    return has(t, "abs") ? fabs(source(t, bits)) : source(t, bits);
}

static uint64_t pick_of_two(trial *t)
{
    const double x = picked(t, picking_source(t, t->a), picking_source(t, t->b));
    return bits_of(t->types[0],
                   has(t, "xorsign") && (t->a ^ t->b) >> (t->types[0].bits - 1) ? -x : x);
}

static uint64_t pick_of_three(trial *t)
{
    return bits_of(t->types[0],
                   picked(t, real_of(t->types[0], pick_of_two(t)), picking_source(t, t->c)));
}

static void test_signs_and_extremes(void)
{
    static const family families[] = {
        {"(neg/abs)." SIGNLESS, "ee", sign},
        {"copysign.(f32/f64)", "111", sign},
        {"(min/max).f64", "111", pick_of_two},
        {"(min/max)(/.ftz)(/.NaN)(/.xorsign.abs).(f32/f16/f16x2)", "eee", pick_of_two},
        {"(min/max)(/.NaN)(/.xorsign.abs).(bf16/bf16x2)", "eee", pick_of_two},
        {"(min/max)(/.ftz)(/.NaN)(/.abs).f32", "1111", pick_of_three}};
    expect_families(families, WM_ARRAY_LEN(families));
}

static uint64_t approximation(trial *t)
{
    const double x = source(t, t->a);
    const double y = source(t, t->b);
    const double results[] = {sin(x),      cos(x),  x / y,   1 / x,  sqrt(x),
                              1 / sqrt(x), log2(x), exp2(x), tanh(x)};
    const uint32_t function = which(t, "sin cos div rcp sqrt rsqrt lg2 ex2");
    if (function < 2) /* only their absolute error is small, and only for small angles */
        t->is_open = isfinite(x) && (fabs(x) > 1000 || (x != 0 && fabs(results[function]) < 1e-3));
    t->slack = has(t, "div") ? 2 : 1;
    if (has(t, "div") && has(t, "approx") && fabs(y) > 0x1p126)
        return bits_of(t->types[0], x * copysign(0, y));
    if (has(t, "div") && has(t, "ftz")) /* its scaled operands may be flushed too */
        t->is_open = fabs(results[function]) < 0x1p-125;
    return finish(t, (problem){.op = SAME, .x = results[function]}, has(t, "ftz"));
}

static uint64_t upper_half_approximation(trial *t)
{
    t->a &= ~(uint64_t)UINT32_MAX;
    const uint64_t bits = approximation(t);
    t->slack = 0;
    return operand(t->types[0], bits, true) == 0 ? bits & ~(uint64_t)INT64_MAX
                                                 : bits & ~(uint64_t)UINT32_MAX;
}

static void test_approximations(void)
{
    static const family families[] = {
        {"(rcp/sqrt/rsqrt/sin/cos/lg2/ex2).approx(/.ftz).f32", "11", approximation},
        {"div.(approx/full)(/.ftz).f32", "111", approximation},
        {"tanh.approx.(f32/f16/f16x2/bf16/bf16x2)", "ee", approximation},
        {"ex2.approx.(f16/f16x2/ftz.bf16/ftz.bf16x2)", "ee", approximation},
        {"rsqrt.approx.f64", "11", approximation},
        {"(rcp/rsqrt).approx.ftz.f64", "11", upper_half_approximation}};
    expect_families(families, WM_ARRAY_LEN(families));
}

static bool flushes_in_conversion(const trial *t, number_type type)
{
    return type.bits == 32 && has(t, "ftz");
}

static uint64_t to_integer(trial *t)
{
    const number_type from = t->types[1];
    const double x = to_whole(t, operand(from, t->a, flushes_in_conversion(t, from)));
    if (isnan(x))
        return from.bits == 64 || t->types[0].bits == 64
                   ? (uint64_t)integer_of(t->types[0], UINT64_C(1) << (t->types[0].bits - 1))
                   : 0;
    return (uint64_t)clamp_to(t->types[0], (int128)fmax(-0x1p70, fmin(x, 0x1p70)));
}

static uint64_t from_integer(trial *t)
{
    const problem p = {.op = t->types[1].is_signed ? FROM_SIGNED : FROM_UNSIGNED,
                       .whole = (uint64_t)integer_of(t->types[1], t->a)};
    return finish(t, p, false);
}

static uint64_t converted(const trial *t, uint64_t bits)
{
    const double x = operand(t->types[1], bits, flushes_in_conversion(t, t->types[1]));
    const problem p = {.op = SAME, .x = which(t, "rni rzi rmi rpi") < 4 ? to_whole(t, x) : x};
    return finish(t, p, flushes_in_conversion(t, t->types[0]));
}

static uint64_t between_floats(trial *t)
{
    const number_type from = t->types[1];
    if (t->types[0].elements == 1)
        return converted(t, t->a);
    const uint64_t high = converted(t, from.elements == 2 ? t->a >> from.bits : t->a);
    return high << t->types[0].bits | converted(t, from.elements == 2 ? t->a : t->b);
}

static void test_conversions(void)
{
    static const family families[] = {
        {"cvt." WHOLE "." INTEGERS ".(f16/f32/f64)", "12", to_integer},
        {"cvt." WHOLE ".(s16.bf16/u64.bf16/ftz.s32.f32/sat.u32.f32)", "12", to_integer},
        {"cvt.rzi.(s8/s32/u32).f32", "q2", to_integer},
        {"cvt." ROUNDED ".(f16/f32/f64)." INTEGERS, "12", from_integer},
        {"cvt." ROUNDED ".(bf16.s32/bf16.u64/sat.f32.s32)", "12", from_integer},
        {"cvt." WHOLE ".(f16.f16/bf16.bf16/f32.f32/ftz.sat.f32.f32/f64.f64)", "12", between_floats},
        {"cvt." ROUNDED "(/.sat).(f16.f32/f16.f64/f32.f64/ftz.f32.f64)", "12", between_floats},
        {"cvt." ROUNDED ".(bf16.f32/ftz.bf16.f32/bf16.f64/bf16.f16/f16.bf16)", "12",
         between_floats},
        {"cvt(/.sat).(f32.f16/f64.f16/f64.f32/ftz.f64.f32/f32.f32/ftz.f32.f32/f64.f64)", "12",
         between_floats},
        {"cvt.(f32/ftz.f32/f64).bf16", "12", between_floats},
        {"cvt.(rn/rz)(/.relu)(/.satfinite).(f16/bf16/tf32).f32", "12", between_floats},
        {"cvt.rna(/.satfinite).tf32.f32", "12", between_floats},
        {"cvt.(rn/rz)(/.relu)(/.satfinite).(f16x2/bf16x2).f32", "122", between_floats},
        {"cvt.rn.satfinite(/.relu).(e4m3x2/e5m2x2).f32", "122", between_floats},
        {"cvt.rn.satfinite(/.relu).(e4m3x2/e5m2x2).(f16x2/bf16x2)", "12", between_floats},
        {"cvt.rn(/.relu).f16x2.(e4m3x2/e5m2x2)", "12", between_floats}};
    expect_families(families, WM_ARRAY_LEN(families));
}

TEST_MAIN(TEST(test_correctly_rounded_operations), TEST(test_signs_and_extremes),
          TEST(test_approximations), TEST(test_conversions))
