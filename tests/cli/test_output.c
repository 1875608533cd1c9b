/* Output appears whole or not at all, whatever befalls the program, and never replaces input. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "tests/support/command_line.h"
#include "tests/support/files.h"
#include "tests/support/harness.h"

static const char pattern[] = "global float a[32]; load a[threadIdx.x];";

/* Each writes more than 256 bytes. */
static const char *const writers[] = {
    "analyze transpose --set n=64 --block 32x8",
    "sweep transpose --set n=64 --blocks 32x8,16x16 --format md",
    "gen gather --set n=4096 --block 128",
    "dump transpose --set n=64 --block 32x8",
    "report saved.json",
    "explain saved.json",
    "advise transpose --set n=64 --block 32x8",
    "diff saved.json transpose --set n=64,pad=1",
};

static const char *writer(size_t index, const char *destination)
{
    static char line[128];
    if (!file_exists("saved.json"))
        output_of("analyze transpose --set n=64 --block 32x8 -o saved.json");
    snprintf(line, sizeof line, "%s %s", writers[index], destination);
    return line;
}

static void a_full_disk_is_status_3(void)
{
    for (size_t i = 0; i < WM_ARRAY_LEN(writers); i++) {
        expect_refusal(writer(i, "> /dev/full"), 3, "standard output: cannot write: No space left");
        expect_refusal(writer(i, "-o /dev/full"), 3, "/dev/full: cannot write: No space left");
    }
    expect_refusal("list patterns > /dev/full", 3, "No space left");
    expect_refusal("sweep --help > /dev/full", 3, "No space left");
    expect_refusal("--version > /dev/full", 3, "No space left");
}

static void a_disk_that_fills_midway_leaves_nothing_and_changes_nothing(void)
{
    static const char *const destinations[] = {"-o new", "-o old"};
    write_text("old", "as it was");
    for (size_t i = 0; i < WM_ARRAY_LEN(writers); i++)
        for (size_t j = 0; j < WM_ARRAY_LEN(destinations); j++) {
            const char *line = writer(i, destinations[j]);
            const size_t files = count_files();
            const outcome run = run_warpmem_in((surroundings){.largest_file = 256}, line);
            EXPECT_EQUAL(line, run.status, 3);
            EXPECT_CONTAINS(line, run.errors, "File too large");
            EXPECT_EQUAL(line, count_files(), files);
            expect_file_holds("old", "as it was");
        }
}

static void a_closed_pipe_ends_quietly(void)
{
    for (size_t i = 0; i < WM_ARRAY_LEN(writers); i++) {
        const outcome run = run_warpmem_in((surroundings){.out = TO_BROKEN_PIPE}, writer(i, ""));
        EXPECT_EQUAL(writers[i], run.status, 128 + SIGPIPE);
        EXPECT_TEXT(writers[i], run.errors, "");
    }
    const outcome verdict = run_warpmem_in((surroundings){.out = TO_BROKEN_PIPE},
                                           "check saved.json --max registers=99");
    EXPECT_EQUAL("check", verdict.status, 128 + SIGPIPE);
}

static void a_closed_standard_output_is_not_success(void)
{
    for (size_t i = 0; i < WM_ARRAY_LEN(writers); i++) {
        const outcome run = run_warpmem_in((surroundings){.out = TO_NOTHING}, writer(i, ""));
        EXPECT_EQUAL(writers[i], run.status, 3);
        EXPECT_CONTAINS(writers[i], run.errors, "standard output");
    }
}

static void the_output_is_checked_before_the_run(void)
{
    /* Were the pattern run, the message would be about its index. */
#define DOOMED " -e 'global float a[1]; load a[threadIdx.x];' --block 32 "
    expect_refusal("analyze" DOOMED "-o nowhere/r.md", 2, "nowhere/r.md: cannot write");
    expect_refusal("sweep" DOOMED "-o .", 2, "Is a directory");
    expect_refusal("sweep" DOOMED "--format pdf", 2, "pdf");
}

static void the_input_is_never_overwritten(void)
{
    static const char *const lines[] = {
        "analyze mine.wm -o mine.wm",
        "sweep mine.wm -o ./mine.wm",
        "gen mine.wm -o symbolic",
        "dump hard -o mine.wm",
        "dump - -o mine.wm < mine.wm",
        "report other.json mine.wm -o mine.wm",
        "analyze mine.wm --gpu mine.ini -o mine.ini",
    };
    write_text("mine.wm", pattern);
    output_of("list gpus h100 > mine.ini");
    REQUIRE(symlink("mine.wm", "symbolic") == 0 && link("mine.wm", "hard") == 0, NULL);
    for (size_t i = 0; i < WM_ARRAY_LEN(lines); i++)
        expect_refusal(lines[i], 2, "is both the input and the output");
    expect_file_holds("mine.wm", pattern);
}

static void an_interrupt_leaves_nothing_and_changes_nothing(void)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGKILL};
    static const char *const lines[] = {
        "dump transpose --set n=16384 --block 32x8 -o new",
        "gen gather --set n=100000000 --block 256 -o old",
    };
    const int nameless = open(".", O_TMPFILE | O_WRONLY, 0600);
    if (nameless < 0 || !file_exists("/proc/self/fd"))
        skip_tests("the interrupt test needs /proc and a file system with O_TMPFILE");
    close(nameless);
    write_text("old", "as it was");
    const size_t files = count_files();
    for (size_t i = 0; i < WM_ARRAY_LEN(signals); i++)
        for (size_t j = 0; j < WM_ARRAY_LEN(lines); j++) {
            const outcome run = run_warpmem_in((surroundings){.stop_with = signals[i]}, lines[j]);
            EXPECT_EQUAL(lines[j], run.status, 128 + signals[i]);
            EXPECT_EQUAL(lines[j], count_files(), files);
            expect_file_holds("old", "as it was");
        }
}

TEST_MAIN(TEST(a_full_disk_is_status_3),
          TEST(a_disk_that_fills_midway_leaves_nothing_and_changes_nothing),
          TEST(a_closed_pipe_ends_quietly), TEST(a_closed_standard_output_is_not_success),
          TEST(the_output_is_checked_before_the_run), TEST(the_input_is_never_overwritten),
          TEST(an_interrupt_leaves_nothing_and_changes_nothing))
