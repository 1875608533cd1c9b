/* A sweep's times by block x and y. Each cell says in words all that its colour does. */
#include <math.h>
#include <stdlib.h>

#include "reports/svg/heat_cells.h"
#include "reports/svg/pictures.h"

enum { LEAST_WIDTH = 66, MOST_WIDTH = 128, CELL_HEIGHT = 38, CELL_GAP = 2, PANEL_GAP = 12 };
enum { AXIS_WIDTH = 48, AXIS_HEIGHT = 22, TITLE_HEIGHT = 22 };

/* After the ties, each heat but the last goes up to one of these multiples of the best time. */
static const double steps[] = {1.1, 1.25, 1.5, 2};

typedef struct {
    wm_report *report;
    wm_svg svg;
    wm_heat_map map;
    wm_time_unit unit;
    double cell_width;
} chart;

static wm_ink heat_of(const chart *c, const wm_heat_cell *cell)
{
    if (wm_times_tie(&c->report->result->gpu, cell->best, cell->kernel))
        return WM_INK_HEAT_1;
    const double ratio = wm_ratio(cell->kernel->totals.time_ns, cell->best->totals.time_ns);
    uint32_t step = 0;
    while (step < WM_ARRAY_LEN(steps) && ratio > steps[step])
        step++;
    return (wm_ink)(WM_INK_HEAT_2 + step);
}

static void draw_words(chart *c, wm_box box, wm_ink ink, wm_face face, const char *upper,
                       const char *lower)
{
    const double x = box.x + box.width / 2;
    const double room = box.width - 2;
    face = wm_drawn_width(face, upper) > room ? WM_FACE_SMALL : face;
    wm_svg_label(&c->svg, (wm_lettering){ink, face, WM_ALIGN_MIDDLE, room},
                 (wm_point){x, box.y + 16}, upper);
    if (*lower)
        wm_svg_label(&c->svg, (wm_lettering){ink, WM_FACE_SMALL, WM_ALIGN_MIDDLE, room},
                     (wm_point){x, box.y + 29}, lower);
}

static void draw_ranked(chart *c, const wm_heat_cell *cell, wm_box box)
{
    wm_document *doc = c->report->doc;
    const wm_kernel_result *kernel = cell->kernel;
    const double time = (double)kernel->totals.time_ns / c->unit.nanoseconds;
    const double ratio = wm_ratio(kernel->totals.time_ns, cell->best->totals.time_ns);
    const wm_ink heat = heat_of(c, cell);
    const wm_ink ink = heat >= WM_INK_HEAT_5 ? WM_INK_WHITE : WM_INK_BLACK;
    const bool is_best = kernel == cell->best;
    const char *standing =
        is_best ? "best"
                : wm_doc_printf(doc, "%sx", wm_doc_decimal(doc, ratio, ratio < 9.9 ? 2 : 0));
    wm_svg_box(&c->svg, heat, box);
    if (is_best || kernel->is_baseline)
        wm_svg_frame(&c->svg, ink, (wm_box){box.x + 1, box.y + 1, box.width - 2, box.height - 2}, 2,
                     !is_best);
    draw_words(c, box, ink, WM_FACE_BOLD,
               wm_marked_entry(c->report, wm_doc_decimal(doc, time, time < 1000 ? 2 : 0), kernel),
               kernel->is_baseline ? wm_doc_printf(doc, "yours %s", standing) : standing);
}

static void draw_cell(chart *c, const wm_heat_cell *cell, wm_box box)
{
    if (cell->best) {
        draw_ranked(c, cell, box);
        return;
    }
    const bool is_own = cell->kernel && cell->kernel->is_baseline;
    wm_svg_frame(&c->svg, WM_INK_FAINT, box, is_own ? 2 : 1, is_own);
    draw_words(c, box, WM_INK_FAINT, WM_FACE_SMALL, cell->kernel ? "incomplete" : "cannot",
               !cell->kernel ? "launch"
               : is_own      ? "yours"
                             : "");
}

