/* Whole launches, against an H100's counters. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "analyzer/occupancy.h"
#include "base/dim3.h"
#include "tests/support/harness.h"
#include "tests/support/measurements.h"
#include "tests/support/runs.h"

/* The sanitizers slow a replay severalfold, and a sample of the rows exercises the same code. */
#ifdef WARPMEM_SANITIZED
enum { EVERY_NTH_ROW = 16 };
#else
enum { EVERY_NTH_ROW = 1 };
#endif

/* `params` name the last of the row's arguments. */
static const struct {
    const char *kernel, *pattern;
    const char *params[2];
} mirrors[] = {
    {"vecadd", "vecadd", {"n"}},
    {"matadd", "matadd", {"nx", "ny"}},
    {"transpose_naive", "transpose_naive", {"n"}},
    {"transpose_tiled", "transpose", {"n", "pad"}},
    {"stencil5", "stencil5", {"nx", "ny"}},
    {"stencil7", "stencil7", {"n"}},
    {"matmul_naive", "matmul_naive", {"n", "depth"}},
};

static void write_options(const measurements *row, const char *const params[2], wm_buffer *options)
{
    wm_buffer_printf(options, "jobs=1 block=%.*s regs=%" PRIu64,
                     WM_SPAN_ARGS(measured_text(row, "block")), measured(row, "hw_regs"));
    wm_span rest = measured_text(row, "args");
    for (wm_span arg; wm_span_split(&rest, " ", &arg);)
        if (!memchr(arg.start, ':', arg.length))
            wm_buffer_printf(options, " set=%s=%.*s", *params++, WM_SPAN_ARGS(arg));
}

typedef struct {
    double l1_points, time_percent;
    uint32_t rows;
} errors;

static void replay_row(const measurements *row, const char *pattern, const char *const params[2],
                       errors *sum)
{
    wm_buffer options = {0};
    write_options(row, params, &options);
    const wm_totals got = totals_of(pattern, wm_buffer_view(&options));
    wm_buffer_printf(&options, " (%s)", pattern);
    const char *label = wm_buffer_view(&options);
    EXPECT_EQUAL(label, got.global_load_requests, measured(row, "hw_load_requests"));
    EXPECT_EQUAL(label, got.global_load_sectors, measured(row, "hw_load_sectors"));
    EXPECT_EQUAL(label, got.global_store_requests, measured(row, "hw_store_requests"));
    EXPECT_EQUAL(label, got.global_store_sectors, measured(row, "hw_store_sectors"));
    EXPECT_EQUAL(label, got.shared_wavefronts, measured(row, "hw_source_wavefronts"));
    sum->l1_points += 100 * fabs((double)got.l1_load_hits - (double)measured(row, "hw_load_hits")) /
                      (double)got.global_load_sectors;
    sum->time_percent += 100 * fabs((double)got.time_ns / (double)measured(row, "hw_time_ns") - 1);
    sum->rows++;
    wm_buffer_free(&options);
}

static void test_builtins_match_their_kernels(void)
{
    errors sum = {0};
    uint32_t matched = 0;
    for (measurements row = measurements_open(HARDWARE_TABLE("launches.csv"));
         measurements_next(&row);)
        for (size_t i = 0; i < WM_ARRAY_LEN(mirrors); i++)
            if (wm_span_is(measured_text(&row, "kernel"), mirrors[i].kernel) &&
                matched++ % EVERY_NTH_ROW == 0)
                replay_row(&row, mirrors[i].pattern, mirrors[i].params, &sum);
    printf("%u launches; mean error of L1 hit rate %.2f points, of time %.1f%% ... ", sum.rows,
           sum.l1_points / sum.rows, sum.time_percent / sum.rows);
    EXPECT_EQUAL("rows", matched, 122);
    CU_ASSERT(sum.l1_points / sum.rows <= 3);
    CU_ASSERT(EVERY_NTH_ROW > 1 || sum.time_percent / sum.rows <= 17);
}

static void test_occupancy_and_carveout_on_every_row(void)
{
    wm_gpu gpu;
    wm_error err;
    REQUIRE(wm_gpu_load("h100", &gpu, &err) == WM_OK, &err);
    for (measurements row = measurements_open(HARDWARE_TABLE("launches.csv"));
         measurements_next(&row);) {
        char label[80];
        snprintf(label, sizeof label, "%.*s", WM_SPAN_ARGS(row.row));
        wm_dim3 block;
        REQUIRE(wm_dim3_parse(measured_text(&row, "block"), &block), NULL);
        const wm_block_needs needs = {(uint32_t)wm_divide_up(wm_dim3_volume(block), WM_WARP_LANES),
                                      (uint32_t)measured(&row, "hw_regs"),
                                      measured(&row, "smem") + measured(&row, "hw_static_smem")};
        wm_occupancy_result got;
        REQUIRE(wm_occupancy_find(&gpu, needs, &got, &err) == WM_OK, &err);
        const uint64_t by_slots =
            WM_MIN(measured(&row, "hw_limit_blocks"), measured(&row, "hw_limit_warps"));
        const uint64_t by_memory =
            WM_MIN(measured(&row, "hw_limit_regs"), measured(&row, "hw_limit_smem"));
        EXPECT_EQUAL(label, got.blocks_per_sm, WM_MIN(by_slots, by_memory));
        EXPECT_EQUAL(label, got.carveout_bytes, measured(&row, "hw_carveout"));
    }
}

TEST_MAIN(TEST(test_occupancy_and_carveout_on_every_row), TEST(test_builtins_match_their_kernels))
