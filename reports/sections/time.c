/* Where a launch's time goes, and when each of several runs. */
#include <inttypes.h>
#include <math.h>

#include "reports/sections/sections.h"
#include "result/time_figures.h"

enum { MOST_SCHEDULED = 200, BAR_COLUMNS = 32 };

/* Busiest first, without those that are busy for less than a hundredth of the time. */
static void add_resources(wm_document *doc, const wm_kernel_result *kernel)
{
    const uint64_t time = kernel->totals.time_ns;
    wm_timing left = kernel->schedule.timing;
    wm_series series = {.limit = WM_RESOURCE_COUNT};
    for (size_t listed = 0; listed < WM_RESOURCE_COUNT; listed++) {
        size_t busiest = 0;
        for (size_t i = 0; i < WM_RESOURCE_COUNT; i++)
            busiest = left.busy_ns[i] > left.busy_ns[busiest] ? i : busiest;
        const double share = wm_ratio(left.busy_ns[busiest], time);
        if (share >= 0.01)
            wm_series_add_text(
                doc, &series,
                wm_doc_printf(doc, "%s %s", wm_resource_names[busiest], wm_doc_share(doc, share)));
        left.busy_ns[busiest] = 0;
    }
    const char *launching =
        wm_doc_printf(doc, " Launching the kernel takes %s of the time.",
                      wm_doc_share(doc, wm_ratio(time - wm_working_ns(kernel), time)));
    wm_doc_add(doc, WM_BLOCK_ITEM, "Busy: %s.%s",
               series.count ? wm_series_text(doc, &series)
                            : "no resource for as much as 1% of the time",
               kernel->launches > 1 ? "" : launching);
}

static void add_waves(wm_document *doc, const wm_kernel_result *kernel)
{
    const double waves = wm_waves(kernel);
    const uint32_t sms = kernel->schedule.sms;
    const uint64_t blocks = wm_dim3_volume(kernel->grid);
    const uint64_t tail = kernel->schedule.timing.tail_ns;
    const char *wave =
        wm_doc_counted(doc, (uint64_t)sms * kernel->occupancy.blocks_per_sm, "block");
    if (blocks < sms)
        wm_doc_add(doc, WM_BLOCK_ITEM, "The grid has work for only %s of the %s.",
                   wm_doc_count(doc, blocks), wm_doc_counted(doc, sms, "SM"));
    else if (waves <= 1)
        wm_doc_add(doc, WM_BLOCK_ITEM, "The grid fills %s of one wave of %s.",
                   wm_doc_share(doc, waves), wave);
    else if (!isnan(waves))
        wm_doc_add(doc, WM_BLOCK_ITEM,
                   "%s waves of %s. The tail, after the last block starts, takes %s (%s).",
                   wm_doc_decimal(doc, waves, waves < 10 ? 2 : 1), wave, wm_doc_time(doc, tail),
                   wm_doc_share(doc, wm_ratio(tail, kernel->totals.time_ns)));
}

static void add_warps(wm_document *doc, const wm_kernel_result *kernel)
{
    const double barrier = wm_state_share(kernel, WM_WARP_BARRIER);
    if (isnan(barrier))
        return;
    wm_doc_add(doc, WM_BLOCK_ITEM,
               "Warps are running %s of their time, ready %s%s blocked on memory %s%s%s.",
               wm_doc_share(doc, wm_state_share(kernel, WM_WARP_RUNNING)),
               wm_doc_share(doc, wm_state_share(kernel, WM_WARP_READY)), barrier > 0 ? "," : " and",
               wm_doc_share(doc, wm_state_share(kernel, WM_WARP_MEMORY)),
               barrier > 0 ? " and at barriers " : "",
               barrier > 0 ? wm_doc_share(doc, barrier) : "");
}

static void add_hiding(wm_document *doc, const wm_kernel_result *kernel)
{
    const wm_hiding hiding = wm_latency_hiding(kernel);
    if (isnan(hiding.hidden))
        return;
    const char *resource = wm_resource_names[hiding.resource];
    const char *rest =
        hiding.hidden >= 0.995 ? wm_doc_printf(doc, "so %s hardly idles", resource)
        : hiding.warps_needed > kernel->occupancy.max_warps_per_sm
            ? wm_doc_printf(doc, "and keeping %s busy would take %s, more than an SM holds",
                            resource, wm_doc_decimal(doc, ceil(hiding.warps_needed), 0))
            : wm_doc_printf(doc, "and %s would keep %s busy",
                            wm_doc_decimal(doc, ceil(hiding.warps_needed), 0), resource);
    wm_doc_add(doc, WM_BLOCK_ITEM,
               "An SM has %s warps on average, an achieved occupancy of %s. They hide %s of the "
               "latency, %s.",
               wm_doc_decimal(doc, wm_achieved_warps(kernel), 1),
               wm_doc_share(doc, wm_achieved_occupancy(kernel)), wm_doc_share(doc, hiding.hidden),
               rest);
}

