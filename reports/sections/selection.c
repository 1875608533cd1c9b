/* Which entries a report shows, and in what order. Equal entries keep the result's order. */
#include <stdlib.h>
#include <string.h>

#include "reports/sections/sections.h"

static int in_order_of_result(const void *a, const void *b)
{
    return WM_COMPARE(*(const wm_kernel_result *const *)a, *(const wm_kernel_result *const *)b);
}

static int fastest_first(const void *a, const void *b)
{
    const int order = WM_COMPARE((*(const wm_kernel_result *const *)a)->totals.time_ns,
                                 (*(const wm_kernel_result *const *)b)->totals.time_ns);
    return order ? order : in_order_of_result(a, b);
}

static void notice_what_varies(wm_report *report, const wm_config_result *config,
                               const wm_config_result *first)
{
    report->names_vary |= strcmp(config->name, first->name) != 0;
    report->workloads_vary |= *config->workload != '\0';
}

void wm_sort_entries(wm_report *report)
{
    const wm_result *result = report->result;
    for (size_t i = 0; i < result->skipped.count; i++)
        notice_what_varies(report, &result->skipped.items[i].config,
                           &result->skipped.items->config);
    for (size_t i = 0; i < result->kernels.count; i++) {
        const wm_kernel_result *kernel = &result->kernels.items[i];
        notice_what_varies(report, &kernel->config, &result->kernels.items->config);
        const wm_figures shared = wm_kernel_figures(&result->gpu, kernel, WM_SPACE_SHARED);
        report->wide_shared |= shared.counts.ideal_transactions > shared.counts.requests;
        if (wm_kernel_incomplete(kernel))
            report->doc->failed |= !WM_PUSH(report->incomplete, kernel);
        else if (result->is_sweep)
            report->doc->failed |= !WM_PUSH(report->ranked, kernel);
    }
    /* A saved result may have been put in another order since it was ranked. */
    if (report->ranked.count)
        qsort(report->ranked.items, report->ranked.count, sizeof *report->ranked.items,
              fastest_first);
}

typedef struct {
    const wm_kernel_result *kernel;
    uint64_t excess;
} scored_launch;

static int worst_first(const void *left, const void *right)
{
    const scored_launch *a = left;
    const scored_launch *b = right;
    if (a->excess != b->excess)
        return WM_COMPARE(b->excess, a->excess);
    const int order = WM_COMPARE(b->kernel->totals.time_ns, a->kernel->totals.time_ns);
    return order ? order : WM_COMPARE(a->kernel, b->kernel);
}

wm_kernel_list wm_worst_launches(wm_report *report, size_t limit)
{
    const wm_result *result = report->result;
    const size_t count = result->kernels.count;
    wm_kernel_list worst = {0};
    scored_launch *scored = wm_arena_alloc(&report->doc->arena, count, sizeof *scored);
    report->doc->failed |= !scored;
    if (!scored)
        return worst;
    for (size_t i = 0; i < count; i++) {
        const wm_kernel_result *kernel = &result->kernels.items[i];
        scored[i] =
            (scored_launch){kernel, wm_kernel_figures(&result->gpu, kernel, WM_SPACE_COUNT).excess};
    }
    qsort(scored, count, sizeof *scored, worst_first);
    for (size_t i = 0; i < count && i < limit; i++)
        report->doc->failed |= !WM_PUSH(worst, scored[i].kernel);
    if (worst.count)
        qsort(worst.items, worst.count, sizeof *worst.items, in_order_of_result);
    return worst;
}
