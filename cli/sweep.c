#include "files.h"
#include "progress.h"

static wm_status sweep(const wm_cli_arguments *arguments, wm_error *err)
{
    wm_workload *workload = wm_cli_open_workload(arguments, err);
    if (!workload)
        return err->status;
    wm_cli_progress progress;
    wm_cli_progress_start(&progress, arguments->options);
    wm_result *result = wm_sweep(workload, arguments->options, err);
    wm_cli_progress_clear(&progress);
    wm_workload_free(workload);
    return wm_cli_deliver(result, arguments, err);
}

const wm_cli_command wm_cli_sweep = {
    .name = "sweep",
    .operands = "WORKLOAD",
    .most_operands = 1,
    .summary = "replay many block shapes and parameters, and rank them",
    .description =
        "Replays a pattern with each block shape and each combination of the varied parameters, "
        "and\n"
        "ranks them by estimated time. A shape that cannot launch is listed with the reason. One\n"
        "that leaves part of the work undone is flagged, not ranked as faster.\n",
    .options = WORKLOAD_OPTIONS | TAKES(BLOCKS) | TAKES(VARY) | REPLAY_OPTIONS | REPORT_OPTIONS,
    .examples =
        {
            {"Every sensible block shape", "sweep transpose_naive --set n=256"},
            {"Three shapes, with and without padding, as a Markdown report",
             "sweep transpose --set n=256 --blocks 16x16,32x8,32x32 --vary pad=0,1 -o report.md"},
            {"One shape and many values of a parameter, for a spreadsheet",
             "sweep strided --set n=16384 --block 256 --vary stride=1,2,4,8,16,32 -o strides.csv"},
        },
    .run = sweep,
};
