/* What a diff opens with: the change that matters most. */
#include <math.h>
#include <stdlib.h>

#include "reports/diff/page.h"

enum { NAMED_FIGURES = 3 };

static const char *time_sentence(wm_diff_page *page, const char *subject, const wm_compared *time)
{
    wm_document *doc = page->doc;
    const double before = time->value[WM_BEFORE], after = time->value[WM_AFTER];
    if (isnan(before + after))
        return "";
    if (!time->differs)
        return wm_doc_printf(doc, "%s stays at %s.", subject, wm_value_words(doc, time, WM_AFTER));
    const double slower = fmax(before, after), faster = fmax(fmin(before, after), 1);
    const bool ties =
        100 * (slower - faster) <= faster * page->diff->result[WM_AFTER]->gpu.tie_percent;
    const char *verdict = ties ? "too close for the model to tell apart"
                               : wm_doc_printf(doc, WM_STRONG("%s times as %s"),
                                               wm_doc_decimal(doc, slower / faster, 2),
                                               after < before ? "fast" : "long");
    return wm_doc_printf(doc, "%s goes from %s to %s: %s.", subject,
                         wm_value_words(doc, time, WM_BEFORE), wm_value_words(doc, time, WM_AFTER),
                         verdict);
}

/* A sweep's entries are fastest first, and those that leave work undone last. */
static const char *best_sentence(wm_diff_page *page)
{
    const char *words[WM_SIDE_COUNT];
    for (wm_side side = 0; side < WM_SIDE_COUNT; side++) {
        const wm_result *result = page->diff->result[side];
        if (!result->kernels.count || (!result->is_sweep && result->kernels.count > 1) ||
            wm_kernel_incomplete(result->kernels.items))
            return "";
        const wm_kernel_result *best = result->kernels.items;
        words[side] =
            wm_doc_printf(page->doc, "%s at %s",
                          wm_config_label(&page->report[side], &best->config, WM_VARYING_PARAMS),
                          wm_doc_time(page->doc, best->totals.time_ns));
    }
    return wm_doc_printf(page->doc,
                         "By modelled time, the best was %s, and is now " WM_STRONG("%s") ".",
                         words[WM_BEFORE], words[WM_AFTER]);
}

static void add_time_finding(wm_diff_page *page)
{
    const wm_diff *diff = page->diff;
    wm_document *doc = page->doc;
    const bool is_sweep = diff->entry_count > 1 && !wm_diff_has_totals(diff);
    const wm_comparison all =
        wm_diff_has_totals(diff) ? wm_compare_totals(diff) : wm_compare_entry(diff, diff->entries);
    const char *sentence =
        is_sweep ? best_sentence(page)
                 : time_sentence(page, "The modelled time", &all.at[WM_FIGURE_time_ns]);
    if (diff->entry_count > 1) {
        size_t added = 0, changed = 0;
        for (const wm_diff_entry *e = diff->entries; e < diff->entries + diff->entry_count; e++) {
            added += !e->pair.entry[WM_BEFORE];
            changed += wm_diff_is_paired(e) && e->changed;
        }
        const size_t removed = diff->entry_count - diff->paired_count - added;
        sentence = wm_doc_printf(
            doc, "%s%sOf %s on both sides, %s changed%s.", sentence, *sentence ? " " : "",
            wm_doc_counted(doc, diff->paired_count, wm_diff_entry_noun(page)),
            wm_doc_count(doc, changed),
            added || removed ? wm_doc_printf(doc, "; %s added and %s removed",
                                             wm_doc_count(doc, added), wm_doc_count(doc, removed))
                             : "");
    }
    if (*sentence)
        wm_doc_add(doc, WM_BLOCK_PARAGRAPH, "%s", sentence);
}

static const char *cost_words(wm_diff_page *page, const wm_line_pair *pair)
{
    wm_document *doc = page->doc;
    const wm_site_result *site = wm_line_site(pair);
    const char *unit =
        wm_term_words(&page->report[WM_AFTER],
                      wm_transaction_name(&page->diff->result[WM_AFTER]->gpu, site->space));
    const wm_compared each =
        wm_compare_line(page->diff, pair, WM_LINE_FIGURE_transactions_per_request);
    const wm_compared all = wm_compare_line(page->diff, pair, WM_LINE_FIGURE_transactions);
    if (pair->kind == WM_MATCH_ADDED)
        return wm_doc_printf(doc, "is new, and takes %s %ss, %s per request",
                             wm_value_words(doc, &all, WM_AFTER), unit,
                             wm_value_words(doc, &each, WM_AFTER));
    if (pair->kind == WM_MATCH_REMOVED)
        return wm_doc_printf(doc, "is gone; it took %s %ss, %s per request",
                             wm_value_words(doc, &all, WM_BEFORE), unit,
                             wm_value_words(doc, &each, WM_BEFORE));
    const char *now = each.differs ? wm_doc_printf(doc, "goes from %s to %s %ss per request",
                                                   wm_value_words(doc, &each, WM_BEFORE),
                                                   wm_value_words(doc, &each, WM_AFTER), unit)
                                   : wm_doc_printf(doc, "stays at %s %ss per request",
                                                   wm_value_words(doc, &each, WM_AFTER), unit);
    return wm_doc_printf(doc, "%s, and %s %s to %s in all", now,
                         each.differs ? "from" : "goes from", wm_value_words(doc, &all, WM_BEFORE),
                         wm_value_words(doc, &all, WM_AFTER));
}

