/* Runs every fuzz target, without libFuzzer, on its seeds and on what it once found. */
#include <errno.h>
#include <spawn.h>
#include <string.h>
#include <sys/resource.h>

#include "base/buffer.h"
#include "tests/fuzz/targets/targets.h"
#include "tests/support/harness.h"
#include "traces/record/stream.h"

#define ACCEPTED "accepted"

/* What has to become of each file in findings/: its name, and a part of the message. */
static const char *const outcomes[][2] = {
    {"message-claims-a-gibibyte", ACCEPTED}, /* as from a program that was killed */
    {"lane-wraps-around", "past the end of the address space"},
};

static const fuzz_target *target;
static size_t tried, accepted;

/* A seed may be too large for the small launch, but its parser has to take it. */
static void try_seed(const char *name, wm_span input)
{
    wm_error err;
    const wm_status status = fuzz_run(target, input, &err);
    if (status == WM_ERR_INPUT)
        EXPECT_TEXT(name, err.message, ACCEPTED);
    tried++;
    accepted += status == WM_OK;
}

static void each_target_takes_its_seeds(void)
{
    fuzz_begin();
    for (target = fuzz_targets; target->name; target++) {
        tried = accepted = 0;
        fuzz_list_seeds(target, try_seed);
        EXPECT_EQUAL(target->name, 2 * accepted > tried, true);
    }
}

static void try_finding(const char *path, wm_span input)
{
    wm_error err;
    const char *want = "a row in the table of outcomes";
    for (size_t i = 0; i < WM_ARRAY_LEN(outcomes); i++)
        if (strcmp(strrchr(path, '/') + 1, outcomes[i][0]) == 0)
            want = outcomes[i][1];
    EXPECT_CONTAINS(path, fuzz_run(target, input, &err) == WM_OK ? ACCEPTED : err.message, want);
    tried++;
}

/* The sanitizers and the emulator need far more addresses than this for themselves. */
static void cap_memory(void)
{
#ifndef WARPMEM_SLOWED
    const rlim_t most = 512 << 20;
    REQUIRE(setrlimit(RLIMIT_AS, &(struct rlimit){most, most}) == 0, NULL);
#endif
}

static void each_finding_has_its_outcome(void)
{
    cap_memory();
    tried = 0;
    for (target = fuzz_targets; target->name; target++)
        fuzz_list_findings(target, try_finding);
    EXPECT_EQUAL("findings", tried, WM_ARRAY_LEN(outcomes));
}

static void choose_target(const char *name)
{
    for (target = fuzz_targets; strcmp(target->name, name) != 0;)
        target++;
}

/* Its memory grows in steps, and the next message has to start where it ends. */
static void a_long_message_is_read_whole(void)
{
    wm_error err;
    wm_buffer input = {0};
    const wm_stream_header module = {WM_STREAM_VERSION, WM_MESSAGE_MODULE, (3 << 20) + 5};
    const wm_stream_header end = {WM_STREAM_VERSION, WM_MESSAGE_END, sizeof(wm_stream_end)};
    wm_buffer_text(&input, "r");
    wm_buffer_add(&input, &module, sizeof module);
    wm_buffer_repeat(&input, 'x', module.bytes);
    wm_buffer_add(&input, &end, sizeof end);
    wm_buffer_repeat(&input, 0, end.bytes);
    choose_target("small");
    EXPECT_EQUAL("status", fuzz_run(target, wm_buffer_span(&input), &err), WM_ERR_INPUT);
    EXPECT_CONTAINS("message", err.message, "a launch ends that has not started");
    wm_buffer_free(&input);
}

/* A kept file would not do, since a record's key changes with each version of warpmem. */
static void spoil_journal(const char *name, wm_span input)
{
    enum { OUTCOME = 3, TEXT_BYTES = 5 };
    static const size_t words[] = {OUTCOME, TEXT_BYTES};
    for (size_t i = 0; strcmp(name, "journal") == 0 && i < WM_ARRAY_LEN(words); i++) {
        wm_error err;
        wm_buffer spoilt = {0};
        wm_buffer_add(&spoilt, input.start, input.length);
        memset(spoilt.bytes + strlen("jwarpmem journal 1\n") + words[i] * sizeof(uint64_t), 'x',
               sizeof(uint64_t));
        EXPECT_EQUAL(name, fuzz_run(target, wm_buffer_span(&spoilt), &err), WM_OK);
        wm_buffer_free(&spoilt);
        tried++;
    }
}

static void a_record_that_cannot_be_true_is_done_again(void)
{
    tried = 0;
    choose_target("small");
    fuzz_list_seeds(target, spoil_journal);
    EXPECT_EQUAL("journals", tried, 2);
}

static wm_status load_preset(wm_span path, wm_error *err)
{
    wm_options *options = wm_options_new(err);
    REQUIRE(options, err);
    const wm_status status = wm_options_set(options, "gpu", path.start, err);
    wm_options_free(options);
    return status;
}

static void a_target_stays_in_its_folder(void)
{
    wm_error err;
    const fuzz_target loader = {.run = load_preset};
    const wm_span outside = wm_span_of(WARPMEM_SOURCE_DIR "/analyzer/gpus/t4.ini");
    EXPECT_EQUAL("unconfined", load_preset(outside, &err), WM_OK);
    EXPECT_EQUAL("inside", fuzz_run(&loader, wm_span_of("./small.ini"), &err), WM_OK);
    EXPECT_EQUAL("outside", fuzz_run(&loader, outside, &err), WM_ERR_INPUT);

    pid_t child = 0;
    char name[] = "warpmem";
    char *const words[] = {name, NULL};
    EXPECT_EQUAL("a program", posix_spawn(&child, WARPMEM_PROGRAM, NULL, NULL, words, words + 1),
                 ENOENT);
}

TEST_MAIN(TEST(each_target_takes_its_seeds), TEST(each_finding_has_its_outcome),
          TEST(a_long_message_is_read_whole), TEST(a_record_that_cannot_be_true_is_done_again),
          TEST(a_target_stays_in_its_folder))
