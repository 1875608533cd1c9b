/* What a report says first. */
#include "tests/support/harness.h"
#include "tests/support/results.h"

static const wm_dim3 block = {32, 8, 1};

static void expect_and_free(wm_result *result, const char *sentence)
{
    EXPECT_CONTAINS("text", squeezed(result, "text"), sentence);
    wm_result_free(result);
}

static void test_the_best_shape_and_ties(void)
{
    static const struct {
        uint64_t times[6]; /* of blocks 32, 64, 96 and so on, up to a zero */
        const char *sentence;
    } cases[] = {
        {{4000, 6000},
         "The best shape is block 32, at an estimated 4.00 us. The slowest of 2, block 64, takes "
         "50% "
         "longer."},
        {{9000, 1000, 3000},
         "is block 64, at an estimated 1.00 us. The slowest of 3, block 32, takes 9.0"},
        {{100000, 101500}, "takes 1.5% longer"},
        {{100000, 100003}, "takes 3 ns longer"},
        {{25000000, 50000000}, "at an estimated 25.00 ms"},
        {{2000, 2000, 3000}, "The best shape is a tie between blocks 32 and 64, at"},
        {{7, 7, 7, 7, 7, 8}, "blocks 32, 64, 96, 128 and 1 more, at"},
        {{2000, 2000, 2000},
         "No shape is best: blocks 32, 64 and 96 tie, at an estimated 2.00 us."},
        {{2000}, "The only shape to rank is block 32,"},
        {{0}, "No shape can be ranked."},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        wm_result *result = made_result(true);
        for (uint32_t k = 0; k < WM_ARRAY_LEN(cases[i].times) && cases[i].times[k]; k++)
            made_kernel(result, (wm_dim3){32 * (k + 1), 1, 1}, 0, cases[i].times[k]);
        expect_and_free(result, cases[i].sentence);
    }
}

static void test_an_incomplete_shape_is_never_best(void)
{
    wm_result *result = made_sweep();
    EXPECT_CONTAINS("best", squeezed(result, "md"),
                    "is **block 32x8 (pad=1)**, at an estimated 4.00");
    EXPECT_CONTAINS("counts", squeezed(result, "text"),
                    "1 configuration left work undone. 2 configurations could not launch.");
    for (size_t i = 0; i < 3; i++)
        made_note(result, &result->kernels.items[i], WM_NOTE_INCOMPLETE, "it stops early");
    expect_and_free(result, "No configuration can be ranked.");
}

static void test_the_worst_line(void)
{
    wm_result *result = made_result(false);
    made_kernel(result, block, 0, 6000);
    EXPECT_CONTAINS("md", rendered(result, "md"),
                    "**`transpose.wm:14`**:\n\n```c\nout[x][y] = tile[tx][ty];\n```\n");
    expect_and_free(result,
                    "The worst line is transpose.wm:14: out[x][y] = tile[tx][ty]; Its shared "
                    "load from tile takes 32.00 wavefronts per request, where 1.00 is "
                    "ideal: 3,968 wavefronts too many. The launch takes an estimated 6.00 "
                    "us, and its bottleneck is DRAM.");
}

static void test_sites_are_added_up_by_line(void)
{
    wm_result *result = made_result(false);
    wm_site_result *sites = made_kernel(result, block, 0, 6000)->sites;
    /* Each is below line 14's 3,968, and together they are above it. */
    sites[0].counts.transactions += 2048;
    sites[1].counts.transactions += 2000;
    EXPECT_CONTAINS("line", squeezed(result, "text"), "The worst line is transpose.wm:9:");
    expect_and_free(result,
                    "Its global load from in takes 20.00 sectors per request, where 4.00 is "
                    "ideal: 2,048 sectors too many. Its shared store to tile takes 16.63 "
                    "wavefronts per request, where 1.00 is ideal: 2,000 wavefronts too "
                    "many. 1 other line also goes beyond the ideal.");
}

static void test_a_broadcast_does_not_hide_waste(void)
{
    wm_result *result = made_result(false);
    wm_site_result *sites = made_kernel(result, block, 1, 6000)->sites;
    sites[0].counts.transactions = 128;
    sites[1].counts.transactions += 1;
    expect_and_free(result, "1 wavefront too many.");
}

static void test_a_site_with_no_line(void)
{
    wm_result *result = made_result(false);
    wm_kernel_result *kernel = made_kernel(result, block, 0, 6000);
    made_sites(result, kernel, 5);
    kernel->sites[3].counts.transactions = 640;
    expect_and_free(result, "The worst site is s3. Its global load takes 5.00 sectors per request");
}

static void test_ideal_accesses(void)
{
    wm_result *result = made_result(false);
    wm_kernel_result *kernel = made_kernel(result, block, 1, 6000);
    EXPECT_CONTAINS("all", squeezed(result, "text"), "Every access is ideal");
    made_note(result, kernel, WM_NOTE_NOT_ANALYZED, "bulk copies");
    EXPECT_CONTAINS("some", squeezed(result, "text"), "Every access that was analyzed is ideal");
    kernel->site_count = 0;
    expect_and_free(result,
                    "There are no memory accesses to report. Some accesses were not analyzed");
}

static void test_several_launches(void)
{
    wm_result *result = made_result(false);
    made_kernel(result, block, 1, 5000)->config.name = "first";
    made_kernel(result, block, 0, 2000)->config.name = "second";
    EXPECT_CONTAINS("worst", squeezed(result, "text"), "is transpose.wm:14, in second:");
    expect_and_free(result, "The 2 launches take an estimated 7.00 us in all. The longest is "
                            "launch 1 (first), at 5.00 us");
    expect_and_free(made_result(false), "There are no launches to report.");
}

static void test_an_incomplete_launch_says_so(void)
{
    wm_result *result = made_result(false);
    made_note(result, made_kernel(result, block, 1, 5000), WM_NOTE_INCOMPLETE, "it stops early");
    EXPECT_CONTAINS("one", squeezed(result, "text"),
                    "The launch leaves work undone: it stops early.");
    made_kernel(result, block, 1, 5000);
    expect_and_free(result, "- Incomplete for launch 1 (transpose): it stops early.");
}

TEST_MAIN(TEST(test_the_best_shape_and_ties), TEST(test_an_incomplete_shape_is_never_best),
          TEST(test_the_worst_line), TEST(test_sites_are_added_up_by_line),
          TEST(test_a_broadcast_does_not_hide_waste), TEST(test_a_site_with_no_line),
          TEST(test_ideal_accesses), TEST(test_several_launches),
          TEST(test_an_incomplete_launch_says_so))
