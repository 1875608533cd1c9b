/* Timelines and misses, in text and as SVG. */
#include <string.h>

#include "tests/support/files.h"
#include "tests/support/harness.h"
#include "tests/support/results.h"

static wm_result *watched_launch(void)
{
    wm_result *result = made_result(false);
    made_watched(result, made_timing(made_kernel(result, (wm_dim3){32, 8, 1}, 1, 10000)));
    return result;
}

static size_t count_of(const char *text, const char *part)
{
    size_t count = 0;
    for (const char *at = strstr(text, part); at; at = strstr(at + 1, part))
        count++;
    return count;
}

/* 450 cycles in 90 columns are 5 a column. */
static void test_a_row_for_each_slot(void)
{
    wm_result *result = watched_launch();
    const char *text = rendered(result, "text");
    EXPECT_CONTAINS("title", text, "The warps of SM 3\n");
    EXPECT_CONTAINS("rows", text,
                    "in the first 450 cycles:\n\n"
                    "     0  |####...................................====================          "
                    "|...................\n"
                    "     1  |+++++++++#####\n cycle  0 ");
    EXPECT_CONTAINS("two warps, then one", text,
                    "     2  .............................................\n"
                    "        ..............................................");
    EXPECT_CONTAINS("fenced", rendered(result, "md"), "```text\n     0  |####");
    wm_result_free(result);
}

/* A warp that runs for 1 cycle in every 5 is never running for most of a column. */
static void test_brief_states_keep_their_share(void)
{
    wm_timeline_span spans[180];
    for (uint64_t i = 0; i < WM_ARRAY_LEN(spans); i += 2) {
        const uint64_t from = i / 2 * 5;
        spans[i] =
            (wm_timeline_span){.span = {.from = from, .to = from + 1, .state = WM_WARP_RUNNING}};
        spans[i + 1] =
            (wm_timeline_span){.span = {.from = from + 1, .to = from + 5, .state = WM_WARP_MEMORY}};
    }
    wm_result *result = watched_launch();
    wm_timeline timeline = *result->kernels.items->timeline;
    timeline.spans = spans;
    timeline.span_count = WM_ARRAY_LEN(spans);
    result->kernels.items->timeline = &timeline;
    EXPECT_EQUAL("a fifth of 90", count_of(strstr(rendered(result, "text"), "     0  |"), "#"), 18);
    wm_result_free(result);
}

static void test_launches_that_share_an_sm(void)
{
    wm_result *result = watched_launch();
    made_timing(made_kernel(result, (wm_dim3){32, 8, 1}, 0, 10000))->schedule.with_previous = true;
    result->kernels.items->timeline->spans[3].launch = 1;
    const char *text = rendered(result, "text");
    EXPECT_CONTAINS("title", text, "The warps of SM 3 in launches 1 to 2\n");
    EXPECT_CONTAINS("first", text, "  1####.");
    EXPECT_CONTAINS("second", text, "  2....");
    EXPECT_EQUAL("drawn once", count_of(rendered(result, "md"), "The warps of SM"), 1);
    wm_result_free(result);
}

static void test_an_idle_sm(void)
{
    static const wm_timeline idle = {.sm = 100, .bin_cycles = 1};
    wm_result *result = watched_launch();
    result->kernels.items->timeline = &idle;
    EXPECT_CONTAINS("text", rendered(result, "text"), "No warp runs on this SM.");
    EXPECT_CONTAINS("svg", rendered(result, "svg"), "No warp runs on this SM.");
    wm_result_free(result);
}

static void test_misses_and_the_curve(void)
{
    wm_result *result = watched_launch();
    const char *text = squeezed(result, "text");
    EXPECT_CONTAINS("split", text,
                    "Cold Capacity Conflict L1 4 KiB 512 384 128 192 64 In sectors.");
    EXPECT_CONTAINS(
        "curve", text,
        "4 KiB 37.5% ###############......................... its size here 8 KiB 75.0% #");
    EXPECT_CONTAINS("csv", rendered(result, "csv"), ",128,192,64,,,,false,h100,");
    EXPECT_CONTAINS("svg", rendered(result, "svg"),
                    "hits 25.0%. Its misses are 128 cold, 192 capacity and 64 conflict");
    wm_misses flat = *result->kernels.items->misses;
    flat.at[WM_LEVEL_L1].curve[0].hits = flat.at[WM_LEVEL_L1].curve[2].hits = 192;
    result->kernels.items->misses = &flat;
    EXPECT_CONTAINS("flat", squeezed(result, "text"),
                    "would hit 37.5% at any size from 2 KiB to 8 KiB.");
    wm_result_free(result);
}

static void test_a_span_is_drawn_to_scale(void)
{
    wm_result *result = watched_launch();
    const char *svg = rendered(result, "svg");
    /* The plot is 828 pixels from x = 84, and the barrier lasts from 200 to 300 of 450 cycles. */
    const char *rect = strstr(svg, "width=\"184\" height=\"2\"/>");
    REQUIRE(rect, NULL);
    while (rect[-1] != '\n')
        rect--;
    CU_ASSERT_PTR_EQUAL(strstr(rect, " x="), strstr(rect, " x=\"452\""));
    EXPECT_CONTAINS("dark", svg, "prefers-color-scheme:dark");
    EXPECT_CONTAINS("trust", svg, "The preset was checked on hardware.");
    wm_result_free(result);
}

static void test_names_stay_text_in_svg(void)
{
    wm_result *result = made_sweep_of("<script>&\xef\xbf\xbf\x1b");
    const char *svg = rendered(result, "svg");
    EXPECT_CONTAINS("escaped", svg, "&#60;script&#62;&#38;?");
    CU_ASSERT_PTR_NULL(strstr(svg, "<script"));
    CU_ASSERT_PTR_NULL(strpbrk(svg, "\xef\x1b\001\002"));
    wm_result_free(result);
}

static void test_nothing_to_draw_is_an_error(void)
{
    wm_result *result = made_result(true);
    wm_error err;
    EXPECT_TEXT("ending", wm_format_for_path("a.SVG"), "svg");
    EXPECT_EQUAL("status", wm_result_write(result, "svg", "a.svg", &err), WM_ERR_USAGE);
    EXPECT_CONTAINS("advice", err.message, "nothing to draw");
    CU_ASSERT_FALSE(file_exists("a.svg"));
    CU_ASSERT_PTR_NULL(wm_result_render(result, "svg", &err));
    wm_result_free(result);
}

TEST_MAIN(TEST(test_a_row_for_each_slot), TEST(test_brief_states_keep_their_share),
          TEST(test_launches_that_share_an_sm), TEST(test_an_idle_sm),
          TEST(test_misses_and_the_curve), TEST(test_a_span_is_drawn_to_scale),
          TEST(test_names_stay_text_in_svg), TEST(test_nothing_to_draw_is_an_error))
