#define COMPILER "clang"
#include "tests/cuda/either_compiler.h"

static void a_missing_header_comes_with_advice(void)
{
    write_text("sort.cu", "#include <thrust/absent.h>\n");
    const wm_error err = compile_failure(request_for(COMPILER, "sort.cu"));
    EXPECT_CONTAINS("place", err.message, "sort.cu:1:10");
    EXPECT_CONTAINS("advice", err.message, "need nvcc");
}

TEST_MAIN(TEST(names_and_values_stay_text), TEST(the_first_errors_reach_the_user),
          TEST(a_macro_that_is_defined_again_is_refused), TEST(a_missing_header_comes_with_advice))
