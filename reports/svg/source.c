/* Annotated source: each line that makes an access, in the order of its file, with a bar of
 * transactions for each kind of access. */
#include <stdlib.h>
#include <string.h>

#include "reports/svg/pictures.h"

enum { MOST_ROWS = 200, SOURCE_LETTERS = 200, LINE_HEIGHT = 22, ROW_HEIGHT = 20 };
enum { NUMBER_END = 64, CODE_X = 76, ACCESS_X = 92, COST_X = 312, BAR_X = 604, BAR_WIDTH = 250 };
enum { RIGHT = WM_SVG_WIDTH - WM_SVG_MARGIN };

/* Sites with no line come last. A line's accesses are in the order of the program. */
static int in_source_order(const void *left, const void *right)
{
    const wm_site_result *a = ((const wm_group *)left)->site;
    const wm_site_result *b = ((const wm_group *)right)->site;
    if (!a->line || !b->line)
        return a->line == b->line ? WM_COMPARE(a, b) : WM_COMPARE(b->line, a->line);
    const int by_file = strcmp(a->file, b->file);
    if (by_file)
        return by_file;
    return a->line != b->line ? WM_COMPARE(a->line, b->line) : WM_COMPARE(a, b);
}

static void draw_line(wm_report *report, wm_svg *svg, const wm_site_result *site)
{
    wm_document *doc = report->doc;
    const char *code = wm_source_words(report, site->text, SOURCE_LETTERS);
    if (!site->line)
        code =
            wm_doc_printf(doc, "site %s%s%s", wm_doc_name(doc, site->id), *code ? ": " : "", code);
    svg->height += 4;
    const double y = svg->height + LINE_HEIGHT - 7;
    wm_svg_box(svg, WM_INK_SHADE,
               (wm_box){WM_SVG_MARGIN, svg->height, WM_SVG_INNER_WIDTH, LINE_HEIGHT});
    if (site->line)
        wm_svg_label(svg, (wm_lettering){WM_INK_FAINT, WM_FACE_CODE, WM_ALIGN_END, NUMBER_END - 8},
                     (wm_point){NUMBER_END, y}, wm_doc_printf(doc, "%u", site->line));
    wm_svg_label(svg, (wm_lettering){WM_INK_TEXT, WM_FACE_CODE, WM_ALIGN_START, RIGHT - CODE_X - 4},
                 (wm_point){CODE_X, y}, code);
    svg->height += LINE_HEIGHT + 2;
}

static const char *cost_words(wm_report *report, const wm_group *access)
{
    wm_document *doc = report->doc;
    const wm_figures *figures = &access->figures;
    const char *unit = wm_transaction_name(&report->result->gpu, access->site->space);
    if (!figures->counts.requests)
        return "no request";
    return wm_doc_printf(doc, "%s %ss a request, ideal %s",
                         wm_doc_decimal(doc, wm_transactions_per_request(figures), 2),
                         wm_term_words(report, unit),
                         wm_doc_decimal(doc, wm_ideal_per_request(figures), 2));
}

static void draw_access(wm_report *report, wm_svg *svg, const wm_group *access, double scale)
{
    wm_document *doc = report->doc;
    const wm_figures *figures = &access->figures;
    const wm_ink ink = figures->excess ? WM_INK_TEXT : WM_INK_FAINT;
    const double y = svg->height + ROW_HEIGHT / 2.0;
    const char *what = wm_doc_printf(
        doc, "%s%s%s", wm_marked(report, wm_access_label(report, access->site), figures),
        *access->site->array ? ", " : "", wm_doc_name(doc, access->site->array));
    svg->height += ROW_HEIGHT;
    wm_svg_label(svg, (wm_lettering){ink, WM_FACE_PLAIN, WM_ALIGN_START, COST_X - ACCESS_X - 8},
                 (wm_point){ACCESS_X, y + 4}, what);
    wm_svg_label(svg, (wm_lettering){ink, WM_FACE_PLAIN, WM_ALIGN_START, BAR_X - COST_X - 8},
                 (wm_point){COST_X, y + 4}, cost_words(report, access));
    const double excess = (double)figures->excess * scale;
    const double end = wm_plot_excess_bar(
        svg, (wm_point){BAR_X, y}, (double)figures->counts.transactions * scale - excess, excess);
    if (figures->excess)
        wm_svg_label(svg, (wm_lettering){ink, WM_FACE_BOLD, WM_ALIGN_START, RIGHT - end - 6},
                     (wm_point){end + 6, y + 4},
                     wm_doc_printf(doc, "+%s", wm_doc_rounded(doc, figures->excess)));
}

static void draw_rows(wm_report *report, wm_svg *svg, const wm_group *rows, size_t count)
{
    uint64_t most = 1;
    for (size_t i = 0; i < count; i++)
        most = WM_MAX(most, rows[i].figures.counts.transactions);
    const char *file = "";
    for (size_t i = 0; i < count; i++) {
        const wm_site_result *site = rows[i].site;
        if (site->line && strcmp(site->file, file) != 0) {
            file = site->file;
            svg->height += LINE_HEIGHT;
            wm_svg_label(
                svg, (wm_lettering){WM_INK_TEXT, WM_FACE_BOLD, WM_ALIGN_START, WM_SVG_INNER_WIDTH},
                (wm_point){WM_SVG_MARGIN, svg->height - 4}, wm_doc_name(report->doc, file));
        }
        if (!i || !wm_on_same_line(&rows[i - 1], &rows[i]))
            draw_line(report, svg, site);
        draw_access(report, svg, &rows[i], BAR_WIDTH / (double)most);
    }
}

static const char *alt_text(wm_report *report, const wm_group *worst)
{
    if (!worst->figures.excess)
        return "Annotated source, in which no access goes beyond its ideal.";
    return wm_doc_printf(report->doc, "Annotated source. The %s at %s has the most excess: %s.",
                         wm_access_label(report, worst->site), wm_site_label(report, worst->site),
                         cost_words(report, worst));
}

void wm_add_source_plot(wm_report *report, const wm_kernel_result *kernel)
{
    wm_document *doc = report->doc;
    if (!wm_doc_shows_figures(doc))
        return;
    wm_groups rows = wm_worst_groups(report, kernel, 1, WM_BY_ACCESS);
    const size_t shown = WM_MIN(rows.count, (size_t)MOST_ROWS);
    if (shown) {
        const char *alt = alt_text(report, rows.items);
        wm_svg svg = wm_start_plot(report, "Annotated source", kernel);
        if (shown < rows.count)
            wm_svg_caption(&svg, wm_doc_printf(doc, "These are the worst %zu of %s accesses.",
                                               shown, wm_doc_count(doc, rows.count)));
        qsort(rows.items, shown, sizeof *rows.items, in_source_order);
        draw_rows(report, &svg, rows.items, shown);
        svg.height += 6;
        wm_plot_excess_legend(&svg, "transactions that the lanes need", "excess");
        wm_finish_plot(report, &svg, "source", alt);
    }
    free(rows.items);
}
