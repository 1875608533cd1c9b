/* What compilers make of index arithmetic has to stay in the executor's cheap form from block to
 * block, and to give what one lane at a time gives. */
#include <stdio.h>

#include "gen/exec/compute.h"
#include "tests/support/harness.h"

#define MINUS(n) (0 - UINT64_C(n))

enum { THREADS = 128, BLOCKS = 20000, CHECK_EVERY = 23, MOST_STEPS = 8 };

/* Values are numbered: 0 is zero, 1 is the index, and the results of the steps follow. */
typedef struct {
    wm_opcode op;
    wm_type type;
    uint32_t a, b;
    uint64_t plus; /* is added to b; for CONVERT, the type that it is from */
    uint32_t c;
} step;

typedef struct {
    const char *name;
    uint64_t first_index;
    step steps[MOST_STEPS];
} sequence;

#define STEP(op, type, ...)                \
    {                                      \
        WM_IR_##op, WM_##type, __VA_ARGS__ \
    }
#define WITH(op, type, a, number) STEP(op, type, a, 0, number, 0)
#define JOIN(op, type, a, b) STEP(op, type, a, b, 0, 0)

static const sequence sequences[] = {
    {"unsigned / 3",
     0,
     {WITH(CONVERT, S64, 1, WM_U32), WITH(MUL, S64, 2, 2863311531), WITH(SHR, U64, 3, 33)}},
    {"unsigned / 1000",
     0,
     {WITH(CONVERT, S64, 1, WM_U32), WITH(MUL, S64, 2, 274877907), WITH(SHR, U64, 3, 38)}},
    {"unsigned / 7",
     0,
     {WITH(MUL_HIGH, U32, 1, 613566757), JOIN(SUB, U32, 1, 2), WITH(SHR, U32, 3, 1),
      JOIN(ADD, U32, 4, 2), WITH(SHR, U32, 5, 2)}},
    {"int % 7",
     MINUS(1000000),
     {WITH(MUL_HIGH, S32, 1, MINUS(1840700269)), JOIN(ADD, S32, 2, 1), WITH(SHR, U32, 3, 31),
      WITH(SHR, S32, 3, 2), JOIN(ADD, S32, 4, 5), WITH(MUL, S32, 6, 7), JOIN(SUB, S32, 1, 7)}},
    {"int % 1000",
     0,
     {WITH(MUL_HIGH, S32, 1, 274877907), WITH(SHR, U32, 2, 31), WITH(SHR, S32, 2, 6),
      JOIN(ADD, S32, 3, 4), WITH(MUL, S32, 5, 1000), JOIN(SUB, S32, 1, 6)}},
    {"int / 100003",
     0,
     {WITH(MUL_HIGH, S32, 1, 1407332665), WITH(SHR, U32, 2, 31), WITH(SHR, S32, 2, 15),
      JOIN(ADD, S32, 3, 4)}},
    {"size_t / 10",
     UINT64_C(1) << 40,
     {WITH(MUL_HIGH, U64, 1, 0xcccccccccccccccd), WITH(SHR, U64, 2, 3)}},
    {"int % 32",
     MINUS(1000000),
     {WITH(SHR, S32, 1, 31), WITH(SHR, U32, 2, 27), JOIN(ADD, S32, 1, 3),
      WITH(AND, U32, 4, MINUS(32)), JOIN(SUB, S32, 1, 5)}},
    {"long / 64",
     MINUS(1000000),
     {WITH(SHR, S64, 1, 63), WITH(SHR, U64, 2, 58), JOIN(ADD, S64, 1, 3), WITH(SHR, S64, 4, 6)}},
    {"a low byte", 200, {WITH(CONVERT, S64, 1, WM_U8)}},
    {"low bits below zero", MINUS(9000000), {WITH(AND, S32, 1, 15)}},
    {"a magnitude", MINUS(1000000), {WITH(ABS, S32, 1, 0)}},
    {"a neighbour",
     0,
     {WITH(AND, U32, 1, 1), WITH(ADD, S32, 1, 1), WITH(SUB, S32, 1, 1),
      STEP(SELECT, U64, 3, 4, 0, 2)}}};

static wm_value thread_numbers(wm_spread_pool *pool)
{
    for (uint32_t t = 0; t < THREADS; t++)
        pool->scratch->lanes[t] = t;
    return wm_spread_intern_scratch(pool, 32);
}

