#include "api/workload.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "traces/select.h"
#include "traces/trace.h"

void wm_workload_free(wm_workload *workload)
{
    if (!workload)
        return;
    wm_pattern_free(workload->pattern);
    if (workload->unread)
        wm_input_close(workload->unread);
    wm_arena_free(&workload->arena);
    free(workload);
}

static wm_status parse_pattern(wm_workload *workload, const char *file, wm_span text, wm_error *err)
{
    workload->pattern = wm_pattern_parse(file, text, err);
    return workload->pattern ? WM_OK : err->status;
}

static wm_status open_builtin(wm_workload *workload, const wm_embedded_file *builtin, wm_error *err)
{
    char file[64];
    snprintf(file, sizeof file, "%s.wm", builtin->name);
    return parse_pattern(workload, file, wm_span_of(builtin->text), err);
}

static wm_status fail_unknown(const char *name, wm_error *err)
{
    wm_suggestion near = {.typed = wm_span_of(name)};
    for (const wm_embedded_file *builtin = wm_builtin_patterns; builtin->name; builtin++)
        wm_suggestion_consider(&near, builtin->name);
    if (near.best)
        return wm_fail(err, WM_ERR_INPUT,
                       "'%s' is no file and no built-in pattern; did you mean %s?", name,
                       near.best);
    return wm_fail(
        err, WM_ERR_INPUT,
        "'%.200s' is no file and no built-in pattern; `warpmem list patterns` shows those", name);
}

static bool is_saved_result(wm_span head)
{
    static const char json_key[] = "\"format_version\"";
    static const char csv_header[] = "name,grid,block,";
    head = wm_span_trim(head);
    if (head.length && head.start[0] == '{')
        return memmem(head.start, head.length, json_key, strlen(json_key)) != NULL;
    return head.length >= strlen(csv_header) &&
           memcmp(head.start, csv_header, strlen(csv_header)) == 0;
}

/* What is no known trace is taken to be a pattern, if it is text at all. */
static wm_status open_file(wm_workload *workload, wm_error *err)
{
    wm_input *input = workload->unread = wm_input_open(workload->name, err);
    if (!input)
        return err->status;
    bool is_trace = false;
    WM_TRY(wm_trace_recognise(input, &is_trace, err));
    if (is_trace)
        return WM_OK;
    wm_span head;
    WM_TRY(wm_input_peek(input, &head, err));
    if (head.length == 0)
        return wm_fail(err, WM_ERR_INPUT, "%s is empty; expected a pattern or a trace",
                       wm_input_name(input));
    if (memchr(head.start, '\0', head.length))
        return wm_fail(
            err, WM_ERR_INPUT,
            "%s is neither a pattern nor a trace in a known format (.wmt, CSV, Accel-Sim)",
            wm_input_name(input));
    if (is_saved_result(head))
        return wm_fail(
            err, WM_ERR_INPUT,
            "%s is a saved result, not a workload; `warpmem report` renders those saved as JSON",
            wm_input_name(input));
    wm_buffer text = {0};
    wm_status status = wm_input_read_text(input, WM_PATTERN_MAX_BYTES, &text, err);
    if (status == WM_OK)
        status = parse_pattern(workload, wm_input_name(input),
                               (wm_span){wm_buffer_view(&text), text.length}, err);
    wm_buffer_free(&text);
    wm_input_close(input);
    workload->unread = NULL;
    return status;
}

/* A built-in's name means the built-in even if a file has it too, as a compiled `vecadd` may. */
static wm_status open_named(wm_workload *workload, wm_error *err)
{
    const char *name = workload->name;
    const wm_embedded_file *builtin = wm_embedded_find(wm_builtin_patterns, name);
    if (builtin)
        return open_builtin(workload, builtin, err);
    if (strcmp(name, "-") != 0) {
        struct stat info;
        if (stat(name, &info) != 0)
            return errno == ENOENT && !strpbrk(name, "./")
                       ? fail_unknown(name, err)
                       : wm_fail_errno(err, errno, "open", name);
        workload->is_folder = S_ISDIR(info.st_mode);
        workload->can_reopen = workload->is_folder || S_ISREG(info.st_mode);
    }
    return workload->is_folder ? WM_OK : open_file(workload, err);
}

