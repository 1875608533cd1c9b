/* Runs a plan: one sweep after another, each on all cores. */
#include <stdlib.h>
#include <string.h>

#include "api/batch/digest.h"
#include "api/batch/plan.h"

typedef struct {
    const wm_options *options; /* the caller's */
    const wm_plan_file *plan;
    wm_result *result;
    uint64_t configurations; /* so far; counted only in a shard */
} plan_run;

typedef WM_VECTOR(wm_workload *) workload_list;

static bool pass_progress_on(void *context, uint64_t done, uint64_t total)
{
    const plan_run *run = context;
    const wm_options *options = run->options;
    const uint64_t finished = run->result->jobs.count + (done == total);
    return !options->progress ||
           options->progress(options->progress_context, finished, run->plan->sweeps);
}

static void pass_share_on(void *context, double share, bool could_sample)
{
    const plan_run *run = context;
    const wm_pace pace = run->options->pace;
    if (pace.tell)
        pace.tell(pace.context,
                  ((double)run->result->jobs.count + share) / (double)run->plan->sweeps,
                  could_sample);
}

static wm_batch_options share_of(const plan_run *run, const wm_plan_job *job)
{
    wm_batch_options share = run->options->batch;
    share.job = job->name;
    share.earlier_configurations = run->configurations;
    return share;
}

static wm_status prepare(plan_run *run, const wm_plan_job *job, const char *gpu,
                         wm_options *options, workload_list *workloads, wm_error *err)
{
    uint32_t line = 0;
    if (gpu)
        WM_TRY(wm_options_set(options, "gpu", gpu, err));
    WM_TRY(wm_plan_set_options(job, options, &line, err));
    if (run->options->advise && !options->advise)
        WM_TRY(wm_options_set(options, "advise", NULL, err));
    if (run->options->sample && !options->sample && !options->watch.timeline &&
        !options->watch.misses)
        WM_TRY(wm_options_set(options, "sample", NULL, err));
    options->jobs = run->options->jobs;
    options->batch = share_of(run, job);
    wm_options_on_progress(options, pass_progress_on, run);
    wm_options_on_share(options, pass_share_on, run);
    if (!WM_RESERVE(*workloads, job->settings.count))
        return wm_fail_memory(err);
    for (size_t i = 0; i < job->settings.count; i++) {
        if (job->settings.items[i].key->kind != WM_PLAN_WORKLOADS)
            continue;
        wm_workload *workload = wm_workload_open(job->settings.items[i].value, err);
        if (!workload)
            return err->status;
        workloads->items[workloads->count++] = workload;
    }
    return WM_OK;
}

static wm_result *sweep_job(plan_run *run, const wm_plan_job *job, const char *gpu, wm_error *err)
{
    wm_options *options = wm_options_new(err);
    workload_list workloads = {0};
    wm_result *result = NULL;
    if (options && prepare(run, job, gpu, options, &workloads, err) == WM_OK)
        result = wm_sweep_several(workloads.items, workloads.count, options, err);
    for (size_t i = 0; i < workloads.count; i++)
        wm_workload_free(workloads.items[i]);
    free(workloads.items);
    wm_options_free(options);
    return result;
}

/* For a job that failed before it had any configuration. */
static wm_status list_as_failed(plan_run *run, const wm_plan_job *job, const char *gpu,
                                wm_error reason, wm_error *err)
{
    wm_result *failed = wm_result_new(err);
    WM_TRY(wm_result_add_job(run->result, failed, err));
    wm_buffer names = {0};
    for (size_t i = 0; i < job->settings.count; i++)
        if (job->settings.items[i].key->kind == WM_PLAN_WORKLOADS)
            wm_buffer_printf(&names, "%s%s", names.length ? ", " : "",
                             job->settings.items[i].value);
    failed->version = wm_version();
    failed->is_sweep = true;
    failed->workload = names.failed ? NULL : wm_arena_string(&failed->arena, names.bytes);
    wm_buffer_free(&names);
    failed->job = wm_arena_string(&failed->arena, job->name);
    failed->gpu.name = wm_arena_string(&failed->arena, gpu ? gpu : WM_DEFAULT_GPU);
    failed->failure = wm_arena_string(&failed->arena, reason.message);
    if (!failed->workload || !failed->job || !failed->gpu.name || !failed->failure)
        return wm_fail_memory(err);
    const wm_batch_options share = share_of(run, job);
    return wm_mark_shard(failed, &share, (wm_digests){0}, 0, err);
}