static uint64_t in_thread(const wm_operation *o, uint32_t t)
{
    return wm_evaluate(o->op, o->type, o->from, wm_value_in_thread(o->in[0], t),
                       wm_value_in_thread(o->in[1], t), wm_value_in_thread(o->in[2], t));
}

static wm_value result_of(wm_computer *computer, const wm_operation *o, wm_memo_history *history,
                          bool checks)
{
    if (!o->in[0].spread && !o->in[1].spread && !o->in[2].spread)
        return (wm_value){in_thread(o, 0), NULL};
    const wm_value result = wm_compute(computer, o, computer->pool.all_warps, history);
    const wm_type type = wm_opcode_compares(o->op) ? WM_U64 : o->type;
    uint32_t wrong = 0;
    for (uint32_t t = 0; checks && t < THREADS; t++)
        wrong += wm_extend(type, wm_value_in_thread(result, t)) != wm_extend(type, in_thread(o, t));
    if (checks)
        EXPECT_EQUAL("threads with a wrong value", wrong, 0);
    return result;
}

/* Returns false as soon as a value has to be worked out lane by lane. */
static bool stays_cheap(wm_computer *computer, const step *steps, wm_value index,
                        wm_memo_history *histories, bool checks)
{
    wm_value values[2 + MOST_STEPS] = {{0}, index};
    for (uint32_t i = 0; i < MOST_STEPS && steps[i].op != WM_IR_MOV; i++) {
        const step *s = &steps[i];
        wm_operation o = {
            (uint8_t)s->op, (uint8_t)s->type, 0, {values[s->a], values[s->b], values[s->c]}};
        if (s->op == WM_IR_CONVERT)
            o.from = (uint8_t)s->plus;
        else
            o.in[1].base += s->plus;
        values[2 + i] = result_of(computer, &o, &histories[i], checks);
        if (wm_value_is_private(values[2 + i]))
            return false;
    }
    return true;
}

static void test_compilers_sequences_stay_cheap(void)
{
    for (size_t i = 0; i < WM_ARRAY_LEN(sequences); i++) {
        wm_computer computer;
        wm_memo_history histories[MOST_STEPS] = {0};
        REQUIRE(wm_computer_init(&computer, THREADS, wm_best_isa()), NULL);
        wm_value index = thread_numbers(&computer.pool);
        uint32_t costly = 0;
        for (uint64_t block = 0; block < BLOCKS; block++) {
            index.base = sequences[i].first_index + block * THREADS;
            costly += !stays_cheap(&computer, sequences[i].steps, index, histories,
                                   block % CHECK_EVERY == 0);
        }
        for (uint32_t s = 0; s < MOST_STEPS; s++)
            costly += histories[s].misses;
        if (costly > BLOCKS / 20)
            fprintf(stderr, "%s: lane by lane %u times\n", sequences[i].name, costly);
        CU_ASSERT(costly <= BLOCKS / 20);
        wm_computer_free(&computer);
    }
}

/* Many bases for each multiplier and shift, so that what is remembered is used again. */
static void test_scaling_with_random_bases(void)
{
    uint64_t seed = 1;
    wm_computer computer;
    REQUIRE(wm_computer_init(&computer, THREADS, wm_best_isa()), NULL);
    const wm_value threads = thread_numbers(&computer.pool);
    for (uint32_t round = 0; round < 100; round++) {
        wm_memo_history history = {.hits = UINT32_MAX};
        const uint8_t type = (uint8_t)random_below(&seed, WM_U64 + 1);
        const uint32_t count = random_below(&seed, wm_type_bits(type) + 2);
        const wm_value multiplier = {random_next(&seed) >> (round % 4 * 16), NULL};
        const wm_operation scale = {
            WM_IR_MUL, WM_U64, 0, {threads, {wm_low_bits(count) / 37 + 1, NULL}}};
        wm_operation o =
            round % 3
                ? (wm_operation){WM_IR_MUL_HIGH, type, 0, {threads, multiplier}}
                : (wm_operation){WM_IR_SHR,
                                 type,
                                 0,
                                 {result_of(&computer, &scale, &history, true), {count, NULL}}};
        for (uint32_t i = 0; i < 200; i++) {
            o.in[0].base = i % 2 ? random_next(&seed) : o.in[0].base + 1;
            result_of(&computer, &o, &history, true);
        }
    }
    wm_computer_free(&computer);
}

TEST_MAIN(TEST(test_compilers_sequences_stay_cheap), TEST(test_scaling_with_random_bases))
