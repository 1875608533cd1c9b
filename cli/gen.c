#include "files.h"
#include "messages.h"

static wm_status gen(const wm_cli_arguments *arguments, wm_error *err)
{
    if (wm_cli_refuse_ending(arguments, ".csv", "dump", err) != WM_OK)
        return err->status;
    wm_workload *workload = wm_cli_open_workload(arguments, err);
    if (!workload)
        return err->status;
    const wm_status status =
        wm_cli_output_is_terminal(arguments)
            ? wm_cli_fail(err, WM_ERR_USAGE,
                          "a .wmt trace is binary and would garble the terminal; add -o FILE.wmt, "
                          "or use 'warpmem dump' for text")
            : wm_write_trace(workload, arguments->options, arguments->values[OPTION_OUTPUT], err);
    wm_workload_free(workload);
    return status;
}

const wm_cli_command wm_cli_gen = {
    .name = "gen",
    .operands = "WORKLOAD",
    .most_operands = 1,
    .summary = "write a compressed trace",
    .description =
        "Writes every request of a workload as a compressed .wmt trace, to keep, share or replay "
        "on\n"
        "other GPUs. Given a trace in another format, it converts it. The trace is binary, so it\n"
        "goes to a file or a pipe and never to a terminal.\n",
    .options = WORKLOAD_OPTIONS | TAKES(OUTPUT),
    .examples =
        {
            {"Record one launch of a pattern, then replay it",
             "gen transpose --block 32x8 --set n=512 -o transpose.wmt"},
            {NULL, "analyze transpose.wmt"},
            {"Convert a CSV trace", "dump vecadd --block 128 --set n=4096 -o vecadd.csv"},
            {NULL, "gen vecadd.csv -o vecadd.wmt"},
        },
    .run = gen,
};
