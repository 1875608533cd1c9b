/* Threads that share handles get what one thread gets. scripts/check-threads looks for races. */
#include <pthread.h>
#include <stdlib.h>

#include "tests/support/harness.h"

enum { THREADS = 3 };

typedef wm_result *runner(wm_workload *workload, const wm_options *options, wm_error *err);

typedef struct {
    runner *run;
    wm_workload *workload;
    const wm_options *options;
    const wm_result *shared;
    char *own_report, *shared_report;
} job;

static void *work(void *context)
{
    job *j = context;
    wm_error err;
    wm_result *own = j->run(j->workload, j->options, &err);
    j->own_report = own ? wm_result_render(own, "html", &err) : NULL;
    j->shared_report = wm_result_render(j->shared, "html", &err);
    wm_result_free(own);
    return NULL;
}

/* `settings` are names and values in turn, and end in NULL. */
static void expect_agreement(runner *run, const char *name, const char *const *settings)
{
    wm_error err;
    wm_options *options = wm_options_new(&err);
    wm_workload *workload = wm_workload_open(name, &err);
    REQUIRE(options && workload, &err);
    for (; *settings; settings += 2)
        REQUIRE(wm_options_set(options, settings[0], settings[1], &err) == WM_OK, &err);
    wm_result *alone = run(workload, options, &err);
    REQUIRE(alone, &err);
    char *want = wm_result_render(alone, "html", &err);
    REQUIRE(want, &err);
    job jobs[THREADS];
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        jobs[i] = (job){.run = run, .workload = workload, .options = options, .shared = alone};
        REQUIRE(pthread_create(&threads[i], NULL, work, &jobs[i]) == 0, NULL);
    }
    for (size_t i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        EXPECT_TEXT(name, jobs[i].own_report, want);
        EXPECT_TEXT(name, jobs[i].shared_report, want);
        free(jobs[i].own_report);
        free(jobs[i].shared_report);
    }
    free(want);
    wm_result_free(alone);
    wm_workload_free(workload);
    wm_options_free(options);
}

static void threads_share_a_pattern(void)
{
    expect_agreement(wm_sweep, "transpose",
                     (const char *[]){"set", "n=64", "blocks", "32x8,16x16", NULL});
    expect_agreement(wm_advise, "transpose",
                     (const char *[]){"set", "n=32", "block", "16x16", NULL});
}

static void threads_share_ptx(void)
{
    expect_agreement(
        wm_analyze, WARPMEM_SOURCE_DIR "/tests/hardware/kernels/streaming.ptx",
        (const char *[]){"kernel", "vecadd", "arg", "n=4096", "domain", "n", "regs", "16", NULL});
}

TEST_MAIN(TEST(threads_share_a_pattern), TEST(threads_share_ptx))
