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

/* Sums over the rows of one group, which differ only in block shape, or over all rows. */
typedef struct {
    uint32_t rows;
    double l1_points, l2_points, time_percent;
    uint64_t least_estimate, least_measured;
    double picked_ns; /* the measured times of the shapes that tie for the least estimate */
    uint32_t picks;
} errors;

static double hit_points(uint64_t hits, uint64_t lookups, const measurements *row,
                         const char *hw_hits, const char *hw_lookups)
{
    /* The L2 counter can pass 100%. */
    const double rate = fmin((double)measured(row, hw_hits) / (double)measured(row, hw_lookups), 1);
    return 100 * fabs((double)hits / (double)lookups - rate);
}

static void add_errors(errors *sum, const wm_totals *got, const measurements *row)
{
    const uint64_t real_ns = measured(row, "hw_time_ns");
    if (sum->rows++ == 0 || got->time_ns < sum->least_estimate) {
        sum->least_estimate = got->time_ns;
        sum->picked_ns = 0;
        sum->picks = 0;
    }
    if (got->time_ns == sum->least_estimate) {
        sum->picked_ns += (double)real_ns;
        sum->picks++;
    }
    sum->least_measured = sum->rows == 1 ? real_ns : WM_MIN(sum->least_measured, real_ns);
    sum->l1_points += hit_points(got->l1_load_hits, got->global_load_sectors, row, "hw_load_hits",
                                 "hw_load_sectors");
    sum->l2_points += hit_points(got->l2_read_hits, got->l2_read_sectors, row, "hw_l2_read_hits",
                                 "hw_l2_read_sectors");
    sum->time_percent += 100 * fabs((double)got->time_ns / (double)real_ns - 1);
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

static void print_errors(const char *name, const errors *sum, double regret)
{
    printf("\n%-22s %8u %9.2f %9.1f %7.1f %9.1f", name, sum->rows, sum->l1_points / sum->rows,
           sum->l2_points / sum->rows, sum->time_percent / sum->rows, regret);
}

static void test_builtins_match_their_kernels(void)
{
    errors all = {0};
    double regrets = 0;
    printf("\n%-22s %8s %9s %9s %7s %9s", "group", "launches", "L1 points", "L2 points", "time %",
           "regret %");
    for (size_t i = 0; i < WM_ARRAY_LEN(mirrors); i++) {
        errors group = {0};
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
        const double regret =
            100 * (group.picked_ns / group.picks / (double)group.least_measured - 1);
        print_errors(mirrors[i].group, &group, regret);
        regrets += regret;
    }
    const size_t groups = WM_ARRAY_LEN(mirrors);
    print_errors("all", &all, regrets / (double)groups);
    printf("\n");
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
