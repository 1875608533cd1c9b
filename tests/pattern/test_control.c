/* Which lanes make which requests, and in what order. */
#include "tests/support/harness.h"
#include "tests/support/patterns.h"

#define PRELUDE "block 4; global char a[64] = each(i, i & 1), b[64]; int t = threadIdx.x;\n"

static void test_branches_and_loops(void)
{
    static const pattern_case cases[] = {
        {"if (t & 1) load a[t]; else load b[t]; store b[0];",
         "load a:1 a 1+2; load b:1 5 0+2; store b:1 f 0+0"},
        {"if (t == 0) load a[0]; else if (t == 1) load a[1]; else load a[2];",
         "load a:1 1 0; load a:1 2 1; load a:1 c 2+0"},
        {"if (t > 9) load a[99];", ""},
        {"if (t > 1) return; load a[t];", "load a:1 3 0+1"},
        {"for (int k = 0; k < t; k++) load a[k]; load b[0];",
         "load a:1 e 0+0; load a:1 c 1+0; load a:1 8 2; load b:1 f 0+0"},
        {"for (int k = 0, j = 9; k < 2; k++, j--) { if (k == t) continue; load a[j]; }",
         "load a:1 e 9+0; load a:1 d 8+0"},
        {"for (;;) { if (t++ >= 2) break; load a[t]; } load b[t];",
         "load a:1 3 1+1; load a:1 1 2; load b:1 f 3 3 3 4"},
        {"do load a[t]; while (++t < 2);", "load a:1 f 0+1; load a:1 1 1"},
        {"while (a[t]) t++; load b[t];", "load a:1 f 0+1; load a:1 a 2+2; load b:1 f 0 2 2 4"},
        {"for (int y = 0; y < 2; y++) { for (int x = 0; ; x++) if (x == y) break; load a[y]; }",
         "load a:1 f 0+0; load a:1 f 1+0"},
        {"#pragma unroll 2\nfor (int k = 0; k < 0; k++) load a[0];", ""},
        {"load a[0]; __syncwarp(); __syncthreads(); load a[1];",
         "load a:1 f 0+0; barrier; load a:1 f 1+0"},
    };
    expect_all_requests(PRELUDE, cases, WM_ARRAY_LEN(cases));
}

static void test_order_within_an_expression(void)
{
    static const pattern_case cases[] = {
        {"b[t] = a[1] + a[2];", "load a:1 f 1+0; load a:1 f 2+0; store b:1 f 0+1"},
        {"b[t] += a[0];", "load a:1 f 0+0; load b:1 f 0+1; store b:1 f 0+1"},
        {"b[a[t]]++;", "load a:1 f 0+1; load b:1 f 0 1 0 1; store b:1 f 0 1 0 1"},
        {"a[0]; a[0]; (void)a[0];", "load a:1 f 0+0; load a:1 f 0+0; load a:1 f 0+0"},
        {"if (t < 2 && a[t]) load b[0];", "load a:1 3 0+1; load b:1 2 0"},
        {"if (t < 2 || a[t]) load b[0];", "load a:1 c 2+1; load b:1 b 0+0"},
        {"if (!(t == 0 || a[t]) || (t == 3 && a[9])) load b[0];",
         "load a:1 e 1+1; load a:1 8 9; load b:1 c 0+0"},
        {"load b[t < 1 ? a[3] : a[4]];", "load a:1 1 3; load a:1 e 4+0; load b:1 f 1 0 0 0"},
        {"load b[sizeof a[t]];", "load b:1 f 1+0"},
        {"store b[t++]; store b[t];", "store b:1 f 0+1; store b:1 f 1+1"},
    };
    expect_all_requests(PRELUDE, cases, WM_ARRAY_LEN(cases));
}

static void test_warps_form_in_x_then_y_then_z(void)
{
    expect_requests("block 4, 3, 3; shared char s[3][3][4];"
                    "load s[threadIdx.z][threadIdx.y][threadIdx.x];",
                    NULL, "load s:1 ffffffff 0+1; load s:1 f 32+1");
    expect_requests("block 1; grid 2, 1, 2; global char a[99];"
                    "load a[blockIdx.x + 10 * blockIdx.z + gridDim.y + blockDim.z];",
                    NULL, "load a:1 1 2; load a:1 1 3; load a:1 1 12; load a:1 1 13");
}

static void test_statement_words_as_names(void)
{
    expect_requests("param grid = 1, offset = 4; block grid;"
                    "global int load[8] offset offset, local[8], domain;"
                    "int store = 2, shared = 1; store *= 2; shared++;"
                    "load[store] = local[shared]; load load[1]; store domain;",
                    NULL,
                    "load local:4 1 8; store load:4 1 16; load load:4 1 4; store domain:4 1 0");
}

static void test_text_as_people_save_it(void)
{
    static const pattern_case cases[] = {
        {"\xef\xbb\xbf// title\r\n\r\nglobal int a[9];\r\nload a[1];\r\n", "load a:4 ffffffff 4+0"},
        {"// title\rglobal int a[9];\rload a[1];", "load a:4 ffffffff 4+0"},
        {"/* caf\xe9 */ global int a[9];\n\xc2\xa0\tload a[1]; // end", "load a:4 ffffffff 4+0"},
    };
    expect_all_requests("", cases, WM_ARRAY_LEN(cases));
}

static void test_endless_loop(void)
{
    expect_pattern_error(PRELUDE "while (t < 9) load a[t];", &(wm_config){.max_instructions = 1000},
                         WM_ERR_LIMIT, "t.wm:2");
}

TEST_MAIN(TEST(test_branches_and_loops), TEST(test_order_within_an_expression),
          TEST(test_warps_form_in_x_then_y_then_z), TEST(test_statement_words_as_names),
          TEST(test_text_as_people_save_it), TEST(test_endless_loop))
