/* One launch: its resources, its lines, its arrays and its traffic. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/mangled.h"
#include "reports/sections/sections.h"

enum { MOST_ROWS = 40, SOURCE_WIDTH = 80, FULL_NAME_WIDTH = 86, SECTOR_BYTES = 32 };

static const char *limit_words(wm_report *report, const char *limit)
{
    static const char *const spelled_out[][2] = {
        {"warps", "warp slots"}, {"blocks", "block slots"}, {"shared", "shared memory"}};
    for (size_t i = 0; i < WM_ARRAY_LEN(spelled_out); i++)
        if (strcmp(limit, spelled_out[i][0]) == 0)
            return spelled_out[i][1];
    return wm_term_words(report, limit);
}

static void add_resources(wm_report *report, const wm_kernel_result *kernel)
{
    wm_document *doc = report->doc;
    const wm_occupancy_result *occupancy = &kernel->occupancy;
    const char *params = wm_params_label(report, &kernel->config, false);
    const char *name = kernel->config.name;
    if (wm_plain_name(name).start != name)
        wm_doc_add(doc, WM_BLOCK_ITEM, "Mangled as %s",
                   wm_doc_code(doc, wm_doc_words(doc, name, FULL_NAME_WIDTH, WM_CUT_MIDDLE)));
    wm_doc_add(doc, WM_BLOCK_ITEM, "Grid %s, block %s: %s of %s%s%s.",
               wm_dim3_format(kernel->grid).text, wm_dim3_format(kernel->config.block).text,
               wm_doc_counted(doc, wm_dim3_volume(kernel->grid), "block"),
               wm_doc_counted(doc, wm_dim3_volume(kernel->config.block), "thread"),
               *params ? ", with " : "", params);
    wm_doc_add(doc, WM_BLOCK_ITEM, "%s a thread, and %s shared memory%s. That leaves %s of L1.",
               wm_doc_counted(doc, kernel->registers, "register"),
               kernel->shared_bytes
                   ? wm_doc_printf(doc, "%s of", wm_doc_bytes(doc, kernel->shared_bytes))
                   : "no",
               kernel->shared_bytes ? " a block" : "", wm_doc_bytes(doc, occupancy->l1_bytes));
    wm_doc_add(doc, WM_BLOCK_ITEM, "Occupancy %s: an SM holds %s, or %u of %u warps%s%s.",
               wm_doc_percent(doc, wm_occupancy_rate(occupancy)),
               wm_doc_counted(doc, occupancy->blocks_per_sm, "block"), occupancy->warps_per_sm,
               occupancy->max_warps_per_sm, *occupancy->limit ? ", limited by " : "",
               limit_words(report, occupancy->limit));
}

static const char *rate_or_blank(wm_document *doc, double rate)
{
    return isnan(rate) ? "" : wm_doc_percent(doc, rate);
}

static void add_figure_cells(wm_document *doc, const wm_figures *figures)
{
    wm_doc_cell(doc, "Requests", WM_CELL_NUMBER, wm_doc_count(doc, figures->counts.requests));
    wm_doc_cell(doc, "Transactions\n/request", WM_CELL_NUMBER,
                wm_doc_decimal(doc, wm_transactions_per_request(figures), 2));
    wm_doc_cell(doc, "Ideal", WM_CELL_NUMBER,
                wm_doc_decimal(doc, wm_ideal_per_request(figures), 2));
    wm_doc_cell(doc, "L1\nhits", WM_CELL_NUMBER, rate_or_blank(doc, wm_l1_hit_rate(figures)));
    wm_doc_cell(doc, "L2\nhits", WM_CELL_NUMBER, rate_or_blank(doc, wm_l2_hit_rate(figures)));
}

/* Returns how many of the groups to show. If not all, the worst now come first. */
static size_t make_rows(wm_report *report, const wm_kernel_result *kernel, wm_grouping grouping,
                        wm_groups *groups)
{
    report->doc->failed |= !wm_group_sites(&report->result->gpu, kernel, 1, grouping, groups);
    if (groups->count > MOST_ROWS)
        wm_sort_worst_first(groups);
    return WM_MIN(groups->count, (size_t)MOST_ROWS);
}

