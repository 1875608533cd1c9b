#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "files.h"
#include "messages.h"

/* A timeline or the causes of misses would go unseen. */
#define RUN_OPTIONS ((WORKLOAD_OPTIONS | REPLAY_OPTIONS) & ~(TAKES(TIMELINE) | TAKES(MISSES)))

static wm_result *read_baseline(const wm_cli_arguments *arguments, wm_error *err)
{
    const char *path = arguments->values[OPTION_BASELINE];
    wm_cli_arguments as_input = *arguments;
    as_input.operands = &path;
    as_input.operand_count = 1;
    if (wm_cli_check_output(&as_input, err) != WM_OK)
        return NULL;
    wm_result *baseline = wm_result_read(&path, 1, err);
    if (!baseline && err->status == WM_ERR_INPUT) {
        const size_t used = strlen(err->message);
        snprintf(err->message + used, sizeof err->message - used,
                 "\nA baseline is what 'warpmem analyze WORKLOAD -o FILE.json' saves.");
    }
    return baseline;
}

static wm_result *result_to_check(const wm_cli_arguments *arguments, wm_error *err)
{
    wm_operand *operand = wm_cli_open_operand(arguments, err);
    const bool ready = operand && (wm_operand_workload(operand) ||
                                   wm_cli_refuse_options(arguments, RUN_OPTIONS & ~TAKES(JOBS),
                                                         arguments->operands[0], err) == WM_OK);
    wm_result *result = ready ? wm_operand_result(operand, arguments->options, err) : NULL;
    wm_operand_free(operand);
    return result;
}

/* The messages always show: where standard output does not get them, standard error does. */
static wm_status deliver(const wm_verdict *verdict, const wm_cli_arguments *arguments,
                         wm_error *err)
{
    const char *format = arguments->values[OPTION_FORMAT];
    const char *path = arguments->values[OPTION_OUTPUT];
    if (strcmp(format, "text") != 0 || (path && strcmp(path, "-") != 0)) {
        char *messages = wm_verdict_render(verdict, "text", err);
        if (!messages)
            return err->status;
        fputs(messages, stderr);
        free(messages);
    }
    return wm_verdict_write(verdict, format, path, err);
}

static wm_status check(const wm_cli_arguments *arguments, bool *passed, wm_error *err)
{
    const bool has_baseline = arguments->values[OPTION_BASELINE] != NULL;
    if (wm_check_budgets(arguments->options, has_baseline, err) != WM_OK)
        return err->status;
    wm_result *baseline = has_baseline ? read_baseline(arguments, err) : NULL;
    wm_result *result = baseline || !has_baseline ? result_to_check(arguments, err) : NULL;
    wm_verdict *verdict =
        result ? wm_result_check(result, baseline, arguments->options, err) : NULL;
    const wm_status status = verdict ? deliver(verdict, arguments, err) : err->status;
    *passed = verdict && wm_verdict_passed(verdict);
    wm_verdict_free(verdict);
    wm_result_free(result);
    wm_result_free(baseline);
    return status;
}

const wm_cli_command wm_cli_check = {
    .name = "check",
    .operands = "WORKLOAD|RESULT.json",
    .most_operands = 1,
    .summary = "fail on a broken budget or a regression",
    .description =
        "Exits with 1, and names the line, if a budget is broken or an access is worse than in a\n"
        "baseline. Traffic that was not analyzed, addresses that rest on assumed zeros and "
        "partial\n"
        "results fail too, unless waived. A check that could test nothing exits with 2.\n"
        "\n"
        "Keys that hold for each site:\n"
        "  sectors_over_ideal, wavefronts_over_ideal, shared_bank_conflicts, local_requests,\n"
        "  transactions_per_request, and the other figures of a site or of the totals in JSON;\n"
        "  for --min, l1_hit_rate, l2_hit_rate, width and lanes_per_request\n"
        "Keys that hold for each launch:\n"
        "  time_ns, registers, shared_bytes, totals.KEY, summary.KEY; for --min, occupancy\n"
        "Time, hit rates and traffic beyond L1 are modelled, and gate only with --tolerance.\n"
        "\n"
        "A budget or a waiver may end in ,kernel=NAME or ,array=NAME or ,site=ID, and a waiver in\n"
        ",reason=TEXT. Of two budgets for one key, the narrower one counts where it applies.\n",
    .options = RUN_OPTIONS | REPORT_OPTIONS | TAKES(MAX) | TAKES(MIN) | TAKES(BASELINE) |
               TAKES(TOLERANCE) | TAKES(WAIVE) | TAKES(SOURCE_ROOT),
    .formats = {"text", "sarif", "json", "md"},
    .examples =
        {
            {"No bank conflicts",
             "check transpose --set n=256,pad=1 --block 32x32 --max shared_bank_conflicts=0"},
            {"One array is known to be written by columns",
             "check transpose_naive --set n=256 --max sectors_over_ideal=1.25 --waive array=out"},
            {"A modelled figure needs a tolerance",
             "check vecadd --set n=65536 --max time_ns=5000 --tolerance 10% --min occupancy=50%"},
            {"Save a baseline, and hold later versions to it, with SARIF for code scanning",
             "analyze transpose --set n=256 -o baseline.json"},
            {NULL, "check transpose --set n=256 --baseline baseline.json -o warpmem.sarif"},
        },
    .judge = check,
};
