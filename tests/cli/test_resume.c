/* A run that is cut short goes on from its journal, and gives the bytes of one that was not. */
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/command_line.h"
#include "tests/support/files.h"
#include "tests/support/harness.h"

#define SWEEP "sweep k.wm --gpu g.ini --blocks 2048,32,64 --vary step=1,2"
#define JOURNAL "out.json.journal"

static const char kernel[] = "param step = 1; domain 256; global float a[999];\n"
                             "load a[threadIdx.x * step];\n";

static bool die_after(void *count, uint64_t done, uint64_t total)
{
    (void)total;
    if (done == *(const uint64_t *)count)
        raise(SIGKILL);
    return true;
}

/* Does SWEEP, or else the plan, in a process that is killed after `count` steps of progress. */
static void kill_after(uint64_t count, const char *plan)
{
    unlink(JOURNAL);
    fflush(NULL);
    const pid_t child = fork();
    if (child == 0) {
        wm_error err;
        wm_options *options = wm_options_new(&err);
        wm_options_set(options, "jobs", "1", &err);
        wm_options_on_progress(options, die_after, &count);
        wm_options_use_journal(options, wm_journal_open(JOURNAL, &err));
        if (plan) {
            wm_run_plan(plan, options, &err);
        } else {
            wm_options_set(options, "gpu", "g.ini", &err);
            wm_options_set(options, "blocks", "2048,32,64", &err);
            wm_options_set(options, "vary", "step=1,2", &err);
            wm_sweep(wm_workload_open("k.wm", &err), options, &err);
        }
        _exit(0);
    }
    int status = 0;
    REQUIRE(waitpid(child, &status, 0) == child && WIFSIGNALED(status), NULL);
}

static void expect_resumes(const char *command, const char *message)
{
    char line[256];
    snprintf(line, sizeof line, "%s -o out.json", command);
    const outcome run = run_warpmem(line);
    EXPECT_EQUAL(message, run.status, 0);
    EXPECT_CONTAINS(command, run.errors, message);
    CU_ASSERT_FALSE(file_exists(JOURNAL));
    snprintf(line, sizeof line, "%s --format json", command);
    expect_file_holds("out.json", output_of(line));
}

static void write_inputs(void)
{
    write_text("k.wm", kernel);
    write_text("g.ini", "sms = 4\n");
}

static void a_killed_sweep_skips_what_it_has_done(void)
{
    write_inputs();
    kill_after(4, NULL);
    expect_resumes(SWEEP, "skipped 4 finished configurations\n");
    kill_after(6, NULL);
    expect_resumes(SWEEP " --jobs 3", "skipped 6 finished configurations\n");
    kill_after(0, NULL);
    expect_resumes(SWEEP, "");
    EXPECT_EQUAL("no litter", count_files(), 3);
}

static void a_killed_plan_keeps_the_jobs_that_were_not_edited(void)
{
    static const char plan[] = "workload = k.wm\n[a]\nblocks = 32, 64\n[b]\nblocks = %u\n[c]\n";
    char text[128];
    snprintf(text, sizeof text, plan, 8);
    write_text("plan.ini", text);
    kill_after(2, "plan.ini");
    expect_resumes("batch plan.ini", "skipped 3 finished configurations\n");
    kill_after(2, "plan.ini");
    snprintf(text, sizeof text, plan, 16);
    write_text("plan.ini", text);
    expect_resumes("batch plan.ini", "skipped 2 finished configurations; 1 more did not fit");
}

static void a_torn_or_damaged_journal_loses_only_its_end(void)
{
    kill_after(3, NULL);
    wm_buffer whole = read_file(JOURNAL);
    write_bytes(JOURNAL, whole.bytes, whole.length - 1);
    expect_resumes(SWEEP, "skipped 2 finished");
    uint64_t seed = 5;
    for (uint32_t i = 0; i < 6; i++) {
        write_bytes(JOURNAL, whole.bytes,
                    i < 3 ? 7 + 20 * i : random_below(&seed, (uint32_t)whole.length));
        expect_resumes(SWEEP, "");
    }
    whole.bytes[whole.length - 100] ^= 1;
    write_bytes(JOURNAL, whole.bytes, whole.length);
    expect_resumes(SWEEP, "skipped 2 finished");
    wm_buffer_free(&whole);
}

/* Each run cuts off the torn record of the one before, and gets a record further. */
static void a_full_disk_stops_the_run_and_keeps_its_work(void)
{
    kill_after(3, NULL);
    wm_buffer three = read_file(JOURNAL);
    unlink(JOURNAL);
    for (size_t i = 0; i < 2; i++) {
        const surroundings small = {.largest_file = three.length - 10 + 20 * i};
        const outcome run = run_warpmem_in(small, SWEEP " --jobs 1 -o out.json");
        EXPECT_EQUAL("status", run.status, 3);
        EXPECT_CONTAINS("cause", run.errors, JOURNAL ": cannot write");
    }
    expect_resumes(SWEEP, "skipped 3 finished");

    const surroundings no_room_for_output = {.largest_file = 3 * three.length};
    EXPECT_EQUAL("output", run_warpmem_in(no_room_for_output, SWEEP " -o out.json").status, 3);
    expect_resumes(SWEEP, "skipped 6 finished");
    wm_buffer_free(&three);
}

static void work_is_not_reused_after_a_change(void)
{
    static const char none[] = "skipped 0 finished configurations; 3 more did not fit";
    kill_after(3, NULL);
    expect_resumes(SWEEP " --regs 200", none);
    kill_after(3, NULL);
    write_text("g.ini", "sms = 1\n");
    expect_resumes(SWEEP, none);
    kill_after(3, NULL);
    write_text("k.wm", "param step = 1; domain 256; global float a[999]; load a[step];");
    expect_resumes(SWEEP, none);
    write_inputs();
}

static void a_journal_has_one_owner_and_harms_no_other_file(void)
{
    wm_error err;
    kill_after(3, NULL);
    wm_journal *held = wm_journal_open(JOURNAL, &err);
    REQUIRE(held, &err);
    EXPECT_EQUAL("found", wm_journal_found(held), 3);
    expect_refusal(SWEEP " -o out.json", 2, "in use by another run");
    CU_ASSERT(wm_journal_close(held, WM_ERR_CANCELLED));
    expect_refusal(SWEEP " --set typo=1 -o out.json", 2, "typo");
    EXPECT_CONTAINS("by name", run_warpmem(SWEEP " --journal " JOURNAL).errors, "skipped 3");

    expect_refusal(SWEEP " --set typo=1 -o out.json", 2, "typo");
    CU_ASSERT_FALSE(file_exists(JOURNAL));
    write_text(JOURNAL, "my notes");
    expect_refusal(SWEEP " -o out.json", 2, "is in the way");
    output_of(SWEEP " -o out.json --journal none");
    expect_file_holds(JOURNAL, "my notes");
}

TEST_MAIN(TEST(a_killed_sweep_skips_what_it_has_done),
          TEST(a_killed_plan_keeps_the_jobs_that_were_not_edited),
          TEST(a_torn_or_damaged_journal_loses_only_its_end),
          TEST(a_full_disk_stops_the_run_and_keeps_its_work),
          TEST(work_is_not_reused_after_a_change),
          TEST(a_journal_has_one_owner_and_harms_no_other_file))
