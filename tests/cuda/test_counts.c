/* Kernels that were measured as nvcc's PTX give the same counts through clang. */
#include <sys/stat.h>

#include "tests/support/compilers.h"
#include "tests/support/files.h"
#include "tests/support/harness.h"
#include "tests/support/runs.h"

#define KERNELS WARPMEM_SOURCE_DIR "/tests/hardware/kernels/"

/* 4096 float4s are 128 requests of 512 bytes, or 16 sectors, each way: the same ratio as in the
 * kernel's row of launches.csv. */
static void copy_float4_is_one_load_and_one_store(void)
{
    need_compiler("clang");
    const wm_totals totals = totals_of(
        KERNELS "streaming.cu", "compiler=clang kernel=copy_float4 arg=n=4096 grid=4 block=256");
    EXPECT_EQUAL("loads", totals.global_load_requests, 128);
    EXPECT_EQUAL("loads", totals.global_load_sectors, 128 * 16);
    EXPECT_EQUAL("stores", totals.global_store_requests, 128);
    EXPECT_EQUAL("stores", totals.global_store_sectors, 128 * 16);
}

static void the_quoted_source_is_the_compiled_one(void)
{
    mkdir("a", 0700);
    mkdir("a/a", 0700);
    write_text("a/k.cu", "__global__ void k(int *mine) { *mine = 1; }\n");
    write_text("a/a/k.cu", "__global__ void k(int *other) { *other = 1; }\n");
    wm_result *result = analyzed("a/k.cu", "compiler=clang grid=1 block=32 regs=32");
    EXPECT_CONTAINS("the line", result->kernels.items[0].sites[0].text, "*mine = 1");
    wm_result_free(result);
}

static void expect_as_nvcc(const char *name, const char *launch)
{
    wm_buffer source = {0}, ptx = {0}, options = {0};
    wm_buffer_printf(&source, KERNELS "%s.cu", name);
    wm_buffer_printf(&ptx, KERNELS "%s.ptx", name);
    wm_buffer_printf(&options, "compiler=clang %s", launch);
    const wm_totals got = totals_of(source.bytes, options.bytes),
                    want = totals_of(ptx.bytes, launch);
    CU_ASSERT(want.global_load_requests > 0);
    EXPECT_EQUAL(launch, got.global_load_requests, want.global_load_requests);
    EXPECT_EQUAL(launch, got.global_load_sectors, want.global_load_sectors);
    EXPECT_EQUAL(launch, got.global_store_sectors, want.global_store_sectors);
    EXPECT_EQUAL(launch, got.global_atomic_sectors, want.global_atomic_sectors);
    EXPECT_EQUAL(launch, got.local_store_requests, want.local_store_requests);
    EXPECT_EQUAL(launch, got.shared_wavefronts, want.shared_wavefronts);
    wm_buffer_free(&source);
    wm_buffer_free(&ptx);
    wm_buffer_free(&options);
}

static void what_ptxas_rewrites_is_found_in_clangs_code_too(void)
{
    expect_as_nvcc("matmul", "kernel=matmul_tiled<16> arg=n=32 arg=depth=32 grid=2x2 block=16x16");
    expect_as_nvcc("reduce", "kernel=histogram arg=n=4096 arg=keys=rand:4096:64 grid=2 block=256");
}

TEST_MAIN(TEST(copy_float4_is_one_load_and_one_store), TEST(the_quoted_source_is_the_compiled_one),
          TEST(what_ptxas_rewrites_is_found_in_clangs_code_too))