/* What tells a job from the others; "" if there is only one. */
static const char *job_label(wm_report *report, const wm_config_result *config)
{
    const char *const parts[] = {wm_workload_label(report, config),
                                 report->names_vary ? wm_kernel_name(report, config) : "",
                                 wm_params_label(report, config, WM_VARYING_PARAMS)};
    const char *label = "";
    for (size_t i = 0; i < WM_ARRAY_LEN(parts); i++)
        if (*parts[i])
            label = wm_doc_printf(report->doc, "%s%s%s", label, *label ? ", " : "", parts[i]);
    return label;
}

/* A part of the map, with its own title and axis of x. */
typedef struct {
    uint64_t panel;
    size_t first_row, rows, first_column, columns;
} part;

static const char *title_of(chart *c, part p)
{
    const wm_heat_cell *first = NULL;
    bool is_deep = false;
    for (size_t i = 0; i < c->map.cells.count; i++) {
        const wm_heat_cell *cell = &c->map.cells.items[i];
        const bool in_row = !c->map.is_flat || cell->row == c->map.rows.values[p.first_row];
        first = !first && cell->panel == p.panel && in_row ? cell : first;
        is_deep |= cell->config->block.z > 1;
    }
    const char *job = first ? job_label(c->report, first->config) : "";
    if (!first || !is_deep)
        return job;
    return wm_doc_printf(c->report->doc, "%s%sz = %u", job, *job ? ", " : "",
                         first->config->block.z);
}

static void draw_axes(chart *c, part p, wm_point corner)
{
    wm_document *doc = c->report->doc;
    const wm_lettering side = {WM_INK_FAINT, WM_FACE_PLAIN, WM_ALIGN_END, AXIS_WIDTH - 6};
    const wm_lettering top = {WM_INK_FAINT, WM_FACE_PLAIN, WM_ALIGN_MIDDLE, c->cell_width - 4};
    for (size_t i = 0; i < p.columns; i++)
        wm_svg_label(
            &c->svg, top, (wm_point){corner.x + ((double)i + 0.5) * c->cell_width, corner.y - 7},
            wm_doc_printf(doc, "%s%u",
                          i ? "" : "x = ", (uint32_t)c->map.columns.values[p.first_column + i]));
    for (size_t i = 0; i < p.rows && !c->map.is_flat; i++)
        wm_svg_label(&c->svg, side,
                     (wm_point){corner.x - 8, corner.y + ((double)i + 0.5) * CELL_HEIGHT + 3},
                     wm_doc_printf(doc, "%s%u", i || c->map.rows.values[i] > 9 ? "" : "y = ",
                                   (uint32_t)c->map.rows.values[i]));
}

/* Returns where it ends. */
static double draw_part(chart *c, part p, wm_point at)
{
    const char *title = p.first_column ? "" : title_of(c, p);
    const double indent = c->map.is_flat ? 0 : AXIS_WIDTH;
    const double width = (double)p.columns * c->cell_width;
    const wm_point corner = {at.x + indent, at.y + (*title ? TITLE_HEIGHT : 0) + AXIS_HEIGHT};
    const double height = (double)p.rows * CELL_HEIGHT;
    if (*title)
        wm_svg_label(&c->svg,
                     (wm_lettering){WM_INK_TEXT, WM_FACE_BOLD, WM_ALIGN_START,
                                    c->map.is_flat ? WM_SVG_INNER_WIDTH : width},
                     (wm_point){corner.x, at.y + TITLE_HEIGHT - 4}, title);
    draw_axes(c, p, corner);
    wm_svg_box(&c->svg, WM_INK_SHADE,
               (wm_box){corner.x, corner.y, width - CELL_GAP, height - CELL_GAP});
    for (size_t i = 0; i < c->map.cells.count; i++) {
        const wm_heat_cell *cell = &c->map.cells.items[i];
        const size_t column =
            wm_heat_place(&c->map.columns, cell->config->block.x) - p.first_column;
        const size_t row = wm_heat_place(&c->map.rows, cell->row) - p.first_row;
        if (cell->panel == p.panel && column < p.columns && row < p.rows)
            draw_cell(c, cell,
                      (wm_box){corner.x + (double)column * c->cell_width,
                               corner.y + (double)row * CELL_HEIGHT, c->cell_width - CELL_GAP,
                               CELL_HEIGHT - CELL_GAP});
    }
    return corner.y + height + 4;
}

