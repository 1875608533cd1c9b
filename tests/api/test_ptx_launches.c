/* Blocks, shared memory, registers and sweeps of PTX workloads. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/files.h"
#include "tests/support/harness.h"
#include "tests/support/ptx_runs.h"

#define KERNELS WARPMEM_SOURCE_DIR "/tests/hardware/kernels/"
#define WITH(target, directives)                                                               \
    ".version 8.0\n.target " target "\n.address_size 64\n.entry k(.param .u64 p, .param .u32 " \
    "unread) " directives "{ .reg .b64 %d<2>; .reg .b32 %t; ld.param.u64 %d0, [p]; mov.u32 "   \
    "%t, %tid.x; mul.wide.u32 %d1, %t, 4; add.s64 %d0, %d0, %d1; st.global.u32 [%d0], 0; ret; }"
#define PLAIN WITH("sm_90", "")

static void copy_kernel(const char *name, const char *to)
{
    char path[512];
    snprintf(path, sizeof path, "%s%s", KERNELS, name);
    wm_buffer text = read_file(path);
    write_bytes(to, text.bytes, text.length);
    wm_buffer_free(&text);
}

static void blocks_obey_the_kernel(void)
{
    static const char *const cases[][4] = {
        {PLAIN, "domain=1000", "256", "4"},
        {PLAIN, "domain=512x8", "256", "2x8"},
        {WITH("sm_90", ".maxntid 100"), "domain=1000", "64", "16"},
        {WITH("sm_90", ".reqntid 32, 2"), "grid=3", "32x2", "3"},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        wm_result *result = analyzed(cases[i][0], cases[i][1]);
        EXPECT_TEXT(cases[i][1], wm_dim3_format(result->kernels.items->config.block).text,
                    cases[i][2]);
        EXPECT_TEXT(cases[i][1], wm_dim3_format(result->kernels.items->grid).text, cases[i][3]);
        wm_result_free(result);
    }
}

static void mistakes_are_named(void)
{
    static const char *const cases[][3] = {
        {WITH("sm_90", ".reqntid 64"), "grid=1 block=32", "compiled for block 64, not 32"},
        {WITH("sm_90", ".maxntid 64"), "grid=1 block=128", "launch bounds of k allow 64"},
        {WITH("sm_90", ".reqnctapercluster 2"), "grid=3 block=32", "whole clusters of 2"},
        {KERNELS "streaming.ptx", "kernel=vecadd arg=1024", "are named: --arg n=1024"},
        {KERNELS "streaming.ptx", "kernel=vecadd,gather", "a list, which only a sweep takes"},
        {PLAIN, "block=32", "k needs a --grid or a --domain"},
        {PLAIN, "grid=1", "k needs a --block"},
        {PLAIN, "domain=unread", "k needs a value for unread"},
        {PLAIN, "domain=32 arg=unraed=1", "no parameter 'unraed'; did you mean 'unread'?"},
        {PLAIN, "domain=32 set=n=1", "no parameter 'n', and no expression uses it"},
        {PLAIN, "domain=32 set=arg0=1", "arg0 is not a number; give it with --arg"},
        {PLAIN, "domain=32 set=arg1=1 arg=arg1=1", "unread is given twice"},
        {PLAIN, "domain=32 I=.", "-I: inline is PTX, which is not compiled"},
        {PLAIN, "domain=32 set=other.ptx:arg1=1", "is for no workload"},
        {"__global__ void k() { return; }", "", "only from a plain file"},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++)
        EXPECT_CONTAINS(cases[i][1], failure_of(wm_analyze, cases[i][0], cases[i][1]).message,
                        cases[i][2]);
}

static void sweeps_try_only_shapes_that_the_kernel_can_use(void)
{
    static const struct {
        const char *workload, *options;
        size_t count;
    } cases[] = {
        {PLAIN, "domain=2048x4", 6}, /* 32 to 1024, one thread high */
        {PLAIN, "grid=2", 6},
        {WITH("sm_90", ".maxntid 128"), "domain=2048", 3},
        {WITH("sm_90", ".reqntid 96"), "domain=2048", 1},
        {KERNELS "transpose.ptx", "kernel=transpose_naive set=n=16 domain=n,n", 6},
        {KERNELS "matmul.ptx",
         "kernel=matmul_tiled<T> vary=T=16,32 block=T,T set=n=32,depth=32 domain=n,n", 2},
        {KERNELS "streaming.ptx", "kernel=vecadd,copy_float4 kernel=vecadd set=n=64 domain=n", 4},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        wm_result *result = swept(cases[i].workload, cases[i].options);
        EXPECT_EQUAL(cases[i].options, result->kernels.count, cases[i].count);
        EXPECT_EQUAL(cases[i].options, result->skipped.count, 0);
        wm_result_free(result);
    }
}

