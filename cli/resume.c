#include "resume.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "files.h"
#include "forecast.h"
#include "messages.h"

#define JOURNAL_ENDING ".journal"

typedef struct {
    wm_journal *journal;
    char path[PATH_MAX];
} resumption;

/* Standard output, devices and pipes have no place beside them. */
static bool has_room_beside(const char *output)
{
    if (!output || strcmp(output, "-") == 0 || strncmp(output, "/proc/", strlen("/proc/")) == 0 ||
        strncmp(output, "/dev/fd/", strlen("/dev/fd/")) == 0 ||
        strncmp(output, "/dev/std", strlen("/dev/std")) == 0)
        return false;
    const char *slash = strrchr(output, '/');
    struct stat info;
    return strlen(slash ? slash + 1 : output) + strlen(JOURNAL_ENDING) <= NAME_MAX &&
           strlen(output) + strlen(JOURNAL_ENDING) < PATH_MAX &&
           (stat(output, &info) != 0 || S_ISREG(info.st_mode));
}

/* The path goes through wm_cli_fail, which makes it safe to show. */
static void say(const char *path, const char *text)
{
    wm_error line;
    wm_cli_fail(&line, WM_OK, "%.600s: %s", path, text);
    fprintf(stderr, "warpmem: %s\n", line.message);
}

static wm_status open_journal(const wm_cli_arguments *arguments, resumption *run, wm_error *err)
{
    const char *named = arguments->values[OPTION_JOURNAL];
    const char *output = arguments->values[OPTION_OUTPUT];
    if (named ? strcasecmp(named, "none") == 0 : !has_room_beside(output))
        return WM_OK;
    if (named && (strcmp(named, "-") == 0 || (output && strcmp(named, output) == 0)))
        return wm_cli_fail(err, WM_ERR_USAGE, "--journal needs a file of its own, or none");
    snprintf(run->path, sizeof run->path, "%s%s", named ? named : output,
             named ? "" : JOURNAL_ENDING);
    run->journal = wm_journal_open(named ? named : run->path, err);
    if (!run->journal)
        return err->status;
    wm_options_use_journal(arguments->options, run->journal);
    if (wm_journal_found(run->journal))
        say(run->path, "resuming an earlier run");
    return WM_OK;
}

static void tell_what_was_skipped(const resumption *run)
{
    const uint64_t found = run->journal ? wm_journal_found(run->journal) : 0;
    if (!found)
        return;
    const uint64_t reused = wm_journal_reused(run->journal);
    char text[256];
    const int length = snprintf(text, sizeof text, "skipped %" PRIu64 " finished configuration%s",
                                reused, reused == 1 ? "" : "s");
    if (found > reused)
        snprintf(text + length, sizeof text - (size_t)length,
                 "; %" PRIu64 " more did not fit this run's workload, options, preset or version",
                 found - reused);
    say(run->path, text);
}

void wm_cli_tell_failures(const wm_result *result)
{
    for (size_t i = 0; i < wm_result_job_count(result); i++) {
        const wm_job job = wm_result_job(result, i);
        if (!job.failure)
            continue;
        /* It may come from a saved file, so each line is made safe. */
        wm_error line;
        wm_cli_fail(&line, WM_OK, "the job '%.200s' on %.200s failed:", job.name, job.gpu);
        fprintf(stderr, "warpmem: %s\n", line.message);
        for (const char *at = job.failure; *at; at += *at == '\n') {
            const size_t length = strcspn(at, "\n");
            wm_cli_fail(&line, WM_OK, "%.*s", (int)length, at);
            fprintf(stderr, "  %s\n", line.message);
            at += length;
        }
    }
}

wm_status wm_cli_run_resumably(const wm_cli_arguments *arguments, wm_cli_work *work,
                               const void *context, wm_error *err)
{
    resumption run = {0};
    if (open_journal(arguments, &run, err) != WM_OK)
        return err->status;
    wm_cli_progress progress;
    wm_cli_progress_start(&progress, arguments->options);
    wm_cli_forecast forecast;
    wm_cli_forecast_start(&forecast, "sweep", &progress, arguments->options);
    wm_result *result = work(arguments, context, err);
    wm_cli_progress_clear(&progress);
    const size_t sweeps = result ? wm_result_job_count(result) : 0;
    const size_t failed = result ? wm_result_failed_jobs(result) : 0;
    if (result) {
        wm_cli_tell_failures(result);
        tell_what_was_skipped(&run);
    }
    const wm_status status = wm_cli_deliver(result, arguments, err);
    if (wm_journal_close(run.journal, status))
        say(run.path, "this keeps the finished work, and the same command goes on from it");
    if (status == WM_OK && failed)
        return wm_cli_fail(err, WM_ERR_INPUT,
                           "%zu of the plan's %zu sweeps failed; the result has the rest", failed,
                           sweeps);
    return status;
}
