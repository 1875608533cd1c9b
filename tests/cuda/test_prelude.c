/* The prelude's functions, run by the executor. */
#include "tests/support/compilers.h"
#include "tests/support/harness.h"
#include "tests/support/runs.h"

static void no_check_of_the_library_fails(void)
{
    need_compiler("clang");
    wm_result *result = analyzed(WARPMEM_SOURCE_DIR "/tests/cuda/library.cu",
                                 "compiler=clang kernel=checks arg=zero=0 grid=1 block=32 regs=32");
    const wm_kernel_result *kernel = &result->kernels.items[0];
    for (size_t i = 0; i < kernel->site_count; i++)
        if (kernel->sites[i].space == WM_SPACE_GLOBAL)
            EXPECT_CONTAINS("a store's line", kernel->sites[i].text, "a launch that passes");
    EXPECT_EQUAL("stores", kernel->totals.global_store_requests, 1);
    wm_result_free(result);
}

TEST_MAIN(TEST(no_check_of_the_library_fails))
