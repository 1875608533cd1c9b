#include "files.h"
#include "messages.h"

static wm_status report(const wm_cli_arguments *arguments, wm_error *err)
{
    if (!arguments->operand_count)
        return wm_cli_fail(err, WM_ERR_USAGE,
                           "no result; give a file that analyze or sweep saved with -o FILE.json");
    if (wm_cli_check_output(arguments, err) != WM_OK)
        return err->status;
    wm_result *result = wm_result_read(arguments->operands, arguments->operand_count, err);
    return wm_cli_deliver(result, arguments, err);
}

const wm_cli_command wm_cli_report = {
    .name = "report",
    .operands = "RESULT.json...",
    .most_operands = SIZE_MAX,
    .summary = "render saved results in any format",
    .description =
        "Renders results that analyze or sweep saved as JSON, without replaying anything. Several\n"
        "files are merged into one report, and - is standard input.\n",
    .options = REPORT_OPTIONS,
    .examples =
        {
            {"Save a sweep once, then render it as text and as Markdown",
             "sweep transpose --set n=256 --blocks 16x16,32x8 -o first.json"},
            {NULL, "report first.json"},
            {NULL, "report first.json -o report.md"},
            {"Rank it together with more shapes",
             "sweep transpose --set n=256 --blocks 8x8,32x32 -o second.json"},
            {NULL, "report first.json second.json"},
        },
    .run = report,
};
