/* The PTX that an H100 ran, against its counters and against the lane-by-lane interpreter. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/support/harness.h"
#include "tests/support/interpreter.h"
#include "tests/support/launches.h"
#include "tests/support/model_errors.h"
#include "tests/support/recording.h"
#include "tests/support/runs.h"

/* Every kernel's first row, and every so many after it. The sanitizers slow a replay severalfold,
 * so they get the small launches only. */
#ifdef WARPMEM_SANITIZED
enum { EVERY_NTH_ROW = 1000, MOST_INSTRUCTIONS = 5000000 };
#else
enum { EVERY_NTH_ROW = 6, MOST_INSTRUCTIONS = INT32_MAX };
#endif

static wm_totals check_row(const measurements *row)
{
    wm_buffer path = {0};
    wm_buffer options = {0};
    wm_buffer_printf(&path, HARDWARE_TABLE("kernels/%.*s"),
                     WM_SPAN_ARGS(measured_text(row, "file")));
    wm_buffer_printf(
        &options, "jobs=1 kernel=%.*s grid=%.*s block=%.*s smem=%" PRIu64 " regs=%" PRIu64,
        WM_SPAN_ARGS(measured_text(row, "kernel")), WM_SPAN_ARGS(measured_text(row, "grid")),
        WM_SPAN_ARGS(measured_text(row, "block")), measured(row, "smem"), measured(row, "hw_regs"));
    wm_span rest = measured_text(row, "args");
    for (wm_span arg; wm_span_split(&rest, " ", &arg);)
        wm_buffer_printf(&options, " arg=%.*s", WM_SPAN_ARGS(arg));
    const char *label = wm_buffer_view(&options);
    const wm_totals got = totals_of(wm_buffer_view(&path), label);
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
    wm_buffer_free(&path);
    wm_buffer_free(&options);
    return got;
}

static void check_some_rows(void)
{
    wm_span previous = {"", 0};
    uint32_t seen = 0;
    for (measurements row = measurements_open(HARDWARE_TABLE("launches.csv"));
         measurements_next(&row); seen++) {
        const wm_span kernel = measured_text(&row, "kernel");
        if (!wm_span_equal(kernel, previous))
            seen = 0;
        previous = kernel;
        if (seen % EVERY_NTH_ROW == 0 && measured(&row, "hw_instructions") <= MOST_INSTRUCTIONS)
            (void)check_row(&row);
    }
}

/* The table in docs/accuracy.md. A group's rows are together, and those of none are gathered. */
static void measure_all_rows(void)
{
    model_errors all = {0}, group = {0}, others = {0};
    char name[64] = "";
    double regrets = 0;
    uint32_t groups = 0;
    print_error_heading();
    measurements row = measurements_open(HARDWARE_TABLE("launches.csv"));
    for (bool has_row = true; has_row;) {
        has_row = measurements_next(&row);
        const wm_span next = has_row ? measured_text(&row, "group") : wm_span_of("");
        if (group.rows && !wm_span_is(next, name)) {
            print_errors(name, &group, regret_of(&group));
            regrets += regret_of(&group);
            groups++;
            group = (model_errors){0};
        }
        if (!has_row)
            break;
        snprintf(name, sizeof name, "%.*s", WM_SPAN_ARGS(next));
        const wm_totals got = check_row(&row);
        add_errors(next.length ? &group : &others, &got, &row);
        add_errors(&all, &got, &row);
    }
    print_errors("in no group", &others, NAN);
    print_errors("all", &all, regrets / groups);
}

static void test_counts_are_the_profilers(void)
{
    if (getenv("WARPMEM_ALL_ROWS"))
        measure_all_rows();
    else
        check_some_rows();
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
