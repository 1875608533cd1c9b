/* Which entries a report shows, and in what order. Equal entries keep the result's order. */
#include <stdlib.h>

#include "base/index.h"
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

const wm_config_result *wm_config_at(const wm_result *result, size_t at)
{
    return at < result->kernels.count ? &result->kernels.items[at].config
                                      : &result->skipped.items[at - result->kernels.count].config;
}

/* How many of the entries that ran differ in workload, or also in name. */
static size_t count_different(wm_report *report, bool by_name)
{
    wm_index seen = {0};
    size_t count = 0;
    for (size_t i = 0; i < report->result->kernels.count; i++) {
        const wm_config_result *config = wm_config_at(report->result, i);
        wm_index_key_text(&seen, config->workload);
        wm_index_key_text(&seen, by_name ? config->name : "");
        count += wm_doc_is_new(report->doc, &seen);
    }
    wm_index_free(&seen);
    return count;
}

/* The length of the folders that both paths start with, up to `limit`. */
static size_t shared_folders(const char *a, const char *b, size_t limit)
{
    size_t length = 0;
    for (size_t at = 0; at < limit && a[at] && a[at] == b[at]; at++)
        if (a[at] == '/' && a[at + 1] && b[at + 1])
            length = at + 1;
    return length;
}

static void compare_workloads(wm_report *report)
{
    const wm_result *result = report->result;
    const char *first = NULL;
    report->folder_length = SIZE_MAX;
    for (size_t i = 0; i < result->kernels.count + result->skipped.count; i++) {
        const char *workload = wm_config_at(result, i)->workload;
        if (!*workload)
            continue;
        first = first ? first : workload;
        report->folder_length = shared_folders(first, workload, report->folder_length);
    }
    report->workloads_vary = first != NULL;
}

static void sort_entries(wm_report *report)
{
    const wm_result *result = report->result;
    compare_workloads(report);
    report->names_vary = count_different(report, true) > count_different(report, false);
    for (size_t i = 0; i < result->kernels.count; i++) {
        const wm_kernel_result *kernel = &result->kernels.items[i];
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

void wm_report_open(wm_report *report, wm_document *doc, const wm_result *result)
{
    *report = (wm_report){.doc = doc, .result = result};
    doc->failed |= !wm_list_params(result, &report->params);
    doc->failed |= !wm_summarize(result, &report->summary);
    sort_entries(report);
    wm_list_gpus(report);
}

void wm_report_close(wm_report *report)
{
    wm_summary_free(&report->summary);
    free(report->params.items);
    free(report->ranked.items);
    free(report->incomplete.items);
    free(report->gpus.items);
}

wm_kernel_list wm_worst_launches(wm_report *report, size_t limit)
{
    const wm_result *result = report->result;
    const bool takes_all = result->kernels.count <= limit;
    const size_t count =
        takes_all ? result->kernels.count : WM_MIN(report->summary.sums.count, limit);
    wm_kernel_list worst = {0};
    for (size_t i = 0; i < count; i++)
        report->doc->failed |= !WM_PUSH(worst, takes_all ? &result->kernels.items[i]
                                                         : report->summary.sums.items[i].worst);
    return worst;
}

wm_groups wm_worst_groups(wm_report *report, const wm_kernel_result *kernels, size_t count,
                          wm_grouping grouping)
{
    wm_groups groups = {0};
    report->doc->failed |= !wm_group_sites(&report->result->gpu, kernels, count, grouping, &groups);
    wm_sort_worst_first(&groups);
    return groups;
}
