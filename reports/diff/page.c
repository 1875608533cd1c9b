/* The order of a diff's report, and of the changes in it. */
#include "reports/diff/page.h"

#include <math.h>
#include <stdlib.h>

/* A terminal and a comment on a pull request have little room. */
enum { DETAILS_ELSEWHERE = 3, DETAILS_ON_A_PAGE = 10 };

static int largest_first(const void *left, const void *right)
{
    const wm_ranked_change *a = left, *b = right;
    for (size_t i = 0; i < WM_ARRAY_LEN(a->weight); i++)
        if (a->weight[i] != b->weight[i])
            return WM_COMPARE(b->weight[i], a->weight[i]);
    return WM_COMPARE(a->place, b->place);
}

static void sort_changes(wm_ranked_changes *changes)
{
    if (changes->count)
        qsort(changes->items, changes->count, sizeof *changes->items, largest_first);
}

wm_ranked_changes wm_rank_lines(wm_diff_page *page, const wm_diff_entry *entries, size_t count)
{
    wm_ranked_changes lines = {0};
    for (const wm_diff_entry *entry = entries; entry < entries + count; entry++)
        for (size_t i = 0; wm_diff_is_paired(entry) && i < entry->lines.count; i++) {
            const wm_line_pair *pair = &entry->lines.items[i];
            if (!page->has_profile && pair->kind == WM_MATCH_SAME &&
                !wm_line_differs(page->diff, pair))
                continue;
            const wm_compared all = wm_compare_line(page->diff, pair, WM_LINE_FIGURE_transactions);
            const wm_compared excess = wm_compare_line(page->diff, pair, WM_LINE_FIGURE_excess);
            const wm_ranked_change change = {
                entry, pair, {fabs(wm_change_of(&all)), fabs(wm_change_of(&excess))}, lines.count};
            page->doc->failed |= !WM_PUSH(lines, change);
        }
    sort_changes(&lines);
    return lines;
}

static void rank_entries(wm_diff_page *page)
{
    const wm_diff *diff = page->diff;
    for (size_t i = 0; i < diff->entry_count; i++) {
        const wm_diff_entry *entry = &diff->entries[i];
        if (page->has_profile ? !wm_diff_is_paired(entry) : !entry->changed)
            continue;
        const wm_comparison all = wm_compare_entry(diff, entry);
        const wm_compared *time = &all.at[WM_FIGURE_time_ns];
        /* A shape that only one sweep tried is no change in time. */
        const bool counts = wm_diff_has_totals(diff) || !isnan(time->value[0] + time->value[1]);
        const wm_ranked_change change = {
            entry, NULL, {counts ? fabs(wm_change_of(time)) : -1, entry->changed}, i};
        page->doc->failed |= !WM_PUSH(page->entries, change);
    }
    sort_changes(&page->entries);
}

static void add_details(wm_diff_page *page)
{
    wm_document *doc = page->doc;
    size_t left = doc->medium == WM_FOR_PAGE ? DETAILS_ON_A_PAGE : DETAILS_ELSEWHERE;
    for (size_t i = 0; i < page->entries.count && left; i++) {
        const wm_diff_entry *entry = page->entries.items[i].entry;
        if (!wm_diff_is_paired(entry))
            continue;
        left--;
        if (page->diff->entry_count > 1)
            wm_doc_add(doc, WM_BLOCK_HEADING, "Details of %s", wm_diff_entry_label(page, entry));
        else
            wm_doc_add(doc, WM_BLOCK_HEADING, "Details");
        const wm_comparison all = wm_compare_entry(page->diff, entry);
        wm_add_figure_table(page, &all);
        wm_add_line_table(page, entry);
    }
}

void wm_describe_diff(wm_document *doc, const wm_diff *diff)
{
    wm_diff_page page = {.doc = doc, .diff = diff, .has_profile = wm_diff_has_profile(diff)};
    for (wm_side side = 0; side < WM_SIDE_COUNT; side++)
        wm_report_open(&page.report[side], doc, diff->result[side]);
    rank_entries(&page);
    wm_doc_add(doc, WM_BLOCK_TITLE, page.has_profile ? "%s beside %s" : "From %s to %s",
               wm_doc_name(doc, diff->name[WM_BEFORE]), wm_doc_name(doc, diff->name[WM_AFTER]));
    wm_add_diff_finding(&page);
    wm_add_diff_caveats(&page);
    if (diff->changed && wm_diff_has_totals(diff)) {
        const wm_comparison totals = wm_compare_totals(diff);
        wm_doc_add(doc, WM_BLOCK_HEADING, "The whole program");
        wm_add_figure_table(&page, &totals);
    }
    if (page.entries.count && (page.has_profile ? diff->paired_count : diff->entry_count) > 1)
        wm_add_entry_table(&page);
    add_details(&page);
    wm_add_diff_provenance(&page);
    free(page.entries.items);
    for (wm_side side = 0; side < WM_SIDE_COUNT; side++)
        wm_report_close(&page.report[side]);
}
