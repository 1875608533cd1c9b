/* What is different on a terminal: progress is shown, and binary is not. */
#include <string.h>

#include "tests/support/command_line.h"
#include "tests/support/harness.h"

#define SWEEP "sweep transpose --set n=64 --blocks 16x16,32x8 --vary pad=0,1"

/* What the first line of a terminal shows after `text`, without the spaces that end it. */
static const char *first_line_on_screen(const char *text)
{
    static char screen[256];
    memset(screen, 0, sizeof screen);
    for (size_t column = 0; *text && *text != '\n' && column < sizeof screen - 1; text++)
        if (*text == '\r')
            column = 0;
        else
            screen[column++] = *text;
    for (size_t end = strlen(screen); end && screen[end - 1] == ' '; end--)
        screen[end - 1] = '\0';
    return screen;
}

static void progress_is_shown_on_a_terminal_and_cleared(void)
{
    const char *report = output_of(SWEEP);
    const outcome run = run_warpmem_in((surroundings){.errors = TO_TERMINAL}, SWEEP);
    EXPECT_EQUAL("status", run.status, 0);
    EXPECT_TEXT("the report", run.out, report);
    EXPECT_CONTAINS("halfway", run.errors, "[##########          ] 2 of 4");
    EXPECT_CONTAINS("at the end", run.errors, "4 of 4");
    EXPECT_TEXT("afterwards", first_line_on_screen(run.errors), "");
    CU_ASSERT_PTR_NULL(strchr(run.errors, '\n'));
}

static void progress_makes_way_for_an_error(void)
{
    const outcome run = run_warpmem_in((surroundings){.errors = TO_TERMINAL}, SWEEP " --set no=1");
    EXPECT_EQUAL("status", run.status, 2);
    CU_ASSERT(strncmp(first_line_on_screen(run.errors), "warpmem: ", 9) == 0);
}

static void there_is_no_progress_in_a_log(void)
{
    const outcome run = run_warpmem_in((surroundings){.out = TO_TERMINAL}, SWEEP);
    EXPECT_EQUAL("status", run.status, 0);
    EXPECT_TEXT("log", run.errors, "");
    CU_ASSERT_PTR_NULL(strstr(run.out, "Sweeping"));
}

static void a_binary_trace_does_not_go_to_a_terminal(void)
{
    static const char *const lines[] = {
        "gen vecadd --set n=64",
        "gen vecadd --set n=64 -o -",
        "gen vecadd --set n=64 -o /dev/stdout",
    };
    const surroundings terminal = {.out = TO_TERMINAL};
    for (size_t i = 0; i < WM_ARRAY_LEN(lines); i++) {
        const outcome run = run_warpmem_in(terminal, lines[i]);
        EXPECT_EQUAL(lines[i], run.status, 2);
        EXPECT_TEXT(lines[i], run.out, "");
        EXPECT_CONTAINS(lines[i], run.errors, "add -o FILE.wmt");
    }
    EXPECT_EQUAL("a file", run_warpmem_in(terminal, "gen vecadd --set n=64 -o v.wmt").status, 0);
    EXPECT_EQUAL("a device", run_warpmem_in(terminal, "gen v.wmt -o /dev/null").status, 0);
}

TEST_MAIN(TEST(progress_is_shown_on_a_terminal_and_cleared), TEST(progress_makes_way_for_an_error),
          TEST(there_is_no_progress_in_a_log), TEST(a_binary_trace_does_not_go_to_a_terminal))
