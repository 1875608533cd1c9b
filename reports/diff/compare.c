#include <math.h>
#include <stdlib.h>

#include "reports/diff/diff.h"

enum { FEWEST_REGISTERS = 16 };

void wm_diff_free(wm_diff *diff)
{
    if (!diff)
        return;
    for (wm_side side = 0; side < WM_SIDE_COUNT; side++)
        wm_result_free(diff->owned[side]);
    wm_profile_free(&diff->profile);
    free(diff->arguments.items);
    free(diff->differences.items);
    wm_arena_free(&diff->arena);
    free(diff);
}

bool wm_diff_changed(const wm_diff *diff)
{
    return diff->changed;
}

static wm_compared compared(wm_figure_info info, double before, double after)
{
    return (wm_compared){.info = info,
                         .value = {before, after},
                         .differs = before != after && !(isnan(before) && isnan(after))};
}

static wm_comparison compare_values(const wm_figure_values *before, const wm_figure_values *after,
                                    bool is_sampled)
{
    wm_comparison all;
    for (wm_figure figure = 0; figure < WM_FIGURE_COUNT; figure++) {
        wm_figure_info info = wm_describe_figure(figure);
        if (is_sampled && (figure < WM_FIRST_RESOURCE || info.grade == WM_MODELLED))
            info.grade = WM_SAMPLED;
        all.at[figure] = compared(info, before->at[figure], after->at[figure]);
    }
    return all;
}

static void add_measurements(wm_comparison *all, const wm_readings *readings)
{
    for (wm_figure figure = 0; figure < WM_FIGURE_COUNT; figure++) {
        wm_compared *one = &all->at[figure];
        const wm_reading reading = wm_measured_figure(readings, figure, &one->formula);
        one->value[WM_AFTER] = reading.value;
        /* A value halfway between two printed ones is off by the whole slack. */
        one->differs = fabs(reading.value - one->value[WM_BEFORE]) > reading.slack * (1 + 1e-6);
    }
    /* The profiler reports no fewer, whatever the assembler used. */
    wm_compared *registers = &all->at[WM_FIGURE_registers];
    if (registers->value[WM_AFTER] == FEWEST_REGISTERS)
        registers->differs = registers->value[WM_BEFORE] > FEWEST_REGISTERS;
}

wm_comparison wm_compare_entry(const wm_diff *diff, const wm_diff_entry *entry)
{
    const wm_kernel_result *before = entry->pair.entry[WM_BEFORE];
    const wm_kernel_result *after = entry->pair.entry[WM_AFTER];
    const bool is_measured = after && wm_diff_has_profile(diff);
    const wm_figure_values values[] = {
        wm_figure_values_of(&diff->result[WM_BEFORE]->gpu, before, before != NULL),
        wm_figure_values_of(&diff->result[WM_AFTER]->gpu, after, after && !is_measured)};
    wm_comparison all = compare_values(&values[WM_BEFORE], &values[WM_AFTER],
                                       (before && wm_kernel_is_sampled(before)) ||
                                           (after && wm_kernel_is_sampled(after)));
    if (is_measured)
        add_measurements(
            &all, &diff->profile.readings.items[after - diff->result[WM_AFTER]->kernels.items]);
    return all;
}

bool wm_diff_has_totals(const wm_diff *diff)
{
    return !wm_diff_has_profile(diff) && diff->entry_count > 1 &&
           !diff->result[WM_BEFORE]->is_sweep && !diff->result[WM_AFTER]->is_sweep;
}

wm_comparison wm_compare_totals(const wm_diff *diff)
{
    wm_figure_values values[WM_SIDE_COUNT];
    for (wm_side side = 0; side < WM_SIDE_COUNT; side++) {
        const wm_result *result = diff->result[side];
        values[side] =
            wm_figure_values_of(&result->gpu, result->kernels.items, result->kernels.count);
        for (wm_figure figure = WM_FIRST_RESOURCE; figure < WM_FIGURE_COUNT; figure++)
            values[side].at[figure] = NAN;
    }
    return compare_values(&values[WM_BEFORE], &values[WM_AFTER], diff->is_sampled);
}

