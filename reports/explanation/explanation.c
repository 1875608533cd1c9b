#include "reports/explanation/explanation.h"

#include <stdlib.h>
#include <string.h>

#include "reports/explanation/cause_words.h"
#include "reports/explanation/drawing.h"
#include "reports/explanation/request_words.h"

enum { ROWS_ALONE = 64, ROWS_IN_PAGE = 16, ROWS_IN_COMMENT = 8 };
enum { OTHER_SITES = 8, SOURCE_WIDTH = 200 };

/* An instruction's name stays as it is spelled. */
static const char *capitalized(wm_document *doc, const char *words)
{
    if (strncmp(words + 2, "matrix", strlen("matrix")) == 0)
        return words;
    return wm_doc_capitalized(doc, words);
}

/* A picture may be passed on by itself, so it says what it shows. */
static void add_figure(wm_report *report, const wm_kernel_result *kernel,
                       const wm_site_result *site, const wm_request_map *map, size_t most_rows)
{
    static const char *const names[] = {[WM_MAP_LINES] = "sector-map",
                                        [WM_MAP_BANKS] = "bank-map",
                                        [WM_MAP_ADDRESSES] = "constant-map"};
    wm_document *doc = report->doc;
    const char *heading =
        wm_doc_printf(doc, "%s: %s", capitalized(doc, wm_site_subject(report, site)),
                      wm_request_cost_words(report, site->worst));
    wm_svg svg = {0};
    wm_svg_heading(&svg, heading);
    if (doc->medium == WM_FOR_SHEET && *site->text)
        wm_svg_caption(&svg, wm_source_words(report, site->text, SOURCE_WIDTH));
    if (doc->medium == WM_FOR_SHEET)
        wm_svg_caption(&svg, wm_cause_sentence(doc, site->worst));
    wm_draw_map(doc, map, most_rows, &svg);
    if (doc->medium == WM_FOR_SHEET) {
        svg.height += 6;
        wm_svg_caption(&svg,
                       wm_doc_printf(doc, "%s, in %s on %s. %s",
                                     capitalized(doc, wm_request_maker(doc, kernel, site->worst)),
                                     wm_kernel_name(report, &kernel->config),
                                     wm_term_words(report, report->result->gpu.name),
                                     wm_request_facts(doc, site, map)));
    }
    wm_doc_figure(doc, names[map->kind], heading, &svg);
}

static void add_map(wm_report *report, const wm_kernel_result *kernel, const wm_site_result *site,
                    size_t most_rows)
{
    wm_document *doc = report->doc;
    const wm_request_map map = wm_map_request(site->worst);
    doc->failed |= map.failed;
    if (wm_doc_shows_figures(doc))
        add_figure(report, kernel, site, &map, most_rows);
    else
        wm_doc_add(doc, WM_BLOCK_PICTURE, "%s", wm_draw_map_as_text(doc, &map, most_rows));
    wm_doc_add(doc, WM_BLOCK_PARAGRAPH, "%s", wm_request_facts(doc, site, &map));
    free(map.rows.items);
}

/* ---- In an ordinary report ---- */

/* The one that wastes most among those that have this kind of map; NULL if none wastes. */
static const wm_site_result *worst_site(const wm_kernel_result *kernel, bool shared)
{
    const wm_site_result *worst = NULL;
    for (const wm_site_result *site = kernel->sites; site < kernel->sites + kernel->site_count;
         site++)
        if ((site->space == WM_SPACE_SHARED) == shared && site->worst &&
            wm_request_excess(site->worst) && (!worst || wm_compare_waste(site, worst) > 0))
            worst = site;
    return worst;
}

void wm_add_worst_requests(wm_report *report, const wm_kernel_result *kernel)
{
    wm_document *doc = report->doc;
    const wm_site_result *sites[] = {worst_site(kernel, false), worst_site(kernel, true)};
    const bool shared_first = sites[0] && sites[1] && wm_compare_waste(sites[1], sites[0]) > 0;
    for (size_t i = 0; i < WM_ARRAY_LEN(sites); i++) {
        const wm_site_result *site = sites[i ^ shared_first];
        if (!site)
            continue;
        wm_doc_add(doc, WM_BLOCK_PARAGRAPH,
                   "The worst request of the %s takes " WM_STRONG("%s") ". %s",
                   wm_site_subject(report, site), wm_request_cost_words(report, site->worst),
                   wm_cause_sentence(doc, site->worst));
        add_map(report, kernel, site, wm_doc_shows_figures(doc) ? ROWS_IN_PAGE : ROWS_IN_COMMENT);
    }
}

/* ---- On its own ---- */

