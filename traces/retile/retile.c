/* A new shape is written out to a spool before it is replayed. Made on demand, each of the
 * thousands of resident warps would hold up to 32 recorded blocks open. */
#include "traces/retile/retile.h"

#include <stdlib.h>
#include <string.h>

#include "base/mangled.h"
#include "traces/retile/regroup.h"
#include "traces/retile/validity.h"

struct wm_retiler {
    wm_kernel *recorded;
    wm_survey survey;
};

static wm_status study(wm_retiler *retiler, wm_error *err)
{
    const wm_launch *launch = &retiler->recorded->launch;
    WM_TRY(wm_retile_check_launch(launch, err));
    WM_TRY(wm_survey_take(retiler->recorded, &retiler->survey, err));
    return wm_retile_check_survey(launch, &retiler->survey, err);
}

wm_status wm_retiler_new(wm_kernel *recorded, wm_retiler **retiler, wm_error *err)
{
    wm_retiler *made = calloc(1, sizeof *made);
    if (!made) {
        recorded->close(recorded);
        return wm_fail_memory(err);
    }
    made->recorded = recorded;
    if (study(made, err) == WM_OK) {
        *retiler = made;
        return WM_OK;
    }
    wm_error_prefix(err,
                    "cannot re-tile %.*s: ", WM_SPAN_ARGS(wm_plain_name(recorded->launch.name)));
    wm_retiler_free(made);
    return err->status;
}

void wm_retiler_free(wm_retiler *retiler)
{
    if (!retiler)
        return;
    retiler->recorded->close(retiler->recorded);
    wm_survey_free(&retiler->survey);
    free(retiler);
}

const wm_launch *wm_retiler_launch(const wm_retiler *retiler)
{
    return &retiler->recorded->launch;
}

static wm_dim3 clamp(wm_dim3 size, wm_dim3 least, wm_dim3 most)
{
    return (wm_dim3){WM_MIN(WM_MAX(size.x, least.x), most.x),
                     WM_MIN(WM_MAX(size.y, least.y), most.y),
                     WM_MIN(WM_MAX(size.z, least.z), most.z)};
}

/* A launch's own domain can be less than the threads with work, if it has no bounds check, or more
 * than it has, if they stride over it. */
wm_status wm_retiler_domain(const wm_retiler *retiler, wm_dim3 asked, wm_dim3 *domain,
                            wm_error *err)
{
    const wm_launch *launch = &retiler->recorded->launch;
    const wm_dim3 all = wm_dim3_threads(launch->grid, launch->block), reach = retiler->survey.reach;
    const wm_dim3 own = wm_dim3_given(launch->domain) ? launch->domain : all;
    *domain = clamp(wm_dim3_given(asked) ? asked : own, reach, all);
    if (!wm_dim3_given(asked) || wm_dim3_equal(asked, *domain))
        return WM_OK;
    return wm_fail(err, WM_ERR_USAGE,
                   "--domain: %s does not fit the recording, which has %s threads and requests "
                   "from the first %s; give a domain between those",
                   wm_dim3_format(asked).text, wm_dim3_format(all).text,
                   wm_dim3_format(clamp(reach, (wm_dim3){1, 1, 1}, all)).text);
}

static bool has_param(const wm_launch *launch, const char *name)
{
    for (size_t i = 0; i < launch->params.count; i++)
        if (strcmp(launch->params.items[i].name, name) == 0)
            return true;
    return false;
}

static wm_status describe(const wm_retiler *retiler, const wm_config *config, wm_launch *launch,
                          wm_error *err)
{
    const wm_launch *recorded = &retiler->recorded->launch;
    if (!wm_launch_borrow(launch, recorded))
        return wm_fail_memory(err);
    WM_TRY(wm_retiler_domain(retiler, config->domain, &launch->domain, err));
    if (wm_dim3_given(config->block))
        launch->block = config->block;
    launch->grid = wm_dim3_cover(launch->domain, launch->block);
    launch->dynamic_shared = config->dynamic_shared;
    if (config->registers)
        launch->registers = config->registers;
    WM_TRY(wm_launch_check_size(launch->grid, launch->block, err));
    WM_TRY(wm_retile_check_block(recorded, launch->block, err));
    for (size_t i = 0; i < config->param_count; i++)
        if (!has_param(recorded, config->params[i].name))
            WM_TRY(wm_launch_add_param(launch, config->params[i], err));
    return wm_retile_note_assumptions(recorded, &retiler->survey, launch, err);
}

static wm_status retile(const wm_retiler *retiler, const wm_config *config, bool exchanges,
                        wm_kernel **kernel, wm_error *err)
{
    wm_launch launch = {0};
    wm_spool *spool = NULL;
    if (describe(retiler, config, &launch, err) == WM_OK)
        spool = wm_spool_new(WM_SPOOL_MEMORY, err);
    if (spool &&
        wm_regroup(retiler->recorded, &retiler->survey, &launch, exchanges, spool, err) == WM_OK) {
        if (exchanges)
            wm_launch_exchange_xy(&launch);
        return wm_spool_finish(spool, &launch, kernel, err);
    }
    wm_spool_free(spool);
    wm_launch_free(&launch);
    return err->status;
}

wm_status wm_retile(const wm_retiler *retiler, const wm_config *config, wm_kernel **kernel,
                    wm_error *err)
{
    return retile(retiler, config, false, kernel, err);
}

wm_status wm_retile_exchanged(const wm_retiler *retiler, const wm_config *config,
                              wm_kernel **kernel, wm_error *err)
{
    return retile(retiler, config, true, kernel, err);
}
