/* A row for each block shape or launch, and what is not ranked. */
#include "base/index.h"
#include "reports/svg/pictures.h"

enum { MOST_ROWS = 200, MOST_LAUNCHES = 32, MOST_REASONS = 20, NAMED_PER_REASON = 12 };

static void add_config_cells(wm_report *report, const wm_kernel_result *kernel)
{
    wm_document *doc = report->doc;
    const wm_config_result *config = &kernel->config;
    wm_doc_cell(doc, "Workload", WM_CELL_NAME, wm_workload_label(report, config));
    if (report->names_vary)
        wm_doc_cell(doc, "Kernel", WM_CELL_NAME, wm_kernel_name(report, config));
    wm_doc_cell(doc, "Block", WM_CELL_LABEL,
                wm_marked_entry(report, wm_dim3_format(config->block).text, kernel));
    if (!report->result->is_sweep && report->result->kernels.count > 1)
        wm_doc_cell(doc, "Grid", WM_CELL_EXTRA,
                    wm_doc_printf(doc, "%s", wm_dim3_format(kernel->grid).text));
    for (size_t i = 0; i < report->params.count; i++) {
        const char *name = report->params.items[i].first.name;
        if (!report->params.items[i].varies)
            continue;
        const wm_param *param = wm_config_param(config, name);
        wm_doc_cell(doc, wm_term_words(report, name), WM_CELL_NUMBER,
                    param ? wm_term_words(report, wm_param_format(param).text) : "-");
    }
}

/* `best` is the time to compare with, or 0. */
static void add_row(wm_report *report, const wm_kernel_result *kernel, size_t number,
                    wm_time_unit unit, uint64_t best)
{
    wm_document *doc = report->doc;
    const wm_figures global = wm_kernel_figures(&report->result->gpu, kernel, WM_SPACE_GLOBAL);
    const wm_figures shared = wm_kernel_figures(&report->result->gpu, kernel, WM_SPACE_SHARED);
    const uint64_t time = kernel->totals.time_ns;
    wm_doc_row(doc);
    wm_doc_cell(doc, "#", WM_CELL_NUMBER, number ? wm_doc_printf(doc, "%zu", number) : "");
    add_config_cells(report, kernel);
    wm_add_per_request_cells(report, &global, &shared, WM_CELL_NUMBER);
    /* In a ranking, the bottleneck says more than these. */
    const wm_cell_kind hits = best ? WM_CELL_SPARE : WM_CELL_NUMBER;
    wm_doc_cell(doc, "L1\nhits", hits, wm_doc_percent(doc, wm_l1_hit_rate(&global)));
    wm_doc_cell(doc, "L2\nhits", hits, wm_doc_percent(doc, wm_l2_hit_rate(&global)));
    wm_doc_cell(doc, "Occupancy", WM_CELL_SPARE,
                wm_doc_percent(doc, wm_occupancy_rate(&kernel->occupancy)));
    wm_add_time_cells(doc, time, unit, best);
    wm_doc_cell(doc, "Bottleneck", best ? WM_CELL_LABEL : WM_CELL_EXTRA,
                wm_term_words(report, kernel->bottleneck));
}

static wm_time_unit time_unit(const wm_result *result)
{
    uint64_t shortest = UINT64_MAX;
    for (size_t i = 0; i < result->kernels.count; i++)
        shortest = WM_MIN(shortest, result->kernels.items[i].totals.time_ns);
    return wm_time_unit_for(shortest);
}

static void add_ranking(wm_report *report)
{
    const wm_kernel_list *ranked = &report->ranked;
    const size_t shown = WM_MIN(ranked->count, (size_t)MOST_ROWS);
    const wm_time_unit unit = time_unit(report->result);
    wm_doc_add(report->doc, WM_BLOCK_HEADING, "%s, fastest first",
               report->workloads_vary || report->gpus.count > 1 ? "Configurations"
                                                                : "Block shapes");
    wm_add_heat_map(report);
    for (size_t i = 0, rank = 1; i < shown; i++) {
        if (!wm_times_tie(&report->result->gpu, ranked->items[0], ranked->items[i]) &&
            ranked->items[i]->totals.time_ns != ranked->items[rank - 1]->totals.time_ns)
            rank = i + 1;
        add_row(report, ranked->items[i], rank, unit, ranked->items[0]->totals.time_ns);
    }
    wm_add_footnotes(report);
    wm_add_cut_notice(report, shown, ranked->count, "fastest", wm_entry_noun(report));
}

