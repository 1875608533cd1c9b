#include <string.h>

#include "files.h"
#include "messages.h"

#define RUN_OPTIONS                                   \
    (WORKLOAD_OPTIONS | TAKES(BLOCKS) | TAKES(VARY) | \
     (REPLAY_OPTIONS & ~(TAKES(TIMELINE) | TAKES(MISSES) | TAKES(ADVISE))))

static wm_status check_operands(const wm_cli_arguments *arguments, wm_error *err)
{
    const bool has_text = arguments->values[OPTION_PATTERN_TEXT] != NULL;
    const size_t count = arguments->operand_count + has_text;
    if (!count ||
        (count == 1 && !arguments->values[OPTION_BEFORE] && !arguments->values[OPTION_AFTER]))
        return wm_cli_fail(err, WM_ERR_USAGE,
                           "diff needs two sides; give BEFORE and AFTER, or one workload with "
                           "--before or --after, as in --after pad=1");
    if (arguments->operand_count == 2 && strcmp(arguments->operands[0], "-") == 0 &&
        strcmp(arguments->operands[1], "-") == 0)
        return wm_cli_fail(err, WM_ERR_USAGE, "only one side can come from standard input");
    return WM_OK;
}

static wm_status compare(const wm_cli_arguments *arguments, wm_operand *before, wm_operand *after,
                         wm_error *err)
{
    if (!wm_operand_workload(before) && !wm_operand_workload(after) &&
        wm_cli_refuse_options(arguments, RUN_OPTIONS & ~TAKES(JOBS), arguments->operands[0], err) !=
            WM_OK)
        return err->status;
    wm_diff *diff = wm_diff_operands(before, after, arguments->options, err);
    if (!diff)
        return err->status;
    const wm_status status = wm_diff_write(diff, arguments->values[OPTION_FORMAT],
                                           arguments->values[OPTION_OUTPUT], err);
    wm_diff_free(diff);
    return status;
}

static wm_status diff(const wm_cli_arguments *arguments, wm_error *err)
{
    if (check_operands(arguments, err) != WM_OK)
        return err->status;
    wm_operand *before = wm_cli_open_operand(arguments, err);
    if (!before)
        return err->status;
    wm_operand *after =
        arguments->operand_count == 2 ? wm_operand_open(arguments->operands[1], err) : before;
    const wm_status status = after ? compare(arguments, before, after, err) : err->status;
    if (after != before)
        wm_operand_free(after);
    wm_operand_free(before);
    return status;
}

const wm_cli_command wm_cli_diff = {
    .name = "diff",
    .operands = "BEFORE [AFTER]",
    .most_operands = 2,
    .summary = "compare two results or workloads, or one with Nsight Compute",
    .description =
        "Says what changed most, then compares the totals and each line. Each side is a workload\n"
        "or a result saved as JSON. Lines are matched by their text, so moving them changes\n"
        "nothing. Options apply to each workload, and --before and --after to one side; with\n"
        "those, one workload can be both. With --blocks or --vary, sweeps are compared.\n"
        "\n"
        "If a side is a CSV export from Nsight Compute (its details, raw or source page), our\n"
        "figures are set beside the measured ones:\n"
        "\n"
        "  ncu --set full --csv --page raw ./program > profile.csv\n",
    .options = RUN_OPTIONS | TAKES(BEFORE) | TAKES(AFTER) | REPORT_OPTIONS,
    .formats = {"text", "md", "html", "json", "csv"},
    .examples =
        {
            {"What does padding change?",
             "diff transpose --set n=256 --block 32x32 --before pad=0 --after pad=1"},
            {"Two kernels, as Markdown for a pull request",
             "diff transpose_naive transpose --set n=256 --block 32x8 --format md"},
            {"Two block shapes",
             "diff matadd --set nx=256,ny=256 --before block=4x64 --after block=64x4"},
            {"Two GPUs", "diff vecadd --set n=65536 --after gpu=a100"},
            {"A saved result against the workload as it is now",
             "analyze transpose --set n=256 -o before.json"},
            {NULL, "diff before.json transpose --set n=256,pad=1"},
        },
    .run = diff,
};
