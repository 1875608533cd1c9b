/* The executor's symbolic values, memory of operations and block-wide control flow, against an
 * interpreter that has none of them. */
#include <stdio.h>

#include "gen/exec/kernel.h"
#include "gen/ir/builder.h"
#include "tests/support/harness.h"
#include "tests/support/interpreter.h"
#include "tests/support/recording.h"

enum { PROGRAMS = 400, VARIABLES = 4, DEEPEST = 3, LONG_LOOP = 300 };

typedef struct {
    wm_builder *b;
    uint64_t seed;
    wm_reg variables[VARIABLES];
    bool has_long_loop;
} author;

static uint32_t pick(author *a, uint32_t limit)
{
    return random_below(&a->seed, limit);
}

static wm_reg some_constant(author *a)
{
    static const uint64_t edges[] = {0,
                                     1,
                                     2,
                                     3,
                                     4,
                                     5,
                                     7,
                                     8,
                                     15,
                                     16,
                                     31,
                                     32,
                                     33,
                                     63,
                                     64,
                                     100,
                                     127,
                                     255,
                                     1024,
                                     INT16_MAX,
                                     INT32_MAX - 20,
                                     UINT32_MAX - 9,
                                     INT64_MAX - 5,
                                     UINT64_MAX - 30,
                                     UINT64_MAX};
    return wm_build_constant(a->b, edges[pick(a, WM_ARRAY_LEN(edges))]);
}

static wm_type some_type(author *a)
{
    static const wm_type usual[] = {WM_S32, WM_U32, WM_S64};
    return pick(a, 4) ? usual[pick(a, WM_ARRAY_LEN(usual))] : (wm_type)pick(a, WM_F64 + 1);
}

/* Every value is made whole in all 64 bits, since the bits above a type mean nothing. */
static wm_reg expression(author *a, uint32_t depth)
{
    if (depth == 0 || pick(a, 6) == 0) {
        const uint32_t kind = pick(a, 3);
        return kind == 0   ? some_constant(a)
               : kind == 1 ? WM_REG_THREAD_X + pick(a, 5)
                           : a->variables[pick(a, VARIABLES)];
    }
    const wm_opcode op = (wm_opcode)(WM_IR_ADD + pick(a, WM_IR_SELECT - WM_IR_ADD + 1));
    wm_type type = some_type(a);
    if (op >= WM_IR_SQRT && op <= WM_IR_CEIL)
        type = WM_F32;
    else if (op >= WM_IR_AND && op <= WM_IR_CLZ && wm_type_is_float(type))
        type = WM_U32;
    const wm_reg left = expression(a, depth - 1);
    const wm_reg right = pick(a, 2) ? some_constant(a) : expression(a, depth - 1);
    if (op == WM_IR_SELECT)
        return wm_build_select(a->b, expression(a, depth - 1), left, right);
    const wm_reg first = wm_build_convert(a->b, type, WM_S64, left);
    const wm_reg second =
        wm_build_convert(a->b, wm_type_is_float(type) ? type : WM_S64, WM_S64, right);
    const wm_reg result = wm_opcode_operands(op) == 1
                              ? wm_build_unary(a->b, op, type, first)
                              : wm_build_binary(a->b, op, type, first, second);
    return wm_opcode_compares(op) ? result : wm_build_convert(a->b, WM_S64, type, result);
}

static void access(author *a, wm_reg value)
{
    /* Halved, so that the lanes of a request do not lie on both sides of the end of memory. */
    const wm_reg address =
        pick(a, 2) ? wm_build_binary(a->b, WM_IR_SHR, WM_U64, value, wm_build_constant(a->b, 1))
                   : wm_build_convert(a->b, WM_U64, WM_U32, value);
    wm_build_access(a->b, (wm_site){.array = WM_NONE, .width = 1}, (wm_place){address, pick(a, 9)},
                    WM_REG_ZERO);
}

static void statements(author *a, uint32_t depth);

static void if_else(author *a, uint32_t depth)
{
    const wm_label otherwise = wm_build_label(a->b);
    const wm_label end = wm_build_label(a->b);
    const wm_reg left = expression(a, 2);
    wm_build_branch(
        a->b, pick(a, 2) ? left : wm_build_binary(a->b, WM_IR_LT, WM_S32, left, expression(a, 1)),
        false, otherwise);
    statements(a, depth + 1);
    if (pick(a, 8) == 0)
        wm_build_exit(a->b);
    wm_build_jump(a->b, end);
    wm_build_place_label(a->b, otherwise);
    if (pick(a, 2))
        statements(a, depth + 1);
    wm_build_place_label(a->b, end);
}

