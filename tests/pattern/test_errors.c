/* A wrong pattern gets the right status and a message that says where and what to do. */
#include <string.h>

#include "base/buffer.h"
#include "tests/support/harness.h"
#include "tests/support/patterns.h"

#define PRELUDE "param n = 8; global float a[n], m[n][n]; shared int s[32]; constant int k[2];\n"

static void test_whole_messages(void)
{
    static const pattern_case cases[] = {
        {"\t/* \xc3\xa9 */ load a[treadIdx.x];", "t.wm:2:17: unknown name 'treadIdx'\n"
                                                 "    /* \xc3\xa9 */ load a[treadIdx.x];\n"
                                                 "                   ^\n"
                                                 "Did you mean 'threadIdx'?"},
        {"int i = 0\r\nload a[i];", "t.wm:2:10: expected ';', found 'load'\n"
                                    "    int i = 0\n"
                                    "             ^\n"},
        {"/* \x1b[2J */ @", "    /* ?[2J */ @\n               ^\n"},
    };
    expect_all_errors(PRELUDE, cases, WM_ARRAY_LEN(cases), WM_ERR_INPUT);

    wm_buffer text = {0};
    wm_buffer_repeat(&text, ';', 5000);
    wm_buffer_text(&text, "oops");
    wm_buffer_repeat(&text, ';', 5000);
    pattern_run run = pattern_open(wm_buffer_view(&text), NULL);
    const char *line = strchr(run.err.message, '\n') + 1;
    const char *caret_line = strchr(line, '\n') + 1;
    EXPECT_CONTAINS("column", run.err.message, "t.wm:1:5001: ");
    EXPECT_EQUAL("caret", strchr(caret_line, '^') - caret_line, strstr(line, "oops") - line);
    CU_ASSERT(caret_line - line <= 101);
    pattern_close(&run);
    wm_buffer_free(&text);
}

static void test_syntax(void)
{
    static const pattern_case cases[] = {
        {"#define N 4", "param N = 16"},
        {"/* open", "t.wm:2:1: this comment never ends"},
        {"require n, \"open;", "this text never ends"},
        {"int i = 1 \xe2\x88\x92 2;", "(U+2212)"},
        {"int i = 09;", "'09' is not a number"},
        {"long i = 99999999999999999999;", "too large"},
        {"block 32x8;", "Put commas between dimensions"},
        {"if (n) { load a[0];", "t.wm:2:8: this '{' is never closed"},
        {"load a[0", "expected ']', but the pattern ends here"},
        {"int i = ;", "expected a value, found ';'"},
        {"int for = 1;", "expected a name"},
        {"else load a[0];", "expected a value, found 'else'"},
        {"break;", "'break' is not in a loop"},
        {"switch (n) {}", "patterns have no 'switch'"},
        {"__global__ void f() {}", "Keep only the kernel's body"},
        {"int f(int x) {}", "patterns have no functions"},
        {"if (n) { block 4; }", "'block' holds for the whole launch"},
        {"domain 1; domain 2;", "already given on line 2"},
        {"domain 1, 2, 3, 4;", "at most three dimensions"},
        {"param p;", "Give each parameter a default"},
        {"ldmatrix s[0];", "expected .x1, .x2 or .x4"},
        {"load m[1, 2];", "Write a[y][x]"},
    };
    expect_all_errors(PRELUDE, cases, WM_ARRAY_LEN(cases), WM_ERR_INPUT);
    expect_pattern_error("// nothing\n", NULL, WM_ERR_INPUT, "the pattern is empty");

    wm_error err;
    CU_ASSERT_PTR_NULL(wm_pattern_parse("t.wm", (wm_span){"\xff\xfei\0n\0", 6}, &err));
    EXPECT_CONTAINS("UTF-16", err.message, "Save the pattern as UTF-8");
}

static void test_names_and_types(void)
{
    static const pattern_case cases[] = {
        {"gloabl float b[4];", "Did you mean 'global'?"},
        {"global flaot b[4];", "Did you mean 'float'?"},
        {"__syncthread();", "Did you mean '__syncthreads'?"},
        {"int count; load a[cuont];", "Did you mean 'count'?"},
        {"{ int i; } load a[i];", "unknown name 'i'"},
        {"int a;", "'a' is already declared on line 1"},
        {"float2 v; v.z = 0;", "float2 has no member 'z'"},
        {"load m[0];", "'m' needs 1 more index"},
        {"a[0] = m[0];", "'m' needs 1 more index"},
        {"load a[0][0];", "one index too many"},
        {"load a[1.5];", "expected an integer, found double"},
        {"float f = a[0] % 2;", "expected an integer, found float"},
        {"float4 v = a[0];", "expected float4, found float"},
        {"float4 v = (float4)a[0];", "*(float4 *)&a[i]"},
        {"int i = __syncthreads();", "found void"},
        {"n = 3;", "only a variable or an array's element"},
        {"k[0] = 1;", "constant memory"},
        {"const int c = 1; c++;", "'c' is const"},
        {"load n;", "not an element of an array in memory"},
        {"float r[4]; r[threadIdx.x] = 0;", "this array is in registers"},
        {"int i; int *p = &i;", "has an address"},
        {"float *p = a; p = m[0];", "A pointer stays in one array"},
        {"int *p = a;", "Cast it, as in (int *)p"},
        {"atomicAdd(a[0], 1);", "Take an address"},
        {"atomicOr(a, 1);", "there is no atomicOr for float"},
        {"min(1);", "min takes 2 arguments, not 1"},
        {"__ldg(s);", "__ldg is for global memory"},
        {"ldmatrix.x1 a[0];", "ldmatrix is for shared memory"},
        {"load a[rand(4)];", "rand can only fill an array"},
        {"shared int b[threadIdx.x];", "t.wm:2:14: an array's size cannot depend on this"},
        {"domain blockDim.x;", "the domain cannot depend on this"},
        {"grid gridDim.x;", "the grid cannot depend on this"},
        {"global float *p;", "needs an element type and a size"},
        {"global float b[];", "'b' needs a size"},
        {"global int b[2] = each(i, 8 / i);", "divisor cannot depend on the element"},
        {"int2 v = {1, 2, 3};", "int2 has only 2 members"},
        {"while (n) { local int b[2] = {0}; }", "contents are set once"},
        {"global int b[2] = {1, 2, 3};", "room for only 2"},
        {"global int b[0];", "this size is 0"},
        {"global int b[4] offset 2;", "misaligns the elements of 'b'"},
        {"constant char b[65536];", "the most is 65536"},
    };
    expect_all_errors(PRELUDE, cases, WM_ARRAY_LEN(cases), WM_ERR_INPUT);
}

