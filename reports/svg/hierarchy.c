/* Traffic through the hierarchy: a row for each level, and a column of bars for each direction. */
#include <math.h>

#include "reports/svg/pictures.h"
#include "reports/traffic.h"

enum { LEFT = 112, GAP = 24, LABEL_WIDTH = 132, TITLE_HEIGHT = 34, ROW_HEIGHT = 36 };

static const char *const flow_words[WM_FLOW_COUNT] = {"Read", "Written", "Atomic"};

typedef struct {
    wm_document *doc;
    wm_svg *svg;
    const wm_traffic_level *rows[4]; /* the first is what was requested */
    size_t count;
    double top, column_width, pixels_per_byte;
} chart;

static double most_bytes(const chart *c, wm_flow flow)
{
    double most = 0;
    for (size_t row = 0; row < c->count; row++)
        most = fmax(most, c->rows[row]->bytes[flow]);
    return most;
}

static double middle_of(const chart *c, size_t row)
{
    return c->top + ((double)row + 0.5) * ROW_HEIGHT;
}

static void draw_levels(const chart *c)
{
    for (size_t row = 0; row < c->count; row++) {
        const wm_traffic_level *level = c->rows[row];
        const double y = middle_of(c, row);
        const bool has_hits = !isnan(level->hit_rate);
        const double room = LEFT - WM_SVG_MARGIN;
        wm_svg_box(c->svg, WM_INK_GRID,
                   (wm_box){WM_SVG_MARGIN, y - ROW_HEIGHT / 2.0, WM_SVG_INNER_WIDTH, 1});
        wm_svg_label(c->svg, (wm_lettering){WM_INK_TEXT, WM_FACE_BOLD, WM_ALIGN_START, room},
                     (wm_point){WM_SVG_MARGIN, y + (has_hits ? -2 : 4)}, level->name);
        if (has_hits)
            wm_svg_label(
                c->svg, (wm_lettering){WM_INK_FAINT, WM_FACE_SMALL, WM_ALIGN_START, room},
                (wm_point){WM_SVG_MARGIN, y + 12},
                wm_doc_printf(c->doc, "%s read hits", wm_doc_percent(c->doc, level->hit_rate)));
    }
}

/* " (8.0x)", unless it is about what was requested. */
static const char *ratio_words(wm_document *doc, double bytes, double requested)
{
    if (requested == 0 || bytes < 0.005 * requested || fabs(bytes / requested - 1) < 0.005)
        return "";
    const double ratio = bytes / requested;
    return wm_doc_printf(doc, " (%sx)", wm_doc_decimal(doc, ratio, ratio < 2 ? 2 : ratio < 10));
}

static void draw_column(const chart *c, wm_flow flow, double x)
{
    const double requested = c->rows[0]->bytes[flow];
    wm_svg_label(c->svg, (wm_lettering){WM_INK_TEXT, WM_FACE_BOLD, WM_ALIGN_START, LABEL_WIDTH},
                 (wm_point){x, c->top - 8}, flow_words[flow]);
    /* Atomics end in L2, so DRAM, which is last, has no figure for them. */
    for (size_t row = 0; row < c->count - (flow == WM_FLOW_ATOMIC); row++) {
        const double bytes = c->rows[row]->bytes[flow];
        const double needed = fmin(bytes, requested);
        const wm_point start = {x, middle_of(c, row)};
        const double end = wm_plot_excess_bar(c->svg, start, needed * c->pixels_per_byte,
                                              (bytes - needed) * c->pixels_per_byte);
        wm_svg_label(c->svg,
                     (wm_lettering){WM_INK_TEXT, WM_FACE_PLAIN, WM_ALIGN_START,
                                    x + c->column_width - end - 8},
                     (wm_point){end + (bytes > 0 ? 6 : 0), start.y + 4},
                     wm_doc_printf(c->doc, "%s%s", wm_doc_bytes(c->doc, bytes),
                                   ratio_words(c->doc, bytes, requested)));
    }
}

/* All columns have one scale. */
static void draw_columns(chart *c)
{
    double most = 0;
    uint32_t columns = 0;
    for (wm_flow flow = 0; flow < WM_FLOW_COUNT; flow++) {
        most = fmax(most, most_bytes(c, flow));
        columns += most_bytes(c, flow) > 0;
    }
    c->column_width = (double)(WM_SVG_WIDTH - LEFT - WM_SVG_MARGIN) / columns;
    c->pixels_per_byte = (c->column_width - LABEL_WIDTH - GAP) / most;
    uint32_t drawn = 0;
    for (wm_flow flow = 0; flow < WM_FLOW_COUNT; flow++)
        if (most_bytes(c, flow) > 0)
            draw_column(c, flow, LEFT + drawn++ * c->column_width);
}

static const char *alt_text(const chart *c)
{
    wm_series levels = {.limit = WM_ARRAY_LEN(c->rows)};
    for (size_t row = 0; row < c->count; row++) {
        const double *bytes = c->rows[row]->bytes;
        const double all = bytes[WM_FLOW_READ] + bytes[WM_FLOW_WRITTEN] + bytes[WM_FLOW_ATOMIC];
        wm_series_add_text(c->doc, &levels,
                           wm_doc_printf(c->doc, "%s %s%s", wm_doc_bytes(c->doc, all),
                                         row ? "at " : "requested", row ? c->rows[row]->name : ""));
    }
    return wm_doc_printf(c->doc, "Bars of traffic: %s.", wm_series_text(c->doc, &levels));
}

void wm_add_traffic_plot(wm_report *report, const wm_kernel_result *kernel)
{
    if (!wm_doc_shows_figures(report->doc))
        return;
    const wm_traffic traffic = wm_traffic_of(&report->result->gpu, kernel);
    if (!traffic.count)
        return;
    wm_svg svg = wm_start_plot(report, "Traffic through the hierarchy", kernel);
    wm_svg_caption(&svg,
                   "The bytes that lanes ask for, and those that reach each level. Shared and "
                   "constant memory are left out.");
    chart c = {
        report->doc, &svg, {&traffic.requested}, .count = 1, .top = svg.height + TITLE_HEIGHT};
    for (size_t i = 0; i < traffic.count; i++)
        c.rows[c.count++] = &traffic.levels[i];
    draw_levels(&c);
    draw_columns(&c);
    svg.height = c.top + (double)c.count * ROW_HEIGHT;
    wm_plot_excess_legend(&svg, "up to what was requested", "beyond it");
    if (c.rows[c.count - 1]->bytes[WM_FLOW_WRITTEN] < traffic.requested.bytes[WM_FLOW_WRITTEN])
        wm_svg_caption(&svg, "What is written reaches DRAM only when L2 gives it up, which can be "
                             "after the launch.");
    wm_finish_plot(report, &svg, "traffic", alt_text(&c));
}