static const wm_line_result *line_with_most_idle_lanes(const wm_kernel_result *kernel)
{
    const wm_line_result *worst = NULL;
    double most = 0;
    for (const wm_line_result *line = kernel->lines; line < kernel->lines + kernel->line_count;
         line++) {
        const double idle =
            (double)line->instructions * WM_WARP_LANES - (double)line->thread_instructions;
        if (line->thread_instructions && idle > most) {
            worst = line;
            most = idle;
        }
    }
    return worst;
}

static void add_divergence(wm_report *report, const wm_kernel_result *kernel)
{
    wm_document *doc = report->doc;
    const double lanes =
        wm_lanes_per_instruction(kernel->totals.thread_instructions, kernel->totals.instructions);
    const wm_line_result *line = kernel->line_count ? line_with_most_idle_lanes(kernel) : NULL;
    if (isnan(lanes))
        return;
    if (lanes >= WM_WARP_LANES) {
        wm_doc_add(doc, WM_BLOCK_ITEM, "All 32 lanes are active in every instruction.");
        return;
    }
    const char *where = "";
    if (line) {
        const wm_site_result place = {
            .file = wm_file_name(line->file), .line = line->line, .id = ""};
        where =
            wm_doc_printf(doc, " Most are lost at %s, which has %s.", wm_site_label(report, &place),
                          wm_lanes_words(doc, line->thread_instructions, line->instructions));
    }
    wm_doc_add(doc, WM_BLOCK_ITEM, "%s of 32 lanes are active per instruction.%s",
               wm_lanes_words(doc, kernel->totals.thread_instructions, kernel->totals.instructions),
               where);
}

const char *wm_lanes_words(wm_document *doc, uint64_t thread_instructions, uint64_t instructions)
{
    /* "32.0" should not stand for "nearly all". */
    const double lanes = wm_lanes_per_instruction(thread_instructions, instructions);
    return wm_doc_decimal(doc, lanes < WM_WARP_LANES ? fmin(lanes, WM_WARP_LANES - 0.1) : lanes, 1);
}

void wm_add_time_details(wm_report *report, const wm_kernel_result *kernel)
{
    wm_document *doc = report->doc;
    if (!kernel->schedule.sms || !kernel->totals.time_ns)
        return;
    const char *bottleneck = wm_term_words(report, kernel->bottleneck);
    wm_doc_add(doc, WM_BLOCK_PARAGRAPH, "Where the time goes%s:",
               *bottleneck ? wm_doc_printf(doc, " (bottleneck: %s)", bottleneck) : "");
    add_resources(doc, kernel);
    if (kernel->launches <= 1)
        add_waves(doc, kernel);
    add_warps(doc, kernel);
    add_hiding(doc, kernel);
    add_divergence(report, kernel);
}

void wm_add_schedule(wm_report *report)
{
    wm_document *doc = report->doc;
    const wm_result *result = report->result;
    bool together = false;
    for (size_t i = 1; i < result->kernels.count; i++)
        together |= result->kernels.items[i].schedule.with_previous;
    if (result->is_sweep || !together)
        return;
    const uint64_t whole = wm_whole_time(result);
    const wm_time_unit unit = wm_time_unit_for(whole);
    const size_t shown = WM_MIN(result->kernels.count, (size_t)MOST_SCHEDULED);
    wm_program_clock clock = {0};
    wm_doc_add(doc, WM_BLOCK_PARAGRAPH, "When each launch runs:");
    for (size_t i = 0; i < shown; i++) {
        const wm_kernel_result *kernel = &result->kernels.items[i];
        wm_program_clock_add(&clock, kernel);
        wm_doc_row(doc);
        wm_doc_cell(doc, "#", WM_CELL_NUMBER,
                    wm_doc_printf(doc, "%" PRIu64, wm_launch_number(result, kernel)));
        wm_doc_cell(doc, "Kernel", WM_CELL_NAME, wm_kernel_name(report, &kernel->config));
        wm_doc_cell(doc, "Stream", WM_CELL_NUMBER,
                    wm_doc_printf(doc, "%" PRIu64, kernel->schedule.stream));
        wm_doc_cell(doc, wm_doc_printf(doc, "Start (%s)", unit.name), WM_CELL_NUMBER,
                    wm_doc_decimal(doc, (double)clock.start_ns / unit.nanoseconds, 2));
        wm_doc_cell(doc, wm_doc_printf(doc, "End (%s)", unit.name), WM_CELL_NUMBER,
                    wm_doc_decimal(doc, (double)clock.end_ns / unit.nanoseconds, 2));
        wm_add_bar_cell(doc, wm_ratio(clock.start_ns, whole), wm_ratio(clock.end_ns, whole),
                        BAR_COLUMNS);
    }
    wm_add_cut_notice(report, shown, result->kernels.count, "first", "launch");
}
