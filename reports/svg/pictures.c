/* Which plots a result has when they stand alone. */
#include "reports/svg/pictures.h"

#include <stdlib.h>

#include "reports/explanation/explanation.h"

enum { MOST_LAUNCHES = 8 };

wm_svg wm_start_plot(wm_report *report, const char *title, const wm_kernel_result *kernel)
{
    wm_document *doc = report->doc;
    const char *entry =
        report->result->kernels.count > 1
            ? wm_entry_phrase(report, kernel)
            : wm_doc_printf(doc, " with block %s", wm_dim3_format(kernel->config.block).text);
    const char *heading = wm_doc_printf(doc, "%s: %s%s", title, wm_report_subject(report), entry);
    wm_svg svg = {0};
    wm_svg_heading(&svg, wm_marked_entry(report, heading, kernel));
    return svg;
}

void wm_finish_plot(wm_report *report, wm_svg *svg, const char *name, const char *alt_text)
{
    for (const char *note = wm_next_footnote(report); note; note = wm_next_footnote(report))
        wm_svg_caption(svg, note);
    wm_doc_figure(report->doc, name, alt_text, svg);
}

static void add_words(wm_report *report, void (*draw)(wm_svg *, const char *), const char *text)
{
    wm_svg svg = {0};
    draw(&svg, text);
    wm_doc_figure(report->doc, "words", text, &svg);
}

static void add_entry(wm_report *report, const wm_kernel_result *kernel)
{
    wm_add_source_plot(report, kernel);
    wm_add_traffic_plot(report, kernel);
    wm_add_occupancy_plot(report, kernel);
    wm_add_worst_requests(report, kernel);
    const wm_kernel_result *first = wm_undrawn_timeline(report, kernel);
    if (first)
        wm_add_timeline_plot(report, first);
    for (wm_cache_level level = 0; level < WM_LEVEL_COUNT; level++)
        wm_add_curve_plot(report, kernel, level);
}

static void add_sweep(wm_report *report)
{
    const wm_kernel_result *own = wm_users_shape(report);
    wm_add_heat_map(report);
    if (report->ranked.count)
        add_entry(report, report->ranked.items[0]);
    if (own && own != report->ranked.items[0])
        add_entry(report, own);
}

static void add_launches(wm_report *report)
{
    const size_t count = report->result->kernels.count;
    wm_kernel_list worst = wm_worst_launches(report, MOST_LAUNCHES);
    for (size_t i = 0; i < worst.count; i++)
        add_entry(report, worst.items[i]);
    if (worst.count < count)
        add_words(report, wm_svg_caption,
                  wm_doc_printf(
                      report->doc,
                      "These are for %zu of %zu launches: the worst of each of the worst kernels.",
                      worst.count, count));
    free(worst.items);
}

void wm_describe_pictures(wm_report *report)
{
    const wm_result *result = report->result;
    const char *subject = wm_report_subject(report);
    const char *partial = wm_partial_words(report);
    wm_doc_add(report->doc, WM_BLOCK_TITLE, "%s", subject);
    if (result->is_sweep ? !report->ranked.count : !result->kernels.count)
        return;
    if (partial)
        add_words(report, wm_svg_heading, partial);
    if (wm_result_is_sampled(result))
        add_words(report, wm_svg_caption, wm_sampled_words(report));
    if (result->is_sweep)
        add_sweep(report);
    else
        add_launches(report);
    add_words(report, wm_svg_caption,
              wm_doc_printf(report->doc, "Modelled for %s. The preset %s.", subject,
                            wm_preset_trust(&result->gpu)));
}
