#include "api/lineup.h"

#include <stdlib.h>

static wm_status check_workloads(const wm_task *task, wm_error *err)
{
    for (size_t i = 0; i < task->workload_count; i++) {
        const wm_workload *workload = task->workloads[i];
        if (!workload->kind)
            return wm_fail(err, WM_ERR_USAGE,
                           "%.300s is a trace, whose launches are not alternatives to rank; sweep "
                           "only patterns, PTX and CUDA source together",
                           workload->name);
        for (size_t earlier = 0; earlier < i; earlier++)
            if (strcmp(task->workloads[earlier]->name, workload->name) == 0)
                return wm_fail(err, WM_ERR_USAGE, "%.300s is given twice", workload->name);
    }
    return WM_OK;
}

static wm_status check_options(const wm_task *task, wm_error *err)
{
    bool takes_arguments = false, is_compiled = false;
    for (size_t i = 0; i < task->workload_count; i++) {
        takes_arguments |= task->workloads[i]->kind->takes_arguments;
        is_compiled |= task->workloads[i]->kind->is_compiled;
    }
    const wm_workload *first = task->workloads[0];
    const char *unfit = is_compiled ? NULL : wm_options_for_compiler(task->options);
    if (unfit)
        return wm_fail(err, WM_ERR_USAGE,
                       "%s: %.300s is %s, which is not compiled; leave the option out", unfit,
                       first->name, first->kind->noun);
    if (task->options->arguments.count && !takes_arguments)
        return wm_fail(err, WM_ERR_USAGE, "--arg: %.300s is %s, whose parameters take --set",
                       first->name, first->kind->noun);
    return WM_OK;
}

static wm_status add_member(wm_lineup *lineup, const wm_workload *workload, const char *kernel,
                            bool *lacks_kernel, wm_error *err)
{
    wm_launchable *member = NULL;
    *lacks_kernel = false;
    WM_TRY(workload->kind->prepare(&lineup->context, workload, kernel, &member, lacks_kernel, err));
    bool is_new = true;
    for (size_t i = 0; i < lineup->members.count; i++)
        is_new &= lineup->members.items[i]->workload != workload ||
                  strcmp(lineup->members.items[i]->name, member->name) != 0;
    if (is_new && WM_PUSH(lineup->members, member))
        return WM_OK;
    member->close(member);
    return is_new ? wm_fail_memory(err) : WM_OK;
}

/* A name has to fit one of the workloads. */
static wm_status add_named(wm_lineup *lineup, const wm_task *task, const char *kernel,
                           wm_error *err)
{
    wm_error first = {0};
    bool fits = false, lacks_kernel = false;
    for (size_t i = 0; i < task->workload_count; i++) {
        const wm_status status = add_member(lineup, task->workloads[i], kernel, &lacks_kernel, err);
        if (status != WM_OK && !lacks_kernel)
            return status;
        fits |= status == WM_OK;
        if (status != WM_OK && first.status == WM_OK)
            first = *err;
    }
    return fits ? WM_OK : (*err = first).status;
}

/* A workload that no name fits takes part with its only kernel. */
static wm_status add_members(wm_lineup *lineup, const wm_task *task, wm_error *err)
{
    const wm_options *options = task->options;
    if (options->kernel_is_list && !task->is_sweep)
        return wm_fail(err, WM_ERR_USAGE, "--kernel: '%.200s' is a list, which only a sweep takes",
                       options->kernel);
    if (options->kernel && !task->is_sweep)
        WM_TRY(add_named(lineup, task, options->kernel, err));
    for (size_t i = 0; task->is_sweep && i < options->kernels.count; i++)
        WM_TRY(add_named(lineup, task, options->kernels.items[i], err));
    for (size_t i = 0; i < task->workload_count; i++) {
        bool takes_part = false, lacks_kernel = false;
        for (size_t m = 0; m < lineup->members.count; m++)
            takes_part |= lineup->members.items[m]->workload == task->workloads[i];
        if (!takes_part)
            WM_TRY(add_member(lineup, task->workloads[i], NULL, &lacks_kernel, err));
    }
    return WM_OK;
}

