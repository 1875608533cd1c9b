#include "reports/advice/advice.h"

#include <stdlib.h>

#include "reports/advice/suggestion.h"

enum { MOST_SUGGESTIONS = 40, MOST_LAUNCHES = 20, REMARK_WIDTH = 1000 };

static bool wastes(const wm_outcome *outcome)
{
    return outcome->global_excess || outcome->shared_bank_conflicts;
}

static uint64_t saved_ns(const wm_advice *advice)
{
    const wm_suggestion_result *best = advice->suggestions;
    return advice->suggestion_count && best->gains && best->after.time_ns < advice->before.time_ns
               ? advice->before.time_ns - best->after.time_ns
               : 0;
}

static bool is_all_known(const wm_report *report, const wm_kernel_result *kernel)
{
    return !wm_kernel_note(kernel, WM_NOTE_NOT_ANALYZED) &&
           !wm_kernel_figures(&report->result->gpu, kernel, WM_SPACE_COUNT).assumes_zeros;
}

static void add_verdict(wm_report *report, const wm_kernel_result *kernel)
{
    wm_document *doc = report->doc;
    const wm_advice *advice = kernel->advice;
    if (saved_ns(advice))
        wm_doc_add(doc, WM_BLOCK_PARAGRAPH, "The best change is to " WM_STRONG("%s") ": %s.",
                   wm_suggestion_title(doc, advice, 0),
                   wm_speedup_words(doc, &advice->before, &advice->suggestions->after));
    else if (advice->suggestion_count)
        wm_doc_add(doc, WM_BLOCK_PARAGRAPH,
                   "Some waste can be removed, but that " WM_STRONG("would gain nothing") " here.");
    else if (wastes(&advice->before))
        wm_doc_add(doc, WM_BLOCK_PARAGRAPH,
                   WM_STRONG("Nothing to suggest") ": no change that was tried removes the waste.");
    else
        wm_doc_add(doc, WM_BLOCK_PARAGRAPH,
                   WM_STRONG("Nothing to suggest") ": no global or shared access%s takes more "
                                                   "transactions than its lanes need.",
                   is_all_known(report, kernel) ? "" : " whose addresses are known");
}

static void add_ranking(wm_report *report, const wm_advice *advice, size_t count)
{
    wm_document *doc = report->doc;
    const wm_time_unit unit = wm_time_unit_for(advice->before.time_ns);
    for (size_t i = 0; i <= count; i++) {
        const wm_suggestion_result *suggestion = i ? &advice->suggestions[i - 1] : NULL;
        const wm_outcome *outcome = suggestion ? &suggestion->after : &advice->before;
        const double speedup = wm_ratio(advice->before.time_ns, outcome->time_ns);
        wm_doc_row(doc);
        wm_doc_cell(doc, "Change", WM_CELL_NUMBER, i ? wm_doc_count(doc, i) : "0");
        wm_doc_cell(doc, "What", WM_CELL_NAME,
                    i ? wm_suggestion_title(doc, advice, i - 1) : "as it is");
        wm_add_time_cells(doc, outcome->time_ns, unit, 0);
        wm_doc_cell(doc, "Speed-up", WM_CELL_NUMBER,
                    !suggestion         ? ""
                    : suggestion->gains ? wm_doc_printf(doc, "%sx", wm_doc_decimal(doc, speedup, 2))
                                        : "none");
        wm_doc_cell(doc, "Excess\nsectors", WM_CELL_NUMBER,
                    advice->before.global_excess ? wm_doc_rounded(doc, outcome->global_excess)
                                                 : "");
        wm_doc_cell(doc, "Bank\nconflicts", WM_CELL_NUMBER,
                    advice->before.shared_bank_conflicts
                        ? wm_doc_rounded(doc, outcome->shared_bank_conflicts)
                        : "");
    }
}

static void add_suggestions(wm_report *report, const wm_advice *advice)
{
    const size_t count = WM_MIN(advice->suggestion_count, MOST_SUGGESTIONS);
    wm_advice shown = *advice;
    shown.suggestion_count = count;
    if (count > 1)
        add_ranking(report, &shown, count);
    for (size_t i = 0; i < count; i++)
        wm_add_suggestion(report, &shown, i);
    for (size_t i = 0; i < advice->remark_count; i++)
        wm_doc_add(report->doc, WM_BLOCK_ITEM, "%s",
                   wm_doc_words(report->doc, advice->remarks[i], REMARK_WIDTH, WM_CUT_END));
}

void wm_add_advice(wm_report *report, const wm_kernel_result *kernel)
{
    if (!kernel->advice)
        return;
    wm_doc_add(report->doc, WM_BLOCK_HEADING, "Advice%s", wm_entry_phrase(report, kernel));
    add_verdict(report, kernel);
    add_suggestions(report, kernel->advice);
}

