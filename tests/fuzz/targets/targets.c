#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/fuzz/targets/parts.h"

const fuzz_target fuzz_targets[] = {
    {"pattern", fuzz_pattern, "gen/patterns/*.wm examples/*/*.wm tests/fuzz/workloads/*.wm", NULL},
    {"ptx", fuzz_ptx, "tests/hardware/kernels/*.ptx tests/fuzz/workloads/*.ptx", NULL},
    {"wmt", fuzz_wmt, "tests/fixtures/*.wmt", seed_wmt},
    {"accelsim", fuzz_accelsim, "tests/fuzz/workloads/kernel-*", seed_tracez},
    {"csv", fuzz_trace, "", seed_csv},
    {"nvbit", fuzz_trace, "", NULL},
    {"cutracer", fuzz_trace, "", NULL},
    {"preset", fuzz_preset, "analyzer/gpus/*.ini", NULL},
    {"plan", fuzz_plan, "examples/batch/*.ini", NULL},
    {"result", fuzz_result, "tests/fixtures/result-0.1.json", seed_results},
    {"profile", fuzz_profile, "tests/profiles/*.csv*", NULL},
    {"small", fuzz_small, "", seed_small},
    {0},
};

void fuzz_begin(void)
{
    confine_to_current_folder();
    prepare_runs();
}

wm_status fuzz_run(const fuzz_target *target, wm_span input, wm_error *err)
{
    *err = (wm_error){0};
    confine(true);
    const wm_status status = target->run(input, err);
    confine(false);
    if (status != WM_OK)
        check_refusal(err);
    return status;
}

static void add_folder(const char *kind, const fuzz_target *target, fuzz_sink *add)
{
    char files[64];
    snprintf(files, sizeof files, "tests/fuzz/%s/%s/*", kind, target->name);
    add_project_files(files, add);
}

void fuzz_list_seeds(const fuzz_target *target, fuzz_sink *add)
{
    add_folder("seeds", target, add);
    add_project_files(target->files, add);
    if (target->make_seeds)
        target->make_seeds(add);
}

void fuzz_list_findings(const fuzz_target *target, fuzz_sink *add)
{
    add_folder("findings", target, add);
}
