/* One SM's warps over time, drawn with characters. */
#include <math.h>
#include <string.h>

#include "reports/svg/pictures.h"
#include "reports/timeline.h"

enum { MARGIN = 8, COLUMNS = WM_PAGE_WIDTH - MARGIN - 2, CHART_ROWS = 8 };
enum { EMPTY = WM_WARP_STATE_COUNT, LOOKS };

static const char looks[LOOKS] = {[WM_WARP_RUNNING] = '#',
                                  [WM_WARP_READY] = '+',
                                  [WM_WARP_MEMORY] = '.',
                                  [WM_WARP_BARRIER] = '=',
                                  [EMPTY] = ' '};

static void add_row(wm_buffer *out, const char *label, const char cells[COLUMNS])
{
    wm_buffer_printf(out, "%*s  %.*s", MARGIN - 2, label, COLUMNS, cells);
    wm_end_line(out);
}

/* Ends the picture with its axis of time. */
static void finish(wm_document *doc, wm_buffer *out, uint64_t cycles)
{
    wm_buffer_printf(out, "%*s  0%*s", MARGIN - 2, "cycle", COLUMNS - 1, wm_doc_count(doc, cycles));
    wm_doc_add(doc, WM_BLOCK_PICTURE, "%s", wm_doc_take(doc, out));
}

static size_t column_of(uint64_t cycle, uint64_t cycles)
{
    return (size_t)fmin((double)cycle * COLUMNS / (double)cycles, COLUMNS - 1);
}

static void add_whole(wm_document *doc, const wm_timeline *timeline)
{
    const uint32_t warps_per_row = wm_timeline_most_warps(timeline) / CHART_ROWS;
    const double width = (double)timeline->cycles / COLUMNS;
    char cells[CHART_ROWS][COLUMNS];
    memset(cells, looks[EMPTY], sizeof cells);
    for (uint32_t column = 0; column < COLUMNS; column++) {
        double stacked = 0;
        uint32_t row = 0;
        for (wm_warp_state state = 0; state < WM_WARP_STATE_COUNT; state++) {
            stacked += wm_timeline_warps(timeline, state, column * width, (column + 1) * width);
            for (; row < CHART_ROWS && (row + 0.5) * warps_per_row < stacked; row++)
                cells[row][column] = looks[state];
        }
    }
    char starts[COLUMNS];
    memset(starts, ' ', sizeof starts);
    for (size_t i = 0; i < timeline->bin_count; i++)
        if (timeline->bins[i].block_starts)
            starts[column_of(i * timeline->bin_cycles, timeline->cycles)] = '|';
    wm_buffer out = {0};
    for (uint32_t row = CHART_ROWS; row > 0; row--)
        add_row(&out, row % 2 ? "" : wm_doc_count(doc, (uint64_t)row * warps_per_row),
                cells[row - 1]);
    add_row(&out, "blocks", starts);
    wm_doc_add(doc, WM_BLOCK_PARAGRAPH, "%s:", wm_whole_caption);
    finish(doc, &out, timeline->cycles);
}

/* A cell can hold several states. It shows the one that the row has so far shown least for its
 * time, so that brief states do not vanish and the row's shares come out right. */
static void choose_looks(double shares[COLUMNS][LOOKS], char cells[COLUMNS])
{
    double owed[LOOKS] = {0};
    for (size_t column = 0; column < COLUMNS; column++) {
        double *share = shares[column];
        share[EMPTY] = 1;
        for (size_t state = 0; state < WM_WARP_STATE_COUNT; state++)
            share[EMPTY] -= share[state];
        size_t chosen = LOOKS;
        for (size_t look = 0; look < LOOKS; look++) {
            owed[look] += share[look];
            if (share[look] > 1e-9 && (chosen == LOOKS || owed[look] > owed[chosen]))
                chosen = look;
        }
        chosen = WM_MIN(chosen, (size_t)EMPTY);
        owed[chosen]--;
        cells[column] = looks[chosen];
    }
}

static char start_mark(const wm_timeline_span *span, size_t first_launch)
{
    static const char digits[] = "0123456789";
    return (char)(first_launch ? digits[(first_launch + span->launch) % 10] : '|');
}

