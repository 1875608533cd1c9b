/* The options of the replay, as they are typed. */
#include <string.h>

#include "tests/support/command_line.h"
#include "tests/support/files.h"
#include "tests/support/harness.h"

#define SMALL " --set n=4096 "

static void a_result_records_flags_as_they_can_be_typed_again(void)
{
    EXPECT_CONTAINS(
        "command",
        output_of("analyze --misses vecadd --warm-l2 --timeline=0x3 --carveout 8K" SMALL),
        "warpmem analyze vecadd --misses --warm-l2 --timeline=0x3 --carveout 8K --set");
}

static void a_picture_implies_the_timeline(void)
{
    const char *json = output_of("analyze vecadd" SMALL "--timeline --format json");
    write_text("saved.json", json);
    output_of("analyze vecadd" SMALL "-o direct.svg");
    expect_file_holds("direct.svg", output_of("report saved.json --format svg"));
}

static void sums_of_launches_can_be_saved_and_read(void)
{
    static const char *const formats[] = {"text", "csv", "json"};
    write_text("two.wm", "global float a[64]; kernel k { load a[threadIdx.x]; }"
                         "kernel l { shared char t[40000]; load a[threadIdx.x], t[0]; }");
    for (size_t i = 0; i < WM_ARRAY_LEN(formats); i++) {
        wm_buffer line = {0};
        output_of("sweep two.wm --misses --vary l2_replacement=lru,fifo -o sum.json");
        wm_buffer_printf(&line, "sweep two.wm --misses --vary l2_replacement=lru,fifo --format %s",
                         formats[i]);
        const char *direct = output_of(line.bytes);
        wm_buffer_clear(&line);
        wm_buffer_printf(&line, "report sum.json --format %s", formats[i]);
        EXPECT_TEXT(formats[i], output_of(line.bytes), direct);
        wm_buffer_free(&line);
    }
}

static void traffic_has_only_the_levels_that_the_gpu_has(void)
{
    static const struct {
        const char *line;
        bool has_l1, has_l2;
    } cases[] = {{"analyze vecadd" SMALL, true, true},
                 {"analyze vecadd" SMALL "--gpu g80", false, false},
                 {"analyze vecadd" SMALL "--set l1_kib=0", false, true},
                 {"analyze vecadd" SMALL "--set l2_kib=0", true, false}};
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        const char *text = output_of(cases[i].line);
        EXPECT_EQUAL(cases[i].line, strstr(text, "\nL1  ") != NULL, cases[i].has_l1);
        EXPECT_EQUAL(cases[i].line, strstr(text, "\nL2  ") != NULL, cases[i].has_l2);
        EXPECT_CONTAINS(cases[i].line, text, "\nDRAM  ");
    }
}

/* The second load of `a` hits, and so do most words of `c`. */
static void traffic_leaves_the_constant_cache_out_of_l1(void)
{
    EXPECT_CONTAINS("row",
                    output_of("analyze --format md -e 'global int a[32]; constant int c[32];"
                              "load a[threadIdx.x], a[threadIdx.x], c[threadIdx.x];'"),
                    "| L1 | 256 B | 50.0% |");
}

static void a_given_size_of_l1_is_not_put_down_to_the_carveout(void)
{
    EXPECT_CONTAINS("size", output_of("analyze vecadd" SMALL "--carveout 8 --set l1_kib=4"),
                    "The carve-out is 8 KiB, and l1_kib gives 4 KiB");
    EXPECT_CONTAINS("auto", output_of("analyze vecadd" SMALL "--carveout 8 --set l1_kib=auto"),
                    "A carve-out of 8 KiB leaves");
}

static void the_output_does_not_depend_on_jobs(void)
{
    output_of("gen two_streams" SMALL "-o two.wmt");
    const char *one = output_of("sweep two.wmt --overlap --vary sms=2,5,9 --format json --jobs 1");
    EXPECT_TEXT("jobs",
                output_of("sweep two.wmt --overlap --vary sms=2,5,9 --format json --jobs 7"), one);
}

static void a_piped_trace_can_be_set_but_not_varied(void)
{
    output_of("gen vecadd" SMALL "-o piped.wmt");
    const surroundings piped = {.piped_from = "piped.wmt"};
    EXPECT_CONTAINS("set", run_warpmem_in(piped, "analyze - --set sms=2").out, "sms=2");
    const outcome varied = run_warpmem_in(piped, "sweep - --vary sms=2,4");
    EXPECT_EQUAL("status", varied.status, 2);
    EXPECT_CONTAINS("vary", varied.errors, "--vary reads it for each value");
    expect_refusal("analyze piped.wmt --set n=4", 2, "can change only the GPU");
    expect_refusal("analyze piped.wmt --tune vecadd", 2, "--tune: piped.wmt is a trace");
}

static void slips_are_refused(void)
{
    static const char *const cases[][2] = {
        {"analyze vecadd --timeline 3", "--timeline=3"},
        {"analyze vecadd --timeline=", "has no value after its '='"},
        {"analyze vecadd --timeline=132", "there is no SM 132"},
        {"analyze vecadd --misses=yes", "takes no value"},
        {"analyze vecadd --warm-L2", "did you mean '--warm-l2'"},
        {"analyze vecadd --overlap --cold", "--cold: this contradicts --overlap"},
        {"analyze vecadd --carveout 300KiB", "largest carve-out is 228 KiB"},
        {"analyze vecadd --vary sms=1,2", "an option of sweep"},
        {"analyze two_streams --tune copy,sum", "--tune: 'copy,sum' is a list"},
        {"analyze vecadd --set l2_kib=39,l2_slices=80", "80 slices hold at least 40 KiB"},
        {"gen vecadd --overlap -o x.wmt", "it is an option of analyze, sweep"},
        {"gen vecadd --set sms=2 -o x.wmt", "a trace does not hold"},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++)
        expect_refusal(cases[i][0], 2, cases[i][1]);
    CU_ASSERT_FALSE(file_exists("x.wmt"));
}

TEST_MAIN(TEST(a_result_records_flags_as_they_can_be_typed_again),
          TEST(a_picture_implies_the_timeline), TEST(sums_of_launches_can_be_saved_and_read),
          TEST(the_output_does_not_depend_on_jobs), TEST(a_piped_trace_can_be_set_but_not_varied),
          TEST(traffic_has_only_the_levels_that_the_gpu_has),
          TEST(traffic_leaves_the_constant_cache_out_of_l1),
          TEST(a_given_size_of_l1_is_not_put_down_to_the_carveout), TEST(slips_are_refused))
