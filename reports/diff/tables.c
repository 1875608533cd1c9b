/* The tables of a diff: by figure, by entry and by line. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "reports/diff/page.h"

enum { MOST_ENTRY_ROWS = 50, MOST_LINE_ROWS = 30, SOURCE_WIDTH = 160 };

static bool is_headline(wm_figure figure)
{
    return figure == WM_FIGURE_time_ns || figure == WM_FIGURE_global_sectors ||
           figure == WM_FIGURE_global_excess_sectors || figure == WM_FIGURE_shared_wavefronts ||
           figure == WM_FIGURE_shared_bank_conflicts || figure == WM_FIGURE_l2_read_sectors ||
           figure == WM_FIGURE_l2_write_sectors || figure == WM_FIGURE_dram_read_sectors ||
           figure == WM_FIGURE_occupancy_rate;
}

static bool is_worth_a_row(const wm_diff_page *page, const wm_compared *one, wm_figure figure)
{
    const double before = one->value[WM_BEFORE], after = one->value[WM_AFTER];
    if (page->has_profile)
        return !isnan(before + after) && (before > 0 || after > 0 || is_headline(figure));
    return one->differs || (is_headline(figure) && before > 0);
}

static const char *grade_words(wm_diff_page *page, const wm_compared *one)
{
    const bool is_loose = one->formula && one->formula->is_loose;
    page->marked_loose |= is_loose;
    return one->info.grade == WM_EXACT && is_loose ? "exact^" : wm_grade_names[one->info.grade];
}

static const char *metric_words(wm_document *doc, const wm_compared *one)
{
    wm_buffer formula = {0};
    if (one->formula && doc->medium != WM_FOR_TERMINAL)
        wm_add_metric_formula(&formula, one->formula);
    return wm_doc_code(doc, wm_doc_take(doc, &formula));
}

void wm_add_figure_table(wm_diff_page *page, const wm_comparison *all)
{
    wm_document *doc = page->doc;
    for (wm_figure figure = 0; figure < WM_FIGURE_COUNT; figure++) {
        const wm_compared *one = &all->at[figure];
        if (!is_worth_a_row(page, one, figure))
            continue;
        wm_doc_row(doc);
        wm_doc_cell(doc, "Figure", WM_CELL_LABEL, one->info.label);
        for (wm_side side = 0; side < WM_SIDE_COUNT; side++)
            wm_doc_cell(doc, wm_side_title(page, side), WM_CELL_NUMBER,
                        wm_value_words(doc, one, side));
        wm_doc_cell(doc, page->has_profile ? "Error" : "Change", WM_CELL_NUMBER,
                    wm_change_words(doc, one));
        wm_doc_cell(doc, "Grade", WM_CELL_LABEL, grade_words(page, one));
        wm_doc_cell(doc, "Metric", WM_CELL_EXTRA, metric_words(doc, one));
    }
    if (page->marked_loose)
        wm_doc_add(doc, WM_BLOCK_PARAGRAPH,
                   "^ The counter takes in other traffic too, so the two need not agree.");
    page->marked_loose = false;
}

static const char *entry_state(const wm_diff_page *page, const wm_diff_entry *entry)
{
    if (!page->has_profile)
        return wm_diff_is_paired(entry) ? "" : wm_entry_status(entry);
    return entry->changed ? "disagrees" : "";
}

static void add_entry_row(wm_diff_page *page, const wm_diff_entry *entry)
{
    wm_document *doc = page->doc;
    const wm_comparison all = wm_compare_entry(page->diff, entry);
    const wm_compared *time = &all.at[WM_FIGURE_time_ns];
    const wm_side named = wm_naming_side(page, entry);
    wm_report *report = &page->report[named];
    const wm_kernel_result *kernel = entry->pair.entry[named];
    const bool is_sweep = report->result->is_sweep;
    wm_doc_row(doc);
    wm_doc_cell(doc, is_sweep ? "Block" : "Launch", WM_CELL_NAME,
                is_sweep
                    ? wm_config_label(report, &kernel->config, WM_VARYING_PARAMS)
                    : wm_doc_printf(doc, "%" PRIu64 " %s", wm_launch_number(report->result, kernel),
                                    wm_kernel_name(report, &kernel->config)));
    for (wm_side side = 0; side < WM_SIDE_COUNT; side++)
        wm_doc_cell(doc, wm_doc_printf(doc, "Time\n%s", wm_side_key(page->diff, side)),
                    WM_CELL_NUMBER, wm_value_words(doc, time, side));
    wm_doc_cell(doc, page->has_profile ? "Error" : "Change", WM_CELL_NUMBER,
                wm_change_words(doc, time));
    wm_doc_cell(doc, "Global\nsectors", WM_CELL_NUMBER,
                wm_change_words(doc, &all.at[WM_FIGURE_global_sectors]));
    wm_doc_cell(doc, "Shared\nwavefronts", WM_CELL_NUMBER,
                wm_change_words(doc, &all.at[WM_FIGURE_shared_wavefronts]));
    wm_doc_cell(doc, "Occupancy", WM_CELL_SPARE,
                wm_change_words(doc, &all.at[WM_FIGURE_occupancy_rate]));
    wm_doc_cell(doc, "State", WM_CELL_LABEL, entry_state(page, entry));
}

void wm_add_entry_table(wm_diff_page *page)
{
    const size_t shown = WM_MIN(page->entries.count, MOST_ENTRY_ROWS);
    const char *noun = wm_diff_entry_noun(page);
    wm_doc_add(page->doc, WM_BLOCK_PARAGRAPH,
               "By %s, the largest %s in time first. Time is modelled, and the rest exact:", noun,
               page->has_profile ? "difference" : "change");
    for (size_t i = 0; i < shown; i++)
        add_entry_row(page, page->entries.items[i].entry);
    wm_add_cut_notice(&page->report[WM_AFTER], shown, page->entries.count, "first", noun);
}

/* The file is named unless it is that of the table's first row. */
static const char *place_words(wm_diff_page *page, const wm_line_pair *pair, const char *main_file)
{
    const wm_site_result *site = wm_line_site(pair);
    const wm_access_line *before = pair->line[WM_BEFORE];
    if (!site->line)
        return wm_doc_name(page->doc, site->id);
    const char *file = wm_file_name(site->file);
    if (strcmp(file, wm_file_name(main_file)) != 0)
        return wm_doc_name(page->doc, wm_doc_printf(page->doc, "%s:%u", file, site->line));
    return before && before->sites[0]->line && before->sites[0]->line != site->line
               ? wm_doc_printf(page->doc, "%u -> %u", before->sites[0]->line, site->line)
               : wm_doc_printf(page->doc, "%u", site->line);
}

