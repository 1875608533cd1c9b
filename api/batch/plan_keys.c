/* A plan's keys are a sweep's options, by the same names. */
#include "api/batch/plan.h"

enum { LONGEST_KEY = 32 };

static const wm_plan_key keys[] = {
    {"workload", "workloads", NULL, WM_PLAN_WORKLOADS},
    {"gpu", "gpus", "gpu", WM_PLAN_GPUS},
    {"blocks", "shapes", "blocks", WM_PLAN_LIST},
    {"block", NULL, "block", WM_PLAN_ONE},
    {"grid", NULL, "grid", WM_PLAN_ONE},
    {"domain", NULL, "domain", WM_PLAN_ONE},
    {"set", NULL, "set", WM_PLAN_VALUES},
    {"vary", NULL, "vary", WM_PLAN_NAMED},
    {"kernel", "kernels", "kernel", WM_PLAN_LIST},
    {"tune", NULL, "tune", WM_PLAN_LIST},
    {"launch", "launches", "launch", WM_PLAN_LIST},
    {"arg", NULL, "arg", WM_PLAN_ARGUMENT},
    {"define", "D", "D", WM_PLAN_NAMED},
    {"include", "I", "I", WM_PLAN_FOLDERS},
    {"std", NULL, "std", WM_PLAN_ONE},
    {"compiler", NULL, "compiler", WM_PLAN_PROGRAM},
    {"smem", NULL, "smem", WM_PLAN_ONE},
    {"regs", NULL, "regs", WM_PLAN_ONE},
    {"max-instructions", NULL, "max-instructions", WM_PLAN_ONE},
    {"carveout", NULL, "carveout", WM_PLAN_ONE},
    {"scheduler", NULL, "scheduler", WM_PLAN_ONE},
    {"timeline", NULL, "timeline", WM_PLAN_FLAG},
    {"misses", NULL, "misses", WM_PLAN_FLAG},
    {"cold", NULL, "cold", WM_PLAN_FLAG},
    {"warm-l2", NULL, "warm-l2", WM_PLAN_FLAG},
    {"overlap", NULL, "overlap", WM_PLAN_FLAG},
    {"sample", NULL, "sample", WM_PLAN_FLAG},
    {"salvage", NULL, "salvage", WM_PLAN_FLAG},
    {"advise", NULL, "advise", WM_PLAN_FLAG},
};

const wm_plan_key *wm_plan_key_find(wm_span name)
{
    while (wm_span_skip(&name, "-"))
        continue;
    char spelled[LONGEST_KEY];
    if (name.length > sizeof spelled)
        return NULL;
    for (size_t i = 0; i < name.length; i++)
        spelled[i] = (char)(name.start[i] == '_' || name.start[i] == ' ' ? '-' : name.start[i]);
    const wm_span word = {spelled, name.length};
    for (const wm_plan_key *key = keys; key < keys + WM_ARRAY_LEN(keys); key++)
        if (wm_span_is(word, key->name) || (key->other_name && wm_span_is(word, key->other_name)))
            return key;
    return NULL;
}

const char *wm_plan_key_near(wm_span name)
{
    wm_suggestion near = {.typed = name};
    for (const wm_plan_key *key = keys; key < keys + WM_ARRAY_LEN(keys); key++) {
        wm_suggestion_consider(&near, key->name);
        if (key->other_name && key->other_name[1])
            wm_suggestion_consider(&near, key->other_name);
    }
    return near.best;
}
