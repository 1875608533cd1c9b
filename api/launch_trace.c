/* A trace as a launchable. Its launches are fixed, so only the GPU can change, unless one of them
 * is re-tiled. */
#include <stdlib.h>
#include <string.h>

#include "api/launch_retiled.h"
#include "api/workload.h"
#include "traces/select.h"
#include "traces/trace.h"

typedef struct {
    wm_launchable launchable;
    wm_workload *trace;
    const wm_options *options;
} trace_launchable;

/* The first option that only a workload which can be launched anew could obey. */
static const char *launch_option(const wm_options *options)
{
    const wm_formulas *formulas = &options->formulas;
    if (wm_formulas_give(formulas, WM_EXTENT_GRID))
        return "--grid";
    if (options->arguments.count || options->tunes)
        return options->tunes ? "--tune" : "--arg";
    return formulas->shared && formulas->shared->has_names ? "--smem"
                                                           : wm_options_for_compiler(options);
}

/* The threads of a sweep each read the file for themselves. */
static wm_status open_all(const void *subject, wm_salvage *salvage, wm_source **source,
                          wm_error *err)
{
    const trace_launchable *self = subject;
    wm_workload *trace = self->trace;
    const bool is_read_often = self->options->varied.count && !wm_options_retile(self->options);
    const uint32_t jobs = is_read_often ? 1 : wm_options_jobs(self->options);
    if (trace->is_folder)
        return wm_trace_open_folder(trace->name, salvage, jobs, source, err);
    wm_input *input = is_read_often ? NULL : trace->unread;
    if (input)
        trace->unread = NULL;
    else if (!trace->can_reopen)
        return wm_fail(err, WM_ERR_USAGE, "%s %s; save it to use it twice", trace->name,
                       trace->unread ? "comes from a pipe, and --vary reads it for each value"
                                     : "came from a pipe and has been read");
    else
        input = wm_input_open(trace->name, err);
    if (!input)
        return err->status;
    wm_input_set_salvage(input, salvage);
    wm_input_set_jobs(input, jobs);
    return wm_trace_open(input, source, err);
}

static wm_status open_selected(const void *subject, const wm_config *config, wm_source **source,
                               wm_error *err)
{
    const trace_launchable *self = subject;
    const char *name = self->trace->name;
    const wm_selection selection = {strcmp(name, "-") == 0 ? "standard input" : name,
                                    self->options->kernel,
                                    config->registers,
                                    config->dynamic_shared,
                                    self->options->salvage,
                                    self->options->launches.items,
                                    self->options->launches.count};
    return wm_source_select(open_all, self, &selection, source, err);
}

static wm_status check_name(const wm_launchable *self, const char *name, bool is_argument,
                            wm_error *err)
{
    (void)is_argument;
    return wm_fail(err, WM_ERR_USAGE,
                   "%.300s is a trace, whose launches are fixed; --set and --vary can change only "
                   "the GPU, and that has no key '%.60s'",
                   self->workload->name, name);
}

static wm_status list_shapes(const wm_launchable *self, const wm_config *config,
                             wm_shape_list *shapes, wm_error *err)
{
    (void)self, (void)config, (void)shapes, (void)err;
    return WM_OK;
}

static wm_status prepare(wm_launch_context *context, wm_workload *workload, wm_kernel_choice kernel,
                         wm_launchable **launchable, bool *lacks_kernel, wm_error *err)
{
    const char *unfit = launch_option(context->options);
    *lacks_kernel = false;
    if (unfit)
        return wm_fail(err, WM_ERR_USAGE,
                       "%s: %s is a trace, whose launches are fixed; leave the option out", unfit,
                       workload->name);
    const trace_launchable as_recorded = {{workload, kernel.name ? kernel.name : workload->name,
                                           check_name, list_shapes, open_selected, NULL},
                                          workload,
                                          context->options};
    if (wm_options_retile(context->options))
        return wm_retiled_launchable(&as_recorded.launchable, context->options, launchable, err);
    trace_launchable *self = malloc(sizeof *self);
    if (!self)
        return wm_fail_memory(err);
    *self = as_recorded;
    *launchable = &self->launchable;
    return WM_OK;
}

const wm_workload_kind wm_trace_kind = {.noun = "a trace", .prepare = prepare};
