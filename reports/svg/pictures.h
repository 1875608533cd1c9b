/* A result's plots. Each adds a figure to the report, if that shows figures and there is something
 * to draw. */
#ifndef WM_REPORTS_SVG_PICTURES_H
#define WM_REPORTS_SVG_PICTURES_H

#include "reports/sections/sections.h"
#include "reports/svg/plot.h"

/* All of them, with no text between. */
void wm_describe_pictures(wm_report *report);

void wm_add_heat_map(wm_report *report);
void wm_add_source_plot(wm_report *report, const wm_kernel_result *kernel);
void wm_add_traffic_plot(wm_report *report, const wm_kernel_result *kernel);
void wm_add_occupancy_plot(wm_report *report, const wm_kernel_result *kernel);
void wm_add_curve_plot(wm_report *report, const wm_kernel_result *kernel, wm_cache_level level);
/* `kernel` is the entry that has the timeline. */
void wm_add_timeline_plot(wm_report *report, const wm_kernel_result *kernel);

/* ---- What they share. A plot may be seen far from its report, so it names its subject. ---- */

wm_svg wm_start_plot(wm_report *report, const char *title, const wm_kernel_result *kernel);
/* Explains the marks that it has used, and adds it to the report. */
void wm_finish_plot(wm_report *report, wm_svg *svg, const char *name, const char *alt_text);

#endif
