/* The built-in patterns, against an H100's counters for the kernels that they mirror. */
#include <inttypes.h>
#include <string.h>

#include "tests/support/harness.h"
#include "tests/support/model_errors.h"
#include "tests/support/runs.h"

/* Sanitizers and emulators slow a replay severalfold, and a smaller sample runs the same code. */
#ifdef WARPMEM_SLOWED
enum { EVERY_NTH_ROW = 1000, SAMPLE_HAS_LIMITS = false };
#else
enum { EVERY_NTH_ROW = 9, SAMPLE_HAS_LIMITS = true };
#endif

/* A group starts with its narrowest shapes, which are the slowest to replay. */
enum { FIRST_ROW = 5 };

/* In the order of test_measured_launches.c. They hold for the sample, and not for every row. */
static const model_figures limits = {0.2, 1.4, 1.5, 0.3, 2.2, 6.4, 1};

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
    model_errors errors = {0};
    for (size_t i = 0; i < WM_ARRAY_LEN(mirrors); i++) {
        uint32_t seen = 0;
        for (measurements row = measurements_open(HARDWARE_TABLE("launches.csv"));
             measurements_next(&row);) {
            if (!wm_span_is(measured_text(&row, "group"), mirrors[i].group))
                continue;
            if (seen++ % EVERY_NTH_ROW == FIRST_ROW || wants_all_rows()) {
                const wm_totals got = replay_row(&row, mirrors[i].pattern, mirrors[i].params);
                add_errors(&errors, &got, &row);
            }
        }
        REQUIRE(seen > FIRST_ROW, NULL);
    }
    if (SAMPLE_HAS_LIMITS && !wants_all_rows())
        expect_errors_within("built-in patterns", errors, &limits);
}

TEST_MAIN(TEST(test_builtins_match_their_kernels))
