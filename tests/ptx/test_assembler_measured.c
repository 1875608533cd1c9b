/* Kernels that ptxas rewrites, against the profiler's counters. */
#include <inttypes.h>

#include "tests/support/harness.h"
#include "tests/support/measurements.h"
#include "tests/support/runs.h"

static void check_launch(const measurements *row, const char *options)
{
    const wm_totals got = totals_of(HARDWARE_TABLE("assembler.ptx"), options);
    EXPECT_EQUAL(options, got.global_load_requests, measured(row, "hw_load_requests"));
    EXPECT_EQUAL(options, got.global_load_sectors, measured(row, "hw_load_sectors"));
    EXPECT_EQUAL(options, got.global_store_requests, measured(row, "hw_store_requests"));
    EXPECT_EQUAL(options, got.global_store_sectors, measured(row, "hw_store_sectors"));
    EXPECT_EQUAL(options, got.global_atomic_requests,
                 measured(row, "hw_red_requests") + measured(row, "hw_atom_requests"));
    EXPECT_EQUAL(options, got.global_atomic_sectors,
                 measured(row, "hw_red_sectors") + measured(row, "hw_atom_sectors"));
    EXPECT_EQUAL(options, got.shared_wavefronts, measured(row, "hw_source_wavefronts"));
    EXPECT_EQUAL(options, got.shared_store_requests, measured(row, "hw_shared_store_requests"));
    /* These counters miss generic loads, which is all that some kernels have. */
    const uint64_t loads =
        measured(row, "hw_shared_load_requests") + measured(row, "hw_ldmatrix_requests");
    if (loads > 0)
        EXPECT_EQUAL(options, got.shared_load_requests, loads);
}

static void test_rewritten_kernels_give_the_profilers_counts(void)
{
    wm_buffer options = {0};
    for (measurements row = measurements_open(HARDWARE_TABLE("assembler.csv"));
         measurements_next(&row);) {
        const wm_span kernel = measured_text(&row, "kernel");

        wm_buffer_clear(&options);
        wm_buffer_printf(&options, "kernel=%.*s grid=1 block=%.*s regs=32 smem=%" PRIu64,
                         WM_SPAN_ARGS(kernel), WM_SPAN_ARGS(measured_text(&row, "block")),
                         measured(&row, "smem"));
        for (wm_span arg, args = measured_text(&row, "args"); wm_span_split(&args, " ", &arg);)
            wm_buffer_printf(&options, " arg=%.*s", WM_SPAN_ARGS(arg));
        check_launch(&row, wm_buffer_view(&options));
    }
    wm_buffer_free(&options);
}

TEST_MAIN(TEST(test_rewritten_kernels_give_the_profilers_counts))
