/* Choosing a kernel by the names that people type. */
#include "base/buffer.h"
#include "gen/ptx/signature.h"
#include "tests/support/harness.h"
#include "tests/support/ptx_modules.h"

static const struct {
    const char *symbol, *shortest;
} kernels[] = {
    {"saxpy", "saxpy"},
    {"_Z4tileILj16ELb1EEvPKfi", "tile<16u, true>"},
    {"_Z4tileILj32ELb0EEvPKfi", "tile<32u, false>"},
    {"_Z4fillPi", "fill(int*)"},
    {"_Z4fillPfj", "fill(float*, unsigned int)"},
    {"_ZN1a1b4scanEv", "a::b::scan"},
    {"_ZN1c4scanEv", "c::scan"},
    {"_ZN12_GLOBAL__N_16hiddenEPf", "hidden"},
    {"_Z4sortIL5Order1EEvv", "sort"},
    {"__nv_static_9__ab_cu_cd__Z5localPf", "local"},
};

static wm_ptx_module *make_module(void)
{
    wm_buffer text = {0};
    wm_buffer_text(&text, PTX_MODULE_HEADER);
    for (size_t i = 0; i < WM_ARRAY_LEN(kernels); i++)
        wm_buffer_printf(&text, ".entry %s { }\n", kernels[i].symbol);
    wm_buffer_text(&text, ".func helper { } .extern .entry elsewhere;");
    wm_ptx_module *module = parse_ptx_text("a.ptx", text.bytes);
    wm_buffer_free(&text);
    return module;
}

static void expect_choice(const wm_ptx_module *module, const char *wanted, size_t index)
{
    wm_error err;
    const wm_ptx_function *entry = NULL;
    REQUIRE(wm_ptx_choose_kernel(module, wanted, &entry, &err) == WM_OK, &err);
    EXPECT_EQUAL(wanted, entry - module->functions.items, index);
}

static void expect_name(const wm_ptx_module *module, size_t index, const char *want)
{
    wm_arena arena = {0};
    EXPECT_TEXT(want, wm_ptx_kernel_name(module, &module->functions.items[index], &arena), want);
    expect_choice(module, want, index);
    wm_arena_free(&arena);
}

static void expect_refusal(const wm_ptx_module *module, const char *wanted, const char *message)
{
    wm_error err = {0};
    const wm_ptx_function *entry = NULL;
    EXPECT_EQUAL(message, wm_ptx_choose_kernel(module, wanted, &entry, &err), WM_ERR_USAGE);
    EXPECT_CONTAINS(message, err.message, message);
}

static void test_spellings(void)
{
    static const struct {
        const char *wanted;
        size_t index;
    } cases[] = {
        {"saxpy(int n, float a)", 0},
        {" tile < 16,1 > ", 1},
        {"void tile<(unsigned int)32, (bool)0>(const float *, int)", 2},
        {"tile#2", 2},
        {"__global__ void fill(float *__restrict__ out, unsigned count)", 4},
        {"b::scan", 5},
        {"::c::scan(void)", 6},
        {"(anonymous namespace)::hidden(float*)", 7},
        {"sort<1>", 8},
    };
    wm_ptx_module *module = make_module();
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++)
        expect_choice(module, cases[i].wanted, cases[i].index);
    for (size_t i = 0; i < WM_ARRAY_LEN(kernels); i++) {
        expect_choice(module, kernels[i].symbol, i);
        expect_name(module, i, kernels[i].shortest);
    }
    wm_ptx_module_free(module);
}

static void test_choices_are_listed(void)
{
    wm_ptx_module *module = make_module();
    expect_refusal(module, NULL,
                   "a.ptx has 10 kernels; choose one with --kernel:\n  saxpy\n  tile<16u");
    expect_refusal(
        module, "scan",
        "'scan' fits 2 kernels of a.ptx; give --kernel one of:\n  a::b::scan\n  c::scan");
    expect_refusal(module, "tile<8>",
                   "no kernel 'tile<8>'; give --kernel one of:\n  tile<16u, true>");
    expect_refusal(module, "sapxy", "did you mean 'saxpy'?");
    static const char *const unknown[] = {"helper", "elsewhere", "can", "tile#3", "", "<(", "#1"};
    for (size_t i = 0; i < WM_ARRAY_LEN(unknown); i++)
        expect_refusal(module, unknown[i], "a.ptx has no kernel '");
    wm_ptx_module_free(module);
    module = parse_ptx_text("a.ptx", PTX_MODULE_HEADER);
    expect_refusal(module, NULL, "a.ptx has no kernel;");
    wm_ptx_module_free(module);
}

/* Each kernel's type is a pair of the pair before, 34 deep: spelled out, it would fill memory. */
static void test_many_huge_names(void)
{
    static const char digits[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    enum { DEPTH = 34 };
    wm_buffer text = {0};
    wm_buffer_text(&text, PTX_MODULE_HEADER);
    for (uint32_t kernel = 0; kernel < 100; kernel++) {
        wm_buffer_printf(&text, ".entry _Z1kILi%uE1PIiiE", kernel);
        for (uint32_t level = 1; level <= DEPTH; level++)
            wm_buffer_printf(&text, "S0_IS%c_S%c_E", digits[level], digits[level]);
        wm_buffer_text(&text, "Evv { }\n");
    }
    wm_ptx_module *module = parse_ptx_text("a.ptx", text.bytes);
    expect_name(module, 41, "k#42");
    expect_refusal(module, "k", "\n  k#24\n  and 76 more");
    wm_ptx_module_free(module);
    wm_buffer_free(&text);
}

static void test_variable_names(void)
{
    static const char *const cases[][2] = {{"_ZZ9transposeE4tile", "tile"},
                                           {"_ZZ1kILi16EEvPfE2As_0", "As"},
                                           {"_ZZ1kvE3E1x", "E1x"},
                                           {"_ZN2ns5tableE", "table"},
                                           {"_ZL4bias", "bias"},
                                           {"global_smem", "global_smem"}};
    wm_arena arena = {0};
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++)
        EXPECT_TEXT(cases[i][0],
                    wm_ptx_variable_name(&(wm_ptx_variable){.name = cases[i][0]}, &arena),
                    cases[i][1]);
    wm_arena_free(&arena);
}

TEST_MAIN(TEST(test_spellings), TEST(test_choices_are_listed), TEST(test_many_huge_names),
          TEST(test_variable_names))
