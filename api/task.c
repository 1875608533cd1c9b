#include "api/task.h"

#include <stdlib.h>

#include "analyzer/cost.h"
#include "analyzer/gpu_result.h"
#include "api/sweep_configs.h"

const char *wm_version(void)
{
    return WARPMEM_VERSION;
}

wm_status wm_task_begin(wm_task *task, const char *verb, const wm_options *options, wm_error *err)
{
    task->options = options = wm_options_or_defaults(options);
    WM_TRY(wm_options_gpu(options, &task->gpu, err));
    bool kept = WM_PUSH(task->command, verb);
    for (size_t i = 0; i < task->workload_count; i++) {
        const wm_workload *workload = task->workloads[i];
        if (workload->inline_text)
            kept = kept && WM_PUSH(task->command, "-e");
        kept = kept && WM_PUSH(task->command,
                               workload->inline_text ? workload->inline_text : workload->name);
    }
    for (size_t i = 0; i < options->words.count; i++)
        kept = kept && WM_PUSH(task->command, options->words.items[i]);
    return kept ? WM_OK : wm_fail_memory(err);
}

static wm_status describe_task(const wm_task *task, wm_result *result, wm_error *err)
{
    wm_buffer names = {0};
    for (size_t i = 0; i < task->workload_count; i++)
        wm_buffer_printf(&names, "%s%s", i ? ", " : "", task->workloads[i]->name);
    result->version = wm_version();
    result->workload = wm_buffer_finish(&names, &result->arena);
    bool kept = result->workload != NULL;
    for (size_t i = 0; kept && i < task->command.count; i++) {
        const char *word = wm_arena_string(&result->arena, task->command.items[i]);
        kept = word && WM_PUSH(result->arguments, word);
    }
    return kept ? WM_OK : wm_fail_memory(err);
}

/* A result has one GPU. It keeps the preset's name, since the entries show what was changed, but
 * any change to the hardware costs it the claim to be a real card. */
wm_status wm_describe_gpu(const wm_sweep_entry *entries, size_t count, wm_result *result,
                          wm_error *err)
{
    const wm_gpu *preset = entries->analysis.preset;
    wm_gpu shown = *preset, changed;
    const char *unit = NULL;
    uint32_t bytes = 0;
    bool units_differ = false;
    wm_error skipped;
    for (size_t i = 0; i < count; i++) {
        if (wm_gpu_changed(preset, entries[i].analysis.changes, &changed, &skipped) != WM_OK)
            continue;
        if (strcmp(shown.name, preset->name) == 0)
            shown = changed;
        units_differ |= unit && (strcmp(unit, wm_gpu_transaction_name(&changed)) != 0 ||
                                 bytes != wm_transaction_bytes(&changed));
        unit = wm_gpu_transaction_name(&changed);
        bytes = wm_transaction_bytes(&changed);
    }
    memcpy(shown.name, preset->name, sizeof shown.name);
    result->gpu = wm_gpu_result_of(&shown, &result->arena);
    if (units_differ) {
        result->gpu.transaction = "transaction";
        result->gpu.transaction_bytes = WM_LINE_BYTES;
        result->gpu.transactions_shrink = true;
    }
    return result->gpu.name && result->gpu.description ? WM_OK : wm_fail_memory(err);
}

wm_status wm_task_open_source(const wm_task *task, wm_lineup **lineup, wm_sweep_entry *only,
                              wm_source **source, wm_error *err)
{
    const wm_options *options = task->options;
    if (!task->is_sweep && (wm_options_list_blocks(options) || options->varied.count))
        return wm_fail(err, WM_ERR_USAGE,
                       "--blocks and --vary are for a sweep; for one launch use --block and --set");
    *lineup = wm_lineup_new(task, err);
    if (!*lineup)
        return err->status;
    WM_TRY(wm_only_entry(*lineup, only, err));
    return only->open(only->subject, &only->config, source, err);
}

wm_result *wm_task_run(wm_task task, const char *verb, wm_task_work *work,
                       const wm_options *options, wm_error *err)
{
    wm_result *result = NULL;
    if (wm_task_begin(&task, verb, options, err) == WM_OK)
        result = wm_result_new(err);
    if (result &&
        (describe_task(&task, result, err) != WM_OK || work(&task, result, err) != WM_OK)) {
        wm_result_free(result);
        result = NULL;
    }
    free(task.command.items);
    return result;
}
