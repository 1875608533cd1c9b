#include "tests/support/launches.h"

#include "gen/exec/executor.h"
#include "tests/support/harness.h"
#include "tests/support/runs.h"

void launch_open(open_launch *launch, const char *workload, const char *options)
{
    wm_error err;
    *launch = (open_launch){.workload = workload_of(workload, &err)};
    launch->options = launch->workload ? options_of(options, &err) : NULL;
    REQUIRE(launch->options, &err);
    launch->task =
        (wm_task){.workloads = &launch->workload, .workload_count = 1, .options = launch->options};
    REQUIRE(wm_options_gpu(launch->options, &launch->task.gpu, &err) == WM_OK, &err);
    launch->lineup = wm_lineup_new(&launch->task, &err);
    REQUIRE(launch->lineup, &err);
    const wm_launchable *only = launch->lineup->members.items[0];
    wm_source *source = NULL;
    REQUIRE(only->open(only, &launch->options->config, &source, &err) == WM_OK, &err);
    REQUIRE(source->next_kernel(source, &launch->kernel, &err) == WM_OK, &err);
    source->close(source);
}

void launch_close(open_launch *launch)
{
    launch->kernel->close(launch->kernel);
    wm_lineup_free(launch->lineup);
    wm_options_free(launch->options);
    wm_workload_free(launch->workload);
}

wm_program launch_program(const open_launch *launch, const bool **needed)
{
    REQUIRE(launch->kernel->open_reader == wm_executor_open, NULL);
    const wm_program_kernel *kernel = (const wm_program_kernel *)launch->kernel;
    wm_program program = kernel->program;
    program.launch = launch->kernel->launch;
    *needed = kernel->plan.slice.needed;
    return program;
}