static void integers_and_settings_are_the_results_params(void)
{
    wm_result *result =
        analyzed(KERNELS "streaming.ptx",
                 "kernel=advance_aos set=rows=4 arg=buf arg=rows*8 arg=0.5 domain=n");
    const wm_config_result *config = &result->kernels.items->config;
    REQUIRE(config->param_count == 2, NULL);
    EXPECT_TEXT("first", config->params[0].name, "n");
    EXPECT_EQUAL("n", config->params[0].value, 32);
    EXPECT_TEXT("second", config->params[1].name, "rows");
    EXPECT_CONTAINS("compiler", result->kernels.items->compiler, "nvcc");
    wm_result_free(result);
}

static void doubts_are_noted(void)
{
    static const struct {
        const char *workload, *options, *part;
        wm_note_kind kind;
        bool is_noted;
    } cases[] = {
        {PLAIN, "domain=32", "is an estimate", WM_NOTE_ASSUMED, true},
        {PLAIN, "domain=32 regs=20", "is an estimate", WM_NOTE_ASSUMED, false},
        {WITH("sm_100", ""), "domain=32", "the h100 (sm_90) cannot run", WM_NOTE_WARNING, true},
        {WITH("sm_90a", ""), "domain=32", "cannot run", WM_NOTE_WARNING, false},
        {WITH("sm_90a", ""), "domain=32 gpu=next.ini", "cannot run", WM_NOTE_WARNING, true},
        {WITH("sm_80", ""), "domain=32", "sm_80", WM_NOTE_WARNING, false},
        {KERNELS "streaming.ptx", "kernel=gather set=n=32 domain=n arg=index=rand:n:8:i64",
         "'index' is declared to hold i32, but was given the bytes of i64", WM_NOTE_WARNING, true},
        {KERNELS "triton_softmax.ptx", "set=cols=16 grid=1", "Triton's .json", WM_NOTE_WARNING,
         true},
    };
    /* Without ptxas, registers are estimated. */
    REQUIRE(setenv("PATH", "/nonexistent", 1) == 0 && unsetenv("CUDA_HOME") == 0 &&
                unsetenv("CUDA_PATH") == 0,
            NULL);
    write_text("next.ini", "architecture = 100\n");
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        wm_result *result = analyzed(cases[i].workload, cases[i].options);
        EXPECT_EQUAL(cases[i].options, has_note(result, cases[i].kind, cases[i].part),
                     cases[i].is_noted);
        wm_result_free(result);
    }
}

