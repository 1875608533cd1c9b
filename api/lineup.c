#include "api/lineup.h"

#include <stdlib.h>

#include "api/names.h"

static wm_status check_workloads(const wm_task *task, wm_error *err)
{
    for (size_t i = 0; i < task->workload_count; i++) {
        const wm_workload *workload = task->workloads[i];
        if (workload->kind == &wm_trace_kind)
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
    if (task->options->launches.count)
        return wm_fail(err, WM_ERR_USAGE,
                       "--launch: %.300s is %s, not a trace; --kernel picks a kernel", first->name,
                       first->kind->noun);
    if (task->options->arguments.count && !takes_arguments)
        return wm_fail(err, WM_ERR_USAGE, "--arg: %.300s is %s, whose parameters take --set",
                       first->name, first->kind->noun);
    return WM_OK;
}

static wm_status add_member(wm_lineup *lineup, wm_workload *workload, wm_kernel_choice kernel,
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
    wm_launchable_free(member);
    return is_new ? wm_fail_memory(err) : WM_OK;
}

/* A name has to fit one of the workloads. */
static wm_status add_named(wm_lineup *lineup, const wm_task *task, const char *name, wm_error *err)
{
    const wm_kernel_choice kernel = {name,
                                     task->options->tunes ? WM_KERNEL_TUNED : WM_KERNEL_ALONE};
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

/* No one shape suits all of a pattern's kernels. So a sweep that is to find shapes, or has nothing
 * else to do, reshapes each in turn. */
static bool reshapes_each(const wm_task *task, const wm_workload *workload)
{
    const wm_options *options = task->options;
    const bool has_other_aim = options->varied.count || options->blocks.count;
    return task->is_sweep && workload->pattern && wm_pattern_kernel_count(workload->pattern) > 1 &&
           !wm_formulas_give(&options->formulas, WM_EXTENT_BLOCK) &&
           (options->all_blocks || !has_other_aim);
}

static wm_status add_whole(wm_lineup *lineup, const wm_task *task, wm_workload *workload,
                           wm_error *err)
{
    bool lacks_kernel = false;
    if (!reshapes_each(task, workload))
        return add_member(lineup, workload, (wm_kernel_choice){0}, &lacks_kernel, err);
    for (size_t i = 0; i < wm_pattern_kernel_count(workload->pattern); i++) {
        const wm_kernel_choice kernel = {wm_pattern_kernel_name(workload->pattern, i),
                                         WM_KERNEL_RESHAPED};
        WM_TRY(add_member(lineup, workload, kernel, &lacks_kernel, err));
    }
    return WM_OK;
}

/* A workload that no name fits takes part as a whole. */
static wm_status add_members(wm_lineup *lineup, const wm_task *task, wm_error *err)
{
    const wm_options *options = task->options;
    if (options->kernel_is_list && !task->is_sweep)
        return wm_fail(err, WM_ERR_USAGE, "%s: '%.200s' is a list, which only a sweep takes",
                       options->tunes ? "--tune" : "--kernel", options->kernel);
    if (options->kernel && !task->is_sweep)
        WM_TRY(add_named(lineup, task, options->kernel, err));
    for (size_t i = 0; task->is_sweep && i < options->kernels.count; i++)
        WM_TRY(add_named(lineup, task, options->kernels.items[i], err));
    for (size_t i = 0; i < task->workload_count; i++) {
        bool takes_part = false;
        for (size_t m = 0; m < lineup->members.count; m++)
            takes_part |= lineup->members.items[m]->workload == task->workloads[i];
        if (!takes_part)
            WM_TRY(add_whole(lineup, task, task->workloads[i], err));
    }
    return WM_OK;
}

static wm_status fill_with_code(wm_lineup *lineup, const wm_task *task, wm_error *err)
{
    const wm_options *options = task->options;
    WM_TRY(check_workloads(task, err));
    WM_TRY(check_options(task, err));
    for (size_t i = 0; i < options->arguments.count; i++)
        WM_TRY(wm_data_files_add(&lineup->files, &options->arguments.items[i].form, err));
    wm_random_init(&lineup->random);
    return add_members(lineup, task, err);
}

static wm_status fill(wm_lineup *lineup, const wm_task *task, wm_error *err)
{
    const wm_kernel_choice selected = {task->options->kernel, WM_KERNEL_ALONE};
    bool lacks_kernel = false;
    WM_TRY(wm_task_is_trace(task)
               ? add_member(lineup, task->workloads[0], selected, &lacks_kernel, err)
               : fill_with_code(lineup, task, err));
    return wm_check_names(lineup, err);
}

/* Code is compiled before it is known which names are its own, so this one is always the GPU's too.
 */
static uint32_t target_architecture(const wm_task *task)
{
    const wm_gpu_key *key = &wm_gpu_keys[WM_GPU_KEY_architecture];
    wm_gpu gpu = task->gpu;
    wm_error found_later;
    for (size_t i = 0; i < task->options->set.count; i++)
        if (wm_options_gpu_key(task->options->set.items[i].name) == key)
            (void)wm_gpu_change(&gpu, key, &task->options->set.items[i], &found_later);
    return gpu.architecture;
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
                                                      .architecture = target_architecture(task)},
                                          .compilations = {.lock = PTHREAD_MUTEX_INITIALIZER}};
    lineup->preset = &task->gpu;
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
        wm_launchable_free(lineup->members.items[i]);
    free(lineup->members.items);
    wm_compilations_free(&lineup->context.compilations);
    wm_data_files_free(&lineup->files);
    wm_arena_free(&lineup->arena);
    free(lineup);
}
