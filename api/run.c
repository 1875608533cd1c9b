/* The library's verbs. */

#include "analyzer/sweep.h"
#include "api/sweep_configs.h"
#include "traces/csv/csv.h"
#include "traces/wmt/wmt.h"

const char *wm_version(void)
{
    return WARPMEM_VERSION;
}

static bool add_argument(wm_result *result, const char *word)
{
    const char *copy = wm_arena_string(&result->arena, word);
    return copy && WM_PUSH(result->arguments, copy);
}

static wm_status describe_run(wm_result *result, const char *command, const wm_workload *workload,
                              const wm_options *options, const wm_gpu *gpu, wm_error *err)
{
    result->version = wm_version();
    result->workload = wm_arena_string(&result->arena, workload->name);
    result->gpu = (wm_gpu_result){wm_arena_string(&result->arena, gpu->name),
                                  wm_arena_string(&result->arena, gpu->description), gpu->measured,
                                  "sector", WM_SECTOR_BYTES};
    bool kept = result->workload && result->gpu.name && result->gpu.description &&
                add_argument(result, command);
    if (workload->inline_text)
        kept = kept && add_argument(result, "-e") && add_argument(result, workload->inline_text);
    else
        kept = kept && add_argument(result, workload->name);
    for (size_t i = 0; i < options->words.count; i++)
        kept = kept && add_argument(result, options->words.items[i]);
    return kept ? WM_OK : wm_fail_memory(err);
}

static wm_status analyze(wm_workload *workload, const wm_options *options, const wm_gpu *gpu,
                         wm_result *result, wm_error *err)
{
    wm_source *source = NULL;
    WM_TRY(wm_workload_source(workload, options, &source, err));
    const wm_status status = wm_analyze_source(source, gpu, wm_options_jobs(options), result, err);
    source->close(source);
    return status;
}

static wm_status open_pattern(const void *pattern, const wm_config *config, wm_source **source,
                              wm_error *err)
{
    return wm_pattern_open(pattern, config, source, err);
}

/* A trace's launches are its only shapes, and they are not alternatives to rank. */
static wm_status sweep(wm_workload *workload, const wm_options *options, const wm_gpu *gpu,
                       wm_result *result, wm_error *err)
{
    if (!workload->pattern)
        return analyze(workload, options, gpu, result, err);
    WM_TRY(wm_workload_check_kernel(workload, options, err));
    wm_sweep_configs configs;
    wm_status status = wm_sweep_configs_make(workload->pattern, options, &configs, err);
    const wm_sweep_plan plan = {.open = open_pattern,
                                .workload = workload->pattern,
                                .kernel_name = wm_pattern_name(workload->pattern),
                                .configs = configs.list.items,
                                .config_count = configs.list.count,
                                .gpu = gpu,
                                .jobs = wm_options_jobs(options),
                                .progress = options->progress,
                                .progress_context = options->progress_context};
    result->is_sweep = true;
    if (status == WM_OK)
        status = wm_sweep_run(&plan, result, err);
    wm_sweep_configs_free(&configs);
    return status;
}

typedef wm_status verb(wm_workload *workload, const wm_options *options, const wm_gpu *gpu,
                       wm_result *result, wm_error *err);

static wm_result *run(const char *command, verb *fill, wm_workload *workload,
                      const wm_options *options, wm_error *err)
{
    options = wm_options_or_defaults(options);
    wm_gpu gpu;
    wm_result *result = wm_options_gpu(options, &gpu, err) == WM_OK ? wm_result_new(err) : NULL;
    if (result && describe_run(result, command, workload, options, &gpu, err) == WM_OK &&
        fill(workload, options, &gpu, result, err) == WM_OK)
        return result;
    wm_result_free(result);
    return NULL;
}

wm_result *wm_analyze(wm_workload *workload, const wm_options *options, wm_error *err)
{
    return run("analyze", analyze, workload, options, err);
}

wm_result *wm_sweep(wm_workload *workload, const wm_options *options, wm_error *err)
{
    return run("sweep", sweep, workload, options, err);
}

typedef wm_status trace_writer(wm_source *source, wm_output *output, wm_error *err);

static wm_status write_with(trace_writer *writer, wm_workload *workload, const wm_options *options,
                            const char *path, wm_error *err)
{
    wm_source *source = NULL;
    WM_TRY(wm_workload_source(workload, wm_options_or_defaults(options), &source, err));
    wm_output *output = wm_output_open(path, err);
    const wm_status status =
        output ? wm_output_close(output, writer(source, output, err), err) : err->status;
    source->close(source);
    return status;
}

wm_status wm_write_trace(wm_workload *workload, const wm_options *options, const char *path,
                         wm_error *err)
{
    return write_with(wm_wmt_write, workload, options, path, err);
}

wm_status wm_write_csv_trace(wm_workload *workload, const wm_options *options, const char *path,
                             wm_error *err)
{
    return write_with(wm_csv_write, workload, options, path, err);
}