static void add_line_finding(wm_diff_page *page, const wm_ranked_change *top)
{
    wm_document *doc = page->doc;
    const wm_line_pair *pair = top->line;
    const wm_site_result *site = wm_line_site(pair);
    wm_doc_add(doc, WM_BLOCK_PARAGRAPH, "The largest change is the %s%s%s at %s%s%s. It %s%s",
               wm_diff_access_label(page, pair), *site->array ? " of " : "",
               wm_doc_name(doc, site->array), wm_site_label(&page->report[WM_AFTER], site),
               page->diff->entry_count > 1 ? ", in " : "",
               page->diff->entry_count > 1 ? wm_diff_entry_label(page, top->entry) : "",
               cost_words(page, pair), *site->text ? ":" : ".");
    wm_add_source_line(&page->report[WM_AFTER], site);
    if (pair->kind == WM_MATCH_EDITED && *pair->line[WM_BEFORE]->code) {
        wm_doc_add(doc, WM_BLOCK_PARAGRAPH, "Before, that line was:");
        wm_add_source_line(&page->report[WM_AFTER], pair->line[WM_BEFORE]->sites[0]);
    }
}

static void add_result_finding(wm_diff_page *page)
{
    const wm_diff *diff = page->diff;
    wm_ranked_changes lines = wm_rank_lines(page, diff->entries, diff->entry_count);
    if (!diff->changed)
        wm_doc_add(page->doc, WM_BLOCK_PARAGRAPH,
                   WM_STRONG("Nothing changed") ": every figure is the same, in %s%s.",
                   wm_doc_counted(page->doc, diff->entry_count, wm_diff_entry_noun(page)),
                   lines.count ? ", though some source was edited" : "");
    else
        add_time_finding(page);
    if (lines.count && lines.items[0].weight[0] > 0)
        add_line_finding(page, &lines.items[0]);
    else if (diff->changed && diff->paired_count)
        wm_doc_add(page->doc, WM_BLOCK_PARAGRAPH, "No line's transactions changed.");
    free(lines.items);
}

static const char *measured_time_sentence(wm_diff_page *page)
{
    wm_compared sum = {.info = wm_describe_figure(WM_FIGURE_time_ns)};
    for (size_t i = 0; i < page->entries.count; i++) {
        const wm_compared time =
            wm_compare_entry(page->diff, page->entries.items[i].entry).at[WM_FIGURE_time_ns];
        for (wm_side side = 0; time.formula && side < WM_SIDE_COUNT; side++)
            sum.value[side] += time.value[side];
    }
    if (sum.value[WM_AFTER] == 0)
        return "";
    const double error = sum.value[WM_BEFORE] / sum.value[WM_AFTER] - 1;
    return wm_doc_printf(page->doc, " The modelled time%s is %s, which is %s %s the measured %s.",
                         page->entries.count > 1 ? " of all launches" : "",
                         wm_value_words(page->doc, &sum, WM_BEFORE),
                         wm_doc_percent(page->doc, fabs(error)), error < 0 ? "under" : "over",
                         wm_value_words(page->doc, &sum, WM_AFTER));
}

static void add_profile_finding(wm_diff_page *page)
{
    wm_document *doc = page->doc;
    size_t compared = 0, wrong = 0;
    bool named[WM_FIGURE_COUNT] = {0};
    wm_series series = {.limit = NAMED_FIGURES};
    for (size_t i = 0; i < page->entries.count; i++) {
        const wm_diff_entry *entry = page->entries.items[i].entry;
        const wm_comparison all = wm_compare_entry(page->diff, entry);
        for (wm_figure figure = 0; figure < WM_FIGURE_COUNT; figure++) {
            const wm_compared *one = &all.at[figure];
            compared += one->formula && !one->formula->is_loose && one->info.grade == WM_EXACT &&
                        !isnan(one->value[WM_BEFORE]);
            wrong += wm_disagrees(one);
            if (wm_disagrees(one) && !named[figure])
                wm_series_add_text(doc, &series, wm_doc_code(doc, one->info.key));
            named[figure] |= wm_disagrees(one);
        }
    }
    const char *verdict =
        !compared ? "The export has no metric for an exact figure."
        : wrong
            ? wm_doc_printf(doc, WM_STRONG("%s of %s") " %s with the measurement: %s.",
                            wm_doc_count(doc, wrong), wm_doc_counted(doc, compared, "exact figure"),
                            wrong == 1 ? "disagrees" : "disagree", wm_series_text(doc, &series))
            : wm_doc_printf(
                  doc,
                  WM_STRONG("No exact figure disagrees") " with the measurement, of %s compared%s.",
                  wm_doc_count(doc, compared), page->diff->changed ? ", but some lines do" : "");
    wm_doc_add(doc, WM_BLOCK_PARAGRAPH, "%s%s", verdict, measured_time_sentence(page));
}

void wm_add_diff_finding(wm_diff_page *page)
{
    (page->has_profile ? add_profile_finding : add_result_finding)(page);
}