wm_compared wm_compare_line(const wm_diff *diff, const wm_line_pair *pair, wm_line_figure figure)
{
    const bool is_known = !wm_diff_has_profile(diff) || figure == WM_LINE_FIGURE_transactions ||
                          figure == WM_LINE_FIGURE_ideal_transactions ||
                          figure == WM_LINE_FIGURE_excess;
    wm_figure_info info = wm_line_figure_table[figure];
    info.grade = diff->is_sampled ? WM_SAMPLED : info.grade;
    return compared(info, is_known ? wm_line_figure_value(pair->line[WM_BEFORE], figure) : NAN,
                    is_known ? wm_line_figure_value(pair->line[WM_AFTER], figure) : NAN);
}

bool wm_line_differs(const wm_diff *diff, const wm_line_pair *pair)
{
    for (wm_line_figure figure = 0; figure < WM_LINE_FIGURE_COUNT; figure++)
        if (wm_compare_line(diff, pair, figure).differs)
            return true;
    return false;
}

bool wm_disagrees(const wm_compared *compared)
{
    return compared->differs && compared->info.grade == WM_EXACT && compared->formula &&
           !compared->formula->is_loose;
}

const wm_site_result *wm_line_site(const wm_line_pair *pair)
{
    return pair->line[pair->kind == WM_MATCH_REMOVED ? WM_BEFORE : WM_AFTER]->sites[0];
}

const char *wm_entry_status(const wm_diff_entry *entry)
{
    if (!wm_diff_is_paired(entry))
        return entry->pair.entry[WM_AFTER] ? "added" : "removed";
    return entry->changed ? "changed" : "same";
}

const char *wm_line_status(const wm_diff *diff, const wm_line_pair *pair)
{
    static const char *const words[] = {
        [WM_MATCH_EDITED] = "edited", [WM_MATCH_ADDED] = "added", [WM_MATCH_REMOVED] = "removed"};
    if (pair->kind != WM_MATCH_SAME)
        return words[pair->kind];
    return wm_line_differs(diff, pair) ? "changed" : "same";
}

static bool entry_differs(const wm_diff *diff, const wm_diff_entry *entry)
{
    const bool has_profile = wm_diff_has_profile(diff);
    if (!wm_diff_is_paired(entry))
        return !has_profile;
    const wm_comparison all = wm_compare_entry(diff, entry);
    bool differs = false;
    for (wm_figure figure = 0; figure < WM_FIGURE_COUNT; figure++)
        differs |= has_profile ? wm_disagrees(&all.at[figure]) : all.at[figure].differs;
    for (size_t i = 0; i < entry->lines.count && !differs; i++)
        differs = wm_line_differs(diff, &entry->lines.items[i]);
    return differs;
}

static bool compare_entries(wm_diff *diff)
{
    const wm_result *before = diff->result[WM_BEFORE], *after = diff->result[WM_AFTER];
    wm_entry_pairs pairs;
    diff->is_sampled = wm_result_is_sampled(before) || wm_result_is_sampled(after);
    if (!wm_match_entries(before, after, &diff->arena, &pairs))
        return false;
    diff->entries = wm_arena_alloc(&diff->arena, pairs.count + 1, sizeof *diff->entries);
    if (!diff->entries)
        return false;
    for (size_t i = 0; i < pairs.count; i++) {
        wm_diff_entry *entry = &diff->entries[diff->entry_count++];
        entry->pair = pairs.items[i];
        if (wm_diff_has_profile(diff)
                ? !wm_match_measured_lines(diff, entry)
                : !wm_match_sites(before, after, &entry->pair, &diff->arena, &entry->lines))
            return false;
        entry->changed = entry_differs(diff, entry);
        diff->changed |= entry->changed;
        diff->paired_count += wm_diff_is_paired(entry);
    }
    return true;
}

static wm_status fail_no_pair(const wm_diff *diff, wm_error *err)
{
    const wm_result *ours = diff->result[WM_BEFORE];
    const wm_config_result *theirs = &diff->result[WM_AFTER]->kernels.items[0].config;
    return wm_fail(err, WM_ERR_INPUT,
                   "no launch of %.200s is in %.200s, which starts with %.200s; %s",
                   diff->name[WM_BEFORE], diff->name[WM_AFTER], theirs->name,
                   ours->is_sweep ? "analyze the one configuration that was profiled"
                                  : "give each side one kernel, with --kernel here and "
                                    "--kernel-name for ncu, and names do not count");
}

wm_status wm_diff_compare(wm_diff *diff, wm_error *err)
{
    if (!compare_entries(diff) || !wm_find_differences(diff))
        return wm_fail_memory(err);
    return wm_diff_has_profile(diff) && !diff->paired_count ? fail_no_pair(diff, err) : WM_OK;
}