static wm_status check_param(const wm_lineup *lineup, const wm_launchable *member, const char *name,
                             wm_error *err)
{
    if (wm_expression_store_mentions(&lineup->context.options->formulas.store, name))
        return WM_OK;
    return member->check_name(member, name, false, err);
}

bool wm_lineup_heeds(const wm_lineup *lineup, const wm_launchable *member, size_t index,
                     wm_varied_param *param)
{
    wm_error refusal;
    return wm_options_param_for(lineup->context.options, index, member->workload->name, param) &&
           check_param(lineup, member, param->name, &refusal) == WM_OK;
}

/* If no member heeds it, the first that it is meant for says why. */
static wm_status check_heeded(const wm_lineup *lineup, size_t index, wm_error *err)
{
    const wm_options *options = lineup->context.options;
    wm_varied_param param;
    for (size_t i = 0; i < lineup->members.count; i++)
        if (wm_lineup_heeds(lineup, lineup->members.items[i], index, &param))
            return WM_OK;
    for (size_t i = 0; i < lineup->members.count; i++) {
        const wm_launchable *member = lineup->members.items[i];
        if (wm_options_param_for(options, index, member->workload->name, &param))
            return check_param(lineup, member, param.name, err);
    }
    const char *name = wm_options_param(options, index).name;
    if (!strchr(name, ':'))
        return WM_OK;
    return wm_fail(err, WM_ERR_USAGE,
                   "'%.300s' is for no workload; before the colon, write one as the command does",
                   name);
}

static wm_status check_argument(const wm_lineup *lineup, const char *name, wm_error *err)
{
    wm_error refusal = {0};
    for (size_t i = 0; i < lineup->members.count; i++) {
        const wm_launchable *member = lineup->members.items[i];
        if (member->check_name(member, name, true, err) == WM_OK)
            return WM_OK;
        if (refusal.status == WM_OK && member->workload->kind->takes_arguments)
            refusal = *err;
    }
    return (*err = refusal).status;
}

static wm_status check_names(const wm_lineup *lineup, wm_error *err)
{
    const wm_options *options = lineup->context.options;
    for (size_t i = 0; i < wm_options_param_count(options); i++)
        WM_TRY(check_heeded(lineup, i, err));
    for (size_t i = 0; i < options->arguments.count; i++)
        if (options->arguments.items[i].name)
            WM_TRY(check_argument(lineup, options->arguments.items[i].name, err));
    return WM_OK;
}

static wm_status fill(wm_lineup *lineup, const wm_task *task, wm_error *err)
{
    const wm_options *options = task->options;
    WM_TRY(check_workloads(task, err));
    WM_TRY(check_options(task, err));
    for (size_t i = 0; i < options->arguments.count; i++)
        WM_TRY(wm_data_files_add(&lineup->files, &options->arguments.items[i].form, err));
    wm_random_init(&lineup->random);
    WM_TRY(add_members(lineup, task, err));
    return check_names(lineup, err);
}

wm_lineup *wm_lineup_new(const wm_task *task, wm_error *err)
{
    wm_lineup *lineup = calloc(1, sizeof *lineup);
    if (!lineup) {
        (void)wm_fail_memory(err);
        return NULL;
    }
    const wm_options *options = task->options;
    lineup->context = (wm_launch_context){.options = options,
                                          .command = {task->command.items, task->command.count},
                                          .request = {.formulas = &options->formulas,
                                                      .arguments = options->arguments.items,
                                                      .argument_count = options->arguments.count,
                                                      .files = &lineup->files,
                                                      .random = &lineup->random,
                                                      .gpu = task->gpu.name,
                                                      .architecture = task->gpu.architecture},
                                          .compilations = {.lock = PTHREAD_MUTEX_INITIALIZER}};
    if (fill(lineup, task, err) == WM_OK)
        return lineup;
    wm_lineup_free(lineup);
    return NULL;
}

void wm_lineup_free(wm_lineup *lineup)
{
    if (!lineup)
        return;
    for (size_t i = 0; i < lineup->members.count; i++)
        lineup->members.items[i]->close(lineup->members.items[i]);
    free(lineup->members.items);
    wm_compilations_free(&lineup->context.compilations);
    wm_data_files_free(&lineup->files);
    wm_arena_free(&lineup->arena);
    free(lineup);
}