/* A failure of the system would not recur, so it must not become part of a result. */
static wm_status run_on_gpu(plan_run *run, const wm_plan_job *job, const char *gpu, wm_error *err)
{
    wm_result *result = sweep_job(run, job, gpu, err);
    if (!result && !wm_status_may_pass(err->status))
        return list_as_failed(run, job, gpu, *err, err);
    run->configurations += result ? result->shards.configurations : 0;
    return wm_result_add_job(run->result, result, err);
}

static wm_status run_job(plan_run *run, const wm_plan_job *job, wm_error *err)
{
    const size_t before = run->result->jobs.count;
    for (size_t i = 0; i < job->settings.count; i++)
        if (job->settings.items[i].key->kind == WM_PLAN_GPUS)
            WM_TRY(run_on_gpu(run, job, job->settings.items[i].value, err));
    return run->result->jobs.count > before ? WM_OK : run_on_gpu(run, job, NULL, err);
}

/* Of what the plan says, so that its comments and layout do not count. */
static uint64_t digest_plan(const wm_plan_file *plan)
{
    uint64_t digest = 0;
    for (const wm_plan_job *job = plan->jobs.items; job < plan->jobs.items + plan->jobs.count;
         job++) {
        digest = wm_digest_number(wm_digest_text(digest, job->name), job->settings.count);
        for (size_t i = 0; i < job->settings.count; i++)
            digest = wm_digest_text(wm_digest_text(digest, job->settings.items[i].key->name),
                                    job->settings.items[i].value);
    }
    return digest;
}

static wm_status run_plan(plan_run *run, const char *path, wm_error *err)
{
    wm_result *result = run->result;
    result->version = wm_version();
    result->workload = wm_arena_string(&result->arena, path);
    if (!result->workload || !WM_PUSH(result->arguments, "batch") ||
        !WM_PUSH(result->arguments, result->workload) ||
        (run->options->advise && !WM_PUSH(result->arguments, "--advise")) ||
        (run->options->sample && !WM_PUSH(result->arguments, "--sample")))
        return wm_fail_memory(err);
    for (size_t i = 0; i < run->plan->jobs.count; i++)
        WM_TRY(run_job(run, &run->plan->jobs.items[i], err));
    return wm_mark_shard(result, &run->options->batch,
                         (wm_digests){.inputs = digest_plan(run->plan)}, run->configurations, err);
}

static wm_status check_options(const char *path, const wm_options *options, wm_error *err)
{
    for (size_t i = 0; i < options->words.count; i++)
        if (strcmp(options->words.items[i], "--advise") != 0 &&
            strcmp(options->words.items[i], "--sample") != 0)
            return wm_fail(err, WM_ERR_USAGE,
                           "%.60s: %.300s is a plan, which holds the options of its jobs; put this "
                           "one there",
                           options->words.items[i], path);
    return WM_OK;
}

wm_result *wm_run_plan(const char *path, const wm_options *options, wm_error *err)
{
    wm_plan_file plan = {0};
    plan_run run = {.options = wm_options_or_defaults(options), .plan = &plan};
    if (check_options(path, run.options, err) == WM_OK &&
        wm_plan_file_read(path, &plan, err) == WM_OK)
        run.result = wm_result_new(err);
    if (run.result && run_plan(&run, path, err) != WM_OK) {
        wm_result_free(run.result);
        run.result = NULL;
    }
    wm_plan_file_free(&plan);
    return run.result;
}
