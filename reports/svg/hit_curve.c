/* Hit rate against a cache's size, on an axis that doubles. */
#include <math.h>

#include "reports/document/numbers.h"
#include "reports/svg/pictures.h"
#include "result/figures.h"

enum { HEIGHT = 160, TICKS = 4 };

/* The logarithm, with straight lines between powers of two: that is the same on every CPU. */
static double doublings(uint64_t bytes)
{
    int exponent = 0;
    const double fraction = frexp((double)bytes, &exponent);
    return exponent + 2 * fraction;
}

static double across(const wm_cache_misses *cache, uint64_t bytes)
{
    const double first = doublings(cache->curve[0].bytes);
    const double last = doublings(cache->curve[cache->point_count - 1].bytes);
    return last > first ? (doublings(bytes) - first) / (last - first) : 0;
}

static void draw_curve(wm_svg *svg, wm_document *doc, const wm_cache_misses *cache)
{
    const double own = across(cache, cache->bytes);
    const double rate = 1 - wm_ratio(wm_miss_count(cache), cache->lookups);
    wm_svg_caption(
        svg,
        wm_doc_printf(
            doc, "This cache of %s hits %s. Its misses are %s cold, %s capacity and %s conflict.",
            wm_doc_bytes(doc, (double)cache->bytes), wm_doc_percent(doc, rate),
            wm_doc_rounded(doc, cache->cold), wm_doc_rounded(doc, cache->capacity),
            wm_doc_rounded(doc, cache->conflict)));
    wm_svg_caption(svg, "The line is a fully associative LRU cache of each size.");
    const wm_plot plot = wm_plot_add(svg, HEIGHT, "size", "hits");
    for (uint32_t tick = 0; tick <= TICKS; tick++)
        wm_plot_y_tick(&plot, (double)tick / TICKS, wm_doc_printf(doc, "%u%%", 100 * tick / TICKS));
    wm_point points[WM_CURVE_POINTS];
    for (size_t i = 0; i < cache->point_count; i++) {
        const wm_curve_point *point = &cache->curve[i];
        points[i] = wm_plot_point(&plot, across(cache, point->bytes),
                                  wm_ratio(point->hits, cache->lookups));
        if ((point->bytes & (point->bytes - 1)) == 0)
            wm_plot_x_tick(&plot, across(cache, point->bytes),
                           wm_doc_bytes(doc, (double)point->bytes));
        wm_svg_dot(svg, WM_INK_GREEN, points[i], 3);
    }
    wm_svg_line(svg, WM_INK_GREEN, 2, points, cache->point_count);
    const wm_point top = wm_plot_point(&plot, own, 1);
    wm_svg_box(svg, WM_INK_ORANGE, (wm_box){top.x - 0.5, top.y, 1, HEIGHT});
    wm_svg_dot(svg, WM_INK_ORANGE, wm_plot_point(&plot, own, rate), 5);
    wm_svg_text(svg, WM_INK_TEXT, (wm_point){top.x, top.y - 8}, WM_ALIGN_MIDDLE, "this cache");
}

void wm_add_curve_plot(wm_report *report, const wm_kernel_result *kernel, wm_cache_level level)
{
    wm_document *doc = report->doc;
    if (!wm_doc_shows_figures(doc) || !kernel->misses || !wm_has_curve(&kernel->misses->at[level]))
        return;
    const char *title = wm_doc_printf(doc, "%s's hit rate by size", wm_level_names[level]);
    wm_svg svg = wm_start_plot(report, title, kernel);
    draw_curve(&svg, doc, &kernel->misses->at[level]);
    wm_finish_plot(report, &svg, level == WM_LEVEL_L1 ? "l1-hits" : "l2-hits",
                   wm_doc_printf(doc, "A curve of %s.", title));
}
