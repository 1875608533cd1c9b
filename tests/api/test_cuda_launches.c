/* Which names become macros, and how often CUDA source is compiled. */
#include "api/compilations.h"
#include "tests/support/compilers.h"
#include "tests/support/files.h"
#include "tests/support/harness.h"
#include "tests/support/runs.h"

#define CLANG "compiler=clang regs=16 "

/* A warp that stores floats STRIDE apart touches 4 * STRIDE sectors, up to 32. */
static void write_source(const char *preamble)
{
    need_compiler("clang");
    wm_buffer text = {0};
    wm_buffer_printf(&text,
                     "%s\n__global__ void k(float *out, int n) {\n"
                     "    static_assert(STRIDE != 3, \"not three\");\n"
                     "    if (threadIdx.x < n) out[threadIdx.x * STRIDE] = 0;\n}\n",
                     preamble);
    write_text("k.cu", wm_buffer_view(&text));
    wm_buffer_free(&text);
}

static void a_macro_is_swept_beside_a_parameter(void)
{
    write_source("");
    wm_result *result = swept("k.cu", CLANG "set=n=32 vary=STRIDE=2,3 blocks=32,64 grid=1");
    REQUIRE(result->kernels.count == 2 && result->skipped.count == 2, NULL);
    EXPECT_EQUAL("sectors", result->kernels.items[0].totals.global_store_sectors, 8);
    EXPECT_CONTAINS("compiler", result->kernels.items[0].compiler, "clang");
    EXPECT_CONTAINS("reason", result->skipped.items[0].reason, "not three");
    wm_result_free(result);
}

static void a_template_is_instantiated_for_its_value(void)
{
    write_source("template <int STRIDE>");
    EXPECT_EQUAL(
        "sectors",
        totals_of("k.cu", CLANG "kernel=k<S> set=S=4 arg=n=32 domain=32").global_store_sectors, 16);
}

static void one_set_of_macros_is_compiled_once(void)
{
    write_source("");
    wm_compilations all = {.lock = PTHREAD_MUTEX_INITIALIZER};
    wm_cuda_request request = request_for("clang", "k.cu");
    request.defines = WORDS("STRIDE=1");
    const wm_ptx_code *first = NULL, *again = NULL;
    wm_error err;
    REQUIRE(wm_compilations_get(&all, &request, &first, &err) == WM_OK, &err);
    request.compiler = "/nonexistent";
    CU_ASSERT(wm_compilations_get(&all, &request, &again, &err) == WM_OK && again == first);
    request.defines = WORDS("STRIDE=2");
    CU_ASSERT(wm_compilations_get(&all, &request, &again, &err) != WM_OK);
    wm_compilations_free(&all);
}

TEST_MAIN(TEST(a_macro_is_swept_beside_a_parameter), TEST(a_template_is_instantiated_for_its_value),
          TEST(one_set_of_macros_is_compiled_once))
