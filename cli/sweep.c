#include <stdint.h>
#include <stdlib.h>

#include "files.h"
#include "messages.h"
#include "resume.h"

static size_t count_workloads(const wm_cli_arguments *arguments)
{
    return arguments->operand_count ? arguments->operand_count : 1;
}

static wm_result *rank(const wm_cli_arguments *arguments, const void *workloads, wm_error *err)
{
    return wm_sweep_several(workloads, count_workloads(arguments), arguments->options, err);
}

/* Only what is no workload can be a plan. */
static wm_status try_as_plan(const wm_cli_arguments *arguments, const char *path, wm_error *err)
{
    if (err->status != WM_ERR_INPUT || !path || !wm_is_plan(path))
        return err->status;
    if (arguments->operand_count > 1)
        return wm_cli_fail(err, WM_ERR_USAGE, "%.300s is a plan, which runs alone", path);
    return wm_cli_batch.run(arguments, err);
}

static wm_status open_and_rank(const wm_cli_arguments *arguments, wm_workload **workloads,
                               wm_error *err)
{
    for (size_t i = 0; i < count_workloads(arguments); i++) {
        workloads[i] = i ? wm_workload_open(arguments->operands[i], err)
                         : wm_cli_open_workload(arguments, err);
        if (!workloads[i])
            return try_as_plan(arguments, arguments->operands[i], err);
    }
    if (wm_cli_ask_for_picture(arguments, err) != WM_OK)
        return err->status;
    return wm_cli_run_resumably(arguments, rank, workloads, err);
}

static wm_status sweep(const wm_cli_arguments *arguments, wm_error *err)
{
    const size_t count = count_workloads(arguments);
    wm_workload **workloads = calloc(count, sizeof *workloads);
    if (!workloads)
        return wm_cli_fail(err, WM_ERR_MEMORY, "out of memory");
    const wm_status status = open_and_rank(arguments, workloads, err);
    for (size_t i = 0; i < count; i++)
        wm_workload_free(workloads[i]);
    free(workloads);
    return status;
}

const wm_cli_command wm_cli_sweep = {
    .name = "sweep",
    .operands = "WORKLOAD...",
    .most_operands = SIZE_MAX,
    .summary = "replay many block shapes and parameters, and rank them",
    .description =
        "Replays a kernel with each block shape and each combination of the varied parameters, "
        "and\n"
        "ranks them by estimated time. Several workloads or kernels are ranked in one table. A "
        "shape\n"
        "that cannot launch is listed with the reason. One that leaves part of the work undone is\n"
        "flagged, not ranked as faster. Several kernels of a pattern or a trace are ranked by "
        "their\n"
        "time together.\n"
        "\n"
        "With --blocks, one launch of a trace is re-tiled: its threads are regrouped into each\n"
        "shape. That assumes that a thread's accesses follow from its global index, so a kernel\n"
        "with shared memory or barriers is refused.\n"
        "\n"
        "A long sweep says how long it will take. With --sample, its time does not grow with the\n"
        "grid.\n"
        "\n"
        "A sweep with -o that is killed goes on where it stopped when it is given again. A plan\n"
        "in place of the workload runs as with 'warpmem batch'.\n",
    .options = WORKLOAD_OPTIONS | TAKES(BLOCKS) | TAKES(VARY) | REPLAY_OPTIONS | RESUME_OPTIONS |
               REPORT_OPTIONS,
    .examples =
        {
            {"Every sensible block shape", "sweep transpose_naive --set n=256"},
            {"Three shapes, with and without padding, as a Markdown report",
             "sweep transpose --set n=256 --blocks 16x16,32x8,32x32 --vary pad=0,1 -o report.md"},
            {"One shape and many values of a parameter, for a spreadsheet",
             "sweep strided --set n=16384 --block 256 --vary stride=1,2,4,8,16,32 -o strides.csv"},
            {"Your own shape against all the sensible ones",
             "sweep matadd --set nx=256,ny=256 --block 16x16 --blocks all"},
            {"One launch on smaller and larger GPUs",
             "sweep vecadd --set n=262144 --block 256 --vary sms=16,32,66,132"},
            {"The size of L1",
             "sweep matmul_naive --set n=128,depth=128 --block 16x16 --vary l1_kib=2,8,32"},
            {"Two kernels against each other, on square tiles",
             "sweep transpose_naive transpose --set n=256 --vary T=8,16,32 --block T,T"},
            {"Record a kernel once, then re-tile the trace",
             "gen stencil5 --set nx=256,ny=256 --block 32x8 -o stencil.wmt"},
            {NULL, "sweep stencil.wmt --blocks 32x8,16x16,4x32"},
        },
    .run = sweep,
};
