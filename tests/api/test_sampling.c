/* --sample against the full replay, on a GPU an eighth the size of an H100. */
#include <stdio.h>

#include "tests/support/harness.h"
#include "tests/support/runs.h"

#define SMALL_GPU \
    "jobs=1 "     \
    "set=gpu.sms=16,gpu.l2_kib=6400,gpu.l2_slices=10,gpu.dram_gb_per_s=420,gpu.l2_gb_per_s=1000 "
#define TRIANGLE                                                                        \
    "domain 2560, 2560; global float a[2560][2560]; int x = blockIdx.x * blockDim.x + " \
    "threadIdx.x;"                                                                      \
    "int y = blockIdx.y * blockDim.y + threadIdx.y; if (x <= y) load a[y][x];"

static wm_result *on_small_gpu(const char *workload, const char *options, bool samples)
{
    char words[512];
    snprintf(words, sizeof words, SMALL_GPU "%s%s", options, samples ? " sample=1" : "");
    return analyzed(workload, words);
}

static void expect_close(const char *label, const wm_totals *got, const wm_totals *want)
{
    EXPECT_NEAR(label, got->global_load_sectors, want->global_load_sectors, 1);
    EXPECT_NEAR(label, got->global_store_sectors, want->global_store_sectors, 1);
    EXPECT_NEAR(label, got->shared_wavefronts, want->shared_wavefronts, 1);
    EXPECT_NEAR(label, got->instructions, want->instructions, 1);
    EXPECT_NEAR(label, got->l1_load_hits, want->l1_load_hits, 3);
    EXPECT_NEAR(label, got->l2_read_sectors, want->l2_read_sectors, 3);
    EXPECT_NEAR(label, got->l2_write_sectors, want->l2_write_sectors, 3);
    EXPECT_NEAR(label, got->dram_read_sectors, want->dram_read_sectors, 3);
    EXPECT_NEAR(label, got->dram_write_sectors, want->dram_write_sectors, 3);
    EXPECT_NEAR(label, got->time_ns, want->time_ns, 3);
}

static void a_sample_is_close_to_the_full_replay(void)
{
    static const struct {
        const char *workload, *options;
    } cases[] = {{"vecadd", "set=n=3000000 block=256"},
                 {"vecadd", "set=n=2000000 block=256 warm-l2=1"},
                 {"stencil5", "set=nx=2051,ny=1027 block=32x16"},
                 {"stencil7", "set=n=128 block=32x4x2"},
                 {"transpose", "set=n=1536 block=32x8"}};
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        wm_result *full = on_small_gpu(cases[i].workload, cases[i].options, false);
        wm_result *sample = on_small_gpu(cases[i].workload, cases[i].options, true);
        EXPECT_EQUAL(cases[i].options, wm_result_is_sampled(full), false);
        EXPECT_EQUAL(cases[i].options, wm_result_is_sampled(sample), true);
        EXPECT_EQUAL(cases[i].options, wm_sample_is_doubtful(sample->kernels.items), false);
        expect_close(cases[i].options, &sample->kernels.items->totals,
                     &full->kernels.items->totals);
        wm_result_free(full);
        wm_result_free(sample);
    }
}

/* A replay of these 100 million blocks would take half an hour. Each row but two has a warp for
 * every 32 columns, and all that is loaded or stored has to cross DRAM's bus once. */
static void a_vast_grid_has_its_edges_and_its_write_backs(void)
{
    const uint64_t nx = UINT64_C(1) << 16, ny = 400000;
    wm_result *result = on_small_gpu("stencil5", "set=nx=65536,ny=400000 block=32x8", true);
    const wm_totals *totals = &result->kernels.items->totals;
    EXPECT_EQUAL("stores", totals->global_store_requests, (ny - 2) * (nx / 32));
    EXPECT_EQUAL("lanes", result->kernels.items->sites->counts.active_lanes, (ny - 2) * (nx - 2));
    EXPECT_NEAR("written", totals->dram_write_sectors, nx * ny / 8, 1);
    wm_result_free(result);
}

