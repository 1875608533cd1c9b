/* Speed and memory, each as a ratio between two things measured in this one run. */

#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/team.h"
#include "bench/accelsim_text.h"
#include "bench/scaling.h"
#include "bench/timing.h"
#include "tests/support/launches.h"
#include "tests/support/reference.h"

enum { REPLAY_ROUNDS = 2, CORE_ROUNDS = 4, TRACE_MEGABYTES = 5000 };

double time_run(run_verb *verb, const char *workload, const char *options, uint32_t jobs)
{
    char words[128];
    snprintf(words, sizeof words, "%s jobs=%u", options, jobs);
    wm_error err;
    const double start = now();
    wm_result *result = try_run(verb, workload, words, &err);
    if (!result)
        give_up(&err);
    wm_result_free(result);
    return now() - start;
}

/* The reference gets its requests from the same generator, with an H100's cache sizes. */
static double time_reference(const char *name, uint64_t *requests)
{
    wm_error err;
    open_launch launch;
    reference_totals totals;
    const double start = now();
    launch_open(&launch, name, "");
    if (reference_replay(launch.kernel, 216 << 10, 50 << 20, &totals, &err) != WM_OK)
        give_up(&err);
    launch_close(&launch);
    *requests = totals.requests;
    return now() - start;
}

static void bench_replay(void)
{
    printf("Replay on one core, in millions of requests a second\n%-20s %10s %10s %8s\n", "",
           "warpmem", "reference", "ratio");
    double all_fast = 0;
    double all_plain = 0;
    double all_millions = 0;
    wm_builtin builtin;
    for (size_t i = 0; wm_builtin_at(WM_BUILTIN_PATTERNS, i, &builtin); i++) {
        double fast = 0;
        double plain = 0;
        double millions = 0;
        for (uint32_t round = 0; round < REPLAY_ROUNDS; round++) {
            uint64_t requests = 0;
            fast += time_run(wm_analyze, builtin.name, "", 1);
            plain += time_reference(builtin.name, &requests);
            millions += (double)requests / 1e6;
        }
        printf("%-20s %10.1f %10.2f %7.1fx\n", builtin.name, millions / fast, millions / plain,
               plain / fast);
        all_fast += fast;
        all_plain += plain;
        all_millions += millions;
    }
    printf("%-20s %10.1f %10.2f %7.1fx\n\n", "all of them", all_millions / all_fast,
           all_millions / all_plain, all_plain / all_fast);
}

typedef struct {
    const char *title;
    run_verb *verb;
    const char *workload, *options;
} job;

static void run_alone(void *context, uint32_t member)
{
    (void)member;
    const job *work = context;
    time_run(work->verb, work->workload, work->options, 1);
}

/* Two copies of the job that share nothing show what the machine's second core is worth. */
static void bench_cores(job work)
{
    wm_team *pair = wm_team_new(2);
    if (!pair || wm_core_count() < 2)
        give_up(&(wm_error){.message = "the last figures need two cores"});
    double one = 0;
    double two = 0;
    double copies = 0;
    for (uint32_t round = 0; round < CORE_ROUNDS; round++) {
        one += time_run(work.verb, work.workload, work.options, 1);
        two += time_run(work.verb, work.workload, work.options, 2);
        const double start = now();
        wm_team_run(pair, run_alone, &work);
        copies += now() - start;
    }
    wm_team_free(pair);
    printf("%-20s %10.2f %10.2f %7.2fx %10.2fx\n", work.title, one / CORE_ROUNDS, two / CORE_ROUNDS,
           one / two, 2 * one / copies);
}

/* In a process of its own, since a peak is never forgotten. */
static double peak_megabytes(run_verb *verb, const char *workload, const char *options)
{
    fflush(stdout);
    const pid_t child = fork();
    if (child == 0) {
        time_run(verb, workload, options, 2);
        _exit(EXIT_SUCCESS);
    }
    int status = 0;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) < 0 || status != 0)
        give_up(&(wm_error){.message = "the process that measures memory failed"});
    return (double)usage.ru_maxrss * 1024 / 1e6;
}

static void bench_memory(void)
{
    static const struct {
        const char *title;
        run_verb *verb;
        const char *workload, *small, *large;
    } cases[] = {
        {"analyze stencil5", wm_analyze, "stencil5", "set=ny=2048", "set=ny=20480"},
        {"analyze gather", wm_analyze, "gather", "set=n=1048576", "set=n=10485760"},
        {"sweep vecadd", wm_sweep, "vecadd", "set=n=8388608", "set=n=83886080"},
    };
    printf("Peak memory on two threads, in MB\n%-20s %10s %10s %8s\n", "", "grid", "10 x grid",
           "ratio");
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        const double small = peak_megabytes(cases[i].verb, cases[i].workload, cases[i].small);
        const double large = peak_megabytes(cases[i].verb, cases[i].workload, cases[i].large);
        printf("%-20s %10.1f %10.1f %7.2fx\n", cases[i].title, small, large, large / small);
    }
    printf("\n");
}

static void bench_two_cores(void)
{
    printf("Two cores against one, in seconds\n%-20s %10s %10s %8s %11s\n", "", "one", "two",
           "ratio", "two copies");
    bench_cores((job){"sweep stencil5", wm_sweep, "stencil5", ""});
    bench_cores((job){"analyze vecadd", wm_analyze, "vecadd", "set=n=67108864"});
    bench_cores((job){"analyze stencil5", wm_analyze, "stencil5", "set=ny=16384"});
}

int main(int count, char **words)
{
    static const wm_error usage = {
        .message = "usage: bench [memory|executor|replay|floor|start|cores|traces [MB]|"
                   "scaling [PART]|raw MB|grouped MB]"};
    if (count > 1 && strcmp(words[1], "scaling") == 0) {
        bench_scaling(count > 2 ? words[2] : "");
        return EXIT_SUCCESS;
    }
    const uint32_t megabytes = count > 2 ? (uint32_t)strtoul(words[2], NULL, 10) : TRACE_MEGABYTES;
    if (megabytes == 0)
        give_up(&usage);
    if (count == 3 && (strcmp(words[1], "raw") == 0 || strcmp(words[1], "grouped") == 0)) {
        write_accelsim_text(stdout, strcmp(words[1], "raw") == 0, megabytes);
        return EXIT_SUCCESS;
    }
    /* Traces and memory come first, while this process, which the others are copied from, is small.
     */
    static const struct {
        const char *name;
        void (*run)(void);
    } parts[] = {{"memory", bench_memory}, {"executor", bench_executor},
                 {"replay", bench_replay}, {"floor", bench_floor},
                 {"start", bench_start},   {"cores", bench_two_cores}};
    bool ran = count == 1 || strcmp(words[1], "traces") == 0;
    if (ran)
        bench_traces(megabytes);
    for (size_t i = 0; i < WM_ARRAY_LEN(parts); i++)
        if (count == 1 || strcmp(words[1], parts[i].name) == 0) {
            parts[i].run();
            ran = true;
        }
    if (!ran)
        give_up(&usage);
    return EXIT_SUCCESS;
}
