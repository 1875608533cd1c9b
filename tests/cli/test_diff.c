/* Two results or workloads, compared. */
#include <stdlib.h>
#include <string.h>

#include "tests/support/command_line.h"
#include "tests/support/files.h"
#include "tests/support/harness.h"
#include "tests/support/packed.h"
#include "tests/support/results.h"

/* One warp walks down a column: 32 wavefronts, or 1 if the rows are padded. */
#define COLUMN "param pad = 0;\nblock 32;\nshared float t[32][32 + pad];\nglobal float a[32];\n"
#define ACCESSES "load a[threadIdx.x];\nload t[threadIdx.x][0];\n"

/* With each run of white space as one space. */
static void expect_says(const char *line, const char *words)
{
    wm_buffer flat = {0};
    for (wm_span rest = wm_span_of(output_of(line)), word; wm_span_split(&rest, " \n", &word);)
        if (word.length)
            wm_buffer_printf(&flat, "%.*s ", (int)word.length, word.start);
    EXPECT_CONTAINS(line, wm_buffer_view(&flat), words);
    wm_buffer_free(&flat);
}

static void write_workloads(void)
{
    write_text("old.wm", COLUMN ACCESSES);
    write_text("moved.wm", "// A note.\n" COLUMN "\nload t[ threadIdx.x ][0]; // a column\n"
                           "load a[threadIdx.x];\n");
    write_text("row.wm", COLUMN "load t[0][threadIdx.x];\nstore a[threadIdx.x];\n");
    output_of("analyze old.wm -o old.json");
}

static void a_diff_says_what_changed(void)
{
    static const char *const cases[][2] = {
        {"diff old.wm --after pad=1",
         "the shared load of t at old.wm:6. It goes from 32.00 to 1.00 wavefronts per request"},
        {"diff old.wm --after pad=1", "Bank conflicts 31 0 -100% exact"},
        {"diff old.wm --after pad=1", "1 other access did not change"},
        {"diff old.wm --set pad=1 --after pad=2", "from 1.00 to 2.00 wavefronts"},
        {"diff old.json old.wm --set pad=1", "- pad: 0 before, and 1 after."},
        {"diff old.wm old.json --before pad=1", "Shared wavefronts 1 32 32.0x exact"},
        {"diff old.json old.json", "Nothing changed"},
        {"diff old.json old.wm", "Nothing changed"},
        {"diff old.wm moved.wm --format csv", "line,same,transactions,old,moved,"},
        {"diff old.wm row.wm", "Before, that line was: load t[threadIdx.x][0];"},
        {"diff old.wm row.wm", "global store a added"},
        {"diff old.wm row.wm", "global load a removed"},
        {"diff old.wm --after gpu=a100", "Not like for like"},
        {"diff old.wm --after gpu=a100", "Preset: h100 before, and a100 after."},
        {"diff old.wm --after block=16", "Block: 32 before, and 16 after."},
        {"diff old.wm --after block=16", "Bank conflicts 31 15"},
        {"diff vecadd --before n=1024 --after n=2048", "Size: 1024 before, and 2048 after."},
        {"diff -e '" COLUMN ACCESSES "' --after pad=1", "Bank conflicts 31 0"},
        {"diff old.wm --blocks 8,16 --after pad=1 --after blocks=32",
         "Of 2 shapes on both sides, 2 changed; 1 added and 0 removed."},
        {"diff shard.json old.wm --blocks 8,16", "shard.json holds only 1 of its sweep's 2 shards"},
        /* Each kernel reads n floats, 8 to a sector. */
        {"diff two_streams --set blocks=2 --before n=512 --after n=1024 --format csv",
         "program,changed,global_load_sectors,,,,,,,,,,,,,,,,,,exact,128,256,128,2.0,true"},
        {"diff two_streams --set blocks=2,n=512 --after kernel=sum", "0 added and 1 removed"},
        {"diff old.wm --after pad=1 --format json",
         "\"shared_bank_conflicts\": {\"grade\": \"exact\", \"before\": 31, \"after\": 0, "
         "\"change\": -31, \"ratio\": 0.0, \"differs\": true}"},
        {"diff old.wm --after pad=1 --format md", "| Bank conflicts |"},
        {"diff old.wm --after pad=1 --format html", "Bank conflicts</td>"},
    };
    write_workloads();
    output_of("sweep old.wm --blocks 8,16 --shard 0/2 -o shard.json");
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++)
        expect_says(cases[i][0], cases[i][1]);
}

static void a_side_may_be_piped_and_compressed(void)
{
    write_workloads();
    output_of("gen old.wm -o old.wmt");
    static const char *const files[] = {"old.wm", "old.json", "old.wmt"};
    for (size_t i = 0; i < WM_ARRAY_LEN(files); i++) {
        wm_buffer plain = read_file(files[i]), packed = {0};
        add_gzip_member(&packed, wm_buffer_span(&plain));
        write_bytes("packed", packed.bytes, packed.length);
        const outcome run = run_warpmem_in((surroundings){.piped_from = "packed"}, "diff - old.wm");
        EXPECT_CONTAINS(files[i], run.out, "Nothing changed");
        wm_buffer_free(&plain);
        wm_buffer_free(&packed);
    }
}

