/* Where PTX leaves room, where we know nothing, and where the text is wrong. */
#include "tests/support/harness.h"
#include "tests/support/ptx_values.h"

typedef struct {
    ptx_snippet snippet;
    ptx_row row;
    uint64_t want;
} known_case;

static void expect_cases(const known_case *cases, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        ptx_row row = cases[i].row;
        wm_error err;
        REQUIRE(run_ptx_snippet(&cases[i].snippet, &row, 1, 1, &err) == WM_OK, &err);
        EXPECT_EQUAL(cases[i].snippet.code, row.loaded, cases[i].want);
        EXPECT_EQUAL(cases[i].snippet.code, row.constant, cases[i].want);
    }
}

#define ONE(mnemonic, to, from, a, want)                   \
    {                                                      \
        {mnemonic " d, a;", {to, from}}, {.in = {a}}, want \
    }
#define TWO(mnemonic, bits, a, b, want)                                  \
    {                                                                    \
        {mnemonic " d, a, b;", {bits, bits, bits}}, {.in = {a, b}}, want \
    }
#define SIGNALING 0x7ff0000000000005
#define QUIET 0x7ffc000000000009

/* Measured on an H100, with ptxas 13.0. */
static void test_what_the_chip_settles(void)
{
    static const known_case cases[] = {
        TWO("div.u16", 16, 7, 0, UINT16_MAX),
        TWO("div.s32", 32, 0xfffffff9, 0, UINT32_MAX),
        TWO("rem.s32", 32, 7, 0, UINT32_MAX),
        TWO("rem.u64", 64, 7, 0, UINT64_MAX),
        TWO("div.s32", 32, 0x80000000, UINT32_MAX, 0x80000000),
        TWO("rem.s32", 32, 0x80000000, UINT32_MAX, 0),
        TWO("shr.s32", 32, 0x80000000, 256, UINT32_MAX),
        {{"shl.b16 d, a, b;", {16, 16, 32}}, {.in = {1, 65536}}, 0},
        {{"bfe.u64 d, a, b, c;", {64, 64, 32, 32}}, {.in = {7, 256, 32}}, 0},
        {{"bfi.b64 d, a, b, c, e;", {64, 64, 64, 32, 32}}, {.in = {127, 127, 15, 65536}}, 0x3f807f},
        {{"add.cc.u32 a, a, b; subc.u32 d, 0, 0;", {32, 32, 32}}, {.in = {2, UINT32_MAX}}, 0},
        {{"sub.cc.u32 a, a, b; addc.u32 d, 0, 0;", {32, 32, 32}}, {.in = {127, 3}}, 1},
        TWO("add.f16", 16, 0, 0x7f09, 0x7fff),
        TWO("add.f32", 32, 0x7fe00009, 0, 0x7fffffff),
        ONE("neg.f32", 32, 32, 0x7fe00009, 0x7fffffff),
        TWO("mul.f64", 64, 0, 0x7ff0000000000000, 0xfff8000000000000),
        TWO("add.f64", 64, SIGNALING, QUIET, QUIET),
        TWO("div.rn.f64", 64, SIGNALING, QUIET, 0x7ff8000000000005),
        ONE("cvt.f32.f16", 32, 16, 0x7f09, 0x7fffffff),
        ONE("cvt.f32.bf16", 32, 16, 0x7f85, 0x7f850000),
        ONE("cvt.f64.f32", 64, 32, 0x7f800005, 0x7ff80000a0000000),
        ONE("cvt.rn.f16.f64", 16, 64, QUIET, 0x7f00),
        ONE("cvt.rn.tf32.f32", 32, 32, 0x7fe00009, 0x7fffe000),
        ONE("cvt.rzi.s32.f32", 32, 32, 0x7fe00009, 0),
        ONE("cvt.rzi.s32.f64", 32, 64, QUIET, 0x80000000),
        ONE("cvt.rp.ftz.f16.f32", 16, 32, 1, 1),
        ONE("cvt.rn.relu.f16.f32", 16, 32, 0x80000000, 0),
        TWO("add.sat.f32", 32, 0x80000000, 0x80000000, 0),
        TWO("mul.ftz.f32", 32, 0x00800000, 0x3f7fffff, 0),
        TWO("div.full.f32", 32, 0x3f7fffff, 0x3f7ffffe, 0x3f800000)};
    expect_cases(cases, WM_ARRAY_LEN(cases));
}

