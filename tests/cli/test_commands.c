/* Each command does its job, from the command line to the figures. */
#include <stdio.h>
#include <string.h>

#include "tests/support/command_line.h"
#include "tests/support/files.h"
#include "tests/support/harness.h"

/* Two arrays of 64 x 64 floats, so 128 warps load once and store once. */
#define TRANSPOSE "transpose --set n=64"
/* Every other float: a warp spans 256 bytes, which is 8 sectors. */
#define STRIDED_TEXT "global float a[64]; load a[2 * threadIdx.x];"

static wm_result *read_result(const char *path)
{
    wm_error err;
    wm_result *result = wm_result_read(&path, 1, &err);
    REQUIRE(result, &err);
    return result;
}

static uint64_t saved_figure(const char *path, size_t kernel, const char *key)
{
    wm_result *result = read_result(path);
    wm_error err;
    double value = 0;
    const wm_status status = wm_result_number(result, kernel, key, &value, &err);
    wm_result_free(result);
    REQUIRE(status == WM_OK, &err);
    return (uint64_t)value;
}

static size_t saved_kernels(const char *path)
{
    wm_result *result = read_result(path);
    const size_t count = wm_result_kernel_count(result);
    wm_result_free(result);
    return count;
}

static void analyze_takes_a_one_liner(void)
{
    /* A column of a 32 x 32 tile lies in one bank. */
    const char *json = output_of(
        "analyze -e 'shared float t[32][32]; load t[threadIdx.x][0];' --block 32 --format json");
    EXPECT_CONTAINS("source", json, "inline:1");
    write_text("column.json", json);
    EXPECT_EQUAL("column", saved_figure("column.json", 0, "totals.shared_wavefronts"), 32);
}

static void each_launch_option_reaches_the_model(void)
{
    static const struct {
        const char *options, *key;
        uint64_t want;
    } cases[] = {
        {"--block 16x4x2", "block.2", 2},
        {"--block 32 --grid 3,5", "totals.global_load_requests", 15},
        {"--block 64 --domain 640", "grid.0", 10},
        {"--block 32 --set a=2 --set b=3", "totals.global_load_sectors", 24},
        /* An H100's SM has 65,536 registers and 228 KB of shared memory. */
        {"--block 256 --regs 128", "occupancy.blocks_per_sm", 2},
        {"--block 256 --smem 65536 --gpu h100 --jobs 1", "occupancy.blocks_per_sm", 3},
    };
    write_text("p.wm", "param a = 1, b = 1; global float v[4096]; load v[a * b * threadIdx.x];");
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        char line[128];
        snprintf(line, sizeof line, "analyze p.wm %s -o p.json", cases[i].options);
        output_of(line);
        EXPECT_EQUAL(line, saved_figure("p.json", 0, cases[i].key), cases[i].want);
    }
}

static void kernel_picks_one_of_a_trace(void)
{
    wm_buffer trace = {0};
    wm_buffer_text(&trace, "kernel,space,op,width");
    for (uint32_t lane = 0; lane < 32; lane++)
        wm_buffer_printf(&trace, ",lane%u", lane);
    for (uint32_t row = 0; row < 3; row++) {
        wm_buffer_printf(&trace, "\n%s,global,load,4,0", row ? "twice" : "once");
        wm_buffer_repeat(&trace, ',', 31);
    }
    wm_buffer_text(&trace, "\n");
    write_text("two.csv", wm_buffer_view(&trace));
    wm_buffer_free(&trace);
    output_of("analyze two.csv -o both.json");
    output_of("analyze two.csv --kernel twice -o one.json");
    EXPECT_EQUAL("all", saved_kernels("both.json"), 2);
    EXPECT_EQUAL("--kernel", saved_kernels("one.json"), 1);
    EXPECT_EQUAL("--kernel", saved_figure("one.json", 0, "totals.global_load_requests"), 2);
}

static void sweep_ranks_every_combination(void)
{
    output_of("sweep " TRANSPOSE " --blocks 32x32,16x16,32x8 --vary pad=0,1 -o sweep.json");
    EXPECT_EQUAL("3 shapes, 2 paddings", saved_kernels("sweep.json"), 6);
    for (size_t i = 1; i < 6; i++)
        CU_ASSERT(saved_figure("sweep.json", i - 1, "totals.time_ns") <=
                  saved_figure("sweep.json", i, "totals.time_ns"));
}

static void sweep_gives_the_same_bytes_on_any_number_of_threads(void)
{
    const char *one = output_of("sweep " TRANSPOSE " --format json --jobs 1");
    EXPECT_TEXT("--jobs", output_of("sweep " TRANSPOSE " --format json --jobs 5"), one);
}

static void sweep_goes_on_past_a_shape_that_cannot_launch(void)
{
    const char *text = output_of("sweep " TRANSPOSE " --blocks 64x64,32x8");
    EXPECT_CONTAINS("the shape that ran", text, "32x8");
    EXPECT_CONTAINS("the shape that cannot", text, "64x64");
    EXPECT_CONTAINS("the reason", text, "1024");
    expect_refusal("analyze " TRANSPOSE " --block 64x64", 2, "1024");
}

