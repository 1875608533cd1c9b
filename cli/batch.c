#include "files.h"
#include "messages.h"
#include "resume.h"

static wm_result *run_plan(const wm_cli_arguments *arguments, const void *context, wm_error *err)
{
    (void)context;
    return wm_run_plan(arguments->operands[0], arguments->options, err);
}

static wm_status batch(const wm_cli_arguments *arguments, wm_error *err)
{
    if (!arguments->operand_count)
        return wm_cli_fail(err, WM_ERR_USAGE, "no plan; give a file of jobs");
    if (wm_cli_check_output(arguments, err) != WM_OK)
        return err->status;
    return wm_cli_run_resumably(arguments, run_plan, NULL, err);
}

const wm_cli_command wm_cli_batch = {
    .name = "batch",
    .operands = "PLAN",
    .most_operands = 1,
    .summary = "sweep many workloads on many GPUs, from a plan file",
    .description =
        "Sweeps each job of a plan on each of its GPUs. A job that fails is listed with the "
        "reason,\n"
        "the rest go on, and the exit status is 2. A run with -o that is killed goes on where it\n"
        "stopped when it is given again. A plan looks like this, with paths from its own folder:\n"
        "\n"
        "  [defaults]\n"
        "  gpus = h100, a100\n"
        "  set n = 256\n"
        "\n"
        "  [tiled]\n"
        "  workload = transpose\n"
        "  blocks = 16x16, 32x8\n"
        "  vary pad = 0, 1\n"
        "\n"
        "Its keys are workload and the options of sweep: gpu, block, blocks, grid, domain, set,\n"
        "vary, kernel, tune, launch, arg, define, include, std, compiler, smem, regs, carveout,\n"
        "scheduler and max-instructions; and with yes or no: timeline, misses, cold, warm-l2,\n"
        "overlap, sample, salvage and advise. A job's key replaces the default, and an empty one\n"
        "drops it.\n",
    .options = RESUME_OPTIONS | TAKES(SAMPLE) | TAKES(JOBS) | REPORT_OPTIONS,
    .examples =
        {
            {"Run plan.ini, and write one page", "batch plan.ini -o report.html"},
            {"The same in two parts, which can run on two machines",
             "batch plan.ini --shard 0/2 -o shard0.json"},
            {NULL, "batch plan.ini --shard 1/2 -o shard1.json"},
            {NULL, "report shard0.json shard1.json -o report.html"},
        },
    .run = batch,
};
