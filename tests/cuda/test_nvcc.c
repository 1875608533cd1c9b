#define COMPILER "nvcc"
#include "tests/cuda/either_compiler.h"

TEST_MAIN(TEST(names_and_values_stay_text), TEST(the_first_errors_reach_the_user),
          TEST(a_macro_that_is_defined_again_is_refused))
