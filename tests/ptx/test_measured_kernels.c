/* The PTX that an H100 ran, against its counters and against the lane-by-lane interpreter. */
#include <stdio.h>

#include "tests/support/harness.h"
#include "tests/support/interpreter.h"
#include "tests/support/launches.h"
#include "tests/support/measurements.h"
#include "tests/support/recording.h"

/* Every kernel's first row, and every so many after it. Sanitizers and emulators slow a replay
 * severalfold, so they get the small launches only. */
#ifdef WARPMEM_SLOWED
enum { EVERY_NTH_ROW = 1000, MOST_INSTRUCTIONS = 5000000 };
#else
enum { EVERY_NTH_ROW = 6, MOST_INSTRUCTIONS = INT32_MAX };
#endif

static void check_row(const measurements *row)
{
    char label[120];
    snprintf(label, sizeof label, "%.*s", WM_SPAN_ARGS(row->row));
    const wm_totals got = replay_measured(HARDWARE_TABLE("kernels"), row);
    const struct {
        uint64_t got;
        const char *column;
    } counts[] = {{got.global_load_requests, "hw_load_requests"},
                  {got.global_load_sectors, "hw_load_sectors"},
                  {got.global_store_requests, "hw_store_requests"},
                  {got.global_store_sectors, "hw_store_sectors"},
                  {got.global_atomic_requests, "hw_red_requests"},
                  {got.global_atomic_sectors, "hw_red_sectors"},
                  {got.local_load_requests, "hw_local_load_requests"},
                  {got.local_load_sectors, "hw_local_load_sectors"},
                  {got.local_store_requests, "hw_local_store_requests"},
                  {got.local_store_sectors, "hw_local_store_sectors"},
                  {got.shared_wavefronts, "hw_source_wavefronts"}};
    for (size_t i = 0; i < WM_ARRAY_LEN(counts); i++)
        EXPECT_EQUAL(label, counts[i].got, measured(row, counts[i].column));
}

static void test_counts_are_the_profilers(void)
{
    wm_span previous = {"", 0};
    uint32_t seen = 0;
    for (measurements row = measurements_open(HARDWARE_TABLE("launches.csv"));
         measurements_next(&row); seen++) {
        const wm_span kernel = measured_text(&row, "kernel");
        if (!wm_span_equal(kernel, previous))
            seen = 0;
        previous = kernel;
        const bool is_small = measured(&row, "hw_instructions") <= MOST_INSTRUCTIONS;
        if (wants_all_rows() || (seen % EVERY_NTH_ROW == 0 && is_small))
            check_row(&row);
    }
}

static void test_the_executor_agrees_with_the_interpreter(void)
{
    static const struct {
        const char *file, *options;
    } cases[] = {
        {HARDWARE_TABLE("kernels/streaming.ptx"),
         "kernel=gather domain=n block=48 arg=n=1000 arg=index=rand:n:5000"},
        {HARDWARE_TABLE("kernels/stencil.ptx"), "kernel=convolve5x5 domain=n,n block=7x9 arg=n=30"},
        {HARDWARE_TABLE("kernels/transpose.ptx"),
         "kernel=transpose_tiled domain=n,n block=12x5 smem=260 arg=n=50 arg=pad=1"},
        {HARDWARE_TABLE("kernels/matmul.ptx"),
         "kernel=matmul_naive domain=n,n block=10x10 arg=n=25 arg=depth=7"},
        {HARDWARE_TABLE("kernels/matmul.ptx"),
         "kernel=tensor_tile grid=2 block=128 arg=steps=2 arg=swizzle=1"},
        {HARDWARE_TABLE("kernels/reduce.ptx"),
         "kernel=reduce_interleaved grid=2 block=128 smem=512"},
        {HARDWARE_TABLE("kernels/triton_softmax.ptx"), "grid=3 smem=16 arg=cols=777"},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        wm_error err;
        open_launch launch;
        recording got = {0};
        recording want = {0};
        const bool *needed = NULL;
        launch_open(&launch, cases[i].file, cases[i].options);
        const wm_program program = launch_program(&launch, &needed);
        (void)interpret(&program, needed, record_batch, &want);
        REQUIRE(recording_of_kernel(&got, launch.kernel, &err) == WM_OK, &err);
        recording_drop_runs(&got);
        expect_same_events(cases[i].options, &got, &want);
        recording_free(&got);
        recording_free(&want);
        launch_close(&launch);
    }
}

TEST_MAIN(TEST(test_counts_are_the_profilers), TEST(test_the_executor_agrees_with_the_interpreter))
