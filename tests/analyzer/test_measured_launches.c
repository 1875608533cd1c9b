/* Whole launches, against an H100's counters. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "analyzer/occupancy.h"
#include "base/dim3.h"
#include "tests/support/harness.h"
#include "tests/support/model_errors.h"
#include "tests/support/runs.h"

/* The sanitizers slow a replay severalfold, and a sample of the rows exercises the same code. */
#ifdef WARPMEM_SANITIZED
enum { EVERY_NTH_ROW = 16 };
#else
enum { EVERY_NTH_ROW = 1 };
#endif

/* `params` name the last of the row's arguments. */
static const struct {
    const char *group, *pattern;
    const char *params[2];
} mirrors[] = {
    {"vecadd", "vecadd", {"n"}},
    {"matadd", "matadd", {"nx", "ny"}},
    {"transpose_naive", "transpose_naive", {"n"}},
    {"transpose_tiled_pad0", "transpose", {"n", "pad"}},
    {"transpose_tiled_pad1", "transpose", {"n", "pad"}},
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

static wm_totals replay_row(const measurements *row, const char *pattern,
                            const char *const params[2])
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
    wm_buffer_free(&options);
    return got;
}

static void test_builtins_match_their_kernels(void)
{
    model_errors all = {0};
    double regrets = 0;
    print_error_heading();
    for (size_t i = 0; i < WM_ARRAY_LEN(mirrors); i++) {
        model_errors group = {0};
        uint32_t seen = 0;
        for (measurements row = measurements_open(HARDWARE_TABLE("launches.csv"));
             measurements_next(&row);) {
            if (!wm_span_is(measured_text(&row, "group"), mirrors[i].group) ||
                seen++ % EVERY_NTH_ROW)
                continue;
            const wm_totals got = replay_row(&row, mirrors[i].pattern, mirrors[i].params);
            add_errors(&group, &got, &row);
            add_errors(&all, &got, &row);
        }
        REQUIRE(group.picks, NULL);
        const double regret = regret_of(&group);
        print_errors(mirrors[i].group, &group, regret);
        regrets += regret;
    }
    const size_t groups = WM_ARRAY_LEN(mirrors);
    print_errors("all", &all, regrets / (double)groups);
    CU_ASSERT(all.l1_points / all.rows <= 3);
    if (EVERY_NTH_ROW == 1) {
        EXPECT_EQUAL("rows", all.rows, 122);
        CU_ASSERT(all.time_percent / all.rows <= 15);
        CU_ASSERT(regrets / (double)groups <= 5);
    }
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
