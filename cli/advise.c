#include "files.h"

static wm_status advise(const wm_cli_arguments *arguments, wm_error *err)
{
    wm_workload *workload = wm_cli_open_workload(arguments, err);
    if (!workload)
        return err->status;
    wm_result *result = wm_advise(workload, arguments->options, err);
    wm_workload_free(workload);
    return wm_cli_deliver(result, arguments, err);
}

const wm_cli_command wm_cli_advise = {
    .name = "advise",
    .operands = "WORKLOAD",
    .most_operands = 1,
    .summary = "find changes that remove waste, and replay each",
    .description = "Searches paddings and swizzles for shared arrays. For global memory it tries "
                   "alignment, row\n"
                   "pitch, a structure of arrays, wider accesses, exchanging x and y, and other "
                   "block shapes.\n"
                   "Each change is replayed, and comes with the code to paste, in order of the "
                   "time it saves.\n",
    .options = WORKLOAD_OPTIONS | REPORT_OPTIONS | TAKES(GPU) | TAKES(CARVEOUT) | TAKES(SCHEDULER) |
               TAKES(WARM_L2) | TAKES(SAMPLE) | TAKES(JOBS) | TAKES(ARRAY),
    .formats = {"text", "json", "md", "html"},
    .examples =
        {
            {"A tile with bank conflicts", "advise transpose --block 32x32 --set n=512"},
            {"Would a structure of arrays pay?", "advise aos --set n=65536"},
            {"For a pull request", "advise transpose_naive --set n=512 --format md"},
        },
    .run = advise,
};
