/* One SM's warps over time: how many are in each state, and then a row for each slot. */
#include "reports/timeline.h"

#include "reports/document/numbers.h"
#include "reports/svg/pictures.h"
#include "result/figures.h"

enum { WHOLE_HEIGHT = 128, ROW_HEIGHT = 12, MARK_HEIGHT = 8 };

/* The height tells the states apart without colour. */
static const struct {
    wm_ink ink;
    double height;
} looks[WM_WARP_STATE_COUNT] = {[WM_WARP_RUNNING] = {WM_INK_GREEN, 10},
                                [WM_WARP_READY] = {WM_INK_ORANGE, 8},
                                [WM_WARP_MEMORY] = {WM_INK_BLUE, 6},
                                [WM_WARP_BARRIER] = {WM_INK_WINE, 2}};

static void draw_legend(wm_svg *svg)
{
    wm_legend_item items[WM_WARP_STATE_COUNT + 1];
    for (size_t state = 0; state < WM_WARP_STATE_COUNT; state++)
        items[state] =
            (wm_legend_item){wm_warp_state_words[state], looks[state].ink, 20, looks[state].height};
    items[WM_WARP_STATE_COUNT] = (wm_legend_item){"a block starts", WM_INK_TEXT, 2, ROW_HEIGHT};
    wm_plot_legend(svg, items, WM_ARRAY_LEN(items));
}

static void draw_bin(const wm_plot *plot, const wm_timeline *timeline, size_t at,
                     uint32_t most_warps)
{
    const uint64_t from = at * timeline->bin_cycles;
    const uint64_t to = from + WM_MIN(timeline->bin_cycles, timeline->cycles - from);
    const wm_point corner = wm_plot_point(plot, wm_ratio(from, timeline->cycles), 0);
    wm_box box = {corner.x, corner.y, plot->box.width * wm_ratio(to - from, timeline->cycles), 0};
    for (wm_warp_state state = 0; state < WM_WARP_STATE_COUNT; state++) {
        box.height = plot->box.height *
                     wm_timeline_warps(timeline, state, (double)from, (double)to) / most_warps;
        box.y -= box.height;
        wm_svg_box(plot->svg, looks[state].ink, box);
    }
    if (timeline->bins[at].block_starts)
        wm_svg_box(plot->svg, WM_INK_TEXT,
                   (wm_box){corner.x, plot->box.y - MARK_HEIGHT - 2, 1, MARK_HEIGHT});
}

static void draw_whole(wm_svg *svg, wm_document *doc, const wm_timeline *timeline)
{
    enum { TICKS = 4 };
    const uint32_t most_warps = wm_timeline_most_warps(timeline);
    wm_svg_caption(svg, wm_whole_caption);
    const wm_plot plot = wm_plot_add(svg, WHOLE_HEIGHT, "cycles", "warps");
    for (uint32_t tick = 0; tick <= TICKS; tick++)
        wm_plot_y_tick(&plot, (double)tick / TICKS, wm_doc_count(doc, most_warps * tick / TICKS));
    wm_plot_x_counts(&plot, doc, timeline->cycles);
    for (size_t i = 0; i < timeline->bin_count; i++)
        draw_bin(&plot, timeline, i, most_warps);
}

static wm_box row_part(const wm_plot *plot, const wm_timeline *timeline, const wm_warp_span *span,
                       size_t row, double height)
{
    const double scale = plot->box.width / (double)timeline->detailed_cycles;
    return (wm_box){plot->box.x + (double)span->from * scale,
                    plot->box.y + (double)row * ROW_HEIGHT + (ROW_HEIGHT - height) / 2,
                    (double)(span->to - span->from) * scale, height};
}

/* Brief spans are widened to a pixel, so the states that tend to be brief go on top. */
static void draw_spans(const wm_plot *plot, const wm_timeline *timeline, const uint8_t *rows)
{
    for (size_t state = WM_WARP_STATE_COUNT; state-- > 0;)
        for (size_t i = 0; i < timeline->span_count; i++) {
            const wm_warp_span *span = &timeline->spans[i].span;
            if (span->state != state)
                continue;
            wm_box box = row_part(plot, timeline, span, rows[span->slot], looks[state].height);
            box.width = WM_MAX(box.width, 1);
            wm_svg_box(plot->svg, looks[state].ink, box);
        }
}

static void draw_block_starts(const wm_plot *plot, wm_document *doc, const wm_timeline *timeline,
                              const uint8_t *rows, size_t first_launch)
{
    const bool several = wm_timeline_has_several_launches(timeline);
    for (size_t i = 0; i < timeline->span_count; i++) {
        const wm_timeline_span *start = &timeline->spans[i];
        if (!wm_timeline_starts_warp(timeline, i))
            continue;
        const wm_box box =
            row_part(plot, timeline, &start->span, rows[start->span.slot], ROW_HEIGHT);
        wm_svg_box(plot->svg, WM_INK_TEXT, (wm_box){box.x - 2, box.y, 2, box.height});
        if (several && start->span.warp == 0)
            wm_svg_text(plot->svg, WM_INK_TEXT, (wm_point){box.x - 4, box.y + ROW_HEIGHT - 2},
                        WM_ALIGN_END, wm_doc_count(doc, first_launch + start->launch));
    }
}

static void draw_slots(wm_svg *svg, wm_document *doc, const wm_timeline *timeline,
                       size_t first_launch)
{
    enum { LABEL_EVERY = 4 };
    uint8_t rows[WM_TIMELINE_SLOTS] = {0};
    uint8_t slots[WM_TIMELINE_SLOTS];
    uint8_t count = 0;
    for (size_t i = 0; i < timeline->span_count; i++) {
        const uint8_t slot = timeline->spans[i].span.slot;
        if (count && slots[count - 1] == slot)
            continue;
        rows[slot] = count;
        slots[count++] = slot;
    }
    wm_svg_caption(svg, wm_doc_printf(doc, "%s%s", wm_slots_caption(doc, timeline),
                                      wm_timeline_has_several_launches(timeline)
                                          ? ". The number before a block is that of its launch"
                                          : ""));
    const wm_plot plot = wm_plot_add(svg, count * ROW_HEIGHT + 2, "cycles", "slot");
    wm_plot_x_counts(&plot, doc, timeline->detailed_cycles);
    for (uint32_t row = 0; row < count; row += LABEL_EVERY)
        wm_svg_text(svg, WM_INK_FAINT,
                    (wm_point){plot.box.x - 24, plot.box.y + (row + 1) * ROW_HEIGHT - 2},
                    WM_ALIGN_END, wm_doc_count(doc, slots[row]));
    draw_spans(&plot, timeline, rows);
    draw_block_starts(&plot, doc, timeline, rows, first_launch);
}

void wm_add_timeline_plot(wm_report *report, const wm_kernel_result *kernel)
{
    wm_document *doc = report->doc;
    const wm_timeline *timeline = kernel->timeline;
    const char *title = wm_timeline_title(report, kernel);
    wm_svg svg = {0};
    wm_svg_heading(&svg, wm_doc_printf(doc, "%s: %s", title, wm_report_subject(report)));
    if (timeline->detailed_cycles) {
        draw_legend(&svg);
        draw_whole(&svg, doc, timeline);
        draw_slots(&svg, doc, timeline, wm_first_drawn_number(report->result, kernel));
    } else {
        wm_svg_caption(&svg, wm_idle_sm_caption);
    }
    wm_finish_plot(report, &svg, "timeline",
                   wm_doc_printf(doc, "%s, by state, over %s.", title,
                                 wm_doc_counted(doc, timeline->cycles, "cycle")));
}
