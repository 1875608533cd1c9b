/* The options of a check, and the functions that take them. */
#include "api/options.h"
#include "reports/check/check.h"

static wm_status add_max(wm_options *options, const char *text, wm_error *err)
{
    return wm_policy_add_budgets(&options->check, false, text, &options->arena, err);
}

static wm_status add_min(wm_options *options, const char *text, wm_error *err)
{
    return wm_policy_add_budgets(&options->check, true, text, &options->arena, err);
}

static wm_status add_waiver(wm_options *options, const char *text, wm_error *err)
{
    return wm_policy_add_waivers(&options->check, text, &options->arena, err);
}

static wm_status add_tolerance(wm_options *options, const char *text, wm_error *err)
{
    return wm_policy_add_tolerances(&options->check, text, &options->arena, err);
}

static wm_status keep_path(wm_options *options, const char *text, const char **path, wm_error *err)
{
    if (!*text)
        return wm_fail(err, WM_ERR_USAGE, "the path is empty");
    return wm_option_text(options, wm_span_of(text), path, err);
}

static wm_status set_baseline(wm_options *options, const char *text, wm_error *err)
{
    /* Were the last one to count, the first would seem to have been checked. */
    if (options->check.baseline)
        return wm_fail(err, WM_ERR_USAGE,
                       "there can be only one; 'warpmem report' merges several results");
    return keep_path(options, text, &options->check.baseline, err);
}

static wm_status set_source_root(wm_options *options, const char *text, wm_error *err)
{
    return keep_path(options, text, &options->check.source_root, err);
}

const wm_option_row wm_check_option_rows[] = {
    {"--max", add_max, WM_NEEDS_VALUE | WM_UNRECORDED},
    {"--min", add_min, WM_NEEDS_VALUE | WM_UNRECORDED},
    {"--waive", add_waiver, WM_NEEDS_VALUE | WM_UNRECORDED},
    {"--tolerance", add_tolerance, WM_NEEDS_VALUE | WM_UNRECORDED},
    {"--baseline", set_baseline, WM_NEEDS_VALUE | WM_UNRECORDED},
    {"--source-root", set_source_root, WM_NEEDS_VALUE | WM_UNRECORDED},
    {0},
};

wm_status wm_check_budgets(const wm_options *options, bool has_baseline, wm_error *err)
{
    return wm_policy_validate(&wm_options_or_defaults(options)->check, has_baseline, err);
}

wm_verdict *wm_result_check(const wm_result *result, const wm_result *baseline,
                            const wm_options *options, wm_error *err)
{
    return wm_check_policy(result, baseline, &wm_options_or_defaults(options)->check, err);
}
