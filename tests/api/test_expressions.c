/* Expressions in the sizes of a launch. */
#include "base/buffer.h"
#include "gen/launch/expression.h"
#include "tests/support/harness.h"
#include "tests/support/runs.h"

static wm_status evaluate(const char *text, int64_t *value, wm_error *err)
{
    wm_expression_store store = {0};
    const wm_expression *expression = NULL;
    wm_status status = wm_expression_parse(wm_span_of(text), &store, &expression, err);
    if (status == WM_OK)
        status = wm_expression_within(expression, NULL, INT64_MIN, INT64_MAX, value, err);
    wm_expression_store_free(&store);
    return status;
}

static void operators_are_those_of_c(void)
{
    static const struct {
        const char *text;
        int64_t value;
    } cases[] = {
        {"2+3*4", 14},         {"20 - 6 - 4", 10}, {"64/4/2", 8},     {"-7/2", -3},
        {"-7%4", -3},          {"1<<2+1", 8},      {"-8>>1", -4},     {"1|6^3&5", 7},
        {"1<2==3>=3", 1},      {"2<=1!=2>1", 1},   {"~5", -6},        {"!3+!0", 1},
        {"- -3", 3},           {"0?1:0?2:3", 3},   {"0&&1/0", 0},     {"2||1/0", 1},
        {"2&&3", 1},           {"1||0&&0", 1},     {"1?2:1/0", 2},    {"cdiv(9,4)", 3},
        {"CEIL_DIV(8, 4)", 2}, {"cdiv(-9,4)", -2}, {"min(3,-1)", -1}, {"max(3,2*2)", 4},
        {"0x1e+1", 31},        {"4096UL", 4096},   {"1e-1<.2", 1},    {"-1<<63", INT64_MIN},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        wm_error err;
        int64_t value = 0;
        REQUIRE(evaluate(cases[i].text, &value, &err) == WM_OK, &err);
        EXPECT_EQUAL(cases[i].text, value, cases[i].value);
    }
}

static void expect_fault(const char *text, const char *part)
{
    wm_error err;
    int64_t value = 0;
    EXPECT_CONTAINS(part, evaluate(text, &value, &err) ? err.message : "no error", part);
}

static void faults_are_named(void)
{
    static const char *const cases[][2] = {
        {"1/0", "divided by zero"},
        {"cdiv(1,0)", "divided by zero"},
        {"1<<63", "overflows"},
        {"(-1<<63)/-1", "overflows"},
        {"-(-1<<63)", "overflows"},
        {"9223372036854775807+1", "overflows"},
        {"99999999999999999999", "does not fit 64 bits"},
        {"1<<64", "a shift by 64"},
        {"1.5%2", "only whole numbers"},
        {"1e3", "expected a whole number"},
        {"010", "starts with 0"},
        {"(1", "ends where ')' should be"},
        {"2**3", "has '*3' where a number or a name should be"},
        {"pow(2,3)", "no function 'pow'"},
        {"min(1)", "where a comma should be"},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++)
        expect_fault(cases[i][0], cases[i][1]);
    static const char *const deep[] = {"(", "-", "1+", "1?1:", "1?", "min("};
    for (size_t i = 0; i < WM_ARRAY_LEN(deep); i++) {
        wm_buffer text = {0};
        for (uint32_t times = 0; times < 100000; times++)
            wm_buffer_text(&text, deep[i]);
        expect_fault(text.bytes, "more than 64 operations deep");
        wm_buffer_free(&text);
    }
}

#define PATTERN "param n = 96, rows = n / 32; global float a[1]; load a[0];"

static void patterns_take_expressions(void)
{
    static const struct {
        const char *options, *block, *grid;
        uint32_t shared;
    } cases[] = {
        {"block=n grid=rows,2", "96", "3x2", 0},
        {"set=n=64 block=(n,rows) smem=4*blockDim.x*blockDim.y", "64x2", "1", 512},
        {"domain=n,n grid=cdiv(n,blockDim.x)", "16x16", "6", 0},
        {"domain=n*n smem=gridDim.x", "256", "36", 36},
        {"set=T=8 block=T,256/blockDim.x", "8x32", "1", 0},
        {"D=W=H*2 D=H=16 D=ONE block=W grid=ONE+1", "32", "2", 0},
        {"block=32X8 grid=2*3", "32x8", "6", 0},
        {"block=32 domain=rows*blockDim.x", "32", "3", 0},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        wm_result *result = analyzed(PATTERN, cases[i].options);
        const wm_kernel_result *kernel = result->kernels.items;
        EXPECT_TEXT(cases[i].options, wm_dim3_format(kernel->config.block).text, cases[i].block);
        EXPECT_TEXT(cases[i].options, wm_dim3_format(kernel->grid).text, cases[i].grid);
        EXPECT_EQUAL(cases[i].options, kernel->shared_bytes, cases[i].shared);
        wm_result_free(result);
    }
}

static void mistakes_in_sizes_are_named(void)
{
    static const char *const cases[][2] = {
        {"grid=rwos", "--grid: unknown name 'rwos'; did you mean 'rows'?"},
        {"grid=blockdim.x", "did you mean 'blockDim.x'?"},
        {"block=nxn", "commas in place of x"},
        {"block=16xn", "commas in place of x"},
        {"grid=n/100", "--grid: 0 is not a whole number from 1"},
        {"grid=4,096", "seems to group digits"},
        {"vary=n=1,024", "seems to group digits"},
        {"grid=n,n,n,n", "is not one to three"},
        {"block=gridDim.x domain=n", "depends on itself"},
        {"smem=-n", "--smem: -96 is not"},
        {"D=A=B D=B=A grid=A", "depends on itself"},
        {"D=A=\"text\" grid=A", "is not a number"},
        {"D=A=1 set=A=2", "both by -D and by --set"},
        {"D=A=1", "-D: inline is a pattern, which is not compiled"},
        {"arg=n=1", "whose parameters take --set"},
        {"set=T=8", "has no parameter 'T'"},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++)
        EXPECT_CONTAINS(cases[i][0], failure_of(wm_analyze, PATTERN, cases[i][0]).message,
                        cases[i][1]);
}

static void a_varied_block_makes_one_launch_for_each_value(void)
{
    wm_result *result = swept(PATTERN, "vary=T=0,8,16,32 block=T,T");
    REQUIRE(result->kernels.count == 3 && result->skipped.count == 1, NULL);
    for (size_t i = 0; i < result->kernels.count; i++) {
        const wm_config_result *config = &result->kernels.items[i].config;
        EXPECT_TEXT("the last parameter", config->params[config->param_count - 1].name, "T");
        EXPECT_EQUAL("height", config->block.y, config->params[config->param_count - 1].value);
    }
    EXPECT_CONTAINS("T=0", result->skipped.items[0].reason, "--block: 0 is not");
    wm_result_free(result);
}

TEST_MAIN(TEST(operators_are_those_of_c), TEST(faults_are_named), TEST(patterns_take_expressions),
          TEST(mistakes_in_sizes_are_named), TEST(a_varied_block_makes_one_launch_for_each_value))
