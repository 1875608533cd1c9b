/* Cells that several tables have, and the marks that qualify their figures. */
#include <math.h>

#include "reports/sections/sections.h"

void wm_add_count_cell(wm_document *doc, const char *title, uint64_t count)
{
    wm_doc_cell(doc, title, WM_CELL_NUMBER, count ? wm_doc_rounded(doc, count) : "");
}

void wm_add_rate_cell(wm_document *doc, const char *title, double rate)
{
    wm_doc_cell(doc, title, WM_CELL_NUMBER, isnan(rate) ? "" : wm_doc_percent(doc, rate));
}

void wm_add_hit_cells(wm_document *doc, const wm_figures *figures)
{
    wm_add_rate_cell(doc, "L1\nhits", wm_l1_hit_rate(figures));
    wm_add_rate_cell(doc, "L2\nhits", wm_l2_hit_rate(figures));
}

void wm_add_per_request_cells(wm_report *report, const wm_figures *global, const wm_figures *shared,
                              wm_cell_kind ideal_kind)
{
    wm_document *doc = report->doc;
    wm_doc_cell(doc, wm_doc_printf(doc, "%s\n/request", wm_transactions_title(report)),
                WM_CELL_NUMBER, wm_doc_decimal(doc, wm_transactions_per_request(global), 2));
    wm_doc_cell(doc, "Ideal", ideal_kind, wm_doc_decimal(doc, wm_ideal_per_request(global), 2));
    wm_doc_cell(doc, "Wavefronts\n/request", WM_CELL_NUMBER,
                wm_doc_decimal(doc, wm_transactions_per_request(shared), 2));
    if (report->wide_shared)
        wm_doc_cell(doc, "Ideal", ideal_kind, wm_doc_decimal(doc, wm_ideal_per_request(shared), 2));
}

const char *wm_marks(wm_report *report, bool zeros, bool gaps, bool partial)
{
    report->marked_zeros |= zeros;
    report->marked_gaps |= gaps;
    report->marked_partial |= partial;
    return wm_doc_printf(report->doc, "%s%s%s", zeros ? "*" : "", gaps ? "!" : "",
                         partial ? "~" : "");
}

const char *wm_marked(wm_report *report, const char *text, const wm_figures *figures)
{
    return wm_doc_printf(report->doc, "%s%s", text,
                         wm_marks(report, figures->assumes_zeros, false, false));
}

const char *wm_marked_entry(wm_report *report, const char *text, const wm_kernel_result *kernel)
{
    const wm_figures all = wm_kernel_figures(&report->result->gpu, kernel, WM_SPACE_COUNT);
    const bool gaps = wm_kernel_note(kernel, WM_NOTE_NOT_ANALYZED) != NULL;
    const bool partial = wm_kernel_note(kernel, WM_NOTE_PARTIAL) != NULL;
    return wm_doc_printf(report->doc, "%s%s", text,
                         wm_marks(report, all.assumes_zeros, gaps, partial));
}

static bool take(bool *mark)
{
    const bool was_set = *mark;
    *mark = false;
    return was_set;
}

const char *wm_next_footnote(wm_report *report)
{
    if (take(&report->marked_zeros))
        return "* Follows data that was taken to be zero. Real data can cost far more.";
    if (take(&report->marked_gaps))
        return "! Leaves out accesses that were not analyzed; see the notes.";
    if (take(&report->marked_partial))
        return "~ Covers only the part of a damaged trace that is whole.";
    return NULL;
}

void wm_add_footnotes(wm_report *report)
{
    for (const char *note = wm_next_footnote(report); note; note = wm_next_footnote(report))
        wm_doc_add(report->doc, WM_BLOCK_PARAGRAPH, "%s", note);
}

void wm_add_time_cells(wm_document *doc, uint64_t time, wm_time_unit unit, uint64_t best)
{
    wm_doc_cell(doc, wm_doc_printf(doc, "Time\n(%s)", unit.name), WM_CELL_NUMBER,
                wm_doc_decimal(doc, (double)time / unit.nanoseconds, 2));
    wm_doc_cell(doc, "vs\nbest", WM_CELL_NUMBER,
                best ? wm_doc_printf(doc, "%sx", wm_doc_decimal(doc, wm_ratio(time, best), 2))
                     : "");
}

void wm_add_bar_cell(wm_document *doc, double from, double to, uint32_t columns)
{
    wm_buffer bar = {0};
    const double first = fmin(round(from * columns), columns - 1);
    const double end = to > from ? fmax(round(to * columns), first + 1) : first;
    for (uint32_t column = 0; column < columns; column++)
        wm_buffer_repeat(&bar, column >= first && column < end ? '#' : '.', 1);
    wm_doc_cell(doc, "", WM_CELL_EXTRA, wm_doc_code(doc, wm_doc_take(doc, &bar)));
}