/* A long one makes the executor turn to the warps that are not in it. */
static void loop(author *a, uint32_t depth)
{
    const bool is_long = depth <= 1 && !a->has_long_loop && pick(a, 6) == 0;
    const wm_label top = wm_build_label(a->b);
    const wm_label end = wm_build_label(a->b);
    const wm_reg left = wm_build_variable(a->b);
    const wm_reg laps =
        wm_build_binary(a->b, WM_IR_AND, WM_U32, expression(a, 2), wm_build_constant(a->b, 3));
    a->has_long_loop |= is_long;
    wm_build_assign(a->b, left,
                    wm_build_binary(a->b, WM_IR_MUL, WM_U32, laps,
                                    wm_build_constant(a->b, is_long ? LONG_LOOP / 2 : 1)));
    wm_build_place_label(a->b, top);
    wm_build_branch(a->b, left, false, end);
    statements(a, is_long ? DEEPEST : depth + 1);
    wm_build_assign(a->b, left,
                    wm_build_binary(a->b, WM_IR_SUB, WM_U32, left, wm_build_constant(a->b, 1)));
    wm_build_jump(a->b, top);
    wm_build_place_label(a->b, end);
}

static void statements(author *a, uint32_t depth)
{
    for (uint32_t count = depth ? 1 + pick(a, 3) : 8; count > 0; count--) {
        const uint32_t kind = pick(a, depth < DEEPEST ? 8 : 4);
        if (kind < 2)
            access(a, expression(a, 3));
        else if (kind < 4)
            wm_build_assign(a->b, a->variables[pick(a, VARIABLES)], expression(a, 2));
        else if (kind < 6)
            if_else(a, depth);
        else if (kind == 6)
            loop(a, depth);
        else if (depth == 0)
            wm_build_barrier(a->b, (wm_barrier){0});
    }
}

static wm_program random_program(uint64_t seed)
{
    static const wm_dim3 blocks[] = {{32, 1, 1}, {96, 1, 1}, {16, 4, 1}, {7, 5, 2},
                                     {24, 3, 1}, {1, 40, 1}, {1, 1, 1}};
    wm_error err;
    author a = {.b = wm_builder_new(&err), .seed = seed};
    REQUIRE(a.b, &err);
    wm_launch *launch = wm_builder_launch(a.b);
    launch->name = "random";
    launch->block = blocks[pick(&a, WM_ARRAY_LEN(blocks))];
    launch->grid = (wm_dim3){3, 2, 1};
    for (uint32_t i = 0; i < VARIABLES; i++)
        a.variables[i] = wm_build_variable(a.b);
    const wm_reg first = wm_build_binary(a.b, WM_IR_MUL, WM_U64, WM_REG_BLOCK_X,
                                         wm_build_constant(a.b, launch->block.x));
    wm_build_assign(a.b, a.variables[0],
                    wm_build_binary(a.b, WM_IR_ADD, WM_U64, first, WM_REG_THREAD_X));
    statements(&a, 0);
    for (uint32_t i = 0; i < VARIABLES; i++)
        access(&a, a.variables[i]);
    wm_program program;
    REQUIRE(wm_builder_finish(a.b, &program, &err) == WM_OK, &err);
    return program;
}

static void test_every_warp_makes_the_interpreters_requests(void)
{
    for (uint32_t seed = 0; seed < PROGRAMS; seed++) {
        wm_program program = random_program(seed);
        recording want = {0};
        recording got = {0};
        interpret(&program, NULL, record_batch, &want);
        wm_error err;
        wm_kernel *kernel = NULL;
        REQUIRE(wm_kernel_from_program(&program, 0, &kernel, &err) == WM_OK, &err);
        REQUIRE(recording_of_kernel(&got, kernel, &err) == WM_OK, &err);
        recording_drop_runs(&got);
        char label[32];
        snprintf(label, sizeof label, "seed %u", seed);
        expect_same_events(label, &got, &want);
        kernel->close(kernel);
        recording_free(&got);
        recording_free(&want);
    }
}

TEST_MAIN(TEST(test_every_warp_makes_the_interpreters_requests))