static void add_measured_cells(wm_diff_page *page, const wm_line_pair *pair)
{
    static const wm_line_figure shown[] = {WM_LINE_FIGURE_transactions,
                                           WM_LINE_FIGURE_ideal_transactions};
    wm_document *doc = page->doc;
    for (size_t i = 0; i < WM_ARRAY_LEN(shown); i++) {
        const wm_compared one = wm_compare_line(page->diff, pair, shown[i]);
        for (wm_side side = 0; side < WM_SIDE_COUNT; side++)
            wm_doc_cell(doc,
                        wm_doc_printf(doc, "%s\n%s", one.info.label, wm_side_key(page->diff, side)),
                        WM_CELL_NUMBER, wm_value_words(doc, &one, side));
    }
    wm_doc_cell(doc, "State", WM_CELL_LABEL, wm_line_differs(page->diff, pair) ? "disagrees" : "");
}

static void add_changed_cells(wm_diff_page *page, const wm_line_pair *pair)
{
    static const wm_line_figure shown[] = {
        WM_LINE_FIGURE_requests,        WM_LINE_FIGURE_transactions_per_request,
        WM_LINE_FIGURE_transactions,    WM_LINE_FIGURE_excess,
        WM_LINE_FIGURE_bytes_requested, WM_LINE_FIGURE_l1_hit_rate,
        WM_LINE_FIGURE_l2_hit_rate};
    wm_document *doc = page->doc;
    const bool has_both = pair->line[WM_BEFORE] && pair->line[WM_AFTER];
    const bool requests_differ = wm_compare_line(page->diff, pair, WM_LINE_FIGURE_requests).differs;
    wm_doc_cell(doc, "Buffer", WM_CELL_NAME, wm_doc_name(doc, wm_line_site(pair)->array));
    wm_doc_cell(doc, "State", WM_CELL_LABEL,
                pair->kind == WM_MATCH_SAME ? "" : wm_line_status(page->diff, pair));
    for (size_t i = 0; i < WM_ARRAY_LEN(shown); i++) {
        const wm_compared one = wm_compare_line(page->diff, pair, shown[i]);
        const bool is_spare = shown[i] >= WM_LINE_FIGURE_bytes_requested;
        const bool is_news = has_both && one.differs &&
                             !(shown[i] == WM_LINE_FIGURE_bytes_requested && requests_differ);
        if (shown[i] == WM_LINE_FIGURE_transactions || shown[i] == WM_LINE_FIGURE_excess)
            wm_doc_cell(doc, one.info.label, WM_CELL_NUMBER,
                        wm_signed_count(doc, wm_change_of(&one)));
        else
            wm_doc_cell(doc, one.info.label, is_spare ? WM_CELL_SPARE : WM_CELL_NUMBER,
                        !is_spare || is_news ? wm_both_values(doc, &one) : "");
    }
}

