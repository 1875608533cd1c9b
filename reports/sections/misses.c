/* Why loads missed, and the hit rate against a cache's size. */
#include "reports/svg/pictures.h"

enum { MOST_ENTRIES = 50, BAR_COLUMNS = 40 };

const char *const wm_level_names[WM_LEVEL_COUNT] = {"L1", "L2"};

static void add_split_row(wm_report *report, const wm_kernel_result *kernel, wm_cache_level level)
{
    wm_document *doc = report->doc;
    const wm_cache_misses *cache = &kernel->misses->at[level];
    wm_doc_row(doc);
    wm_doc_cell(doc, "Of", WM_CELL_NAME,
                report->result->kernels.count > 1 ? wm_kernel_label(report, kernel) : "");
    wm_doc_cell(doc, "Cache", WM_CELL_LABEL, wm_level_names[level]);
    wm_doc_cell(doc, "Size", WM_CELL_NUMBER, wm_doc_bytes(doc, (double)cache->bytes));
    wm_doc_cell(doc, "Lookups", WM_CELL_NUMBER, wm_doc_rounded(doc, cache->lookups));
    wm_doc_cell(doc, "Misses", WM_CELL_NUMBER, wm_doc_rounded(doc, wm_miss_count(cache)));
    wm_doc_cell(doc, "Cold", WM_CELL_NUMBER, wm_doc_rounded(doc, cache->cold));
    wm_doc_cell(doc, "Capacity", WM_CELL_NUMBER, wm_doc_rounded(doc, cache->capacity));
    wm_doc_cell(doc, "Conflict", WM_CELL_NUMBER, wm_doc_rounded(doc, cache->conflict));
}

void wm_add_miss_causes(wm_report *report)
{
    const wm_result *result = report->result;
    size_t count = 0;
    size_t rows = 0;
    for (size_t i = 0; i < result->kernels.count; i++) {
        const wm_kernel_result *kernel = &result->kernels.items[i];
        if (!kernel->misses || count++ >= MOST_ENTRIES)
            continue;
        if (count == 1)
            wm_doc_add(report->doc, WM_BLOCK_HEADING, "Why loads miss");
        for (wm_cache_level level = 0; level < WM_LEVEL_COUNT; level++)
            if (kernel->misses->at[level].lookups) {
                add_split_row(report, kernel, level);
                rows++;
            }
    }
    if (count)
        wm_doc_add(report->doc, WM_BLOCK_PARAGRAPH, "%s",
                   rows ? "In sectors. A cold miss is a sector's first use in that cache. A fully "
                          "associative LRU cache of the same size would also have the capacity "
                          "misses, but not the conflict misses."
                        : "No load goes through a cache.");
    wm_add_cut_notice(report, WM_MIN(count, (size_t)MOST_ENTRIES), count, "first",
                      wm_entry_noun(report));
}

static void add_curve(wm_document *doc, const wm_cache_misses *cache, const char *name)
{
    const wm_curve_point *first = cache->curve;
    const wm_curve_point *last = &cache->curve[cache->point_count - 1];
    if (wm_ratio(last->hits - first->hits, cache->lookups) < 0.001) {
        wm_doc_add(doc, WM_BLOCK_PARAGRAPH,
                   "A fully associative %s would hit %s at any size from %s to %s.", name,
                   wm_doc_percent(doc, wm_ratio(first->hits, cache->lookups)),
                   wm_doc_bytes(doc, (double)first->bytes), wm_doc_bytes(doc, (double)last->bytes));
        return;
    }
    wm_doc_add(doc, WM_BLOCK_PARAGRAPH, "Hit rate of a fully associative %s, by size:", name);
    for (const wm_curve_point *point = first; point <= last; point++) {
        const double rate = wm_ratio(point->hits, cache->lookups);
        wm_doc_row(doc);
        wm_doc_cell(doc, "Size", WM_CELL_NUMBER, wm_doc_bytes(doc, (double)point->bytes));
        wm_add_rate_cell(doc, "Hits", rate);
        wm_add_bar_cell(doc, 0, rate, BAR_COLUMNS);
        wm_doc_cell(doc, "", WM_CELL_LABEL, point->bytes == cache->bytes ? "its size here" : "");
    }
}

void wm_add_hit_curves(wm_report *report, const wm_kernel_result *kernel)
{
    for (wm_cache_level level = 0; kernel->misses && level < WM_LEVEL_COUNT; level++) {
        if (wm_has_curve(&kernel->misses->at[level]))
            add_curve(report->doc, &kernel->misses->at[level], wm_level_names[level]);
        wm_add_curve_plot(report, kernel, level);
    }
}
