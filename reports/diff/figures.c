#include "reports/diff/figures.h"

#include <math.h>

#include "result/time_figures.h"

#define AS_TOTAL_INFO(key, label) {#key, label, WM_IS_COUNT, WM_EXACT},
#define AS_INFO(key, label, quantity, grade) {#key, label, WM_IS_##quantity, WM_##grade},
#define AS_PLACE(key, label) WM_TOTAL_##key,
#define AS_NO_PLACE(...) WM_TOTAL_COUNT,

static const wm_figure_info figure_table[] = {WM_DIFF_FIGURES(AS_TOTAL_INFO, AS_INFO)};
static const size_t place_in_totals[] = {WM_DIFF_FIGURES(AS_PLACE, AS_NO_PLACE)};
const wm_figure_info wm_line_figure_table[] = {WM_LINE_FIGURES(AS_INFO)};

wm_figure_info wm_describe_figure(wm_figure figure)
{
    wm_figure_info info = figure_table[figure];
    if (place_in_totals[figure] != WM_TOTAL_COUNT)
        info.grade = wm_total_info[place_in_totals[figure]].grade;
    return info;
}

static void set_resources(double *at, const wm_kernel_result *entry)
{
    at[WM_FIGURE_occupancy_rate] = wm_occupancy_rate(&entry->occupancy);
    at[WM_FIGURE_achieved_occupancy] = wm_achieved_occupancy(entry);
    at[WM_FIGURE_blocks_per_sm] = entry->occupancy.blocks_per_sm;
    at[WM_FIGURE_registers] = entry->registers;
    at[WM_FIGURE_shared_bytes] = entry->shared_bytes;
    at[WM_FIGURE_blocks] = (double)wm_dim3_volume(entry->grid);
    at[WM_FIGURE_block_threads] = (double)wm_dim3_volume(entry->config.block);
    at[WM_FIGURE_sm_count] = entry->schedule.sms ? (double)entry->schedule.sms : NAN;
}

static void add_global_sites(wm_figures *sum, const wm_gpu_result *gpu,
                             const wm_kernel_result *entry)
{
    for (size_t i = 0; i < entry->site_count; i++)
        if (entry->sites[i].space == WM_SPACE_GLOBAL && !entry->sites[i].bulk) {
            const wm_figures figures = wm_site_figures(gpu, &entry->sites[i]);
            wm_figures_add(sum, &figures);
        }
}

wm_figure_values wm_figure_values_of(const wm_gpu_result *gpu, const wm_kernel_result *entries,
                                     size_t count)
{
    wm_totals sum = {0};
    wm_figures global = {0};
    wm_program_clock clock = {0};
    for (size_t i = 0; i < count; i++) {
        for (size_t total = 0; total < WM_TOTAL_COUNT; total++)
            sum.at[total] = wm_capped_sum(sum.at[total], entries[i].totals.at[total]);
        add_global_sites(&global, gpu, &entries[i]);
        wm_program_clock_add(&clock, &entries[i]);
    }
    wm_figure_values values;
    double *at = values.at;
    for (wm_figure figure = 0; figure < WM_FIGURE_COUNT; figure++)
        at[figure] = count && place_in_totals[figure] != WM_TOTAL_COUNT
                         ? (double)sum.at[place_in_totals[figure]]
                         : NAN;
    if (!count)
        return values;
    const uint64_t sectors = global.counts.sectors_moved;
    at[WM_FIGURE_time_ns] = (double)(count == 1 ? sum.time_ns : clock.whole_ns);
    at[WM_FIGURE_sectors_per_load] = wm_ratio(sum.global_load_sectors, sum.global_load_requests);
    at[WM_FIGURE_sectors_per_store] = wm_ratio(sum.global_store_sectors, sum.global_store_requests);
    at[WM_FIGURE_global_sectors] = (double)sectors;
    at[WM_FIGURE_global_excess_sectors] = (double)(sectors - WM_MIN(sectors, global.ideal_sectors));
    at[WM_FIGURE_l1_hit_rate] = wm_l1_hit_rate(&global);
    at[WM_FIGURE_l2_hit_rate] = wm_ratio(sum.l2_read_hits, sum.l2_read_sectors);
    if (count == 1)
        set_resources(at, entries);
    return values;
}

double wm_line_figure_value(const wm_access_line *line, wm_line_figure figure)
{
    if (!line)
        return NAN;
    const wm_figures *sum = &line->figures;
    const double values[WM_LINE_FIGURE_COUNT] = {
        [WM_LINE_FIGURE_requests] = (double)sum->counts.requests,
        [WM_LINE_FIGURE_transactions] = (double)sum->counts.transactions,
        [WM_LINE_FIGURE_ideal_transactions] = (double)sum->counts.ideal_transactions,
        [WM_LINE_FIGURE_excess] = (double)sum->excess,
        [WM_LINE_FIGURE_transactions_per_request] = wm_transactions_per_request(sum),
        [WM_LINE_FIGURE_bytes_requested] = (double)sum->bytes_requested,
        [WM_LINE_FIGURE_l1_hit_rate] = wm_l1_hit_rate(sum),
        [WM_LINE_FIGURE_l2_hit_rate] = wm_l2_hit_rate(sum),
    };
    return values[figure];
}
