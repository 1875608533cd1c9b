/* PTX and CUDA workloads on the command line. */
#include <unistd.h>

#include "tests/support/command_line.h"
#include "tests/support/files.h"
#include "tests/support/harness.h"
#include "tests/support/packed.h"

#define STREAMING "tests/hardware/kernels/streaming.ptx"

static void link_the_tests(void)
{
    REQUIRE(file_exists("tests") || symlink(WARPMEM_SOURCE_DIR "/tests", "tests") == 0, NULL);
}

/* Each of its parameters is an integer that it reads. */
static void write_wide_kernel(const char *path, uint32_t count)
{
    wm_buffer text = {0};
    wm_buffer_text(&text,
                   ".version 8.0\n.target sm_90\n.address_size 64\n.entry wide(.param .u64 out");
    for (uint32_t i = 0; i < count; i++)
        wm_buffer_printf(&text, ", .param .u32 p%u", i);
    wm_buffer_text(&text, ") { .reg .b64 %d; .reg .b32 %r; ld.param.u64 %d, [out];\n");
    for (uint32_t i = 0; i < count; i++)
        wm_buffer_printf(&text, "ld.param.u32 %%r, [p%u]; st.global.u32 [%%d], %%r;\n", i);
    wm_buffer_text(&text, "ret; }\n");
    write_text(path, wm_buffer_view(&text));
    wm_buffer_free(&text);
}

static void the_example_for_a_missing_argument_runs(void)
{
    static const char *const cases[][2] = {
        {"analyze " STREAMING " --kernel vecadd",
         "vecadd(const float *a, const float *b, float *c, int n)"},
        {"analyze " STREAMING " --kernel gather", "--arg index=rand:"},
        {"dump " STREAMING " --kernel vecadd --grid 'n/1024'", "a value for n, and a --block"},
        {"gen " STREAMING " --kernel vecadd -o 'a b.wmt'", "-o 'a b.wmt'"},
        {"sweep " STREAMING " --kernel advance_aos --blocks 32,64", "advance_aos needs"},
        {"analyze tests/hardware/kernels/triton_softmax.ptx", "a value for cols"},
        {"analyze thirty.ptx", "p5 and 24 more"},
    };
    link_the_tests();
    write_wide_kernel("thirty.ptx", 30);
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        const outcome refused = run_warpmem(cases[i][0]);
        EXPECT_EQUAL(cases[i][0], refused.status, 2);
        EXPECT_CONTAINS(cases[i][0], refused.errors, cases[i][1]);
        EXPECT_EQUAL(cases[i][0], run_lines(refused.errors, "  warpmem "), 1);
    }
    write_wide_kernel("huge.ptx", 300);
    expect_refusal("analyze huge.ptx --regs 8", 2, "=256 ...\nSee");
}

static void ptx_is_told_by_content(void)
{
#define VECADD " --kernel vecadd --arg arg3=64 --domain 64 --regs 8"
    link_the_tests();
    wm_buffer plain = read_file(STREAMING), packed = {0};
    add_gzip_member(&packed, (wm_span){plain.bytes, plain.length});
    write_bytes("packed.csv", packed.bytes, packed.length);
    write_bytes("plain", plain.bytes, plain.length);
    const char *want = output_of("dump plain" VECADD);
    EXPECT_CONTAINS("plain", want, "global,store,4");
    EXPECT_TEXT("compressed", output_of("dump packed.csv" VECADD), want);
    EXPECT_TEXT("piped",
                run_warpmem_in((surroundings){.piped_from = "packed.csv"}, "dump -" VECADD).out,
                want);
    wm_buffer_free(&plain);
    wm_buffer_free(&packed);
}

static void misplaced_options_are_refused(void)
{
    write_text("trace.csv", "space,op,width,lane0\nglobal,load,4,0\n");
    write_text("k.cu", "__global__ void k() {}\n");
    write_text("data.bin", "data");
    expect_refusal("analyze trace.csv --arg 1", 2, "--arg: trace.csv is a trace");
    expect_refusal("analyze trace.csv --smem n", 2, "--smem: trace.csv is a trace");
    expect_refusal("analyze vecadd -std=c++17", 2, "--std: vecadd is a pattern");
    expect_refusal("analyze k.cu -std", 2, "-std needs a value");
    expect_refusal("report x.json -std=c++17", 2, "report does not take -std");
    expect_refusal("analyze k.cu -D 3=4", 2, "'3=4' is not a macro");
    expect_refusal("analyze - < k.cu", 2, "standard input is CUDA source");
    expect_refusal("analyze k.cu --arg a=file:data.bin -o data.bin", 2,
                   "both the input and the output");
}

static void the_manuals_examples_run(void)
{
    static const char *const pages[] = {WARPMEM_SOURCE_DIR "/docs/arguments.md",
                                        WARPMEM_SOURCE_DIR "/docs/triton.md"};
    link_the_tests();
    for (size_t i = 0; i < WM_ARRAY_LEN(pages); i++) {
        wm_buffer page = read_file(pages[i]);
        CU_ASSERT(run_lines(page.bytes, "warpmem ") >= 2);
        wm_buffer_free(&page);
    }
}

TEST_MAIN(TEST(the_example_for_a_missing_argument_runs), TEST(ptx_is_told_by_content),
          TEST(misplaced_options_are_refused), TEST(the_manuals_examples_run))
