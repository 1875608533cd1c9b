/* Real Accel-Sim traces through the analyzer, against counts from an independent script. The
 * samples are other people's and are not part of the project. */
#include <stdio.h>

#include "tests/support/files.h"
#include "tests/support/harness.h"
#include "tests/support/measurements.h"
#include "tests/support/runs.h"

#define SAMPLES WARPMEM_SOURCE_DIR "/../shared/formats/samples/"

static void expect_row(const measurements *row, const char *path)
{
    static const struct {
        const char *column;
        size_t total;
    } columns[] = {
        {"instructions", WM_TOTAL_instructions},
        {"global_load_requests", WM_TOTAL_global_load_requests},
        {"global_load_sectors", WM_TOTAL_global_load_sectors},
        {"global_store_requests", WM_TOTAL_global_store_requests},
        {"global_store_sectors", WM_TOTAL_global_store_sectors},
        {"global_atomic_requests", WM_TOTAL_global_atomic_requests},
        {"shared_load_insts", WM_TOTAL_shared_load_requests},
        {"shared_store_insts", WM_TOTAL_shared_store_requests},
        {"shared_atomic_insts", WM_TOTAL_shared_atomic_requests},
        {"local_load_insts", WM_TOTAL_local_load_requests},
        {"local_store_insts", WM_TOTAL_local_store_requests},
    };
    wm_result *result = analyzed(path, "");
    EXPECT_EQUAL(path, result->kernels.count, measured(row, "kernels"));
    for (size_t i = 0; i < WM_ARRAY_LEN(columns); i++) {
        uint64_t sum = 0;
        for (size_t kernel = 0; kernel < result->kernels.count; kernel++)
            sum += result->kernels.items[kernel].totals.at[columns[i].total];
        EXPECT_EQUAL(path, sum, measured(row, columns[i].column));
    }
    wm_result_free(result);
}

static void test_whole_samples_match_and_damaged_ones_are_refused(void)
{
    if (!file_exists(SAMPLES "expected.csv"))
        skip_tests("the real traces are not in ../shared/formats/samples");
    for (measurements row = measurements_open(SAMPLES "expected.csv"); measurements_next(&row);) {
        const wm_span file = measured_text(&row, "file");
        char path[1024];
        snprintf(path, sizeof path, SAMPLES "%.*s", (int)file.length, file.start);
        if (wm_span_is(measured_text(&row, "status"), "ok"))
            expect_row(&row, path);
        else
            EXPECT_EQUAL(path, failure_of(wm_analyze, path, "").status, WM_ERR_INPUT);
    }
}

TEST_MAIN(TEST(test_whole_samples_match_and_damaged_ones_are_refused))
