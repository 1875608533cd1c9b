/* The help texts are complete and fit, and every example in them and in the manual runs. */
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "tests/support/command_line.h"
#include "tests/support/files.h"
#include "tests/support/harness.h"

static const char *const commands[] = {"analyze", "sweep",  "explain", "advise", "diff",
                                       "check",   "report", "gen",     "dump",   "list"};

static const char *help_of(const char *command)
{
    char line[64];
    snprintf(line, sizeof line, "help %s", command);
    return output_of(line);
}

static size_t widest_line(const char *text)
{
    size_t widest = 0;
    for (wm_span rest = wm_span_of(text), line; wm_span_split(&rest, "\n", &line);)
        widest = WM_MAX(widest, line.length);
    return widest;
}

/* Runs, in an empty folder, each line of `text` that starts with `lead`. Returns how many. */
static size_t run_examples(const char *folder, const char *text, const char *lead)
{
    REQUIRE(mkdir(folder, 0777) == 0 && chdir(folder) == 0, NULL);
    const size_t count = run_lines(text, lead);
    REQUIRE(chdir("..") == 0, NULL);
    return count;
}

static void the_overview_names_every_command(void)
{
    const char *overview = output_of("--help");
    CU_ASSERT(widest_line(overview) <= 100);
    for (size_t i = 0; i < WM_ARRAY_LEN(commands); i++) {
        char row[32];
        snprintf(row, sizeof row, "\n  %s ", commands[i]);
        EXPECT_CONTAINS("overview", overview, row);
    }
    EXPECT_TEXT("help", output_of("help"), overview);

    const outcome bare = run_warpmem("");
    EXPECT_EQUAL("no arguments", bare.status, 2);
    EXPECT_TEXT("no arguments", bare.errors, overview);
}

static void each_command_has_help_that_fits(void)
{
    for (size_t i = 0; i < WM_ARRAY_LEN(commands); i++) {
        char text[64];
        const char *help = help_of(commands[i]);
        EXPECT_EQUAL(commands[i], widest_line(help) <= 100, true);
        snprintf(text, sizeof text, "Usage: warpmem %s ", commands[i]);
        EXPECT_CONTAINS(commands[i], help, text);
        snprintf(text, sizeof text, "%s --help", commands[i]);
        EXPECT_TEXT(text, output_of(text), help);
    }
}

static void help_shows_only_the_options_of_its_command(void)
{
    EXPECT_CONTAINS("sweep", help_of("sweep"), "      --vary NAME=");
    EXPECT_CONTAINS("report", help_of("report"), "  -o, --output PATH");
    CU_ASSERT_PTR_NULL(strstr(help_of("analyze"), "--vary"));
    CU_ASSERT_PTR_NULL(strstr(help_of("gen"), "--format"));
}

static void help_at_the_end_of_a_line_runs_nothing(void)
{
    EXPECT_CONTAINS("-h", output_of("gen vecadd -o asked.wmt -h"), "Usage: warpmem gen");
    CU_ASSERT_FALSE(file_exists("asked.wmt"));
}

static void the_version_is_the_librarys(void)
{
    char want[64];
    snprintf(want, sizeof want, "warpmem %s\n", wm_version());
    EXPECT_TEXT("--version", output_of("--version"), want);
}

static void lists_fit(void)
{
    CU_ASSERT(widest_line(output_of("list patterns")) <= 100);
    CU_ASSERT(widest_line(output_of("list gpus")) <= 100);
}

static void every_example_in_the_help_runs(void)
{
    CU_ASSERT(run_examples("overview", output_of("--help"), "  warpmem ") >= 2);
    for (size_t i = 0; i < WM_ARRAY_LEN(commands); i++)
        CU_ASSERT(run_examples(commands[i], help_of(commands[i]), "  warpmem ") >= 2);
}

static void the_manual_has_every_option_and_its_examples_run(void)
{
    wm_buffer page = read_file(WARPMEM_SOURCE_DIR "/docs/commands.md");
    for (size_t i = 0; i < WM_ARRAY_LEN(commands); i++)
        for (const char *at = help_of(commands[i]); (at = strstr(at, "      --")); at++) {
            char option[32] = "`";
            REQUIRE(sscanf(at, "%30s", option + 1) == 1, NULL);
            EXPECT_CONTAINS("docs/commands.md", page.bytes, option);
        }
    CU_ASSERT(run_examples("manual", page.bytes, "warpmem ") >= 20);
    wm_buffer_free(&page);
}

static void options_come_before_a_recorded_program(void)
{
    EXPECT_CONTAINS("usage", output_of("record --help"), "warpmem record [OPTION...] -- PROGRAM");
}

TEST_MAIN(TEST(options_come_before_a_recorded_program), TEST(the_overview_names_every_command),
          TEST(each_command_has_help_that_fits), TEST(help_shows_only_the_options_of_its_command),
          TEST(help_at_the_end_of_a_line_runs_nothing), TEST(the_version_is_the_librarys),
          TEST(lists_fit), TEST(every_example_in_the_help_runs),
          TEST(the_manual_has_every_option_and_its_examples_run))
