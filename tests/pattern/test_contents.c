/* What arrays hold before the kernel runs. */
#include "gen/random.h"
#include "tests/support/harness.h"
#include "tests/support/patterns.h"

static void test_random_numbers_match_stepping_one_by_one(void)
{
    static wm_random random;
    wm_random_init(&random);
    static const uint64_t moduli[] = {1, 1000, 4096, UINT64_C(1) << 31, UINT64_C(1) << 32};
    for (uint64_t seed = 0; seed < WM_ARRAY_LEN(moduli); seed++) {
        uint64_t state = seed;
        uint32_t wrong = 0;
        for (uint64_t i = 0; i < 70000; i++) {
            state = state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
            wrong += wm_random_at(&random, seed, i, moduli[seed]) != (state >> 33) % moduli[seed];
        }
        EXPECT_EQUAL("numbers that differ", wrong, 0);
    }
    /* The generator's period is 2^64, so the last number is made from the seed itself. */
    EXPECT_EQUAL("last", wm_random_at(&random, UINT64_C(77) << 33, UINT64_MAX, 1000), 77);
}

static void test_contents(void)
{
    /* The random numbers were worked out in Python, from the formula in gen/random.h. */
    static const pattern_case cases[] = {
        {"int x[4] = rand(1000); load a[x[t]];", "load x:4 f 0+4; load a:1 f 774 153 196 870"},
        {"long x[2][2] = rand(1000, 7); load a[x[t / 2][t % 2]];",
         "load x:8 f 0+8; load a:1 f 278 231 753 673"},
        {"int x[4] = 0; load a[x[t]];", "load x:4 f 0+4; load a:1 f 0+0"},
        {"short x[4] = -3; load a[x[t] + 5];", "load x:2 f 0+2; load a:1 f 2+0"},
        {"int x[4] = {5, 9}; load a[x[t]];", "load x:4 f 0+4; load a:1 f 5 9 0 0"},
        {"int x[] = {5, 9, 1, 2,}; load a[x[t] + sizeof x];",
         "load x:4 f 0+4; load a:1 f 21 25 17 18"},
        {"char x[2][2] = {{1}, {3, 4}}; load a[x[t / 2][t % 2]];",
         "load x:1 f 0+1; load a:1 f 1 0 3 4"},
        {"int2 x[4] = {1, 2, 3, 4, 5}; load a[x[t].x];", "load x:4 f 0+8; load a:1 f 1 3 5 0"},
        {"struct S { char c; int i; } x[4] = {{1, 7}, {2, 8}}; load a[x[t].i];",
         "load x:4 f 4+8; load a:1 f 7 8 0 0"},
        {"int x[4] = each(i, i * i + blockDim.x); load a[x[t]];",
         "load x:4 f 0+4; load a:1 f 4 5 8 13"},
        {"float x[4] = each(i, 12.0 / (i + 1)); load a[(int)x[t]];",
         "load x:4 f 0+4; load a:1 f 12 6 4 3"},
        {"int2 x[4] = each(i, i); load a[x[t].y];", "load x:4 f 4+8; load a:1 f 1+2"},
        {"uchar x[8] = each(i, i); load a[((ushort *)x)[t]];",
         "load x:2 f 0+2; load a:1 f 256+514"},
        {"int x = 0x04030201; load a[((char *)&x)[t]];", "load x:1 f 0+1; load a:1 f 1+1"},
        {"int x[1 << 34] = each(i, i >> 32); load a[x[(long)t << 32]];",
         "load x:4 f 0+17179869184; load a:1 f 0+1"},
    };
    expect_all_requests("block 4; global char a[4096]; int t = threadIdx.x; global ", cases,
                        WM_ARRAY_LEN(cases));
}

static void test_unknown_values_are_never_guessed(void)
{
    static const pattern_case cases[] = {
        {"load a[x[0]];", "t.wm:1:19: what 'x' holds decides an address or a branch"},
        {"if (x[0] > 0) load a[0];", "what 'x' holds"},
        {"load a[(int)expf(threadIdx.x)];", "depends on expf, which is not computed"},
        {"load a[__shfl_sync(~0, 1, 0)];", "depends on __shfl_sync"},
        {"half h = 1; load a[(int)h];", "16-bit floating-point"},
        {"store x[0]; load a[x[0]];", "depends on what this stores"},
        {"atomicInc(x, 9); load a[x[0]];", "depends on atomicInc"},
    };
    expect_all_errors("global uint a[9], x[9];\n", cases, WM_ARRAY_LEN(cases), WM_ERR_INPUT);
}

TEST_MAIN(TEST(test_random_numbers_match_stepping_one_by_one), TEST(test_contents),
          TEST(test_unknown_values_are_never_guessed))
