/* Whole launches, against an H100's counters: accuracy must not fall. */
#include <glob.h>
#include <stdio.h>
#include <string.h>

#include "analyzer/occupancy.h"
#include "base/dim3.h"
#include "tests/support/harness.h"
#include "tests/support/model_errors.h"

/* Quick subsets of every table. `names` are whole groups, or kernels that are in none. The limits
 * are on the mean errors in L1 and L2 hit rate, L2 reads, L2 writes, DRAM reads and time, and on
 * the mean regret. */
static const struct {
    const char *folder, *names;
    model_figures limits;
} subsets[] = {
    {".", "reduce_shuffle strided_copy reread store_then_load", {1.3, 1.6, 2, 0.4, 2.6, 4.2, 1}},
    {".",
     "stencil7 advance_aos gather _Z12matmul_tiledILi32EEvPKfS1_Pfii",
     {0.3, 2.1, 2.6, 4.6, 0.3, 6.6, 6.5}},
    {"round-1", "gaussian_rgba_tiled option_ladder scan_blocks", {0.3, 1.6, 0.5, 0.2, 0.4, 4.5, 2}},
    {"round-2", "distances_tiled stretch_keys log_softmax", {2.6, 5.5, 9, 0.2, 2.4, 9.4, 2}},
    {"blind", "median3x3 scan_tree csr_vector", {0.4, 1.2, 1.2, 1.2, 0.3, 5.8, 2}},
};

/* Sanitizers and emulators slow a replay severalfold, and change none of its figures. */
#ifdef WARPMEM_SLOWED
enum { SUBSETS_TO_RUN = 1 };
#else
enum { SUBSETS_TO_RUN = WM_ARRAY_LEN(subsets) };
#endif

typedef struct {
    char table[4096], kernels[4096];
} table_paths;

static table_paths paths_in(const char *folder)
{
    table_paths paths;
    snprintf(paths.table, sizeof paths.table, HARDWARE_TABLE("%s/launches.csv"), folder);
    snprintf(paths.kernels, sizeof paths.kernels, HARDWARE_TABLE("%s/kernels"), folder);
    return paths;
}

static void add_launches(model_errors *errors, const table_paths *paths, wm_span name)
{
    const uint32_t before = errors->launches;
    for (measurements row = measurements_open(paths->table); measurements_next(&row);) {
        const wm_span group = measured_text(&row, "group");
        if (wm_span_equal(name, group.length ? group : measured_text(&row, "kernel"))) {
            const wm_totals got = replay_measured(paths->kernels, &row);
            add_errors(errors, &got, &row);
        }
    }
    REQUIRE(errors->launches > before, NULL);
}

static void test_errors_stay_within_their_limits(void)
{
    for (size_t i = 0; i < SUBSETS_TO_RUN; i++) {
        const table_paths paths = paths_in(subsets[i].folder);
        model_errors errors = {0};
        wm_span rest = wm_span_of(subsets[i].names);
        for (wm_span name; wm_span_split(&rest, " ", &name);)
            add_launches(&errors, &paths, name);
        expect_errors_within(subsets[i].names, errors, &subsets[i].limits);
    }
}

static void test_every_table_has_a_subset(void)
{
    glob_t tables = {0};
    const int status = glob(HARDWARE_TABLE("*/launches.csv"), 0, NULL, &tables);
    REQUIRE(status == 0 || status == GLOB_NOMATCH, NULL);
    for (size_t t = 0; t < tables.gl_pathc; t++) {
        bool has_subset = false;
        for (size_t i = 0; i < WM_ARRAY_LEN(subsets); i++)
            has_subset |= strcmp(paths_in(subsets[i].folder).table, tables.gl_pathv[t]) == 0;
        EXPECT_EQUAL(tables.gl_pathv[t], has_subset, true);
    }
    globfree(&tables);
}

static void expect_occupancy_and_carveout(const char *table)
{
    wm_gpu gpu;
    wm_error err;
    REQUIRE(wm_gpu_load("h100", &gpu, &err) == WM_OK, &err);
    for (measurements row = measurements_open(table); measurements_next(&row);) {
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

static void test_occupancy_and_carveout_on_every_row(void)
{
    for (size_t i = 0; i < WM_ARRAY_LEN(subsets); i++)
        expect_occupancy_and_carveout(paths_in(subsets[i].folder).table);
}

TEST_MAIN(TEST(test_occupancy_and_carveout_on_every_row), TEST(test_every_table_has_a_subset),
          TEST(test_errors_stay_within_their_limits))