static wm_status open_text(wm_workload *workload, const char *text, wm_error *err)
{
    workload->inline_text = wm_arena_string(&workload->arena, text);
    return workload->inline_text ? parse_pattern(workload, workload->name, wm_span_of(text), err)
                                 : wm_fail_memory(err);
}

static wm_workload *open_workload(const char *name, const char *text, wm_error *err)
{
    wm_workload *workload = calloc(1, sizeof *workload);
    if (workload)
        workload->name = wm_arena_string(&workload->arena, name);
    wm_status status = WM_OK;
    if (!workload || !workload->name)
        status = wm_fail_memory(err);
    else
        status = text ? open_text(workload, text, err) : open_named(workload, err);
    if (status == WM_OK)
        return workload;
    wm_workload_free(workload);
    return NULL;
}

wm_workload *wm_workload_open(const char *name, wm_error *err)
{
    return open_workload(name, NULL, err);
}

wm_workload *wm_workload_from_text(const char *name, const char *text, wm_error *err)
{
    return open_workload(name, text, err);
}

wm_status wm_workload_check_kernel(const wm_workload *workload, const wm_options *options,
                                   wm_error *err)
{
    const char *name = wm_pattern_name(workload->pattern);
    if (options->kernel && strcmp(options->kernel, name) != 0)
        return wm_fail(err, WM_ERR_USAGE,
                       "--kernel: the pattern has only the kernel %.200s, not '%.200s'", name,
                       options->kernel);
    return WM_OK;
}

/* The first option that only a workload which can be launched anew could obey. */
static const char *launch_option(const wm_options *options)
{
    const wm_config *config = &options->config;
    if (wm_dim3_given(config->block) || options->blocks.count)
        return options->blocks.count ? "--blocks" : "--block";
    if (wm_dim3_given(config->grid) || wm_dim3_given(config->domain))
        return wm_dim3_given(config->grid) ? "--grid" : "--domain";
    if (options->set.count || options->varied.count)
        return options->set.count ? "--set" : "--vary";
    return NULL;
}

static wm_status open_trace(wm_workload *workload, wm_source **source, wm_error *err)
{
    if (workload->is_folder)
        return wm_trace_open_folder(workload->name, source, err);
    wm_input *input = workload->unread;
    workload->unread = NULL;
    if (!input && !workload->can_reopen)
        return wm_fail(err, WM_ERR_USAGE,
                       "%s came from a pipe and has been read; save it to use it twice",
                       workload->name);
    if (!input)
        input = wm_input_open(workload->name, err);
    return input ? wm_trace_open(input, source, err) : err->status;
}

wm_status wm_workload_source(wm_workload *workload, const wm_options *options, wm_source **source,
                             wm_error *err)
{
    const char *unfit = workload->pattern ? NULL : launch_option(options);
    if (unfit)
        return wm_fail(err, WM_ERR_USAGE,
                       "%s: %s is a trace, whose launches are fixed; leave the option out", unfit,
                       workload->name);
    if (options->blocks.count || options->varied.count)
        return wm_fail(err, WM_ERR_USAGE,
                       "--blocks and --vary are for a sweep; for one launch use --block and --set");
    if (workload->pattern) {
        WM_TRY(wm_workload_check_kernel(workload, options, err));
        return wm_pattern_open(workload->pattern, &options->config, source, err);
    }
    wm_source *trace = NULL;
    WM_TRY(open_trace(workload, &trace, err));
    const wm_selection selection = {workload->name, options->kernel, options->config.registers,
                                    options->config.dynamic_shared};
    return wm_source_select(trace, &selection, source, err);
}
