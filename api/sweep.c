/* Replays many configurations, and ranks them. */
#include "analyzer/advice/adviser.h"
#include "api/batch/digest.h"
#include "api/batch/journal.h"
#include "api/batch/once.h"
#include "api/launch_retiled.h"
#include "api/sweep_configs.h"
#include "api/task.h"

typedef struct {
    const wm_task *task;
    const wm_sweep_entry *entries;
    size_t entry_count;
    size_t first, stride; /* the positions that are this shard's */
    wm_sweep_memory memory;
} sweep_run;

/* Shards take the configurations in turn, so that each gets its share of the slow ones. */
static wm_status take_share(sweep_run *run, const wm_lineup *lineup, wm_result *result,
                            wm_error *err)
{
    const wm_batch_options *batch = &run->task->options->batch;
    run->stride = WM_MAX(batch->shard_count, 1);
    run->first =
        (batch->shard + run->stride - batch->earlier_configurations % run->stride) % run->stride;
    if (!wm_can_digest(run->task))
        return batch->shard_count
                   ? wm_fail(err, WM_ERR_USAGE,
                             "--shard: the trace comes from a pipe, so nothing shows that all "
                             "shards get the same; save it to a file")
                   : WM_OK;
    wm_digests digests = {0};
    if (batch->journal || batch->shard_count)
        WM_TRY(wm_digest_lineup(lineup, &digests, err));
    const uint64_t digest = wm_digest_number(digests.inputs, digests.preset);
    run->memory = (wm_sweep_memory){batch->journal, wm_digest_command(digest, result), result};
    return wm_mark_shard(result, batch, digests, run->entry_count, err);
}

typedef struct {
    const sweep_run *run;
    const wm_kernel_result *kernel;
} advisee;

static wm_status advise_step(const void *context, wm_result *part, wm_error *err)
{
    const advisee *own = context;
    if (!WM_PUSH(part->kernels, *own->kernel))
        return wm_fail_memory(err);
    wm_kernel_result *kernel = part->kernels.items;
    const wm_advice_request request = {.entry = &own->run->entries[kernel->config.position],
                                       .has_code = !wm_task_is_trace(own->run->task)};
    return wm_advise_entry(&request, kernel->config.name, &part->arena, &kernel->advice, err);
}

static wm_status advise(const sweep_run *run, wm_result *result, wm_kernel_result *kernel,
                        wm_error *err)
{
    wm_result *part = wm_result_new(err);
    if (!part)
        return err->status;
    const wm_status status =
        wm_take_step_once(&run->memory, kernel->config.position | WM_JOURNAL_ADVICE, advise_step,
                          &(advisee){run, kernel}, part, err);
    if (status == WM_OK)
        kernel->advice = part->kernels.items->advice;
    else
        result->failed_at = run->entry_count;
    wm_arena_adopt(&result->arena, &part->arena);
    wm_result_free(part);
    return status;
}

static wm_status rank(const sweep_run *run, wm_result *result, wm_error *err)
{
    const wm_options *options = run->task->options;
    const wm_sweep_plan plan = {.entries = run->entries,
                                .entry_count = run->entry_count,
                                .first = run->first,
                                .stride = run->stride,
                                .jobs = wm_options_jobs(options),
                                .progress = options->progress,
                                .progress_context = options->progress_context,
                                .take_step = wm_take_step_once,
                                .memory = &run->memory};
    WM_TRY(wm_sweep_run(&plan, result, err));
    for (size_t i = 0; options->advise && i < result->kernels.count; i++)
        if (result->shards.count ? wm_may_be_best(result, i) : i == 0)
            WM_TRY(advise(run, result, &result->kernels.items[i], err));
    return WM_OK;
}

static wm_status analyze_step(const void *task, wm_result *part, wm_error *err)
{
    return wm_task_analyze(task, part, err);
}

/* All of a trace's launches together count as one configuration. */
static wm_status analyze(const sweep_run *run, wm_result *result, wm_error *err)
{
    if (run->first)
        return WM_OK;
    wm_result *part = wm_result_new(err);
    if (part && wm_take_step_once(&run->memory, 0, analyze_step, run->task, part, err) == WM_OK)
        return wm_result_absorb(result, part, err);
    wm_result_free(part);
    return err->status;
}

/* What ends a sweep ends only that job of a plan. */
static wm_status run_share(const sweep_run *run, wm_result *result, wm_error *err)
{
    const wm_status status = (result->is_sweep ? rank : analyze)(run, result, err);
    if (status == WM_OK || !result->job || wm_status_may_pass(status))
        return status;
    result->kernels.count = result->skipped.count = 0;
    result->failure = wm_arena_string(&result->arena, err->message);
    return result->failure ? WM_OK : wm_fail_memory(err);
}

static wm_status sweep_lineup(const wm_task *task, wm_lineup *lineup, wm_sweep_configs *configs,
                              wm_result *result, wm_error *err)
{
    wm_sweep_entry only = {0};
    WM_TRY(result->is_sweep ? wm_sweep_configs_make(lineup, configs, err)
                            : wm_only_entry(lineup, &only, err));
    sweep_run run = {.task = task,
                     .entries = result->is_sweep ? configs->list.items : &only,
                     .entry_count = result->is_sweep ? configs->list.count : 1};
    WM_TRY(wm_describe_gpu(run.entries, run.entry_count, result, err));
    WM_TRY(take_share(&run, lineup, result, err));
    return run_share(&run, result, err);
}

/* A trace's launches are not alternatives to rank. */
static wm_status sweep(const wm_task *task, wm_result *result, wm_error *err)
{
    const wm_options *options = task->options;
    const wm_batch_options *batch = &options->batch;
    result->is_sweep =
        !wm_task_is_trace(task) || options->varied.count || wm_options_retile(options);
    if (!result->is_sweep && !batch->shard_count && !batch->job)
        return wm_task_analyze(task, result, err);
    if (batch->job && !(result->job = wm_arena_string(&result->arena, batch->job)))
        return wm_fail_memory(err);
    wm_lineup *lineup = wm_lineup_new(task, err);
    if (!lineup)
        return err->status;
    wm_sweep_configs configs = {0};
    const wm_status status = sweep_lineup(task, lineup, &configs, result, err);
    wm_sweep_configs_free(&configs);
    wm_lineup_free(lineup);
    return status;
}

wm_result *wm_sweep(wm_workload *workload, const wm_options *options, wm_error *err)
{
    return wm_sweep_several(&workload, 1, options, err);
}

wm_result *wm_sweep_several(wm_workload *const *workloads, size_t count, const wm_options *options,
                            wm_error *err)
{
    if (count && count <= WM_WORKLOAD_LIMIT)
        return wm_task_run(
            (wm_task){.workloads = workloads, .workload_count = count, .is_sweep = true}, "sweep",
            sweep, options, err);
    wm_error_set(err, WM_ERR_USAGE, "a sweep takes 1 to %d workloads, not %zu", WM_WORKLOAD_LIMIT,
                 count);
    return NULL;
}
