#include "files.h"

#define SITE_OPTIONS (TAKES(ARRAY) | TAKES(LINE) | TAKES(SITE))
#define REQUEST_OPTIONS (TAKES(BLOCK_INDEX) | TAKES(WARP) | TAKES(REQUEST))
/* With a saved result, these pick among its entries. */
#define ENTRY_OPTIONS (TAKES(KERNEL) | TAKES(LAUNCH) | TAKES(BLOCK))

static wm_result *explain_saved(wm_operand *operand, const wm_cli_arguments *arguments,
                                wm_error *err)
{
    wm_result *result = wm_operand_result(operand, arguments->options, err);
    if (result &&
        wm_cli_refuse_options(arguments, (WORKLOAD_OPTIONS | TAKES(GPU)) & ~ENTRY_OPTIONS,
                              arguments->operands[0], err) == WM_OK &&
        wm_result_explain(result, arguments->options, err) == WM_OK)
        return result;
    wm_result_free(result);
    return NULL;
}

static wm_status explain(const wm_cli_arguments *arguments, wm_error *err)
{
    wm_operand *operand = wm_cli_open_operand(arguments, err);
    if (!operand)
        return err->status;
    wm_workload *workload = wm_operand_workload(operand);
    wm_result *result = workload ? wm_explain(workload, arguments->options, err)
                                 : explain_saved(operand, arguments, err);
    wm_operand_free(operand);
    return wm_cli_deliver(result, arguments, err);
}

const wm_cli_command wm_cli_explain = {
    .name = "explain",
    .operands = "WORKLOAD|RESULT.json",
    .most_operands = 1,
    .summary = "show which lanes hit which sectors and banks, and why",
    .description =
        "Draws one request, by default the worst one of the worst site: which lanes fall in which\n"
        "sectors and lines, or in which banks and wavefronts. A sentence names the cause. A saved\n"
        "result holds the worst request of each site, and a workload gives any other.\n",
    .options = WORKLOAD_OPTIONS | TAKES(GPU) | TAKES(JOBS) | SITE_OPTIONS | REQUEST_OPTIONS |
               REPORT_OPTIONS,
    .formats = {"text", "md", "html", "svg", "json"},
    .examples =
        {
            {"Why does this transpose have bank conflicts?",
             "explain transpose --block 16x16 --set n=256"},
            {"The same as a picture", "explain transpose --block 16x16 --set n=256 -o banks.svg"},
            {"Data behind a 16-byte header",
             "explain -e 'global float a[64]; load a[4 + threadIdx.x];' --block 32"},
            {"Another array, and another warp",
             "explain transpose --block 4x32 --set n=256 --array in --block-index 1,2 --warp 3"},
            {"From a saved result", "analyze gather --set n=4096 -o gather.json"},
            {NULL, "explain gather.json"},
        },
    .run = explain,
};
