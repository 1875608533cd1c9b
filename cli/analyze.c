#include "files.h"
#include "forecast.h"

static wm_status analyze(const wm_cli_arguments *arguments, wm_error *err)
{
    if (wm_cli_ask_for_picture(arguments, err) != WM_OK)
        return err->status;
    wm_workload *workload = wm_cli_open_workload(arguments, err);
    if (!workload)
        return err->status;
    wm_cli_forecast forecast;
    wm_cli_forecast_start(&forecast, "launch", NULL, arguments->options);
    wm_result *result = wm_analyze(workload, arguments->options, err);
    wm_workload_free(workload);
    return wm_cli_deliver(result, arguments, err);
}

const wm_cli_command wm_cli_analyze = {
    .name = "analyze",
    .operands = "WORKLOAD",
    .most_operands = 1,
    .summary = "replay a kernel, or each one of a pattern or a trace",
    .description =
        "Replays a kernel, or each kernel of a pattern or a trace, on a model of the GPU. Reports\n"
        "sectors per request, bank conflicts, hit rates, occupancy and time, and the worst line.\n",
    .options = WORKLOAD_OPTIONS | REPLAY_OPTIONS | REPORT_OPTIONS | TAKES(ADVISE),
    .examples =
        {
            {"A built-in pattern, with its parameters set",
             "analyze transpose --block 32x8 --set n=512 --set pad=1"},
            {"Does this access have bank conflicts?",
             "analyze -e 'shared float t[32][32]; load t[threadIdx.x][0];' --block 32"},
            {"Why do loads miss in a small L1?",
             "analyze stencil5 --set nx=512,ny=512 --set l1_kib=8 --misses"},
            {"Two streams on one SM, as a picture",
             "analyze two_streams --set n=65536 --timeline -o warps.svg"},
            {"A large launch, from a few waves of its blocks",
             "analyze vecadd --set n=1000000000 --sample"},
            {"Every figure, for a script",
             "analyze vecadd --block 256 --set n=65536 --format json"},
        },
    .run = analyze,
};
