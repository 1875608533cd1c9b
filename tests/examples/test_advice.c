/* Holds the gains that advise predicts for examples/advice to those that an H100 gave. It takes a
 * few quick rows, or all with WARPMEM_ALL_ROWS set. */
#include "tests/support/compilers.h"
#include "tests/support/harness.h"
#include "tests/support/measurements.h"
#include "tests/support/runs.h"

#define FOLDER WARPMEM_SOURCE_DIR "/examples/advice/"

enum { USUAL_PERCENT = 12, KNOWN_MISS_PERCENT = 40 };

static bool is_case(const measurements *row, const char *name)
{
    return wm_span_is(measured_text(row, "case"), name);
}

static wm_result *advise(const measurements *row)
{
    wm_buffer path = {0};
    wm_buffer options = {0};
    wm_buffer_printf(&path, FOLDER "%.*s.cu", WM_SPAN_ARGS(measured_text(row, "file")));
    wm_buffer_printf(
        &options, "kernel=%.*s grid=%.*s block=%.*s", WM_SPAN_ARGS(measured_text(row, "kernel")),
        WM_SPAN_ARGS(measured_text(row, "grid")), WM_SPAN_ARGS(measured_text(row, "block")));
    wm_span rest = measured_text(row, "args");
    for (wm_span arg; rest.length && wm_span_split(&rest, " ", &arg);)
        wm_buffer_printf(&options, " arg=%.*s", WM_SPAN_ARGS(arg));
    wm_error err;
    wm_result *result = try_run(wm_advise, path.bytes, options.bytes, &err);
    wm_buffer_free(&path);
    wm_buffer_free(&options);
    REQUIRE(result, &err);
    return result;
}

/* In thousandths; 0 if no suggestion is of this kind alone. */
static uint64_t predicted_gain(const wm_advice *advice, wm_span kind)
{
    for (size_t i = 0; i < advice->suggestion_count; i++) {
        const wm_suggestion_result *suggestion = &advice->suggestions[i];
        bool matches = true;
        for (size_t k = 0; k < suggestion->edit_count; k++)
            matches &= wm_span_is(kind, wm_edit_kind_names[suggestion->edits[k].kind]);
        if (matches)
            return 1000 * advice->before.time_ns / suggestion->after.time_ns;
    }
    return 0;
}

static void expect_gain(const measurements *row)
{
    wm_buffer label = {0};
    wm_buffer_printf(&label, "%.*s", WM_SPAN_ARGS(measured_text(row, "case")));
    wm_result *result = advise(row);
    const uint64_t got =
        predicted_gain(result->kernels.items[0].advice, measured_text(row, "kind"));
    const uint64_t want = 1000 * measured(row, "before_ns") / measured(row, "after_ns");
    if (want < 1000)
        EXPECT_EQUAL(label.bytes, got, 0);
    else
        EXPECT_NEAR(label.bytes, got, want,
                    is_case(row, "transpose_naive_block") ? KNOWN_MISS_PERCENT : USUAL_PERCENT);
    wm_result_free(result);
    wm_buffer_free(&label);
}

static void test_predicted_gains_are_near_the_measured(void)
{
    need_compiler(NULL);
    size_t tried = 0;
    for (measurements row = measurements_open(FOLDER "measured.csv"); measurements_next(&row);)
        if (wants_all_rows() || is_case(&row, "scan_padded") || is_case(&row, "shift_separate")) {
            expect_gain(&row);
            tried++;
        }
    EXPECT_EQUAL("rows", tried >= 2, true);
}

TEST_MAIN(TEST(test_predicted_gains_are_near_the_measured))
