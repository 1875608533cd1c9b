/* Single warp instructions, against an H100's counters. */
#include "tests/support/harness.h"
#include "tests/support/measurements.h"
#include "tests/support/runs.h"

static void expect_row(const measurements *row, const wm_site_result *site)
{
    const wm_site_counts *got = &site->counts;
    CU_ASSERT(wm_span_is(measured_text(row, "site"), site->id));
    if (site->space == WM_SPACE_SHARED) {
        /* Each probe launch spends one wavefront of its own. */
        EXPECT_EQUAL(site->id, got->transactions, measured(row, "hw_pipe_wavefronts") - 1);
        EXPECT_EQUAL(site->id, got->transactions - got->ideal_transactions,
                     measured(row, "hw_bank_conflicts"));
        return;
    }
    const uint64_t sectors = measured(row, "hw_load_sectors") + measured(row, "hw_store_sectors") +
                             measured(row, "hw_atomic_sectors");
    EXPECT_EQUAL(site->id, got->transactions, sectors);
    EXPECT_EQUAL(site->id, got->lines, measured(row, "hw_source_tag_requests"));
    if (site->op != WM_OP_ATOMIC)
        EXPECT_EQUAL(site->id, got->ideal_transactions, measured(row, "hw_source_ideal_sectors"));
}

static void test_every_row_is_exact(void)
{
    wm_result *result = analyzed(HARDWARE_TABLE("lanes.csv"), "");
    const wm_kernel_result *kernel = &result->kernels.items[0];
    REQUIRE(kernel->site_count == 992, NULL);
    measurements table = measurements_open(HARDWARE_TABLE("lanes.csv"));
    for (size_t row = 0; measurements_next(&table); row++)
        expect_row(&table, &kernel->sites[row]);
    wm_result_free(result);
}

TEST_MAIN(TEST(test_every_row_is_exact))
