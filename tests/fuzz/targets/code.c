/* The targets for patterns and PTX. */
#include <stdio.h>
#include <stdlib.h>

#include "api/workload.h"
#include "gen/ptx/assembler.h"
#include "tests/fuzz/targets/parts.h"

enum { MOST_KERNELS = 3 };

/* The run has a grid of its own, which would leave the pattern's unread. */
static void work_out_shapes(const wm_pattern *pattern)
{
    wm_error err;
    wm_dim3 block, grid;
    for (size_t i = 0; i < wm_pattern_kernel_count(pattern); i++)
        if (wm_pattern_shapes(pattern, &(wm_pattern_launch){.kernel = i}, &block, &grid, &err))
            check_refusal(&err);
}

wm_status fuzz_pattern(wm_span input, wm_error *err)
{
    wm_pattern *pattern = wm_pattern_parse("input.wm", input, err);
    if (!pattern)
        return err->status;
    work_out_shapes(pattern);
    wm_pattern_free(pattern);
    save_file("input.wm", input);
    return use_workload("input.wm", small_launch_options(), input.length, err);
}

static wm_ptx_request request_of(const wm_options *options)
{
    static const wm_data_files no_files = {0};
    static wm_random random;
    if (!random.leaps[0][0].times)
        wm_random_init(&random);
    return (wm_ptx_request){.formulas = &options->formulas,
                            .arguments = options->arguments.items,
                            .argument_count = options->arguments.count,
                            .files = &no_files,
                            .random = &random,
                            .gpu = options->gpu.name,
                            .architecture = options->gpu.architecture};
}

/* Numbers and contents are small, so that loops end. For the rest, we take the advice that a user
 * would get. */
static wm_status add_arguments(const wm_ptx_kernel *kernel, wm_options *options, wm_error *err)
{
    if (!wm_dim3_given(kernel->fixed_block))
        set_option(options, "block", "20x2");
    for (uint32_t i = 0; i < kernel->signature.count; i++) {
        char argument[48];
        const bool is_pointer = kernel->signature.parameters[i].role == WM_PTX_ROLE_POINTER;
        snprintf(argument, sizeof argument, "arg%u=%s", i, is_pointer ? "rand:1000000:61" : "32");
        if (is_pointer || wm_ptx_kernel_is_scalar(kernel, i))
            WM_TRY(wm_options_set(options, "arg", argument, err));
    }
    wm_ptx_gaps gaps = {0};
    const wm_ptx_request request = request_of(options);
    wm_status status = wm_ptx_find_gaps(kernel, &request, &options->config, &gaps, err);
    for (size_t i = 0; status == WM_OK && i < gaps.words.count; i += 2)
        status = wm_options_set(options, gaps.words.items[i] + 2, gaps.words.items[i + 1], err);
    wm_ptx_gaps_free(&gaps);
    return status;
}

static wm_status replay(const wm_ptx_kernel *kernel, const wm_options *options, wm_error *err)
{
    const wm_ptx_request request = request_of(options);
    wm_ptx_gaps gaps = {0};
    wm_status status = wm_ptx_find_gaps(kernel, &request, &options->config, &gaps, err);
    if (status == WM_OK && gaps.what.length)
        status = wm_fail(err, WM_ERR_USAGE, "the kernel needs %s", gaps.what.bytes);
    wm_ptx_gaps_free(&gaps);
    WM_TRY(status);
    wm_source *source = NULL;
    WM_TRY(wm_ptx_open(kernel, &request, &options->config, &source, err));
    wm_result *result = wm_result_new(err);
    const wm_analysis analysis = {.preset = &options->gpu, .jobs = 1};
    status = result ? wm_analyze_source(source, &analysis, result, err) : err->status;
    source->close(source);
    wm_result_free(result);
    return status;
}

static wm_status run_entry(const wm_ptx_code *code, const wm_ptx_function *entry, wm_error *err)
{
    wm_ptx_kernel kernel;
    wm_options *options = small_launch_options();
    wm_status status = wm_ptx_kernel_make(code, entry, &kernel, err);
    if (status == WM_OK)
        status = wm_ptx_estimate_registers(kernel.body, &kernel.registers, err);
    if (status == WM_OK)
        status = add_arguments(&kernel, options, err);
    if (status == WM_OK)
        status = replay(&kernel, options, err);
    wm_options_free(options);
    wm_ptx_kernel_free(&kernel);
    return status;
}

wm_status fuzz_ptx(wm_span input, wm_error *err)
{
    const wm_ptx_code code = {.text = input, .module = wm_ptx_parse("input.ptx", input, err)};
    if (!code.module)
        return err->status;
    wm_status status = WM_OK;
    for (size_t i = 0, run = 0;
         status == WM_OK && i < code.module->functions.count && run < MOST_KERNELS; i++) {
        const wm_ptx_function *function = &code.module->functions.items[i];
        if (function->is_entry && function->has_body) {
            status = run_entry(&code, function, err);
            run++;
        }
    }
    wm_ptx_module_free(code.module);
    return status;
}
