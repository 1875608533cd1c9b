#include "tests/support/harness.h"
#include "tests/support/results.h"
#include "tests/support/runs.h"

static void expect_block(const char *label, const wm_result *result, size_t rank, const char *block)
{
    REQUIRE(rank < result->kernels.count, NULL);
    EXPECT_TEXT(label, wm_dim3_format(result->kernels.items[rank].config.block).text, block);
}

static size_t count_incomplete(const char *workload, const char *options)
{
    wm_result *result = swept(workload, options);
    size_t count = 0;
    for (size_t i = 0; i < result->kernels.count; i++) {
        const bool incomplete = wm_kernel_incomplete(&result->kernels.items[i]) != NULL;
        EXPECT_EQUAL("incomplete ones come last", incomplete || count == 0, true);
        count += incomplete;
    }
    wm_result_free(result);
    return count;
}

/* On an H100 these take 48, 76 and 165 microseconds. */
static void test_fastest_comes_first(void)
{
    wm_result *result = swept("transpose_naive", "blocks=32x16,2x128,16x32");
    expect_block("first", result, 0, "2x128");
    expect_block("second", result, 1, "16x32");
    expect_block("third", result, 2, "32x16");
    wm_result_free(result);
}

static void test_how_many_configurations(void)
{
    static const struct {
        const char *workload, *options;
        size_t count;
    } cases[] = {
        {"vecadd", "set=n=5000", 6}, /* 32 to 1024 */
        {"vecadd", "set=n=100", 3},  /* 32 to 128 */
        {"vecadd", "set=n=5", 1},
        {"matadd", "set=nx=1024,ny=256", 5 + 6 + 7 + 8 + 9}, /* from 4 wide, by threads */
        {"vecadd", "vary=n=5,100", 1 + 3},
        {"transpose", "set=n=64 blocks=8x8,16x16,8x8 vary=pad=0..2,1", 2 * 3},
        {"transpose", "block=8x8 vary=pad=0,1 vary=n=16,32,64", 2 * 3},
        {"param p = 0; shared float t[32][32 + p]; load t[threadIdx.x][0];", "vary=p=0,1", 2},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        wm_result *result = swept(cases[i].workload, cases[i].options);
        EXPECT_EQUAL(cases[i].options, result->kernels.count, cases[i].count);
        wm_result_free(result);
    }
}

static void test_shapes_that_cannot_launch_do_not_stop_the_rest(void)
{
    static const char pattern[] = "shared float t[600]; load t[threadIdx.x];";
    wm_result *result = swept(pattern, "blocks=2048,64,1x1x128,640,1x1024 regs=80");
    expect_block("the one that runs", result, 0, "64");
    REQUIRE(result->skipped.count == 4, NULL);
    EXPECT_CONTAINS("threads", result->skipped.items[0].reason, "the most is 1024");
    EXPECT_CONTAINS("depth", result->skipped.items[1].reason, "the most in z is 64");
    EXPECT_CONTAINS("bounds", result->skipped.items[2].reason, "thread (600, 0, 0)");
    EXPECT_CONTAINS("registers", result->skipped.items[3].reason, "at 80 registers");
    wm_result_free(result);
    EXPECT_CONTAINS("none", failure_of(wm_sweep, pattern, "blocks=2048,640").message,
                    "none of the 2 configurations");
}

#define COPY "global float a[65536], b[65536]; int i = blockIdx.x * blockDim.x + threadIdx.x;"

static void test_work_left_undone_is_flagged(void)
{
    EXPECT_EQUAL("short of the domain",
                 count_incomplete("vecadd", "set=n=65536 grid=256 blocks=64,128,256"), 2);
    EXPECT_EQUAL("short of its peers",
                 count_incomplete(COPY "b[i] = a[i];", "grid=256 blocks=64,128,256"), 2);
    EXPECT_EQUAL("every shape loads the tile, but each thread stores its part",
                 count_incomplete("grid 8; global float a[8][4096], c[8][256]; for (int i = "
                                  "threadIdx.x; i < 4096; i += blockDim.x) load a[blockIdx.x][i];"
                                  "store c[blockIdx.x][threadIdx.x];",
                                  "blocks=64,128,256"),
                 2);
    EXPECT_EQUAL(
        "a tile wider than the block",
        count_incomplete(
            "domain 4096; global float a[4096], b[4096]; int i = blockIdx.x * 32 + threadIdx.x;"
            "if (threadIdx.x < 32) b[i] = a[i];",
            "blocks=32,64"),
        1);
}

