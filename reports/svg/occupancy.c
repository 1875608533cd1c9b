/* The warps that each of an SM's resources has room for, and those that it then holds. */
#include <math.h>

#include "reports/svg/pictures.h"
#include "result/time_figures.h"

enum { USE_X = 144, BAR_X = 308, BAR_WIDTH = 392, WORDS_X = 712, ROW_HEIGHT = 26, MOST_GAPS = 64 };

typedef struct {
    const char *name, *use, *words;
    double warps;
    uint32_t warps_per_piece; /* the bar is cut into blocks of this size, unless it is 0 */
    wm_ink ink;
} bar;

static void draw_bar(wm_svg *svg, uint32_t most_warps, bar b)
{
    const bool binds = b.ink == WM_INK_ORANGE;
    const double scale = (double)BAR_WIDTH / most_warps;
    const double length = fmin(b.warps, most_warps) * scale;
    const double y = svg->height + ROW_HEIGHT / 2.0;
    svg->height += ROW_HEIGHT;
    wm_svg_label(
        svg, (wm_lettering){WM_INK_TEXT, WM_FACE_BOLD, WM_ALIGN_START, USE_X - WM_SVG_MARGIN - 4},
        (wm_point){WM_SVG_MARGIN, y + 4}, b.name);
    wm_svg_label(svg,
                 (wm_lettering){WM_INK_FAINT, WM_FACE_PLAIN, WM_ALIGN_START, BAR_X - USE_X - 8},
                 (wm_point){USE_X, y + 4}, b.use);
    wm_svg_box(svg, WM_INK_SHADE, (wm_box){BAR_X, y - 8, BAR_WIDTH, 16});
    wm_svg_box(svg, b.ink, (wm_box){BAR_X, y - 8, length, 16});
    const double piece = b.warps_per_piece * scale;
    for (uint32_t i = 1; piece * MOST_GAPS >= BAR_WIDTH && i * piece < length - 1; i++)
        wm_svg_box(svg, WM_INK_PAPER, (wm_box){BAR_X + i * piece - 1, y - 8, 2, 16});
    wm_svg_label(svg,
                 (wm_lettering){WM_INK_TEXT, binds ? WM_FACE_BOLD : WM_FACE_PLAIN, WM_ALIGN_START,
                                WM_SVG_WIDTH - WM_SVG_MARGIN - WORDS_X},
                 (wm_point){WORDS_X, y + 4}, b.words);
}

static const char *use_of(wm_document *doc, const wm_kernel_result *kernel, wm_limit limit,
                          uint32_t block_warps)
{
    switch (limit) {
    case WM_LIMIT_WARPS:
        return wm_doc_printf(doc, "%s a block", wm_doc_count(doc, block_warps));
    case WM_LIMIT_REGISTERS:
        return wm_doc_printf(doc, "%s a thread", wm_doc_count(doc, kernel->registers));
    case WM_LIMIT_SHARED:
        return wm_doc_printf(doc, "%s a block", wm_doc_bytes(doc, kernel->shared_bytes));
    default:
        return "1 a block";
    }
}

/* A result from before the other limits were saved knows only those that bind. */
static void draw_limit(wm_svg *svg, wm_document *doc, const wm_kernel_result *kernel,
                       wm_limit limit, uint32_t block_warps)
{
    static const char *const names[WM_LIMIT_COUNT] = {[WM_LIMIT_WARPS] = "Warp slots",
                                                      [WM_LIMIT_BLOCKS] = "Block slots",
                                                      [WM_LIMIT_REGISTERS] = "Registers",
                                                      [WM_LIMIT_SHARED] = "Shared memory"};
    const wm_occupancy_result *occupancy = &kernel->occupancy;
    const bool binds = wm_limit_binds(occupancy, limit);
    const uint32_t blocks = binds ? occupancy->blocks_per_sm : occupancy->blocks_allowed[limit];
    if (!blocks)
        return;
    const char *words = wm_doc_printf(doc, "room for %s%s", wm_doc_counted(doc, blocks, "block"),
                                      binds ? ": the limit" : "");
    draw_bar(svg, occupancy->max_warps_per_sm,
             (bar){names[limit], use_of(doc, kernel, limit, block_warps), words,
                   (double)blocks * block_warps, block_warps, binds ? WM_INK_ORANGE : WM_INK_BLUE});
}

static void draw_outcome(wm_svg *svg, wm_document *doc, const wm_kernel_result *kernel,
                         uint32_t block_warps, const char *held)
{
    const wm_occupancy_result *occupancy = &kernel->occupancy;
    const double achieved = wm_achieved_warps(kernel);
    wm_svg_box(svg, WM_INK_GRID, (wm_box){WM_SVG_MARGIN, svg->height + 4, WM_SVG_INNER_WIDTH, 1});
    svg->height += 9;
    draw_bar(svg, occupancy->max_warps_per_sm,
             (bar){"Occupancy", "all limits together", held, occupancy->warps_per_sm, block_warps,
                   WM_INK_GREEN});
    if (isnan(achieved))
        return;
    const char *words =
        wm_doc_printf(doc, "%s, or %s warps", wm_doc_percent(doc, wm_achieved_occupancy(kernel)),
                      wm_doc_decimal(doc, achieved, 1));
    draw_bar(svg, occupancy->max_warps_per_sm,
             (bar){"Achieved", "on average, modelled", words, achieved, 0, WM_INK_GREEN});
}

void wm_add_occupancy_plot(wm_report *report, const wm_kernel_result *kernel)
{
    wm_document *doc = report->doc;
    const wm_occupancy_result *occupancy = &kernel->occupancy;
    if (!wm_doc_shows_figures(doc) || !occupancy->blocks_per_sm || !occupancy->max_warps_per_sm)
        return;
    const uint32_t block_warps = occupancy->warps_per_sm / occupancy->blocks_per_sm;
    const char *held = wm_doc_printf(doc, "%s, or %u of %u warps",
                                     wm_doc_percent(doc, wm_occupancy_rate(occupancy)),
                                     occupancy->warps_per_sm, occupancy->max_warps_per_sm);
    wm_svg svg = wm_start_plot(report, "Occupancy", kernel);
    wm_svg_caption(
        &svg, wm_doc_printf(doc,
                            "Each piece is a block, and a full bar is all %u warps of an "
                            "SM.%s",
                            occupancy->max_warps_per_sm, wm_step_sentence(doc, &occupancy->step)));
    svg.height += 8;
    for (wm_limit limit = 0; limit < WM_LIMIT_COUNT; limit++)
        draw_limit(&svg, doc, kernel, limit, block_warps);
    draw_outcome(&svg, doc, kernel, block_warps, held);
    wm_finish_plot(report, &svg, "occupancy",
                   wm_doc_printf(doc, "Bars of occupancy against its limits: %s.", held));
}
