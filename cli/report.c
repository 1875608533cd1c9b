#include <stdio.h>

#include "files.h"
#include "messages.h"
#include "resume.h"

static wm_result *read_results(const wm_cli_arguments *arguments, wm_error *err)
{
    if (!arguments->values[OPTION_PARTIAL])
        return wm_result_read(arguments->operands, arguments->operand_count, err);
    wm_error faults;
    wm_result *result =
        wm_result_read_partial(arguments->operands, arguments->operand_count, &faults, err);
    if (result && faults.status != WM_OK)
        fprintf(stderr, "warpmem: warning: %s\n", faults.message);
    return result;
}

static wm_status report(const wm_cli_arguments *arguments, wm_error *err)
{
    if (!arguments->operand_count)
        return wm_cli_fail(err, WM_ERR_USAGE,
                           "no result; give a file that analyze or sweep saved with -o FILE.json");
    if (wm_cli_check_output(arguments, err) != WM_OK)
        return err->status;
    wm_result *result = read_results(arguments, err);
    if (result)
        wm_cli_tell_failures(result);
    return wm_cli_deliver(result, arguments, err);
}

const wm_cli_command wm_cli_report = {
    .name = "report",
    .operands = "RESULT.json...",
    .most_operands = SIZE_MAX,
    .summary = "render saved results in any format",
    .description =
        "Renders results that analyze or sweep saved as JSON, without replaying anything. Several\n"
        "files are merged into one report, and - is standard input. The shards of a sweep or a\n"
        "plan, in any order, give the bytes of the unsharded run. Shards that are missing, given\n"
        "twice or from another run are named, and are an error unless --partial is given.\n",
    .options = TAKES(PARTIAL) | REPORT_OPTIONS,
    .examples =
        {
            {"Save a sweep once, then render it as text and as Markdown",
             "sweep transpose --set n=256 --blocks 16x16,32x8 -o first.json"},
            {NULL, "report first.json"},
            {NULL, "report first.json -o report.md"},
            {"Rank it together with more shapes",
             "sweep transpose --set n=256 --blocks 8x8,32x32 -o second.json"},
            {NULL, "report first.json second.json"},
            {"A sweep in two shards, which can run on two machines",
             "sweep transpose --set n=128 --shard 0/2 -o shard0.json"},
            {NULL, "sweep transpose --set n=128 --shard 1/2 -o shard1.json"},
            {NULL, "report shard0.json shard1.json -o all.json"},
        },
    .run = report,
};