/* A block 4 wide starts a sector only in even columns. There its left neighbours lie in two
 * sectors of each of a warp's 8 rows, and otherwise in one. */
static void costs_that_alternate_are_weighed_evenly(void)
{
    wm_result *result = on_small_gpu("stencil5", "set=nx=16384,ny=16384 block=4x64", true);
    const wm_site_counts *left = &result->kernels.items->sites->counts;
    EXPECT_NEAR("sectors", left->transactions, left->requests * 12, 1);
    wm_result_free(result);
}

static void uneven_work_is_counted_well_and_doubted(void)
{
    wm_result *result = on_small_gpu(TRIANGLE, "block=32x8", true);
    const wm_kernel_result *kernel = result->kernels.items;
    EXPECT_NEAR("lanes", kernel->sites->counts.active_lanes, 2560 * 2561 / 2, 2);
    EXPECT_EQUAL("doubted", wm_sample_is_doubtful(kernel), true);
    wm_result_free(result);
}

/* B has 128 KiB, and each block brings a 128th of it into its SM's L1. */
static void an_l1_that_warms_slowly_is_doubted(void)
{
    wm_result *result = on_small_gpu("matmul_naive", "set=n=4096,depth=8 block=32x8", true);
    EXPECT_EQUAL("doubted", wm_sample_is_doubtful(result->kernels.items), true);
    wm_result_free(result);
}

/* The second kernel reads the last MiB that the first wrote. */
static void the_next_launch_finds_what_a_sampled_one_left(void)
{
    wm_result *result = on_small_gpu(
        "global float a[16777216];"
        "kernel fill { block 256; grid 65536; store a[blockIdx.x * 256 + threadIdx.x]; }"
        "kernel tail { block 256; grid 1024; load a[(64512 + blockIdx.x) * 256 + threadIdx.x]; }",
        "", true);
    REQUIRE(result->kernels.count == 2, NULL);
    EXPECT_EQUAL("fill", wm_kernel_is_sampled(&result->kernels.items[0]), true);
    EXPECT_EQUAL("tail", wm_kernel_is_sampled(&result->kernels.items[1]), false);
    EXPECT_EQUAL("tail", result->kernels.items[1].totals.dram_read_sectors, 0);
    wm_result_free(result);
}

typedef struct {
    double share;
    uint32_t calls, steps_back;
    bool could_sample;
} shares;

static void note_share(void *context, double share, bool could_sample)
{
    shares *seen = context;
    seen->steps_back += share < seen->share;
    seen->share = share;
    seen->calls++;
    seen->could_sample |= could_sample;
}

static shares shares_of(const char *words)
{
    wm_error err;
    shares seen = {0};
    wm_options *options = options_of(words, &err);
    wm_workload *workload = options ? workload_of("vecadd", &err) : NULL;
    REQUIRE(workload, &err);
    wm_options_on_share(options, note_share, &seen);
    wm_result *result = wm_sweep(workload, options, &err);
    REQUIRE(result, &err);
    wm_result_free(result);
    wm_workload_free(workload);
    wm_options_free(options);
    return seen;
}

static void a_sweep_tells_its_share_from_inside_a_launch(void)
{
    const shares large = shares_of(SMALL_GPU "set=n=1500000 blocks=128,256 jobs=2");
    EXPECT_EQUAL("often", large.calls > 10, true);
    EXPECT_EQUAL("rises", large.steps_back, 0);
    EXPECT_EQUAL("ends", large.share > 0.999, true);
    EXPECT_EQUAL("large", large.could_sample, true);
    EXPECT_EQUAL("small", shares_of("set=n=1000000 blocks=256").could_sample, false);
}

TEST_MAIN(TEST(a_sample_is_close_to_the_full_replay),
          TEST(a_vast_grid_has_its_edges_and_its_write_backs),
          TEST(costs_that_alternate_are_weighed_evenly),
          TEST(uneven_work_is_counted_well_and_doubted), TEST(an_l1_that_warms_slowly_is_doubted),
          TEST(the_next_launch_finds_what_a_sampled_one_left),
          TEST(a_sweep_tells_its_share_from_inside_a_launch))
