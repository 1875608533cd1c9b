#include "reports/svg/plot.h"

#include "reports/document/numbers.h"

enum {
    LEFT = 84,
    RIGHT = 48,
    ABOVE = 28,
    BELOW = 40,
    TICK = 4,
    MOST_TICKS = 8,
    LEGEND_HEIGHT = 24,
    THIN = 8,
    THICK = 16
};

wm_plot wm_plot_add(wm_svg *svg, double height, const char *x_title, const char *y_title)
{
    const wm_plot plot = {svg, {LEFT, svg->height + ABOVE, WM_SVG_WIDTH - LEFT - RIGHT, height}};
    const wm_box box = plot.box;
    svg->height += ABOVE + height + BELOW;
    wm_svg_text(svg, WM_INK_FAINT, (wm_point){box.x - 2 * TICK, box.y - 12}, WM_ALIGN_END, y_title);
    wm_svg_text(svg, WM_INK_FAINT, (wm_point){box.x + box.width / 2, svg->height - 4},
                WM_ALIGN_MIDDLE, x_title);
    wm_svg_box(svg, WM_INK_FAINT, (wm_box){box.x, box.y + height, box.width, 1});
    return plot;
}

wm_point wm_plot_point(const wm_plot *plot, double across, double up)
{
    return (wm_point){plot->box.x + across * plot->box.width,
                      plot->box.y + (1 - up) * plot->box.height};
}

void wm_plot_x_tick(const wm_plot *plot, double across, const char *label)
{
    const wm_point at = wm_plot_point(plot, across, 0);
    wm_svg_box(plot->svg, WM_INK_FAINT, (wm_box){at.x - 0.5, at.y, 1, TICK + 1});
    wm_svg_text(plot->svg, WM_INK_FAINT, (wm_point){at.x, at.y + 18}, WM_ALIGN_MIDDLE, label);
}

void wm_plot_y_tick(const wm_plot *plot, double up, const char *label)
{
    const wm_point at = wm_plot_point(plot, 0, up);
    if (up > 0)
        wm_svg_box(plot->svg, WM_INK_GRID, (wm_box){at.x, at.y, plot->box.width, 1});
    wm_svg_text(plot->svg, WM_INK_FAINT, (wm_point){at.x - 2 * TICK, at.y + 4}, WM_ALIGN_END,
                label);
}

void wm_plot_x_counts(const wm_plot *plot, wm_document *doc, uint64_t end)
{
    uint64_t step = 1;
    for (size_t i = 0; end / step > MOST_TICKS; i++)
        step = i % 3 == 1 ? step / 2 * 5 : step * 2; /* 1, 2, 5, 10 */
    for (uint64_t i = 0; end && i <= end / step; i++)
        wm_plot_x_tick(plot, (double)(i * step) / (double)end, wm_doc_rounded(doc, i * step));
}

void wm_plot_legend(wm_svg *svg, const wm_legend_item *items, size_t count)
{
    const double middle = svg->height + LEGEND_HEIGHT / 2.0;
    double x = WM_SVG_MARGIN;
    svg->height += LEGEND_HEIGHT;
    for (const wm_legend_item *item = items; item < items + count; item++) {
        wm_svg_box(svg, item->ink,
                   (wm_box){x, middle - item->height / 2, item->width, item->height});
        x += item->width + 6;
        wm_svg_text(svg, WM_INK_TEXT, (wm_point){x, middle + 4}, WM_ALIGN_START, item->label);
        x += wm_drawn_width(WM_FACE_PLAIN, item->label) + 20;
    }
}

/* What is not nothing gets at least a pixel. */
static double draw_piece(wm_svg *svg, wm_ink ink, wm_point start, double length, double thickness)
{
    length = length > 0 ? WM_MAX(length, 1) : 0;
    wm_svg_box(svg, ink, (wm_box){start.x, start.y - thickness / 2, length, thickness});
    return start.x + length;
}

double wm_plot_excess_bar(wm_svg *svg, wm_point start, double needed, double excess)
{
    start.x = draw_piece(svg, WM_INK_STEEL, start, needed, THIN);
    return draw_piece(svg, WM_INK_ORANGE, start, excess, THICK);
}

void wm_plot_excess_legend(wm_svg *svg, const char *needed, const char *excess)
{
    const wm_legend_item items[] = {{needed, WM_INK_STEEL, 20, THIN},
                                    {excess, WM_INK_ORANGE, 20, THICK}};
    wm_plot_legend(svg, items, WM_ARRAY_LEN(items));
}
