/* Replays the launches that the options describe. */
#include "api/task.h"

wm_status wm_task_analyze(const wm_task *task, wm_result *result, wm_error *err)
{
    wm_lineup *lineup = NULL;
    wm_sweep_entry only = {0};
    wm_source *source = NULL;
    wm_status status = wm_task_open_source(task, &lineup, &only, &source, err);
    if (status == WM_OK && source) {
        status = wm_analyze_source(source, &only.analysis, result, err);
        source->close(source);
        if (status == WM_OK)
            status = wm_describe_gpu(&only, 1, result, err);
    }
    wm_lineup_free(lineup);
    return status;
}

wm_result *wm_analyze(wm_workload *workload, const wm_options *options, wm_error *err)
{
    return wm_task_run((wm_task){.workloads = &workload, .workload_count = 1}, "analyze",
                       wm_task_analyze, options, err);
}