/* ---- The report of `advise` ---- */

static void add_launch(wm_report *report, const wm_kernel_result *kernel)
{
    add_verdict(report, kernel);
    if (wastes(&kernel->advice->before) || !is_all_known(report, kernel))
        wm_add_worst_line(report, kernel, 1, "");
    add_suggestions(report, kernel->advice);
}

static double saved_in_all(const wm_kernel_result *kernel)
{
    return (double)saved_ns(kernel->advice) * (double)kernel->advice->launches;
}

static int compare_savings(const void *left, const void *right)
{
    const wm_kernel_result *a = *(const wm_kernel_result *const *)left;
    const wm_kernel_result *b = *(const wm_kernel_result *const *)right;
    if (saved_in_all(a) != saved_in_all(b))
        return WM_COMPARE(saved_in_all(b), saved_in_all(a));
    const bool a_has = a->advice->suggestion_count, b_has = b->advice->suggestion_count;
    return a_has != b_has ? WM_COMPARE(b_has, a_has) : WM_COMPARE(a, b);
}

static void add_program_row(wm_report *report, const wm_kernel_result *kernel)
{
    wm_document *doc = report->doc;
    const wm_advice *advice = kernel->advice;
    wm_doc_row(doc);
    wm_add_count_cell(doc, "Launch", wm_launch_number(report->result, kernel));
    wm_doc_cell(doc, "Kernel", WM_CELL_NAME, wm_kernel_name(report, &kernel->config));
    wm_add_count_cell(doc, "Launches\nlike it", advice->launches);
    wm_doc_cell(doc, "Saved\nin all", WM_CELL_NUMBER,
                saved_ns(advice) ? wm_doc_time(doc, (uint64_t)WM_MIN(saved_in_all(kernel), 1e18))
                                 : "nothing");
    wm_doc_cell(doc, "Best change", WM_CELL_NAME, wm_suggestion_title(doc, advice, 0));
}

static void add_program(wm_report *report, wm_kernel_list advised)
{
    wm_document *doc = report->doc;
    size_t changed = 0;
    uint64_t covered = 0;
    for (size_t i = 0; i < advised.count; i++) {
        changed += advised.items[i]->advice->suggestion_count > 0;
        covered = wm_capped_sum(covered, advised.items[i]->advice->launches);
    }
    const size_t launches = report->result->kernels.count, shown = WM_MIN(changed, MOST_LAUNCHES);
    wm_doc_add(doc, WM_BLOCK_PARAGRAPH, "%s of %zu different launches.%s",
               changed ? wm_doc_printf(doc, "There are suggestions for " WM_STRONG("%zu"), changed)
                       : WM_STRONG("Nothing to suggest") " for any",
               advised.count,
               covered < launches
                   ? wm_doc_printf(doc,
                                   " %s of yet other kinds got no advice; %s and %s pick them.",
                                   wm_doc_counted(doc, launches - covered, "later launch"),
                                   wm_doc_code(doc, "--kernel"), wm_doc_code(doc, "--launch"))
                   : "");
    for (size_t i = 0; i < shown; i++)
        add_program_row(report, advised.items[i]);
    wm_add_cut_notice(report, shown, changed, "best", "launch");
    for (size_t i = 0; i < shown; i++) {
        wm_doc_add(doc, WM_BLOCK_HEADING, "Advice%s", wm_entry_phrase(report, advised.items[i]));
        add_launch(report, advised.items[i]);
    }
}

void wm_describe_advice(wm_report *report)
{
    wm_document *doc = report->doc;
    const wm_result *result = report->result;
    wm_kernel_list advised = {0};
    for (size_t i = 0; i < result->kernels.count; i++)
        if (result->kernels.items[i].advice)
            doc->failed |= !WM_PUSH(advised, &result->kernels.items[i]);
    wm_doc_add(doc, WM_BLOCK_TITLE, "Advice for %s", wm_report_subject(report));
    const char *partial = wm_partial_words(report);
    if (partial)
        wm_doc_add(doc, WM_BLOCK_PARAGRAPH, "%s", partial);
    if (wm_result_is_sampled(result))
        wm_doc_add(doc, WM_BLOCK_PARAGRAPH, "%s", wm_sampled_words(report));
    if (advised.count == 1) {
        add_launch(report, advised.items[0]);
    } else if (advised.count) {
        qsort(advised.items, advised.count, sizeof(const wm_kernel_result *), compare_savings);
        add_program(report, advised);
    }
    free(advised.items);
    wm_add_notes(report);
    wm_add_provenance(report);
}
