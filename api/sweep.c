/* Replays many configurations, and ranks them. */
#include "api/launch_retiled.h"
#include "api/sweep_configs.h"
#include "api/task.h"

/* A trace's launches are not alternatives to rank. */
static wm_status sweep(const wm_task *task, wm_result *result, wm_error *err)
{
    if (wm_task_is_trace(task) && !task->options->varied.count && !wm_options_retile(task->options))
        return wm_task_analyze(task, result, err);
    wm_lineup *lineup = wm_lineup_new(task, err);
    if (!lineup)
        return err->status;
    wm_sweep_configs configs;
    wm_status status = wm_sweep_configs_make(lineup, &configs, err);
    const wm_sweep_plan plan = {.entries = configs.list.items,
                                .entry_count = configs.list.count,
                                .jobs = wm_options_jobs(task->options),
                                .progress = task->options->progress,
                                .progress_context = task->options->progress_context};
    result->is_sweep = true;
    if (status == WM_OK)
        status = wm_describe_gpu(plan.entries, plan.entry_count, result, err);
    if (status == WM_OK)
        status = wm_sweep_run(&plan, result, err);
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
