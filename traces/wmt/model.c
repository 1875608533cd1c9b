#include "traces/wmt/model.h"

#include <stdlib.h>

wm_status wm_model_restart(wm_event_model *model, wm_error *err)
{
    if (!model->sites)
        model->sites = calloc(model->launch->sites.count + 1, sizeof *model->sites);
    if (!model->sites)
        return wm_fail_memory(err);
    model->chunk++;
    model->forms.count = 0;
    model->form = model->lanes = model->next_site = model->next_run = 0;
    model->previous = (wm_access_memory){0};
    return wm_model_add_form(model, WM_NONE, WM_NO_RUN, err);
}

wm_status wm_model_add_form(wm_event_model *model, uint32_t site, uint32_t run, wm_error *err)
{
    if (site != WM_NONE)
        model->next_site = site + 1;
    if (run != WM_NO_RUN)
        model->next_run = run + 1;
    const wm_form form = {.site = site, .run = run};
    return WM_PUSH(model->forms, form) ? WM_OK : wm_fail_memory(err);
}

void wm_model_free(wm_event_model *model)
{
    free(model->forms.items);
    free(model->sites);
}