static void triton_needs_only_its_numbers_and_a_grid(void)
{
    static const struct {
        const char *options;
        uint32_t shared;
    } cases[] = {{"grid=2 arg=arg2=1000", 48},
                 {"grid=2 block=128 smem=16 arg=buf arg=buf arg=1000 arg=0 arg=0", 16}};
    copy_kernel("triton_softmax.ptx", "softmax.PTX");
    write_text(
        "softmax.json",
        "\xef\xbb\xbf{\"name\": \"softmax\", \"shared\": 48, \"triton_version\": \"3.6.0\"}\r\n");
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        wm_result *result = analyzed("softmax.PTX", cases[i].options);
        const wm_kernel_result *kernel = result->kernels.items;
        EXPECT_EQUAL(cases[i].options, kernel->config.block.x, 128);
        EXPECT_EQUAL(cases[i].options, kernel->shared_bytes, cases[i].shared);
        EXPECT_EQUAL(cases[i].options, kernel->config.param_count, 1);
        EXPECT_TEXT(cases[i].options, kernel->compiler, "Triton 3.6.0");
        wm_result_free(result);
    }
    EXPECT_CONTAINS("--smem 0",
                    failure_of(wm_analyze, "softmax.PTX", "grid=1 set=arg2=16 smem=0").message,
                    "which has 0 bytes");
    static const char *const damaged[][2] = {
        {"{\"shared\": 4", "softmax.json:1: Triton's metadata is damaged"},
        {"{\"shared\": -1}", "should have \"shared\""},
        {"[]", "should have \"shared\""},
        {"{\"shared\": 4, \"name\": \"add\"}", "describes the kernel add"}};
    for (size_t i = 0; i < WM_ARRAY_LEN(damaged); i++) {
        write_text("softmax.json", damaged[i][0]);
        EXPECT_CONTAINS(damaged[i][0],
                        failure_of(wm_analyze, "softmax.PTX", cases[0].options).message,
                        damaged[i][1]);
    }
}

static wm_result *try_three(const char *third, const char *words, wm_error *err)
{
    wm_options *options = options_of(words, err);
    wm_workload *workloads[] = {workload_of("a.ptx", err), workload_of("b.ptx", err),
                                workload_of(third, err)};
    REQUIRE(options && workloads[0] && workloads[1] && workloads[2], err);
    wm_result *result = wm_sweep_several(workloads, WM_ARRAY_LEN(workloads), options, err);
    for (size_t i = 0; i < WM_ARRAY_LEN(workloads); i++)
        wm_workload_free(workloads[i]);
    wm_options_free(options);
    return result;
}

static void several_workloads_share_one_ranking(void)
{
    write_text("a.ptx", PLAIN);
    write_text("b.ptx", PLAIN);
    write_text("trace.csv", "space,op,width,lane0\nglobal,load,4,0\n");
    wm_error err;
    wm_result *result = try_three(
        "strided",
        "kernel=k arg=buf block=32 grid=G set=G=1 set=b.ptx:arg1=7,G=50000 vary=stride=1,2", &err);
    REQUIRE(result, &err);
    REQUIRE(result->kernels.count == 4, NULL);
    size_t of_a = 0;
    for (size_t i = 0; i < result->kernels.count; i++) {
        const wm_kernel_result *kernel = &result->kernels.items[i];
        EXPECT_EQUAL("grid", kernel->grid.x,
                     strcmp(kernel->config.workload, "b.ptx") == 0 ? 50000 : 1);
        of_a += strcmp(kernel->config.workload, "a.ptx") == 0;
    }
    EXPECT_EQUAL("the stride does not repeat a.ptx", of_a, 1);
    EXPECT_TEXT("all", result->workload, "a.ptx, b.ptx, strided");
    wm_result_free(result);

    static const char *const refused[][3] = {
        {"a.ptx", "domain=32", "a.ptx is given twice"},
        {"trace.csv", "domain=32", "trace.csv is a trace"},
        {"strided", "domain=32 set=zzz=1", "no parameter 'zzz'"},
        {"strided", "domain=32 kernel=zzz", "zzz"}};
    for (size_t i = 0; i < WM_ARRAY_LEN(refused); i++) {
        REQUIRE(!try_three(refused[i][0], refused[i][1], &err), NULL);
        EXPECT_CONTAINS(refused[i][1], err.message, refused[i][2]);
    }
}

TEST_MAIN(TEST(doubts_are_noted), TEST(blocks_obey_the_kernel), TEST(mistakes_are_named),
          TEST(sweeps_try_only_shapes_that_the_kernel_can_use),
          TEST(integers_and_settings_are_the_results_params),
          TEST(triton_needs_only_its_numbers_and_a_grid), TEST(several_workloads_share_one_ranking))
