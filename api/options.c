#include "api/options.h"

#include <stdlib.h>
#include <string.h>

#include "base/team.h"

enum { MOST_JOBS = 1024 };

wm_options *wm_options_new(wm_error *err)
{
    wm_options *options = calloc(1, sizeof *options);
    if (!options)
        (void)wm_fail_memory(err);
    return options;
}

void wm_options_free(wm_options *options)
{
    if (!options)
        return;
    free(options->set.items);
    free(options->varied.items);
    free(options->blocks.items);
    free(options->kernels.items);
    free(options->launches.items);
    free(options->arguments.items);
    free(options->includes.items);
    free(options->words.items);
    wm_formulas_free(&options->formulas);
    wm_arena_free(&options->arena);
    free(options);
}

void wm_options_on_progress(wm_options *options, wm_progress_fn *callback, void *context)
{
    options->progress = callback;
    options->progress_context = context;
}

void wm_options_on_share(wm_options *options, wm_share_fn *callback, void *context)
{
    options->pace = (wm_pace){callback, context};
}

const wm_options *wm_options_or_defaults(const wm_options *options)
{
    static const wm_options defaults = {0};
    return options ? options : &defaults;
}

wm_status wm_options_gpu(const wm_options *options, wm_gpu *gpu, wm_error *err)
{
    *gpu = options->gpu;
    return options->has_gpu ? WM_OK : wm_gpu_load(WM_DEFAULT_GPU, gpu, err);
}

uint32_t wm_options_jobs(const wm_options *options)
{
    return options->jobs ? options->jobs : wm_core_count();
}

static wm_status set_gpu(wm_options *options, const char *text, wm_error *err)
{
    wm_gpu gpu;
    WM_TRY(wm_gpu_load(text, &gpu, err));
    options->gpu = gpu;
    options->has_gpu = true;
    return WM_OK;
}

static wm_status set_jobs(wm_options *options, const char *text, wm_error *err)
{
    return wm_option_small_count(text, 1, MOST_JOBS, &options->jobs, err);
}

static const wm_option_row own_rows[] = {
    {"--gpu", set_gpu, WM_NEEDS_VALUE},
    {"--jobs", set_jobs, WM_NEEDS_VALUE | WM_UNRECORDED},
    {0},
};

static const wm_option_row *row_named(const char *name)
{
    static const wm_option_row *const tables[] = {own_rows,
                                                  wm_launch_option_rows,
                                                  wm_param_option_rows,
                                                  wm_replay_option_rows,
                                                  wm_trace_option_rows,
                                                  wm_record_option_rows,
                                                  wm_explain_option_rows,
                                                  wm_check_option_rows,
                                                  wm_batch_option_rows,
                                                  wm_diff_option_rows};
    for (size_t i = 0; i < WM_ARRAY_LEN(tables); i++)
        for (const wm_option_row *row = tables[i]; row->flag; row++)
            if (strcmp(row->flag + strspn(row->flag, "-"), name) == 0)
                return row;
    return NULL;
}

/* A value that may be left out is joined to its flag, as a command line needs it. */
static bool remember(wm_options *options, const wm_option_row *row, const char *value)
{
    const bool stands_apart = row->traits & WM_NEEDS_VALUE;
    if (stands_apart && !WM_PUSH(options->words, row->flag))
        return false;
    const wm_span joined = wm_span_trim(wm_span_of(row->traits & WM_MAY_HAVE_VALUE ? value : ""));
    const char *word = stands_apart    ? wm_arena_string(&options->arena, value)
                       : joined.length ? wm_arena_printf(&options->arena, "%s=%.*s", row->flag,
                                                         (int)joined.length, joined.start)
                                       : row->flag;
    return word && WM_PUSH(options->words, word);
}

wm_status wm_options_set(wm_options *options, const char *name, const char *value, wm_error *err)
{
    const wm_option_row *row = row_named(name);
    if (!row)
        return wm_fail(err, WM_ERR_USAGE, "there is no option '%.60s'", name);
    value = value ? value : "";
    if (row->set(options, value, err) != WM_OK)
        return err->status == WM_ERR_USAGE ? wm_error_prefix(err, "%s: ", row->flag) : err->status;
    return row->traits & WM_UNRECORDED || remember(options, row, value) ? WM_OK
                                                                        : wm_fail_memory(err);
}

/* A preset is not read again, since it may have come from a pipe. */
static wm_status copy_word(wm_options *copy, const char *const *words, size_t *at, wm_error *err)
{
    const char *flag = words[(*at)++];
    flag += strspn(flag, "-");
    const size_t length = strcspn(flag, "=");
    const char *name = wm_arena_text(&copy->arena, flag, length);
    if (!name)
        return wm_fail_memory(err);
    const wm_option_row *row = row_named(name);
    const char *joined = flag + length + (flag[length] == '=');
    const char *value = row && row->traits & WM_NEEDS_VALUE ? words[(*at)++] : joined;
    if (row && row->set == set_gpu)
        return remember(copy, row, value) ? WM_OK : wm_fail_memory(err);
    return wm_options_set(copy, name, value, err);
}

wm_options *wm_options_copy(const wm_options *options, wm_error *err)
{
    wm_options *copy = wm_options_new(err);
    if (!copy)
        return NULL;
    copy->has_gpu = options->has_gpu;
    copy->gpu = options->gpu;
    copy->jobs = options->jobs;
    for (size_t at = 0; at < options->words.count;)
        if (copy_word(copy, options->words.items, &at, err) != WM_OK) {
            wm_options_free(copy);
            return NULL;
        }
    return copy;
}