/* Each job is a strip, which goes on below if it is too long. */
static void draw_strips(chart *c)
{
    const size_t count = c->map.columns.count;
    const size_t across = WM_MIN(count, (size_t)WM_HEAT_COLUMNS);
    c->cell_width = fmin(MOST_WIDTH, floor(WM_SVG_INNER_WIDTH / (double)across));
    for (size_t row = 0; row < c->map.rows.count; row++)
        for (size_t first = 0; first < count; first += across)
            c->svg.height = draw_part(c, (part){0, row, 1, first, WM_MIN(across, count - first)},
                                      (wm_point){WM_SVG_MARGIN, c->svg.height});
}

/* As many side by side as there is room for, and at most three, for the sake of their titles. */
static void draw_panels(chart *c)
{
    const size_t columns = c->map.columns.count;
    const size_t fitting =
        (WM_SVG_INNER_WIDTH + PANEL_GAP) / (AXIS_WIDTH + columns * LEAST_WIDTH + PANEL_GAP);
    const size_t across = WM_MIN(WM_MIN(fitting, (size_t)3), c->map.panels.count);
    const double pitch = floor((WM_SVG_INNER_WIDTH + PANEL_GAP) / (double)across);
    c->cell_width = fmin(MOST_WIDTH, floor((pitch - PANEL_GAP - AXIS_WIDTH) / (double)columns));
    wm_point at = {0};
    for (size_t i = 0; i < c->map.panels.count; i++) {
        at = at.x == 0 || at.x + 2 * pitch > WM_SVG_WIDTH ? (wm_point){WM_SVG_MARGIN, c->svg.height}
                                                          : (wm_point){at.x + pitch, at.y};
        const part whole = {c->map.panels.values[i], 0, c->map.rows.count, 0, columns};
        c->svg.height = fmax(c->svg.height, draw_part(c, whole, at));
    }
}

static void draw_legend(wm_svg *svg)
{
    static const wm_legend_item items[] = {{"ties with the best", WM_INK_HEAT_1, 20, 12},
                                           {"up to 1.1x", WM_INK_HEAT_2, 20, 12},
                                           {"1.25x", WM_INK_HEAT_3, 20, 12},
                                           {"1.5x", WM_INK_HEAT_4, 20, 12},
                                           {"2x", WM_INK_HEAT_5, 20, 12},
                                           {"slower", WM_INK_HEAT_6, 20, 12}};
    svg->height += 4;
    wm_plot_legend(svg, items, WM_ARRAY_LEN(items));
}

static void draw_map(chart *c)
{
    wm_document *doc = c->report->doc;
    wm_svg_heading(&c->svg,
                   wm_doc_printf(doc, "Time by block shape: %s", wm_report_subject(c->report)));
    wm_svg_caption(&c->svg,
                   wm_doc_printf(doc,
                                 "Estimated time in %s by block %s, and its ratio to the best%s.",
                                 c->unit.name, c->map.is_flat ? "size" : "x (across) and y (down)",
                                 c->map.by_job ? " of the same kernel and parameters" : ""));
    c->svg.height += 4;
    if (c->map.is_flat)
        draw_strips(c);
    else
        draw_panels(c);
    draw_legend(&c->svg);
    if (c->map.left_out)
        wm_svg_caption(
            &c->svg, wm_doc_printf(doc, "There is no room for %s, from among the slower.",
                                   wm_doc_counted(doc, c->map.left_out, wm_entry_noun(c->report))));
}

void wm_add_heat_map(wm_report *report)
{
    wm_document *doc = report->doc;
    if (!wm_doc_shows_figures(doc) || !report->ranked.count)
        return;
    const wm_kernel_result *best = report->ranked.items[0];
    chart c = {report, .map = wm_heat_map_of(report),
               .unit = wm_time_unit_for(best->totals.time_ns)};
    if (c.map.cells.count > 1) {
        draw_map(&c);
        wm_finish_plot(
            report, &c.svg, "shapes",
            wm_doc_printf(doc, "Heat map of time by block shape. The fastest is %s, at %s.",
                          wm_kernel_label(report, best), wm_doc_time(doc, best->totals.time_ns)));
    }
    free(c.map.cells.items);
}
