#include "reports/params.h"

#include <string.h>

#include "base/index.h"

static bool list_config(wm_index *names, const wm_config_result *config, wm_param_list *params)
{
    for (size_t i = 0; i < config->param_count; i++) {
        const wm_param param = config->params[i];
        size_t at = 0;
        wm_index_key_text(names, param.name);
        if (!wm_index_find(names, &at))
            return false;
        if (at == params->count && !WM_PUSH(*params, (wm_listed_param){.first = param}))
            return false;
        params->items[at].varies |= wm_param_compare(&param, &params->items[at].first) != 0;
        params->items[at].uses++;
    }
    return true;
}

static bool list_result(wm_index *names, const wm_result *result, wm_param_list *params)
{
    bool fits = true;
    for (size_t i = 0; i < result->kernels.count && fits; i++)
        fits = list_config(names, &result->kernels.items[i].config, params);
    for (size_t i = 0; i < result->skipped.count && fits; i++)
        fits = list_config(names, &result->skipped.items[i].config, params);
    for (size_t i = 0; i < result->jobs.count && fits; i++)
        fits = list_result(names, result->jobs.items[i], params);
    return fits;
}

bool wm_list_params(const wm_result *result, wm_param_list *params)
{
    wm_index names = {0};
    const bool fits = list_result(&names, result, params);
    /* An entry without one of these ran with the preset's own value. */
    for (size_t i = 0; i < params->count; i++)
        params->items[i].varies |=
            params->items[i].first.of_gpu &&
            params->items[i].uses < result->kernels.count + result->skipped.count;
    wm_index_free(&names);
    return fits;
}

const wm_param *wm_config_param(const wm_config_result *config, const char *name)
{
    for (size_t i = 0; i < config->param_count; i++)
        if (strcmp(config->params[i].name, name) == 0)
            return &config->params[i];
    return NULL;
}
