#include <string.h>

#include "base/terms.h"
#include "gen/exec/lanes.h"
#include "tests/support/harness.h"

#define MINUS(n) (0 - UINT64_C(n))

enum { ONE_F = 0x3f800000, TWO_F = 0x40000000, HALF_F = 0x3f000000, NAN_F = 0x7fffffff };
#define NEGATIVE_F(bits) (UINT64_C(0x80000000) | (bits))

static void test_edge_values(void)
{
    static const struct {
        const char *name;
        wm_opcode op;
        wm_type type, from;
        uint64_t a, b, want;
    } cases[] = {
        {"a sum wraps", WM_IR_ADD, WM_S32, 0, INT32_MAX, 1, MINUS(2147483648)},
        {"division truncates", WM_IR_DIV, WM_S32, 0, MINUS(7), 2, MINUS(3)},
        {"unsigned, -7 is large", WM_IR_DIV, WM_U32, 0, MINUS(7), 2, 2147483644},
        {"a remainder has the dividend's sign", WM_IR_REM, WM_S32, 0, MINUS(7), 2, MINUS(1)},
        {"dividing by zero", WM_IR_DIV, WM_U32, 0, 5, 0, UINT32_MAX},
        {"its remainder", WM_IR_REM, WM_U32, 0, 5, 0, UINT32_MAX},
        {"the lowest over -1", WM_IR_DIV, WM_S64, 0, UINT64_C(1) << 63, MINUS(1),
         UINT64_C(1) << 63},
        {"a signed shift keeps the sign", WM_IR_SHR, WM_S16, 0, 0x8000, 3, MINUS(4096)},
        {"even when it is too long", WM_IR_SHR, WM_S32, 0, MINUS(5), 99, MINUS(1)},
        {"an unsigned one does not", WM_IR_SHR, WM_U16, 0, 0xffff8000, 3, 4096},
        {"shifting everything out", WM_IR_SHL, WM_U32, 0, 1, 32, 0},
        {"signed order", WM_IR_LT, WM_S32, 0, MINUS(1), 0, 1},
        {"unsigned order", WM_IR_LT, WM_U32, 0, MINUS(1), 0, 0},
        {"bits above the type are ignored", WM_IR_EQ, WM_U8, 0, 0x101, 0x201, 1},
        {"the least", WM_IR_MIN, WM_S8, 0, 0x80, 1, MINUS(128)},
        {"magnitude", WM_IR_ABS, WM_S32, 0, MINUS(9), 0, 9},
        {"set bits", WM_IR_POPC, WM_U64, 0, MINUS(2), 0, 63},
        {"leading zeros", WM_IR_CLZ, WM_U32, 0, 0x100, 0, 23},
        {"leading zeros of zero", WM_IR_CLZ, WM_U32, 0, 0, 0, 32},
        {"widening with a sign", WM_IR_CONVERT, WM_S64, WM_S8, 0xfe, 0, MINUS(2)},
        {"widening without", WM_IR_CONVERT, WM_S64, WM_U8, 0xfe, 0, 254},
        {"1 / 2", WM_IR_DIV, WM_F32, 0, ONE_F, TWO_F, HALF_F},
        {"0 / 0", WM_IR_DIV, WM_F32, 0, 0, 0, NAN_F},
        {"a number wins over a NaN", WM_IR_MAX, WM_F32, 0, NAN_F, ONE_F, ONE_F},
        {"a NaN is not equal to itself", WM_IR_NE, WM_F32, 0, NAN_F, NAN_F, 1},
        {"floor of -0.5", WM_IR_FLOOR, WM_F32, 0, NEGATIVE_F(HALF_F), 0, NEGATIVE_F(ONE_F)},
        {"-2 to a float", WM_IR_CONVERT, WM_F32, WM_S32, MINUS(2), 0, NEGATIVE_F(TWO_F)},
        {"-2.0 to an int", WM_IR_CONVERT, WM_S32, WM_F32, NEGATIVE_F(TWO_F), 0, MINUS(2)},
        {"-2.0 to an unsigned saturates", WM_IR_CONVERT, WM_U32, WM_F32, NEGATIVE_F(TWO_F), 0, 0},
        {"so does infinity", WM_IR_CONVERT, WM_S32, WM_F32, 0x7f800000, 0, INT32_MAX},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        const uint64_t got =
            wm_evaluate(cases[i].op, cases[i].type, cases[i].from, cases[i].a, cases[i].b, 0);
        EXPECT_EQUAL(cases[i].name, wm_extend(cases[i].type, got), cases[i].want);
    }
}

enum { THREADS = 2 * WM_WARP_LANES };

static void expect_lanes_agree(const wm_lane_ops *ops, wm_opcode op, wm_type type, wm_type from,
                               uint64_t *seed)
{
    uint64_t lanes[3][THREADS];
    wm_lane_job job = {op, type, from, {{0}}};
    for (uint32_t i = 0; i < 3; i++) {
        for (uint32_t t = 0; t < THREADS; t++) {
            const uint32_t shift = random_below(seed, 64);
            lanes[i][t] = random_next(seed) >> shift;
        }
        job.in[i] = (wm_lane_input){0 - (uint64_t)random_below(seed, 3), lanes[i]};
    }
    uint64_t out[THREADS] = {0};
    uint32_t holds[2] = {0};
    ops->apply(&job, 2, out);
    ops->test(job.in[0], 2, holds);
    EXPECT_EQUAL("a warp that is not asked for", out[0] | holds[0], 0);
    for (uint32_t t = WM_WARP_LANES; t < THREADS; t++) {
        const uint64_t a = job.in[0].base + lanes[0][t];
        EXPECT_EQUAL("apply", out[t],
                     wm_evaluate(op, type, job.from, a, job.in[1].base + lanes[1][t],
                                 job.in[2].base + lanes[2][t]));
        EXPECT_EQUAL("test", holds[1] >> t % WM_WARP_LANES & 1, (uint32_t)a != 0);
    }
    const uint32_t masks[] = {0x0f, 0x80000001};
    memset(out, 0, sizeof out);
    ops->blend(job.in[1], 3, masks, out);
    for (uint32_t t = 0; t < THREADS; t++)
        EXPECT_EQUAL(
            "blend", out[t],
            masks[t / WM_WARP_LANES] >> t % WM_WARP_LANES & 1 ? job.in[1].base + lanes[1][t] : 0);
}

static void test_each_instruction_set_agrees_with_one_lane_at_a_time(void)
{
    uint64_t seed = 1;
    for (uint32_t isa = WM_ISA_PORTABLE; isa <= wm_best_isa(); isa++)
        for (uint32_t op = 0; wm_opcode_makes_value(op); op++)
            for (uint32_t types = 0; types < WM_TYPE_COUNT * WM_TYPE_COUNT; types++)
                expect_lanes_agree(wm_lane_ops_for(isa), op, types / WM_TYPE_COUNT,
                                   types % WM_TYPE_COUNT, &seed);
}

TEST_MAIN(TEST(test_edge_values), TEST(test_each_instruction_set_agrees_with_one_lane_at_a_time))
