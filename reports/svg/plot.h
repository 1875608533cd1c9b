/* A plot's frame and axes. Places in it are shares of its width and height, from the bottom left.
 */
#ifndef WM_REPORTS_SVG_PLOT_H
#define WM_REPORTS_SVG_PLOT_H

#include "reports/document/document.h"
#include "reports/svg/svg.h"

typedef struct {
    wm_svg *svg;
    wm_box box;
} wm_plot;

/* Takes room at the bottom of the picture for a plot of this height and its labels. */
wm_plot wm_plot_add(wm_svg *svg, double height, const char *x_title, const char *y_title);
wm_point wm_plot_point(const wm_plot *plot, double across, double up);

void wm_plot_x_tick(const wm_plot *plot, double across, const char *label);
/* With a line across the plot, so it goes before the data. */
void wm_plot_y_tick(const wm_plot *plot, double up, const char *label);
/* Ticks at round numbers, for an axis from 0 to `end`. */
void wm_plot_x_counts(const wm_plot *plot, wm_document *doc, uint64_t end);

typedef struct {
    const char *label;
    wm_ink ink;
    double width, height; /* of its sample */
} wm_legend_item;

void wm_plot_legend(wm_svg *svg, const wm_legend_item *items, size_t count);

/* A thin bar for what is needed and then a thick one for the excess, so that their shapes tell them
 * apart too. Lengths are in pixels, from the middle of the left end. Returns the x at which it
 * ends. */
double wm_plot_excess_bar(wm_svg *svg, wm_point start, double needed, double excess);
void wm_plot_excess_legend(wm_svg *svg, const char *needed, const char *excess);

#endif
