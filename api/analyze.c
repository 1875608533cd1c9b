/* Replays the launches that the options describe. */
#include "analyzer/advice/adviser.h"
#include "api/task.h"

static wm_status replay(const wm_task *task, bool advises, wm_result *result, wm_error *err)
{
    wm_lineup *lineup = NULL;
    wm_sweep_entry only = {0};
    wm_source *source = NULL;
    wm_status status = wm_task_open_source(task, &lineup, &only, &source, err);
    if (status == WM_OK && source) {
        const wm_advice_request request = {&only, !wm_task_is_trace(task),
                                           task->options->explain.array};
        status = advises ? wm_analyze_and_advise(source, &request, result, err)
                         : wm_analyze_source(source, &only.analysis, result, err);
        source->close(source);
        if (status == WM_OK)
            status = wm_describe_gpu(&only, 1, result, err);
    }
    wm_lineup_free(lineup);
    return status;
}

wm_status wm_task_analyze(const wm_task *task, wm_result *result, wm_error *err)
{
    return replay(task, task->options->advise, result, err);
}

static wm_status advise(const wm_task *task, wm_result *result, wm_error *err)
{
    result->view = WM_VIEW_ADVICE;
    return replay(task, true, result, err);
}

wm_result *wm_advise(wm_workload *workload, const wm_options *options, wm_error *err)
{
    return wm_task_run((wm_task){.workloads = &workload, .workload_count = 1}, "advise", advise,
                       options, err);
}

wm_result *wm_analyze(wm_workload *workload, const wm_options *options, wm_error *err)
{
    return wm_task_run((wm_task){.workloads = &workload, .workload_count = 1}, "analyze",
                       wm_task_analyze, options, err);
}
