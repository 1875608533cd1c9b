/* examples/ci passes its CTest as it stands, and fails it without the padding. */
#include <stdlib.h>

#include "tests/support/compilers.h"
#include "tests/support/files.h"
#include "tests/support/harness.h"

/* Looking for nvcc would take CMake seconds, and the test does not need the library built. */
#define CTEST(pad)                                                                           \
    "cmake -S '" WARPMEM_SOURCE_DIR "/examples/ci' -B build -DCMAKE_CUDA_COMPILER=NOTFOUND " \
    "'-DWARPMEM=" WARPMEM_PROGRAM "' -DPAD=" pad " >log 2>&1 && "                            \
    "ctest --test-dir build --no-tests=error --output-on-failure >log 2>&1"

static void expect_in_file(const char *path, const char *part)
{
    wm_buffer text = read_file(path);
    EXPECT_CONTAINS(path, wm_buffer_view(&text), part);
    wm_buffer_free(&text);
}

static void the_test_guards_the_padding(void)
{
    need_compiler(NULL);
    /* NOLINTBEGIN(cert-env33-c): the commands are fixed */
    if (system("command -v cmake ctest >/dev/null") != 0)
        skip_tests("cmake is not installed");
    CU_ASSERT(system(CTEST("1")) == 0);
    expect_in_file("log", "100% tests passed");
    CU_ASSERT(system(CTEST("0")) != 0);
    /* NOLINTEND(cert-env33-c) */
    expect_in_file("log", "/examples/ci/transpose.cu:21: error: the shared load of 'tile'");
    expect_in_file("build/sarif/transpose.sarif", "\"uri\": \"transpose.cu\"");
}

TEST_MAIN(TEST(the_test_guards_the_padding))