static void gen_and_dump_write_what_analyze_reads(void)
{
    EXPECT_TEXT("gen", output_of("gen " TRANSPOSE " --block 32x8 -o t.wmt"), "");
    EXPECT_TEXT("dump", output_of("dump " TRANSPOSE " --block 32x8 -o t.csv"), "");
    output_of("analyze t.wmt -o wmt.json");
    output_of("analyze t.csv -o csv.json");
    /* A warp loads one row of 32 floats. */
    EXPECT_EQUAL("gen", saved_figure("wmt.json", 0, "totals.global_load_sectors"), 128 * 4);
    EXPECT_EQUAL("dump", saved_figure("csv.json", 0, "totals.global_load_sectors"), 128 * 4);
    expect_file_holds("t.csv", output_of("dump " TRANSPOSE " --block 32x8"));
}

static void standard_input_takes_any_workload(void)
{
    static const struct {
        const char *file, *line;
    } cases[] = {
        {"in.wm", "analyze - --block 32 -o in.json"}, {"in.wmt", "analyze - -o in.json"},
        {"in.csv", "analyze - -o in.json"},           {"in.wm", "sweep - --blocks 32 -o in.json"},
        {"saved.json", "report - -o in.json"},
    };
    write_text("in.wm", STRIDED_TEXT);
    output_of("gen - --block 32 < in.wm > in.wmt");
    output_of("dump - < in.wmt > in.csv");
    output_of("analyze in.csv -o saved.json");
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        remove("in.json");
        const outcome run =
            run_warpmem_in((surroundings){.piped_from = cases[i].file}, cases[i].line);
        EXPECT_TEXT(cases[i].file, run.errors, "");
        EXPECT_EQUAL(cases[i].file, saved_figure("in.json", 0, "totals.global_load_sectors"), 8);
    }
}

static void the_format_follows_the_ending_unless_it_is_given(void)
{
    static const struct {
        const char *path, *options, *format;
    } cases[] = {
        {"r.json", "", "json"}, {"r.csv", "", "csv"}, {"r.html", "", "html"},
        {"r.txt", "", "text"},  {"r", "", "text"},    {"r.json", "--format csv", "csv"},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        char line[128];
        snprintf(line, sizeof line, "analyze " TRANSPOSE " --block 32x8 -o %s %s", cases[i].path,
                 cases[i].options);
        EXPECT_TEXT(line, output_of(line), "");
        snprintf(line, sizeof line, "analyze " TRANSPOSE " --block 32x8 --format %s",
                 cases[i].format);
        expect_file_holds(cases[i].path, output_of(line));
    }
}

static void report_renders_a_saved_result_as_the_run_did(void)
{
    static const char *const formats[] = {"text", "json", "csv", "md"};
#define SWEEP "sweep " TRANSPOSE " --blocks 16x16,32x8,64x64 --vary pad=0,1"
    output_of(SWEEP " -o saved.json");
    for (size_t i = 0; i < WM_ARRAY_LEN(formats); i++) {
        char line[128];
        snprintf(line, sizeof line, SWEEP " --format %s", formats[i]);
        const char *direct = output_of(line);
        snprintf(line, sizeof line, "report saved.json --format %s", formats[i]);
        EXPECT_TEXT(line, output_of(line), direct);
    }
}

static void report_merges_results(void)
{
    output_of("sweep " TRANSPOSE " --blocks 16x16,32x8 -o a.json");
    output_of("sweep " TRANSPOSE " --blocks 8x8 -o b.json");
    output_of("report a.json b.json -o merged.json");
    EXPECT_EQUAL("merged", saved_kernels("merged.json"), 3);
}

static void list_shows_every_built_in_and_its_text(void)
{
    static const char *const kinds[] = {
        [WM_BUILTIN_PATTERNS] = "patterns", [WM_BUILTIN_GPUS] = "gpus"};
    for (wm_builtin_kind kind = 0; kind < WM_ARRAY_LEN(kinds); kind++) {
        char line[64];
        wm_builtin entry;
        snprintf(line, sizeof line, "list %s", kinds[kind]);
        const char *list = output_of(line);
        for (size_t i = 0; wm_builtin_at(kind, i, &entry); i++) {
            EXPECT_CONTAINS(line, list, entry.name);
            EXPECT_CONTAINS(line, list, entry.description);
        }
        REQUIRE(wm_builtin_at(kind, 0, &entry), NULL);
        snprintf(line, sizeof line, "list %s %s", kinds[kind], entry.name);
        EXPECT_TEXT(line, output_of(line), entry.text);
    }
}

TEST_MAIN(TEST(analyze_takes_a_one_liner), TEST(each_launch_option_reaches_the_model),
          TEST(kernel_picks_one_of_a_trace), TEST(sweep_ranks_every_combination),
          TEST(sweep_gives_the_same_bytes_on_any_number_of_threads),
          TEST(sweep_goes_on_past_a_shape_that_cannot_launch),
          TEST(gen_and_dump_write_what_analyze_reads), TEST(standard_input_takes_any_workload),
          TEST(the_format_follows_the_ending_unless_it_is_given),
          TEST(report_renders_a_saved_result_as_the_run_did), TEST(report_merges_results),
          TEST(list_shows_every_built_in_and_its_text))
