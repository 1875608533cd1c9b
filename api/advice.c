#include "api/advice.h"

#include <string.h>

#include "analyzer/advice/adviser.h"

static bool shows_all(const wm_config_result *config, const wm_param *params, size_t count)
{
    for (const wm_param *wanted = params; wanted < params + count; wanted++)
        for (const wm_param *shown = config->params; shown < config->params + config->param_count;
             shown++)
            if (shown->of_gpu == wanted->of_gpu && strcmp(shown->name, wanted->name) == 0 &&
                wm_param_compare(shown, wanted) != 0)
                return false;
    return true;
}

static bool fits(const wm_sweep_entry *entry, const wm_config_result *config)
{
    const wm_gpu_changes changes = entry->analysis.changes;
    return (!wm_dim3_given(entry->config.block) ||
            wm_dim3_equal(entry->config.block, config->block)) &&
           strcmp(entry->workload, config->workload) == 0 &&
           shows_all(config, entry->config.params, entry->config.param_count) &&
           shows_all(config, changes.items, changes.count);
}

wm_status wm_advise_best(const wm_task *task, const wm_sweep_entry *entries, size_t count,
                         wm_result *result, wm_error *err)
{
    wm_kernel_result *best = result->kernels.items;
    const wm_sweep_entry *maker = NULL;
    /* A template's entry has the name as it was typed, so the name only breaks a tie. */
    for (size_t i = count; result->kernels.count && i--;)
        if (fits(&entries[i], &best->config) &&
            (!maker || strcmp(maker->kernel_name, best->config.name) != 0))
            maker = &entries[i];
    if (!maker)
        return WM_OK;
    const wm_advice_request request = {.entry = maker, .has_code = !wm_task_is_trace(task)};
    return wm_advise_entry(&request, best->config.name, &result->arena, &best->advice, err);
}
