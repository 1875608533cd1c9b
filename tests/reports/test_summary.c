/* A program's summary by kernel, the time lost to excess, and partial results. */
#include "result/lost_time.h"
#include "tests/support/harness.h"
#include "tests/support/results.h"
#include "tests/support/runs.h"

static const wm_dim3 block = {32, 8, 1};

/* Its passes: 128 lines each for the load and the store, 128 wavefronts for the shared store, and
 * 4,096 for the shared load, of which 3,968 are excess. So 512 of 4,480 are needed. */
static wm_kernel_result *add_conflicted(wm_result *result, const char *name, uint64_t pipe_ns,
                                        uint64_t dram_ns)
{
    wm_kernel_result *kernel = made_timing(made_kernel(result, block, 0, 12000));
    kernel->config.name = name;
    kernel->schedule.timing.busy_ns[WM_RESOURCE_PIPE] = pipe_ns;
    kernel->schedule.timing.busy_ns[WM_RESOURCE_DRAM] = dram_ns;
    return kernel;
}

static void the_bottleneck_hides_excess(void)
{
    static const struct {
        const char *name;
        uint64_t pipe_ns, dram_ns, lost_ns;
    } cases[] = {{"nothing else is busy", 8960, 0, 8960 - 1024},
                 {"DRAM comes next", 8960, 6000, 8960 - 6000},
                 {"DRAM is the bottleneck", 8960, 9500, 0}};
    wm_result *result = made_result(false);
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        const wm_kernel_result *kernel =
            add_conflicted(result, "k", cases[i].pipe_ns, cases[i].dram_ns);
        EXPECT_EQUAL(cases[i].name, wm_lost_ns(&result->gpu, kernel), cases[i].lost_ns);
    }
    wm_result_free(result);
}

static void time_lost_is_near_what_the_cure_saves(void)
{
    static const char *const cases[][3] = {
        {"transpose", "block=32x32 set=n=1024,pad=0", "block=32x32 set=n=1024,pad=1"},
        {"strided", "set=n=524288,stride=8", "set=n=524288,stride=1"}};
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        wm_result *result = analyzed(cases[i][0], cases[i][1]);
        const uint64_t saved =
            result->kernels.items->totals.time_ns - totals_of(cases[i][0], cases[i][2]).time_ns;
        EXPECT_NEAR(cases[i][0], number_in(result, 0, "lost_ns"), saved, 25);
        wm_result_free(result);
    }
}

static void kernels_are_ranked_by_time_lost(void)
{
    wm_result *result = made_result(false);
    for (size_t i = 0; i < 5; i++)
        add_conflicted(result, "hidden", 8960, 9500);
    add_conflicted(result, "_Z4bareIfEvPf", 8960, 7960);
    add_conflicted(result, "_Z4bareIfEvPf", 8960, 5960);
    add_conflicted(result, "_Z4bareIfEvPf", 8960, 8460)->config.block = (wm_dim3){256, 1, 1};
    const char *text = squeezed(result, "text");
    EXPECT_CONTAINS("finding", text,
                    "cost about 4.50 us, or 4.7% of the time. bare with block 32x8 loses most: "
                    "4.00 us in 2 launches.");
    EXPECT_CONTAINS(
        "rows", text,
        " 1 bare 32x8 2 1,024 4.00 4.00 16.50 25.0% 25.0% 24.00 25% 4.00 2 bare 256 1 512 ");
    EXPECT_CONTAINS("last row", text, " 60.00 63% 0.00 ");
    EXPECT_CONTAINS("details", text, "has them all. Details of launch 7 (bare)");
    EXPECT_CONTAINS("md", rendered(result, "md"), "## Kernels, by time lost to excess");
    EXPECT_CONTAINS(
        "json", rendered(result, "json"),
        "\"by_kernel\": [\n    {\"short_name\": \"bare\", \"block\": [32, 8, 1], \"launches\": 2, "
        "\"time_ns\": 24000, \"time_share\": 0.25, \"lost_ns\": 4000,");
    const char *csv = rendered(result, "summary-csv");
    EXPECT_CONTAINS("header", csv, "short_name,block,launches,time_ns,time_share,lost_ns,");
    EXPECT_CONTAINS("csv", csv,
                    ",6,7,false,false,_Z4bareIfEvPf,void "
                    "bare<float>(float*),false,h100\nbare,256x1x1,1,12000,0.125,500,");
    wm_result_free(result);
}

static void a_partial_result_says_so_first(void)
{
    wm_result *result = made_result(false);
    add_conflicted(result, "k", 0, 0);
    EXPECT_CONTAINS("whole", rendered(result, "json"), "\n  \"partial\": false,");
    wm_kernel_result *cut = add_conflicted(result, "k", 0, 0);
    made_watched(result, cut);
    made_note(result, cut, WM_NOTE_PARTIAL, "k.trace:9: cut short");
    made_note(result, cut, WM_NOTE_LOST, "list:3: no such file");
    const char *text = squeezed(result, "text");
    EXPECT_CONTAINS("top", text,
                    "== This result is partial: the trace is damaged in 1 launch, and launches or "
                    "files are missing.");
    EXPECT_CONTAINS("mark", text, " 2 32x8~ ");
    EXPECT_CONTAINS(
        "notes", text,
        "- Damaged for launch 2 (k): k.trace:9: cut short. - Missing: list:3: no such file.");
    EXPECT_CONTAINS("md", rendered(result, "md"), "h100\n\n**This result is partial**");
    EXPECT_CONTAINS("svg", rendered(result, "svg"), ">This result is partial");
    EXPECT_CONTAINS("json", rendered(result, "json"), "\n  \"partial\": true,");
    EXPECT_CONTAINS("csv of the whole launch", rendered(result, "csv"), ",true,h100,\n");
    wm_result_free(result);

    result = made_sweep();
    made_note(result, result->kernels.items, WM_NOTE_PARTIAL, "k.trace:9: cut short");
    EXPECT_CONTAINS("sweep", squeezed(result, "text"), "== This result is partial");
    wm_error err;
    CU_ASSERT_PTR_NULL(wm_result_render(result, "summary-csv", &err));
    EXPECT_CONTAINS("no summary", err.message, "a sweep ranks alternatives");
    wm_result_free(result);
}

TEST_MAIN(TEST(the_bottleneck_hides_excess), TEST(time_lost_is_near_what_the_cure_saves),
          TEST(kernels_are_ranked_by_time_lost), TEST(a_partial_result_says_so_first))