static void test_literals_take_their_operands_types(void)
{
    static const known_case cases[] = {
        {{"mad.wide.s32 d, a, -4, 0x100000000;", {64, 32}}, {.in = {3}}, 0xfffffff4},
        {{"shl.b16 d, a, 0x10001;", {16, 16}}, {.in = {1}}, 0},
        {{"fma.rn.f32 d, a, 1.5, 0f3f800000;", {32, 32}}, {.in = {0x40000000}}, 0x40800000},
        {{"cvt.rzi.s32.f64 d, -2.5;", {32}}, {.in = {0}}, 0xfffffffe},
        {{"slct.u32.f32 d, 5, a, -0.0;", {32, 32}}, {.in = {6}}, 5}};
    expect_cases(cases, WM_ARRAY_LEN(cases));
}

static wm_status run_once(const char *code, wm_error *err)
{
    const ptx_snippet snippet = {code, {32, 32, 32}};
    ptx_row row = {.in = {1, 2}};
    return run_ptx_snippet(&snippet, &row, 1, 0, err);
}

static void test_unknown_forms_are_refused_by_name(void)
{
    static const char *const cases[][2] = {
        {"add.new.s32 d, a, b;", "add.new.s32"},
        {"add.sat.u32 d, a, b;", "add.sat.u32"},
        {"add.rn.rz.f32 d, a, b;", "add.rn.rz.f32"},
        {"add.rn.f32.f16 d, a, b;", "add.rn.f32.f16"},
        {"add.u8x4 d, a, b;", "add.u8x4"},
        {"mul.s32 d, a, b;", "mul.s32"},
        {"fma.rn.oob.f16x2 d, a, b, b;", "fma.rn.oob.f16x2"},
        {"cvt.rs.f16x2.f32 d, a, b, b;", "cvt.rs.f16x2.f32"},
        {"cvt.rn.f16x2.e2m1x2 d, a;", "cvt.rn.f16x2.e2m1x2"},
        {"cvt.rzi.f32.f16 d, a;", "cvt.rzi.f32.f16"},
        {"lop3.b32 d, a, b, b, a;", "lop3.b32"},
        {"vadd.u32.u32.u32 d, a.b1, b;", "vadd.u32.u32.u32"},
        {"vmad.u32.u32.u32 d, a, b, b;", "vmad.u32.u32.u32"},
        {"add.cc.new.u32 a, a, b; addc.u32 d, 0, 0;", "add.cc.new.u32"}};
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        wm_error err = {0};
        EXPECT_EQUAL(cases[i][0], run_once(cases[i][0], &err), WM_ERR_INPUT);
        EXPECT_CONTAINS(cases[i][0], err.message, cases[i][1]);
    }
}

static void test_unknown_forms_that_steer_nothing_pass(void)
{
    static const known_case cases[] = {
        {{"add.new.s32 b, a, a; st.global.u32 [%rd0], b; mov.b32 d, 4;", {32, 32, 32}},
         {.in = {3}},
         4},
        {{"setp.new.s32 q, a, a; and.pred q, q, 0; selp.b32 d, 9, a, q;", {32, 32}},
         {.in = {3}},
         3}};
    expect_cases(cases, WM_ARRAY_LEN(cases));
}

static void test_malformed_operands_are_errors(void)
{
    static const char *const codes[] = {"add.s32;",
                                        "mov.b32;",
                                        "add.s32 d;",
                                        "add.s32 d, a;",
                                        "add.s32 d, a, b, b;",
                                        "add.s32 d, [a], b;",
                                        "add.s32 d, {a, b}, b;",
                                        "add.s32 d|q, a, b;",
                                        "add.s32 {d, a}, a, b;",
                                        "add.s32 5, a, b;",
                                        "mov.b32 d, {a, b, b};",
                                        "mov.b32 {d, a, b}, a;",
                                        "mov.b16 d, {a, b, a, b};",
                                        "mov.v2.b32 d, a;",
                                        "mov.v4.b32 {d, a}, {a, b};",
                                        "mov.b32 d, a, b;",
                                        "min.f32 d, a, b, a, b;",
                                        "setp.lt.and.s32 q, a, b;",
                                        "lop3.or.b32 d|q, a, b, b, 1;",
                                        "cvt.pack.sat.u8.s32.b32 d, a;"};
    for (size_t i = 0; i < WM_ARRAY_LEN(codes); i++) {
        wm_error err = {0};
        EXPECT_EQUAL(codes[i], run_once(codes[i], &err) != WM_OK, true);
        EXPECT_CONTAINS(codes[i], err.message, "test.ptx:1");
    }
}

TEST_MAIN(TEST(test_what_the_chip_settles), TEST(test_literals_take_their_operands_types),
          TEST(test_unknown_forms_are_refused_by_name),
          TEST(test_unknown_forms_that_steer_nothing_pass),
          TEST(test_malformed_operands_are_errors))
