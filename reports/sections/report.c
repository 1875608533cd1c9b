#include "reports/sections/report.h"

#include <stdlib.h>

#include "reports/advice/advice.h"
#include "reports/batch/batch.h"
#include "reports/explanation/explanation.h"
#include "reports/svg/pictures.h"

static const char *subject_name(wm_report *report)
{
    const wm_result *result = report->result;
    const bool one_name = result->kernels.count && !report->names_vary && !report->workloads_vary;
    return one_name ? wm_kernel_name(report, &result->kernels.items[0].config)
                    : wm_doc_name(report->doc, result->workload);
}

const char *wm_report_subject(wm_report *report)
{
    return wm_doc_printf(report->doc, "%s on %s", subject_name(report),
                         wm_term_words(report, report->result->gpu.name));
}

static void add_title(wm_report *report)
{
    wm_document *doc = report->doc;
    const wm_result *result = report->result;
    const char *gpu = wm_term_words(report, result->gpu.name);
    const char *name = subject_name(report);
    if (report->workloads_vary)
        wm_doc_add(doc, WM_BLOCK_TITLE, "Workloads compared on %s", gpu);
    else if (report->gpus.count > 1)
        wm_doc_add(doc, WM_BLOCK_TITLE, "Variants of %s compared%s%s", gpu, *name ? " on " : "",
                   name);
    else
        wm_doc_add(doc, WM_BLOCK_TITLE, "%s%s%s on %s",
                   result->is_sweep ? "Block shapes" : "Memory accesses", *name ? " of " : "", name,
                   gpu);
}

static void add_launch_details(wm_report *report, size_t limit)
{
    wm_document *doc = report->doc;
    const size_t count = report->result->kernels.count;
    wm_kernel_list worst = wm_worst_launches(report, limit);
    if (worst.count < count)
        wm_doc_add(doc, WM_BLOCK_PARAGRAPH,
                   "Details follow for the worst launch of %s. %s and %s pick others, and %s has "
                   "them all.",
                   worst.count == 1
                       ? "all"
                       : wm_doc_printf(doc, "each of the %zu worst kernels", worst.count),
                   wm_doc_code(doc, "--kernel"), wm_doc_code(doc, "--launch"),
                   wm_doc_code(doc, "--format json"));
    for (size_t i = 0; i < worst.count; i++)
        wm_add_details(report, worst.items[i]);
    free(worst.items);
}

static void describe_figures(wm_report *report, size_t detailed_launches)
{
    add_title(report);
    wm_add_shard_notice(report->doc, report->result);
    wm_add_finding(report);
    wm_add_gpus(report);
    wm_add_summary(report);
    wm_add_overview(report);
    wm_add_schedule(report);
    wm_add_miss_causes(report);
    if (!report->result->is_sweep)
        add_launch_details(report, detailed_launches);
    else if (report->ranked.count)
        wm_add_details(report, report->ranked.items[0]);
    wm_add_notes(report);
    wm_add_provenance(report);
}

void wm_describe_result(wm_document *doc, const wm_result *result, size_t detailed_launches)
{
    if (result->jobs.count) {
        wm_describe_batch(doc, result, detailed_launches);
        return;
    }
    if (result->failure) {
        wm_describe_failed_job(doc, result);
        return;
    }
    wm_report report;
    wm_report_open(&report, doc, result);
    if (result->view == WM_VIEW_EXPLANATION)
        wm_describe_explanation(&report);
    else if (result->view == WM_VIEW_ADVICE)
        wm_describe_advice(&report);
    else if (doc->medium == WM_FOR_SHEET)
        wm_describe_pictures(&report);
    else
        describe_figures(&report, detailed_launches);
    wm_report_close(&report);
}