/* *above is the place of the row above, which need not be given again. */
static void add_line_row(wm_diff_page *page, const wm_line_pair *pair, const char *main_file,
                         const char **above)
{
    wm_document *doc = page->doc;
    wm_report *report = &page->report[WM_AFTER];
    bool zeros = false;
    for (wm_side side = 0; side < WM_SIDE_COUNT; side++)
        zeros |= pair->line[side] && pair->line[side]->figures.assumes_zeros;
    wm_doc_row(doc);
    const char *place = place_words(page, pair, main_file);
    const char *code = wm_source_words(report, wm_line_site(pair)->text, SOURCE_WIDTH);
    const char *both = wm_doc_printf(doc, "%s %s", place, code);
    const bool repeats = strcmp(both, *above) == 0;
    *above = both;
    wm_doc_cell(doc, "Line", WM_CELL_NAME, repeats ? "" : place);
    wm_doc_cell(doc, "Source", WM_CELL_SOURCE, repeats ? "" : wm_doc_code(doc, code));
    wm_doc_cell(doc, "Access", WM_CELL_LABEL,
                wm_doc_printf(doc, "%s%s", wm_diff_access_label(page, pair),
                              wm_marks(report, zeros, false, false)));
    (page->has_profile ? add_measured_cells : add_changed_cells)(page, pair);
}

void wm_add_line_table(wm_diff_page *page, const wm_diff_entry *entry)
{
    wm_document *doc = page->doc;
    wm_ranked_changes lines = wm_rank_lines(page, entry, 1);
    const size_t shown = WM_MIN(lines.count, MOST_LINE_ROWS);
    const char *file = shown ? wm_line_site(lines.items[0].line)->file : "";
    if (shown)
        wm_doc_add(
            doc, WM_BLOCK_PARAGRAPH, "By line%s%s, the largest %s first:", *file ? " of " : "",
            wm_doc_name(doc, wm_file_name(file)), page->has_profile ? "difference" : "change");
    const char *above = "";
    for (size_t i = 0; i < shown; i++)
        add_line_row(page, lines.items[i].line, file, &above);
    wm_add_footnotes(&page->report[WM_AFTER]);
    wm_add_cut_notice(&page->report[WM_AFTER], shown, lines.count, "first", "row");
    const size_t same = entry->lines.count - lines.count;
    if (same)
        wm_doc_add(doc, WM_BLOCK_PARAGRAPH, "%s %s%s did not change.", wm_doc_count(doc, same),
                   shown ? "other " : "", same == 1 ? "access" : "accesses");
    if (page->has_profile && !shown && entry->pair.entry[WM_AFTER]->site_count)
        wm_doc_add(doc, WM_BLOCK_PARAGRAPH,
                   "No row of the source page is one of ours. For lines, profile the same source, "
                   "built with %s, and export with %s.",
                   wm_doc_code(doc, "-lineinfo"), wm_doc_code(doc, "--print-source cuda,sass"));
    free(lines.items);
}