static void a_workload_is_not_taken_for_a_profile(void)
{
    write_text("id.csv", "kernel,launch,space,op,width,lane0\nid,1,global,load,4,0\n");
    write_text("pasted.cu", "/*\nID,Kernel Name,gpu__time_duration.sum\n*/\n");
    write_text("pasted.txt", "/*\n==PROF== Connected\n*/\n__global__ void k() {}\n");
    static const char *const files[] = {"id.csv", "pasted.cu", "pasted.txt"};
    for (size_t i = 0; i < WM_ARRAY_LEN(files); i++) {
        wm_error err;
        wm_operand *operand = wm_operand_open(files[i], &err);
        REQUIRE(operand, &err);
        EXPECT_EQUAL(files[i], wm_operand_kind_of(operand), WM_OPERAND_WORKLOAD);
        wm_operand_free(operand);
    }
}

static void slips_are_refused(void)
{
    static const char *const cases[][2] = {
        {"diff", "diff needs two sides"},
        {"diff old.wm", "diff needs two sides"},
        {"diff - -", "only one side"},
        {"diff old.json --after pad=1", "old.json is only one side"},
        {"diff old.json old.json --set pad=1", "--set cannot change old.json"},
        {"diff old.json old.wm --before pad=1", "--before cannot change old.json"},
        {"diff old.wm --after pad", "'pad' is no setting"},
        {"diff old.wm --after block=0", "--after block=0: "},
        {"diff old.wm --after pda=1", "old.wm pda=1: "},
        {"diff old.wm none.json", "none.json"},
        {"diff old.wm cut.json", "cut short"},
        {"diff old.wm old.json -o old.json", "both the input and the output"},
        {"diff old.wm old.json -o d.svg", "no format \"svg\""},
    };
    write_workloads();
    write_text("cut.json", "{\"format_version\": 1, \"gpu\"");
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++)
        expect_refusal(cases[i][0], 2, cases[i][1]);
}

static char *diff_as(const wm_result *before, const wm_result *after, const char *format)
{
    wm_error err;
    wm_diff *diff = wm_diff_results(before, after, &err);
    REQUIRE(diff, &err);
    char *text = wm_diff_render(diff, format, &err);
    REQUIRE(text, &err);
    wm_diff_free(diff);
    return text;
}

static void another_compiler_or_version_is_named(void)
{
    wm_result *before = made_sweep(), *after = made_sweep();
    before->kernels.items[0].compiler = "clang 14";
    after->kernels.items[0].compiler = "nvcc 13";
    after->version = "9.9.9";
    char *text = diff_as(before, after, "text");
    EXPECT_CONTAINS("compiler", text, "Compiler: clang 14 before, and nvcc 13 after.");
    EXPECT_CONTAINS("version", text, "before, and 9.9.9 after.");
    EXPECT_CONTAINS("figures", text, "Nothing changed");
    free(text);
    wm_result_free(before);
    wm_result_free(after);
}

static void python_is_fenced_as_python(void)
{
    wm_result *before = made_sweep(), *after = made_sweep();
    for (size_t k = 0; k < after->kernels.count; k++)
        for (size_t i = 0; i < after->kernels.items[k].site_count; i++) {
            after->kernels.items[k].sites[i].file = "softmax.py";
            after->kernels.items[k].sites[i].counts.transactions += 1000;
        }
    char *text = diff_as(before, after, "md");
    EXPECT_CONTAINS("fence", text, "```python\n");
    free(text);
    wm_result_free(before);
    wm_result_free(after);
}

static void a_format_has_the_other_names_of_a_report(void)
{
    write_workloads();
    expect_says("diff old.wm moved.wm --format htm", "<!DOCTYPE html>");
    expect_says("diff old.wm moved.wm --format Markdown", "# From `old.wm`");
}

static void names_stay_text(void)
{
    static const struct {
        const char *format, *shown, *never;
    } cases[] = {
        {"text", "=cmd()|<script>?[2J", "\x1b"},
        {"md", "`=cmd()\\|<script>?[2J", " =cmd()|<script>"},
        {"html", "=cmd()|&#60;script&#62;?[2J", "|<script>"},
        {"json", "=cmd()|<script>\\u001B[2J", "\xff"},
        {"csv", ",'=cmd()|<script>?[2J", ",=cmd()"},
    };
    static const char name[] = "=cmd()|<script>\x1b[2J\xff";
    wm_result *before = made_sweep_of(name), *after = made_sweep_of(name);
    before->version = before->gpu.name = before->kernels.items[0].compiler = "other";
    for (size_t k = 0; k < after->kernels.count; k++)
        for (size_t i = 0; i < after->kernels.items[k].site_count; i++)
            after->kernels.items[k].sites[i].counts.transactions += 1000;
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        char *text = diff_as(before, after, cases[i].format);
        EXPECT_CONTAINS(cases[i].format, text, cases[i].shown);
        EXPECT_EQUAL(cases[i].format, strstr(text, cases[i].never) || strchr(text, '\x1b'), false);
        free(text);
    }
    wm_result_free(before);
    wm_result_free(after);
}

static void the_examples_run(void)
{
    CU_ASSERT(run_lines(output_of("help diff"), "  warpmem ") >= 5);
    wm_buffer page = read_file(WARPMEM_SOURCE_DIR "/docs/diff.md");
    /* What follows needs a compiler or a profile. */
    char *end = strstr(page.bytes, "## CUDA source");
    REQUIRE(end, NULL);
    *end = '\0';
    CU_ASSERT(run_lines(page.bytes, "warpmem ") >= 5);
    wm_buffer_free(&page);
}

TEST_MAIN(TEST(a_diff_says_what_changed), TEST(a_side_may_be_piped_and_compressed),
          TEST(a_workload_is_not_taken_for_a_profile), TEST(slips_are_refused),
          TEST(another_compiler_or_version_is_named), TEST(python_is_fenced_as_python),
          TEST(a_format_has_the_other_names_of_a_report), TEST(names_stay_text),
          TEST(the_examples_run))
