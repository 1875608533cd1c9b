#include "files.h"

static wm_status dump(const wm_cli_arguments *arguments, wm_error *err)
{
    if (wm_cli_refuse_ending(arguments, ".wmt", "gen", err) != WM_OK)
        return err->status;
    wm_workload *workload = wm_cli_open_workload(arguments, err);
    if (!workload)
        return err->status;
    const wm_status status =
        wm_write_csv_trace(workload, arguments->options, arguments->values[OPTION_OUTPUT], err);
    wm_workload_free(workload);
    return status;
}

const wm_cli_command wm_cli_dump = {
    .name = "dump",
    .operands = "WORKLOAD",
    .most_operands = 1,
    .summary = "print the requests as a CSV trace",
    .description =
        "Prints a workload as a CSV trace: one warp request a row, with each lane's address. Any\n"
        "command that takes a trace can read it back.\n",
    .options = WORKLOAD_OPTIONS | TAKES(OUTPUT),
    .examples =
        {
            {"Which address does each lane read?",
             "dump -e 'global float a[64]; load a[2 * threadIdx.x];' --block 32"},
            {"Save the requests for a script to change, then replay them",
             "dump transpose --block 32x8 --set n=64 -o transpose.csv"},
            {NULL, "analyze transpose.csv"},
        },
    .run = dump,
};