/* Draws the spans from `first` to `end`, which are one slot's. */
static void draw_slot(const wm_timeline *timeline, size_t first, size_t end, size_t first_launch,
                      char cells[COLUMNS])
{
    const double scale = COLUMNS / (double)timeline->detailed_cycles;
    double shares[COLUMNS][LOOKS] = {0};
    for (size_t i = first; i < end; i++) {
        const wm_warp_span *span = &timeline->spans[i].span;
        const double from = (double)span->from * scale;
        const double to = (double)span->to * scale;
        for (uint32_t column = (uint32_t)from; column < COLUMNS && column < to; column++)
            shares[column][span->state] += fmin(to, column + 1) - fmax(from, column);
    }
    choose_looks(shares, cells);
    for (size_t i = first; i < end; i++)
        if (wm_timeline_starts_warp(timeline, i))
            cells[column_of(timeline->spans[i].span.from, timeline->detailed_cycles)] =
                start_mark(&timeline->spans[i], first_launch);
}

/* `first_launch` is the number of the first if they are to be told apart, or else 0. */
static void add_slots(wm_document *doc, const wm_timeline *timeline, size_t first_launch)
{
    wm_buffer out = {0};
    for (size_t first = 0, end = 0; first < timeline->span_count; first = end) {
        const uint8_t slot = timeline->spans[first].span.slot;
        while (end < timeline->span_count && timeline->spans[end].span.slot == slot)
            end++;
        char cells[COLUMNS];
        draw_slot(timeline, first, end, first_launch, cells);
        add_row(&out, wm_doc_count(doc, slot), cells);
    }
    wm_doc_add(doc, WM_BLOCK_PARAGRAPH, "%s%s:", wm_slots_caption(doc, timeline),
               first_launch ? ". A block starts with the last digit of its launch's number" : "");
    finish(doc, &out, timeline->detailed_cycles);
}

/* How many were replayed together, from this one on. */
static size_t count_together(const wm_result *result, const wm_kernel_result *kernel)
{
    const size_t first = (size_t)(kernel - result->kernels.items);
    size_t end = first + 1;
    while (!result->is_sweep && end < result->kernels.count &&
           result->kernels.items[end].schedule.with_previous)
        end++;
    return end - first;
}

size_t wm_first_drawn_number(const wm_result *result, const wm_kernel_result *kernel)
{
    const size_t more = count_together(result, kernel) - 1;
    const uint64_t first = wm_launch_number(result, kernel);
    return wm_launch_number(result, kernel + more) == first + more ? first : 1;
}

const char *wm_timeline_title(wm_report *report, const wm_kernel_result *kernel)
{
    wm_document *doc = report->doc;
    const size_t count = count_together(report->result, kernel);
    const uint64_t first = wm_launch_number(report->result, kernel);
    const uint64_t last = wm_launch_number(report->result, kernel + count - 1);
    const char *title = wm_doc_printf(doc, "The warps of SM %u", kernel->timeline->sm);
    if (count > 1)
        return wm_doc_printf(doc, "%s in launches %s to %s%s", title, wm_doc_count(doc, first),
                             wm_doc_count(doc, last),
                             last - first == count - 1 ? ""
                                                       : ", those picked being numbered from 1");
    return wm_doc_printf(doc, "%s%s", title, wm_entry_phrase(report, kernel));
}

const wm_kernel_result *wm_undrawn_timeline(wm_report *report, const wm_kernel_result *kernel)
{
    const wm_result *result = report->result;
    while (!result->is_sweep && kernel > result->kernels.items && kernel->schedule.with_previous)
        kernel--;
    if (!kernel->timeline || kernel->timeline == report->drawn)
        return NULL;
    report->drawn = kernel->timeline;
    return kernel;
}

void wm_add_timeline(wm_report *report, const wm_kernel_result *launch)
{
    wm_document *doc = report->doc;
    const wm_kernel_result *kernel = wm_undrawn_timeline(report, launch);
    if (!kernel)
        return;
    const wm_timeline *timeline = kernel->timeline;
    wm_doc_add(doc, WM_BLOCK_HEADING, "%s", wm_timeline_title(report, kernel));
    if (!timeline->detailed_cycles) {
        wm_doc_add(doc, WM_BLOCK_PARAGRAPH, "%s", wm_idle_sm_caption);
        return;
    }
    if (wm_doc_shows_figures(doc)) {
        wm_add_timeline_plot(report, kernel);
        return;
    }
    const char *legend = "";
    for (size_t state = 0; state < WM_WARP_STATE_COUNT; state++)
        legend = wm_doc_printf(doc, "%s%c %s   ", legend, looks[state], wm_warp_state_words[state]);
    wm_doc_add(doc, WM_BLOCK_PICTURE, "%s| a block starts", legend);
    if (timeline->detailed_cycles < timeline->cycles)
        add_whole(doc, timeline);
    add_slots(doc, timeline,
              wm_timeline_has_several_launches(timeline)
                  ? wm_first_drawn_number(report->result, kernel)
                  : 0);
}