static void add_lines(wm_report *report, const wm_kernel_result *kernel)
{
    wm_document *doc = report->doc;
    wm_groups rows = {0};
    const size_t shown = make_rows(report, kernel, WM_BY_ACCESS, &rows);
    bool any_line = false;
    bool one_file = true;
    for (size_t i = 0; i < shown; i++) {
        const wm_site_result *site = rows.items[i].site;
        any_line |= site->line != 0;
        one_file &= site->line && strcmp(site->file, rows.items[0].site->file) == 0;
    }
    if (shown && one_file)
        wm_doc_add(doc, WM_BLOCK_PARAGRAPH,
                   "By line of %s:", wm_doc_name(doc, rows.items[0].site->file));
    else if (shown)
        wm_doc_add(doc, WM_BLOCK_PARAGRAPH, "By %s:", any_line ? "line" : "site");

    for (size_t i = 0; i < shown; i++) {
        const wm_site_result *site = rows.items[i].site;
        const bool repeats = i && wm_on_same_line(&rows.items[i], &rows.items[i - 1]);
        wm_doc_row(doc);
        if (one_file)
            wm_doc_cell(doc, "Line", WM_CELL_NUMBER, wm_doc_printf(doc, "%u", site->line));
        else
            wm_doc_cell(doc, any_line ? "Line" : "Site", WM_CELL_NAME, wm_site_label(report, site));
        wm_doc_cell(doc, "Access", WM_CELL_LABEL, wm_access_label(report, site));
        wm_doc_cell(doc, "Array", WM_CELL_NAME, wm_doc_name(doc, site->array));
        add_figure_cells(doc, &rows.items[i].figures);
        wm_doc_cell(doc, "Source", WM_CELL_SOURCE,
                    repeats ? "" : wm_doc_code(doc, wm_source_words(report, site, SOURCE_WIDTH)));
    }
    wm_add_cut_notice(report, shown, rows.count, "worst", "row");
    free(rows.items);
}

static void add_arrays(wm_report *report, const wm_kernel_result *kernel)
{
    wm_document *doc = report->doc;
    bool any_name = false;
    for (size_t i = 0; i < kernel->site_count; i++)
        any_name |= *kernel->sites[i].array != '\0';
    if (!any_name)
        return;
    wm_groups rows = {0};
    const size_t shown = make_rows(report, kernel, WM_BY_ARRAY, &rows);
    wm_doc_add(doc, WM_BLOCK_PARAGRAPH, "By array:");
    for (size_t i = 0; i < shown; i++) {
        const wm_site_result *site = rows.items[i].site;
        const wm_figures *figures = &rows.items[i].figures;
        wm_doc_row(doc);
        wm_doc_cell(doc, "Array", WM_CELL_NAME,
                    *site->array ? wm_doc_name(doc, site->array) : "(unnamed)");
        wm_doc_cell(doc, "Space", WM_CELL_LABEL, wm_space_names[site->space]);
        add_figure_cells(doc, figures);
        wm_doc_cell(doc, "Bytes\nrequested", WM_CELL_NUMBER,
                    wm_doc_bytes(doc, (double)figures->bytes_requested));
        wm_doc_cell(doc, "Bytes\nmoved", WM_CELL_NUMBER,
                    wm_doc_bytes(doc, (double)figures->bytes_moved));
    }
    wm_add_cut_notice(report, shown, rows.count, "worst", "array");
    free(rows.items);
}

/* Its traffic is in sectors. */
typedef struct {
    const char *name;
    double read, written, atomic;
    double hit_rate;
} memory_level;

static void add_traffic(wm_report *report, const wm_kernel_result *kernel)
{
    wm_document *doc = report->doc;
    const wm_totals *t = &kernel->totals;
    const wm_figures all = wm_kernel_figures(&report->result->gpu, kernel, WM_SPACE_COUNT);
    const memory_level levels[] = {
        {"L1", (double)t->global_load_sectors + (double)t->local_load_sectors,
         (double)t->global_store_sectors + (double)t->local_store_sectors,
         (double)t->global_atomic_sectors, wm_l1_hit_rate(&all)},
        {"L2", (double)t->l2_read_sectors, (double)t->l2_write_sectors,
         (double)t->l2_atomic_sectors, wm_ratio(t->l2_read_hits, t->l2_read_sectors)},
        {"DRAM", (double)t->dram_read_sectors, (double)t->dram_write_sectors, 0, NAN}};
    if (levels[0].read + levels[0].written + levels[0].atomic + levels[1].read == 0)
        return;
    wm_doc_add(doc, WM_BLOCK_PARAGRAPH, "Traffic that reaches each level:");
    for (size_t i = 0; i < WM_ARRAY_LEN(levels); i++) {
        const memory_level *level = &levels[i];
        wm_doc_row(doc);
        wm_doc_cell(doc, "Level", WM_CELL_LABEL, level->name);
        wm_doc_cell(doc, "Read", WM_CELL_NUMBER, wm_doc_bytes(doc, level->read * SECTOR_BYTES));
        wm_doc_cell(doc, "Read hits", WM_CELL_NUMBER, rate_or_blank(doc, level->hit_rate));
        wm_doc_cell(doc, "Written", WM_CELL_NUMBER,
                    wm_doc_bytes(doc, level->written * SECTOR_BYTES));
        wm_doc_cell(doc, "Atomic", WM_CELL_NUMBER,
                    level->atomic > 0 ? wm_doc_bytes(doc, level->atomic * SECTOR_BYTES) : "");
    }
}

void wm_add_details(wm_report *report, const wm_kernel_result *kernel)
{
    if (report->result->is_sweep || report->result->kernels.count > 1)
        wm_doc_add(report->doc, WM_BLOCK_HEADING, "Details of %s", wm_kernel_label(report, kernel));
    else
        wm_doc_add(report->doc, WM_BLOCK_HEADING, "Details");
    add_resources(report, kernel);
    add_lines(report, kernel);
    add_arrays(report, kernel);
    add_traffic(report, kernel);
}
