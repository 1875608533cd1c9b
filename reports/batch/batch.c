/* A plan's report: the best shape of each job on each GPU, what failed, and then each job. */
#include "reports/batch/batch.h"

#include <string.h>

#include "reports/sections/report.h"
#include "reports/sections/sections.h"
#include "result/time_figures.h"

enum { FAILURE_WIDTH = sizeof(wm_error) };

static const char *job_label(wm_document *doc, const wm_result *job)
{
    return wm_doc_printf(doc, "%s on %s", wm_doc_name(doc, job->job),
                         wm_doc_name(doc, job->gpu.name));
}

static const char *without_best(wm_document *doc, const wm_result *job)
{
    if (job->failure)
        return WM_STRONG("failed");
    if (!job->is_sweep && job->kernels.count)
        return wm_doc_counted(doc, job->kernels.count, "launch");
    return job->kernels.count || job->skipped.count ? "none can be ranked" : "in other shards";
}

static void add_row(wm_report *report)
{
    wm_document *doc = report->doc;
    const wm_result *job = report->result;
    const wm_kernel_result *best = report->ranked.count ? report->ranked.items[0] : NULL;
    const uint64_t time = best ? best->totals.time_ns : job->is_sweep ? 0 : wm_whole_time(job);
    size_t ties = 0;
    for (size_t i = 1; i < report->ranked.count; i++)
        ties += report->ranked.items[i]->ties;
    wm_doc_row(doc);
    wm_doc_cell(doc, "Job", WM_CELL_NAME, wm_doc_name(doc, job->job));
    wm_doc_cell(doc, "GPU", WM_CELL_NAME, wm_doc_name(doc, job->gpu.name));
    wm_doc_cell(doc, "Best block", WM_CELL_NAME,
                best ? wm_marked_entry(
                           report, wm_config_label(report, &best->config, WM_VARYING_PARAMS), best)
                     : without_best(doc, job));
    wm_doc_cell(doc, "Ties\nwith", WM_CELL_NUMBER, ties ? wm_doc_count(doc, ties) : "");
    wm_doc_cell(doc, "Shapes\nranked", WM_CELL_NUMBER,
                best ? wm_doc_count(doc, report->ranked.count) : "");
    wm_doc_cell(doc, "Time\n(us)", WM_CELL_NUMBER,
                time ? wm_doc_decimal(doc, (double)time / 1000, 2) : "");
    wm_doc_cell(doc, "Bottleneck", WM_CELL_EXTRA,
                best ? wm_term_words(report, best->bottleneck) : "");
}

static void add_best_shapes(wm_document *doc, const wm_result *plan)
{
    wm_report marks = {.doc = doc};
    wm_doc_add(doc, WM_BLOCK_HEADING, "The best shape of each job");
    for (size_t i = 0; i < plan->jobs.count; i++) {
        wm_report report;
        wm_report_open(&report, doc, plan->jobs.items[i]);
        add_row(&report);
        wm_marks(&marks, report.marked_zeros, report.marked_gaps, report.marked_partial);
        wm_report_close(&report);
    }
    wm_add_footnotes(&marks);
}

/* Its first line, and those that this leads into. A compiler's source lines and carets would be
 * noise in a paragraph. */
static const char *failure_words(wm_document *doc, const char *failure)
{
    size_t length = strcspn(failure, "\n");
    while (length && failure[length] && failure[length - 1] == ':')
        length += 1 + strcspn(failure + length + 1, "\n");
    return wm_doc_words(doc, wm_doc_printf(doc, "%.*s", (int)length, failure), FAILURE_WIDTH,
                        WM_CUT_END);
}

static void add_failures(wm_document *doc, const wm_result *plan)
{
    wm_doc_add(doc, WM_BLOCK_HEADING, "Failed");
    for (size_t i = 0; i < plan->jobs.count; i++) {
        const wm_result *job = plan->jobs.items[i];
        if (job->failure)
            wm_doc_add(doc, WM_BLOCK_ITEM, "%s: %s", job_label(doc, job),
                       failure_words(doc, job->failure));
    }
}

void wm_describe_failed_job(wm_document *doc, const wm_result *job)
{
    wm_doc_add(doc, WM_BLOCK_TITLE, "Job %s", job_label(doc, job));
    wm_doc_add(doc, WM_BLOCK_PARAGRAPH, "It failed: %s", failure_words(doc, job->failure));
}

static void add_job(wm_document *doc, const wm_result *job, size_t detailed_launches)
{
    const size_t first = doc->blocks.count;
    wm_describe_result(doc, job, detailed_launches);
    if (doc->failed)
        return;
    wm_block *title = &doc->blocks.items[first];
    title->text = wm_doc_printf(doc, "Job %s: %s", wm_doc_name(doc, job->job), title->text);
}

void wm_describe_batch(wm_document *doc, const wm_result *plan, size_t detailed_launches)
{
    const size_t failed = wm_result_failed_jobs(plan);
    const char *sweeps = wm_doc_counted(doc, plan->jobs.count, "sweep");
    wm_doc_add(doc, WM_BLOCK_TITLE, "The jobs of %s", wm_doc_name(doc, plan->workload));
    wm_add_shard_notice(doc, plan);
    wm_doc_add(doc, WM_BLOCK_PARAGRAPH, "The plan has %s, one for each job and GPU. %s", sweeps,
               failed ? wm_doc_printf(doc, WM_STRONG("%s failed") ".", wm_doc_count(doc, failed))
                      : "None failed.");
    if (wm_result_is_sampled(plan))
        wm_doc_add(doc, WM_BLOCK_PARAGRAPH,
                   WM_STRONG("Some figures are sampled") "; each job says whether its own are.");
    add_best_shapes(doc, plan);
    if (failed)
        add_failures(doc, plan);
    wm_add_reproduction(doc, plan->arguments.items, plan->arguments.count);
    for (size_t i = 0; i < plan->jobs.count; i++) {
        const wm_result *job = plan->jobs.items[i];
        if (!job->failure && (job->kernels.count || job->skipped.count))
            add_job(doc, job, detailed_launches);
    }
}
