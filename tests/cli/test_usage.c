/* A mistake on the command line gets status 2 and a message that says what to do. */
#include <stdlib.h>
#include <string.h>

#include "tests/support/command_line.h"
#include "tests/support/files.h"
#include "tests/support/harness.h"

static void mistakes_are_named(void)
{
    static const struct {
        const char *line, *message;
    } cases[] = {
        {"analyse vecadd", "unknown command 'analyse'; did you mean 'analyze'?"},
        {"generate vecadd", "did you mean 'gen'?"},
        {"help swep", "did you mean 'sweep'?"},
        {"transpose", "unknown command 'transpose'\nSee 'warpmem --help'."},
        {"''", "unknown command ''\n"},
        {"--block 32 analyze vecadd", "expected a command"},
        {"help sweep now", "unexpected argument 'now'"},
        {"--version now", "unexpected argument 'now'"},

        {"analyze vecadd --blcok 32", "unknown option '--blcok'; did you mean '--block'?"},
        {"analyze vecadd --GPU=h100", "unknown option '--GPU'; did you mean '--gpu'?"},
        {"analyze vecadd --colour", "unknown option '--colour'\nSee 'warpmem analyze --help'."},
        {"analyze vecadd -x", "unknown option '-x'"},
        {"analyze vecadd -hx", "unknown option '-hx'"},
        {"analyze vecadd --dom 64", "unknown option '--dom'; did you mean '--domain'?"},
        {"sweep vecadd --bloc 64", "unknown option '--bloc'; did you mean '--block'?"},
        {"analyze vecadd -block 32", "'-block' needs two dashes: --block"},
        {"analyze vecadd -output=x", "'-output' needs two dashes: --output"},
        {"analyze vecadd --help=yes", "--help takes no value"},

        {"analyze vecadd --blocks 32,64",
         "analyze does not take --blocks; it is an option of sweep"},
        {"gen vecadd --format=csv", "does not take --format; it is an option of analyze, sweep, "},
        {"report saved.json -e x", "report does not take -e"},
        {"list patterns -o x", "list does not take -o"},

        {"analyze vecadd --block", "--block needs a value: --block SHAPE"},
        {"analyze vecadd --block=", "--block needs a value"},
        {"analyze vecadd -o", "-o needs a value: -o PATH"},
        {"analyze vecadd -o ''", "-o needs a value"},
        {"analyze vecadd -o --format json", "-o needs a value"},
        {"analyze vecadd -o=x", "-o takes its value after a space"},

        {"analyze vecadd --block 32y8", "32y8"},
        {"analyze vecadd --smem -4", "-4"},
        {"analyze vecadd --set rows=3", "rows"},
        {"analyze vecadd --gpu h1000", "h1000"},
        {"analyze vecadd --format xml", "xml"},

        {"analyze", "no workload"},
        {"sweep --blocks 32", "no workload"},
        {"gen -o x.wmt", "no workload"},
        {"dump", "no workload"},
        {"gen vecadd -o x.CSV", "does not write .csv files; 'warpmem dump' does"},
        {"dump vecadd -o x.wmt", "does not write .wmt files; 'warpmem gen' does"},
        {"report", "no result"},
        {"analyze vecadd matadd", "unexpected argument 'matadd'"},
        {"analyze vecadd -e 'int x;'", "both -e and 'vecadd'"},
        {"analyze -e 'int x;' -e 'int y;'", "-e is given twice"},

        {"list", "patterns or gpus"},
        {"list pattern", "did you mean 'patterns'?"},
        {"list kernels", "there are patterns and gpus"},
        {"list patterns tranpose", "unknown pattern 'tranpose'; did you mean 'transpose'?"},
        {"list gpus h100 h100", "unexpected argument 'h100'"},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++)
        expect_refusal(cases[i].line, 2, cases[i].message);
    EXPECT_EQUAL("files made by refused commands", count_files(), 0);
}

static void options_go_anywhere_in_either_spelling(void)
{
    const char *usual = output_of("analyze vecadd --block 64 --set n=256");
    setenv("POSIXLY_CORRECT", "1", 1);
    const char *unusual = output_of("analyze --block=64 vecadd --set=n=256 -o-");
    unsetenv("POSIXLY_CORRECT");
    EXPECT_TEXT("spellings", unusual, usual);
}

static void two_dashes_end_the_options(void)
{
    write_text("--odd.wm", "global float a[32]; load a[threadIdx.x];");
    output_of("dump --block 32 --output=--odd.csv -- --odd.wm");
    CU_ASSERT(file_exists("--odd.csv"));
}

static void users_text_cannot_steer_the_terminal(void)
{
    static const struct {
        const char *line, *message;
    } cases[] = {
        {"\033[2Jx", "'?[2Jx'"},
        {"analyze --\033]0;title\a", "'--?]0;title?'"},
        {"analyze vecadd a\rb\nc", "'a?b?c'"},
        {"analyze vecadd a\302\2332J", "'a??2J'"},   /* the one-character form of ESC [ */
        {"list patterns a\342\200\217b", "'a???b'"}, /* the right-to-left mark */
        {"analyze vecadd not\377text", "'not?text'"},
        {"analyze missing\033[2J.wm", "missing?[2J.wm"}, /* through the library */
        {"analyze vecadd donn\303\251es", "'donn\303\251es'"},
    };
    setenv("LC_ALL", "C.UTF-8", 1);
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++)
        expect_refusal(cases[i].line, 2, cases[i].message);
    unsetenv("LC_ALL");
}

TEST_MAIN(TEST(mistakes_are_named), TEST(options_go_anywhere_in_either_spelling),
          TEST(two_dashes_end_the_options), TEST(users_text_cannot_steer_the_terminal))