static void add_opening(wm_report *report, const wm_kernel_result *kernel,
                        const wm_site_result *site)
{
    wm_document *doc = report->doc;
    const wm_explanation *about = report->result->explanation;
    const bool wastes = wm_site_figures(&report->result->gpu, site).excess != 0;
    const bool is_worst = wastes && !about->site_is_named && !about->request_is_named;
    const char *opening =
        is_worst ? "The worst site is"
        : about->site_is_named || about->request_is_named
            ? "This is"
            : "Nothing that was analyzed goes beyond its ideal. The busiest site is";
    wm_doc_add(doc, WM_BLOCK_PARAGRAPH, "%s the %s%s%s", opening, wm_site_subject(report, site),
               wm_entry_phrase(report, kernel), *site->text ? ":" : ".");
    wm_add_source_line(report, site);
    const char *which = about->request_is_named          ? "The chosen"
                        : site->counts.requests == 1     ? "Its only"
                        : wm_request_excess(site->worst) ? "Its worst"
                                                         : "Its first";
    wm_doc_add(doc, WM_BLOCK_PARAGRAPH, "%s request, by %s, takes " WM_STRONG("%s") ". %s", which,
               wm_request_maker(doc, kernel, site->worst),
               wm_request_cost_words(report, site->worst), wm_cause_sentence(doc, site->worst));
}

static void add_site_figures(wm_report *report, const wm_site_result *site)
{
    wm_document *doc = report->doc;
    const wm_figures figures = wm_site_figures(&report->result->gpu, site);
    if (figures.counts.requests < 2)
        return;
    wm_doc_add(doc, WM_BLOCK_PARAGRAPH,
               "Over its %s, the site takes %s %ss per request, where %s is ideal.",
               wm_doc_counted(doc, figures.counts.requests, "request"),
               wm_doc_decimal(doc, wm_transactions_per_request(&figures), 2),
               wm_term_words(report, wm_transaction_name(&report->result->gpu, site->space)),
               wm_doc_decimal(doc, wm_ideal_per_request(&figures), 2));
}

static void add_other_site(wm_report *report, const wm_site_result *site)
{
    wm_document *doc = report->doc;
    const wm_cause cause = wm_request_cause(site->worst);
    wm_doc_row(doc);
    wm_doc_cell(doc, "Site", WM_CELL_NAME, wm_doc_name(doc, site->id));
    wm_doc_cell(doc, "Line", WM_CELL_NAME, site->line ? wm_site_label(report, site) : "");
    wm_doc_cell(doc, "Access", WM_CELL_LABEL, wm_access_label(report, site));
    wm_doc_cell(doc, "Buffer", WM_CELL_NAME, wm_doc_name(doc, site->array));
    wm_add_count_cell(doc, "Takes", site->worst->transactions);
    wm_add_count_cell(doc, "Ideal", site->worst->ideal);
    wm_doc_cell(doc, "Cause", WM_CELL_NAME, wm_cause_label(doc, &cause));
}

/* Ideal ones are of interest only among those that the user named. */
static void add_other_sites(wm_report *report, const wm_kernel_result *kernel)
{
    wm_document *doc = report->doc;
    const wm_explanation *about = report->result->explanation;
    size_t count = 0;
    for (size_t i = 1; i < about->site_count; i++) {
        const wm_site_result *site = &kernel->sites[about->sites[i]];
        if (!about->site_is_named && !wm_request_excess(site->worst))
            continue;
        if (count++ == 0)
            wm_doc_add(doc, WM_BLOCK_PARAGRAPH, "Other sites that %s, which %s picks:",
                       about->site_is_named ? "fit" : "waste", wm_doc_code(doc, "--site"));
        if (count <= OTHER_SITES)
            add_other_site(report, site);
    }
    if (count > OTHER_SITES)
        wm_doc_add(doc, WM_BLOCK_PARAGRAPH, "These are the worst %d of %s.", OTHER_SITES,
                   wm_doc_count(doc, count));
}

void wm_describe_explanation(wm_report *report)
{
    wm_document *doc = report->doc;
    const wm_explanation *about = report->result->explanation;
    const wm_kernel_result *kernel = &report->result->kernels.items[about->kernel];
    const wm_site_result *site = &kernel->sites[about->sites[0]];
    const char *partial = wm_partial_words(report);
    wm_doc_add(doc, WM_BLOCK_TITLE, "A request of %s on %s",
               wm_kernel_name(report, &kernel->config),
               wm_term_words(report, report->result->gpu.name));
    if (partial)
        wm_doc_add(doc, WM_BLOCK_PARAGRAPH, "%s", partial);
    add_opening(report, kernel, site);
    add_map(report, kernel, site, ROWS_ALONE);
    add_site_figures(report, site);
    add_other_sites(report, kernel);
    if (wm_request_excess(site->worst))
        wm_doc_add(doc, WM_BLOCK_PARAGRAPH,
                   "%s looks for a change that removes the waste, and says what it would gain.",
                   wm_doc_code(doc, "warpmem advise"));
    wm_add_notes(report);
}
