/* Explains a workload, or the entries of a result that the options name. */
#include <stdlib.h>

#include "api/explain_sites.h"
#include "api/task.h"
#include "traces/kernel_filter.h"

static wm_status explain(const wm_task *task, wm_result *result, wm_error *err)
{
    /* Only an explanation narrows what a site's worst request is. */
    wm_options options = *task->options;
    wm_task narrowed = *task;
    options.watch.choice = options.explain.request;
    narrowed.options = &options;
    WM_TRY(wm_task_analyze(&narrowed, result, err));
    return wm_pick_site(result, NULL, &options.explain, err);
}

wm_result *wm_explain(wm_workload *workload, const wm_options *options, wm_error *err)
{
    return wm_task_run((wm_task){.workloads = &workload, .workload_count = 1}, "explain", explain,
                       options, err);
}

static wm_status narrow_by_kernel(const wm_result *result, const char *name, bool *entries,
                                  wm_error *err)
{
    wm_kernel_filter filter = {.wanted = name};
    wm_status status = WM_OK;
    for (size_t k = 0; k < result->kernels.count && status == WM_OK; k++)
        status =
            wm_kernel_filter_test(&filter, result->kernels.items[k].config.name, &entries[k], err);
    if (status == WM_OK)
        status = wm_kernel_filter_finish(&filter, "the result", err);
    wm_kernel_filter_free(&filter);
    return status;
}

static bool has_number(const wm_options *options, uint64_t number)
{
    for (size_t i = 0; i < options->launches.count; i++)
        if (number >= options->launches.items[i].first && number <= options->launches.items[i].last)
            return true;
    return !options->launches.count;
}

/* Leaves *block zero if none was given. */
static wm_status wanted_block(const wm_options *options, wm_dim3 *block, wm_error *err)
{
    const wm_shape_formula *shape = &options->formulas.extents[WM_EXTENT_BLOCK];
    int64_t sizes[] = {0, 1, 1};
    for (size_t axis = 0; axis < WM_ARRAY_LEN(sizes) && shape->sizes[axis]; axis++) {
        if (shape->sizes[axis]->has_names)
            return wm_fail(err, WM_ERR_USAGE,
                           "--block picks an entry of a saved result by plain numbers, as in 32x8");
        WM_TRY(wm_expression_within(shape->sizes[axis], NULL, 1, UINT32_MAX, &sizes[axis], err));
    }
    *block = (wm_dim3){(uint32_t)sizes[0], (uint32_t)sizes[1], (uint32_t)sizes[2]};
    return WM_OK;
}

static wm_status narrow(const wm_result *result, const wm_options *options, bool *entries,
                        wm_error *err)
{
    wm_dim3 block = {0};
    WM_TRY(wanted_block(options, &block, err));
    if (options->kernel)
        WM_TRY(narrow_by_kernel(result, options->kernel, entries, err));
    bool any = !result->kernels.count;
    for (size_t k = 0; k < result->kernels.count; k++) {
        const wm_kernel_result *kernel = &result->kernels.items[k];
        entries[k] = (entries[k] || !options->kernel) &&
                     has_number(options, wm_launch_number(result, kernel)) &&
                     (!wm_dim3_given(block) || wm_dim3_equal(block, kernel->config.block));
        any |= entries[k];
    }
    return any ? WM_OK
               : wm_fail(err, WM_ERR_USAGE,
                         "no entry of the result fits %s; 'warpmem report' lists them",
                         !options->launches.count ? "--block"
                         : wm_dim3_given(block)   ? "--launch and --block"
                                                  : "--launch");
}

wm_status wm_result_explain(wm_result *result, const wm_options *options, wm_error *err)
{
    options = wm_options_or_defaults(options);
    if (wm_names_a_request(&options->explain))
        return wm_fail(err, WM_ERR_USAGE,
                       "a result holds only each site's worst request; for --block-index, --warp "
                       "or --request, give the workload itself");
    if (result->jobs.count)
        return wm_fail(err, WM_ERR_USAGE,
                       "a plan's result has several workloads; explain one of them");
    bool *entries = calloc(result->kernels.count + 1, sizeof *entries);
    if (!entries)
        return wm_fail_memory(err);
    wm_status status = narrow(result, options, entries, err);
    if (status == WM_OK)
        status = wm_pick_site(result, entries, &options->explain, err);
    free(entries);
    return status;
}