static void test_less_traffic_for_the_same_job_is_not(void)
{
    EXPECT_EQUAL("a grid-stride loop",
                 count_incomplete(COPY
                                  "for (; i < 65536; i += gridDim.x * blockDim.x) b[i] = a[i];",
                                  "grid=16 blocks=64,128,256"),
                 0);
    EXPECT_EQUAL("a reduction", count_incomplete("reduce_interleaved", "set=n=65536"), 0);
    EXPECT_EQUAL("larger tiles",
                 count_incomplete("matmul_tiled", "set=n=128 blocks=8x8,16x16,32x32"), 0);
    EXPECT_EQUAL("another size", count_incomplete("vecadd", "block=64 vary=n=64,4096"), 0);
}

static void expect_report(run_verb *verb, const char *workload, const char *options,
                          const char *words)
{
    wm_error err;
    wm_result *result = try_run(verb, workload, options, &err);
    REQUIRE(result, &err);
    EXPECT_CONTAINS(options, squeezed(result, "text"), words);
    wm_result_free(result);
}

static void test_a_shape_that_repeats_work_sets_no_standard(void)
{
    EXPECT_EQUAL("incomplete", count_incomplete("vecadd", "set=n=100000 blocks=256,32x8,8x8x4"), 0);
    expect_report(wm_sweep, "vecadd", "set=n=100000 blocks=256,32x8,8x8x4",
                  "The best shape is block 256");
    expect_report(wm_analyze, "vecadd", "set=n=4096 block=32x8",
                  "may not be the launch that you meant");
    expect_report(wm_analyze, "vecadd", "set=n=4096 block=32x8",
                  "Warning: the kernel never reads threadIdx.y");
}

static void test_the_finding_says_what_time_alone_hides(void)
{
    expect_report(wm_sweep, "vecadd", "block=64 vary=n=64,4096", "not all do the same job");
    expect_report(wm_sweep,
                  "param swizzle = 0; grid 20000; shared float t[32][32]; int l = threadIdx.x;"
                  "load t[l][swizzle ? l * l / (l + !l) : 0];",
                  "vary=swizzle=0,1", "block 32 (swizzle=1) wastes less than half");
}

static void test_an_endless_configuration_is_named(void)
{
    EXPECT_CONTAINS("message",
                    failure_of(wm_sweep, "param step = 1; for (int k = 0; k < 4; k += step) {}",
                               "blocks=64 vary=step=0..2 max-instructions=1000")
                        .message,
                    "the sweep stopped at --block 64 --set step=0:\ninline:1: the loop");
}

static bool stop_after_two(void *context, uint64_t done, uint64_t total)
{
    uint64_t *calls = context;
    EXPECT_EQUAL("done", done, (*calls)++);
    EXPECT_EQUAL("total", total, 6);
    return done < 2;
}

static void test_progress_counts_up_and_can_cancel(void)
{
    wm_error err;
    wm_options *options = options_of("set=n=4096 jobs=1", &err);
    wm_workload *workload = workload_of("vecadd", &err);
    REQUIRE(options && workload, &err);
    uint64_t calls = 0;
    wm_options_on_progress(options, stop_after_two, &calls);
    CU_ASSERT_PTR_NULL(wm_sweep(workload, options, &err));
    EXPECT_EQUAL("status", err.status, WM_ERR_CANCELLED);
    EXPECT_EQUAL("calls", calls, 3);
    wm_workload_free(workload);
    wm_options_free(options);
}

TEST_MAIN(TEST(test_fastest_comes_first), TEST(test_how_many_configurations),
          TEST(test_shapes_that_cannot_launch_do_not_stop_the_rest),
          TEST(test_work_left_undone_is_flagged), TEST(test_less_traffic_for_the_same_job_is_not),
          TEST(test_a_shape_that_repeats_work_sets_no_standard),
          TEST(test_the_finding_says_what_time_alone_hides),
          TEST(test_an_endless_configuration_is_named),
          TEST(test_progress_counts_up_and_can_cancel))