static void test_what_another_config_could_run(void)
{
    static const pattern_case cases[] = {
        {"load a[threadIdx.x];",
         "t.wm:2:8: index 8 is outside 'a', which has 8 elements, in thread (8, 0, 0) of block "
         "(0, 0, 0)\n    load a[threadIdx.x];\n           ^\nGuard"},
        {"grid 1, 3; load m[0][blockIdx.y * 4];",
         "index 8 is outside dimension 2 of 'm', which has 8 elements, in thread (0, 0, 0) of "
         "block (0, 2, 0)"},
        {"int i = threadIdx.x; load s[i - 1];", "index -1 is outside 's'"},
        {"float r[2]; for (int i = 0; i < 3; i++) r[i] = 0;", "index 2 is outside 'r'"},
        {"load (float4) a[6];", "an access of 16 bytes at byte 24 is outside 'a'"},
        {"float *p = a; load p[-1];", "at byte -4 is outside 'a'"},
        {"load (int2) s[threadIdx.x / 8];", "misaligned by 4 bytes, in thread (8, 0, 0)"},
        {"global float b[8] offset 4; load (float2) b[0];", "misaligned by 4 bytes"},
        {"load s[9 / (5 - (int)threadIdx.x)];", "division by zero, in thread (5, 0, 0)"},
        {"load s[threadIdx.x % (n - 8)];", "division by zero"},
        {"global int b[9 / (n - 8)];", "division by zero"},
        {"global int b[9] = each(i, i / (n - 8));", "division by zero"},
        {"global int b[9] = rand(n - 8);", "the modulus of rand is 0"},
        {"shared int b[blockDim.x - 64];", "this size is -32"},
        {"global int b[n << 62];", "does not fit in 64 bits"},
        {"global int b[n << 30][n << 30];", "more than 1 TiB"},
        {"extern shared int b[];", "--smem"},
        {"block 32, 33;", "1056 threads"},
        {"global int b[n - 8]; require n > 8, \"n is too small\";", "t.wm:2:22: n is too small"},
        {"require gridDim.x > blockDim.y, \"more blocks\";", "more blocks"},
    };
    expect_all_errors(PRELUDE, cases, WM_ARRAY_LEN(cases), WM_ERR_LAUNCH);
}

static void test_limits(void)
{
    static const struct {
        const char *start, *repeated, *end;
        uint32_t times;
        const char *want;
    } cases[] = {
        {"int i = ", "(", "", 5000, "levels of nesting"},
        {"int i = ", "- ", "", 5000, "levels of nesting"},
        {"int i; ", "i = ", "", 5000, "levels of nesting"},
        {"int i = ", "1 ? 1 : ", "", 5000, "levels of nesting"},
        {"", "{", "", 5000, "levels of nesting"},
        {"", "if (1); else ", "", 5000, "levels of nesting"},
        {"", "struct { ", "", 5000, "levels of nesting"},
        {"int i = ", "sizeof(struct { char c[", "", 5000, "levels of nesting"},
        {"global int a", "[1]", "", 5000, "levels of nesting"},
        {"int i = 1", " + 1", ";", 5000, "operations in a row"},
        {"int ", "x", ";", 200, "more than 128 characters"},
        {"", " ", ";", WM_PATTERN_MAX_BYTES, "at most 1048576 bytes"},
        {"struct S { char c[4096]; }; S a;", "a;", "", 5000, "too many large values"},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        wm_buffer text = {0};
        wm_buffer_text(&text, cases[i].start);
        for (uint32_t n = 0; n < cases[i].times; n++)
            wm_buffer_text(&text, cases[i].repeated);
        wm_buffer_text(&text, cases[i].end);
        expect_pattern_error(wm_buffer_view(&text), NULL, WM_ERR_LIMIT, cases[i].want);
        wm_buffer_free(&text);
    }
}

TEST_MAIN(TEST(test_whole_messages), TEST(test_syntax), TEST(test_names_and_types),
          TEST(test_what_another_config_could_run), TEST(test_limits))
