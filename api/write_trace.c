/* Writes a workload as a trace. */
#include <stdlib.h>

#include "api/task.h"
#include "traces/csv/csv.h"
#include "traces/wmt/wmt.h"

typedef wm_status trace_writer(wm_source *source, wm_output *output, wm_error *err);

static wm_status write_source(trace_writer *writer, wm_source *source, wm_gpu_changes changes,
                              const wm_options *options, const char *path, wm_error *err)
{
    for (size_t i = 0; i < changes.count; i++)
        if (!wm_expression_store_mentions(&options->formulas.store, changes.items[i].name) &&
            strcmp(changes.items[i].name, wm_gpu_keys[WM_GPU_KEY_architecture].name) != 0)
            return wm_fail(err, WM_ERR_USAGE,
                           "%s is a value of the GPU, which a trace does not hold; set it when you "
                           "analyze the trace",
                           changes.items[i].name);
    wm_output *output = wm_output_open(path, err);
    return output ? wm_output_close(output, writer(source, output, err), err) : err->status;
}

static wm_status write_with(trace_writer *writer, const char *verb, wm_workload *workload,
                            const wm_options *options, const char *path, wm_error *err)
{
    wm_task task = {.workloads = &workload, .workload_count = 1};
    wm_lineup *lineup = NULL;
    wm_sweep_entry only = {0};
    wm_source *source = NULL;
    wm_status status = wm_task_begin(&task, verb, options, err);
    if (status == WM_OK && path && !(WM_PUSH(task.command, "-o") && WM_PUSH(task.command, path)))
        status = wm_fail_memory(err);
    if (status == WM_OK)
        status = wm_task_open_source(&task, &lineup, &only, &source, err);
    if (status == WM_OK && source) {
        status = write_source(writer, source, only.analysis.changes, task.options, path, err);
        source->close(source);
    }
    wm_lineup_free(lineup);
    free(task.command.items);
    return status;
}

wm_status wm_write_trace(wm_workload *workload, const wm_options *options, const char *path,
                         wm_error *err)
{
    return write_with(wm_wmt_write, "gen", workload, options, path, err);
}

wm_status wm_write_csv_trace(wm_workload *workload, const wm_options *options, const char *path,
                             wm_error *err)
{
    return write_with(wm_csv_write, "dump", workload, options, path, err);
}
