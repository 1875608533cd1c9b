/* The targets for saved results and for Nsight Compute's exports. */
#include <string.h>

#include "tests/fuzz/targets/parts.h"

void judge(wm_result *result, const wm_options *options, size_t choice)
{
    static const char *const formats[] = {"text", "sarif", "json", "md"};
    wm_error err;
    wm_verdict *verdict = wm_result_check(result, result, options, &err);
    check_rendered(verdict ? wm_verdict_render(verdict, formats[choice % 4], &err) : NULL, &err);
    wm_verdict_free(verdict);
    if (wm_result_explain(result, options, &err) != WM_OK)
        check_refusal(&err);
}

/* The other side of each diff. It is made once, and kept. */
static const wm_result *sample_result(void)
{
    static wm_result *result;
    if (!result) {
        wm_error err;
        wm_options *options = small_launch_options();
        result = run_workload(wm_analyze, SAMPLE_PATTERN, options, &err);
        promise(result, "the sample runs", &err);
        wm_options_free(options);
    }
    return result;
}

static void compare(const wm_result *before, const wm_result *after, size_t choice)
{
    wm_error err;
    if (use_diff(wm_diff_results(before, after, &err), choice, &err) != WM_OK)
        check_refusal(&err);
}

static void merge_twice(const char *path, size_t choice)
{
    wm_error faults, err;
    const char *const paths[] = {path, path};
    if (use_result(wm_result_read_partial(paths, 2, &faults, &err), choice, &err) != WM_OK)
        check_refusal(&err);
}

wm_status fuzz_result(wm_span input, wm_error *err)
{
    wm_error refusal;
    const char *path = "input.json";
    save_file(path, input);
    wm_result *result = wm_result_read_partial(&path, 1, &refusal, err);
    if (!result)
        return err->status;
    for (size_t i = 0; i < WM_ARRAY_LEN(report_formats); i++)
        if (strcmp(report_formats[i], "json") != 0)
            check_rendered(wm_result_render(result, report_formats[i], &refusal), &refusal);
    check_saved(result);
    compare(sample_result(), result, input.length);
    compare(result, result, input.length);
    if (input.length % 8 == 0)
        merge_twice(path, input.length);
    wm_options *options = small_options();
    set_option(options, "max", "sectors_over_ideal=1");
    set_option(options, "max", "wavefronts_over_ideal=1");
    judge(result, options, input.length);
    wm_options_free(options);
    return use_result(result, input.length, err);
}

static void add_result(wm_result *result, const wm_error *err, fuzz_sink *add)
{
    wm_error refusal;
    promise(result, "a seed is made", err);
    promise(wm_result_write(result, "json", "seed.json", &refusal) == WM_OK, "seed.json", &refusal);
    add_file("seed.json", add);
    wm_result_free(result);
}

void seed_results(fuzz_sink *add)
{
    static const struct {
        wm_result *(*run)(wm_workload *, const wm_options *, wm_error *);
        const char *workload, *options[3][2];
    } runs[] = {
        {wm_analyze, SAMPLE_PATTERN, {{0}}},
        {wm_analyze, "vecadd", {{"block", "32"}, {"misses", ""}, {"timeline", ""}}},
        {wm_advise, "transpose", {{"block", "32x8"}}},
        {wm_advise, "aos", {{"block", "32"}}},
        {wm_analyze, "strided", {{"block", "32"}, {"gpu", "g80"}}},
        {wm_sweep, "strided", {{"blocks", "32,2048"}, {"vary", "stride=1,2"}}},
        {wm_sweep, "vecadd", {{"blocks", "32,64"}, {"shard", "0/2"}}},
    };
    wm_error err;
    for (size_t i = 0; i < WM_ARRAY_LEN(runs); i++) {
        wm_options *options = small_launch_options();
        for (size_t k = 0; k < WM_ARRAY_LEN(runs[i].options) && runs[i].options[k][0]; k++)
            set_option(options, runs[i].options[k][0], runs[i].options[k][1]);
        add_result(run_workload(runs[i].run, runs[i].workload, options, &err), &err, add);
        wm_options_free(options);
    }
    save_file("seed.ini", wm_span_of("[a]\nworkload = vecadd\ngpus = small.ini\ngrid = 1\n"
                                     "block = 32\n[b]\nworkload = vecadd\nkernel = none\n"));
    add_result(wm_run_plan("seed.ini", NULL, &err), &err, add);
}

wm_status fuzz_profile(wm_span input, wm_error *err)
{
    save_file("input.csv", input);
    wm_operand *profile = wm_operand_open("input.csv", err);
    if (!profile)
        return err->status;
    wm_operand *trace = wm_operand_open("profiled.csv", err);
    promise(trace, "the profiled kernels' trace opens", err);
    wm_options *options = small_options();
    const wm_status status =
        wm_operand_kind_of(profile) == WM_OPERAND_PROFILE
            ? use_diff(wm_diff_operands(trace, profile, options, err), input.length, err)
            : wm_fail(err, WM_ERR_INPUT, "this is no profile");
    wm_options_free(options);
    wm_operand_free(trace);
    wm_operand_free(profile);
    return status;
}
