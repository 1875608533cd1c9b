/* The targets for presets, plans and options. */
#include <string.h>

#include "api/batch/plan.h"
#include "tests/fuzz/targets/parts.h"

wm_status fuzz_preset(wm_span input, wm_error *err)
{
    wm_gpu gpu;
    WM_TRY(wm_gpu_parse("input.ini", input, &gpu, err));
    wm_options *options = small_launch_options();
    options->gpu = gpu;
    return use_workload(SAMPLE_PATTERN, options, input.length, err);
}

/* Its jobs can be of any size, so they are set up but not run. */
wm_status fuzz_plan(wm_span input, wm_error *err)
{
    wm_plan_file plan = {0};
    save_file("input.ini", input);
    (void)wm_is_plan("input.ini");
    wm_status status = wm_plan_file_read("input.ini", &plan, err);
    for (size_t i = 0; status == WM_OK && i < plan.jobs.count; i++) {
        uint32_t line = 0;
        wm_options *options = small_options();
        status = wm_plan_set_options(&plan.jobs.items[i], options, &line, err);
        wm_options_free(options);
    }
    wm_plan_file_free(&plan);
    return status;
}

/* Each line is an option's name, and then a space and its value. */
static wm_status set_lines(wm_options *options, char *text, wm_error *err)
{
    for (char *line = NULL; (line = strsep(&text, "\n")) && *line;) {
        const char *name = strsep(&line, " ");
        WM_TRY(wm_options_set(options, name, line, err));
    }
    return WM_OK;
}

static wm_status use_options(wm_options *options, size_t choice, wm_error *err)
{
    wm_options *copy = wm_options_copy(options, err);
    promise(copy, "options can be copied", err);
    wm_options_free(copy);
    set_option(options, "jobs", "1");
    set_option(options, "grid", "2");
    set_option(options, "max-instructions", INSTRUCTION_BUDGET);
    const bool has_arguments = options->arguments.count != 0;
    if (has_arguments)
        set_option(options, "regs", "32");
    wm_result *result =
        run_workload(wm_analyze, has_arguments ? SAMPLE_PTX : SAMPLE_PATTERN, options, err);
    if (result)
        judge(result, options, choice);
    return use_result(result, choice, err);
}

wm_status fuzz_options(wm_span input, wm_error *err)
{
    wm_buffer text = {0};
    wm_buffer_add(&text, input.start, input.length);
    wm_options *options = small_options();
    wm_status status = set_lines(options, text.bytes, err);
    if (status == WM_OK)
        status = use_options(options, input.length, err);
    wm_options_free(options);
    wm_buffer_free(&text);
    return status;
}
