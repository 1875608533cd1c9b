/* A quoted line comes with the rest of its statement. */
#include <string.h>

#include "gen/ptx/parse/statements.h"
#include "tests/support/harness.h"

static void test_statements(void)
{
    static const struct {
        const char *source, *line, *want;
    } cases[] = {
        {"a();\n  b();\nc();", "  b();", "b();"},
        {"a();\n  out[i] =\r\n      tmp;\r\nc();", "      tmp;\r", "out[i] = tmp;"},
        {"x = in[i *\n   n +\n   j];\ny = 0;", "x = in[i *", "x = in[i * n + j];"},
        {"// a, b,\nx = 1;", "x = 1;", "x = 1;"},
        {"/* a */\nx = 1;", "x = 1;", "x = 1;"},
        {"a = tl.load(p,\n    mask=m)\nb = 1", "a = tl.load(p,", "a = tl.load(p, mask=m)"},
        {"f(1,\n2,\n3,\n4,\n5,\n6,\n7,\n", "4,", "2, 3, 4, 5, 6,"},
        {"x =", "x =", "x ="},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        wm_buffer got = {0};
        const wm_span line = {strstr(cases[i].source, cases[i].line), strlen(cases[i].line)};
        wm_ptx_join_statement(wm_span_of(cases[i].source), line, &got);
        EXPECT_TEXT(cases[i].source, wm_buffer_view(&got), cases[i].want);
        wm_buffer_free(&got);
    }
}

TEST_MAIN(TEST(test_statements))