static void add_launches(wm_report *report)
{
    const wm_result *result = report->result;
    const bool several = result->kernels.count > 1;
    const wm_time_unit unit = time_unit(result);
    if (result->kernels.count > MOST_LAUNCHES)
        return;
    if (several)
        wm_doc_add(report->doc, WM_BLOCK_HEADING, "Launches");
    for (size_t i = 0; i < result->kernels.count; i++) {
        const wm_kernel_result *kernel = &result->kernels.items[i];
        const uint64_t number = wm_launch_number(result, kernel);
        add_row(report, kernel, several || number > 1 ? number : 0, unit, 0);
    }
    wm_add_footnotes(report);
}

/* Configurations, gathered by the reason why they are not ranked. */
typedef struct {
    wm_index index;
    const char *reasons[MOST_REASONS];
    wm_series configs[MOST_REASONS];
} reason_list;

static void add_to_reason(wm_report *report, reason_list *list, const char *reason,
                          const wm_config_result *config)
{
    size_t at = 0;
    wm_index_key_text(&list->index, reason);
    report->doc->failed |= !wm_index_find(&list->index, &at);
    if (report->doc->failed || at >= MOST_REASONS)
        return;
    list->reasons[at] = reason;
    list->configs[at].limit = NAMED_PER_REASON;
    wm_series_add(report, &list->configs[at], config);
}

static void finish_reasons(wm_report *report, reason_list *list)
{
    size_t shown = 0;
    for (; shown < MOST_REASONS && list->reasons[shown]; shown++)
        wm_doc_add(report->doc, WM_BLOCK_ITEM, "%s: %s",
                   wm_series_text(report->doc, &list->configs[shown]),
                   wm_sentence_words(report, list->reasons[shown]));
    wm_add_cut_notice(report, shown, list->index.count, "first", "reason");
    wm_index_free(&list->index);
}

static void add_incomplete(wm_report *report)
{
    const wm_kernel_list *incomplete = &report->incomplete;
    const size_t shown = WM_MIN(incomplete->count, (size_t)MOST_ROWS);
    const wm_time_unit unit = time_unit(report->result);
    wm_doc_add(report->doc, WM_BLOCK_HEADING, "Incomplete, and not ranked");
    wm_doc_add(report->doc, WM_BLOCK_PARAGRAPH,
               "These leave part of the work undone, so their times cannot be compared.");
    reason_list list = {0};
    for (size_t i = 0; i < incomplete->count; i++)
        add_to_reason(report, &list, wm_kernel_incomplete(incomplete->items[i]),
                      &incomplete->items[i]->config);
    finish_reasons(report, &list);
    for (size_t i = 0; i < shown; i++)
        add_row(report, incomplete->items[i], 0, unit, 0);
    wm_add_footnotes(report);
    wm_add_cut_notice(report, shown, incomplete->count, "first", wm_entry_noun(report));
}

static void add_skipped(wm_report *report)
{
    const wm_result *result = report->result;
    wm_doc_add(report->doc, WM_BLOCK_HEADING, "Could not launch");
    reason_list list = {0};
    for (size_t i = 0; i < result->skipped.count; i++)
        add_to_reason(report, &list, result->skipped.items[i].reason,
                      &result->skipped.items[i].config);
    finish_reasons(report, &list);
}

void wm_add_overview(wm_report *report)
{
    if (!report->result->is_sweep)
        add_launches(report);
    if (report->ranked.count)
        add_ranking(report);
    if (report->result->is_sweep && report->incomplete.count)
        add_incomplete(report);
    if (report->result->skipped.count)
        add_skipped(report);
}
