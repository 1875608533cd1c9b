#include "reports/diff/records.h"

#include "reports/json/records.h"
#include "reports/json/values.h"

/* Adding a key does not change this; giving a key another meaning would. */
enum { DIFF_VERSION = 1 };

const char *wm_side_key(const wm_diff *diff, wm_side side)
{
    static const char *const keys[][WM_SIDE_COUNT] = {{"before", "after"}, {"warpmem", "measured"}};
    return keys[wm_diff_has_profile(diff)][side];
}

static json_t *amount(double value, wm_quantity quantity)
{
    const bool is_whole = quantity == WM_IS_COUNT || quantity == WM_IS_TIME;
    return is_whole && fabs(value) < 0x1p63 ? json_integer((json_int_t)value) : ratio(value);
}

/* Leaves out a figure that neither side has. */
static void put_figure(json_t **figures, const wm_diff *diff, const wm_compared *one)
{
    const double before = one->value[WM_BEFORE], after = one->value[WM_AFTER];
    if (isnan(before) && isnan(after))
        return;
    json_t *record = json_object();
    put(&record, "grade", json_string(wm_grade_names[one->info.grade]));
    for (wm_side side = 0; side < WM_SIDE_COUNT; side++)
        put(&record, wm_side_key(diff, side), amount(one->value[side], one->info.quantity));
    put(&record, "change", amount(after - before, one->info.quantity));
    put(&record, "ratio", ratio(before > 0 ? after / before : NAN));
    put(&record, "differs", json_boolean(one->differs));
    if (one->formula) {
        wm_buffer formula = {0};
        wm_add_metric_formula(&formula, one->formula);
        put(&record, "metric", formula.failed ? NULL : text(wm_buffer_view(&formula)));
        put(&record, "loose", json_boolean(one->formula->is_loose));
        wm_buffer_free(&formula);
    }
    put(figures, one->info.key, record);
}

static json_t *figure_records(const wm_diff *diff, wm_comparison all)
{
    json_t *figures = json_object();
    for (wm_figure figure = 0; figure < WM_FIGURE_COUNT; figure++)
        put_figure(&figures, diff, &all.at[figure]);
    return figures;
}

static json_t *side_record(const wm_diff *diff, wm_side side)
{
    const wm_result *result = diff->result[side];
    json_t *record = json_object();
    put(&record, "name", text(diff->name[side]));
    put(&record, "gpu", text_or_null(result->gpu.name));
    put(&record, "warpmem_version", text_or_null(result->version));
    put(&record, "sweep", json_boolean(result->is_sweep));
    put(&record, "partial", json_boolean(wm_result_is_partial(result)));
    put(&record, "sampled", json_boolean(wm_result_is_sampled(result)));
    put(&record, "arguments", text_list(result->arguments.items, result->arguments.count));
    return record;
}

static json_t *difference_record(const wm_diff *diff, const wm_difference *difference)
{
    json_t *record = json_object();
    put(&record, "what", text(difference->key));
    for (wm_side side = 0; side < WM_SIDE_COUNT; side++)
        put(&record, wm_side_key(diff, side), text_or_null(difference->value[side]));
    put(&record, "warns", json_boolean(difference->warns));
    return record;
}

json_t *wm_json_diff(const wm_diff *diff)
{
    json_t *record = json_object();
    put(&record, "diff_version", json_integer(DIFF_VERSION));
    put(&record, "arguments", text_list(diff->arguments.items, diff->arguments.count));
    for (wm_side side = 0; side < WM_SIDE_COUNT; side++)
        put(&record, wm_side_key(diff, side), side_record(diff, side));
    put(&record, "changed", json_boolean(diff->changed));
    json_t *differences = json_array();
    for (size_t i = 0; i < diff->differences.count; i++)
        append(&differences, difference_record(diff, &diff->differences.items[i]));
    put(&record, "differences", differences);
    put(&record, "totals",
        wm_diff_has_totals(diff) ? figure_records(diff, wm_compare_totals(diff)) : json_null());
    return record;
}

static json_t *launch_record(const wm_result *result, const wm_kernel_result *entry)
{
    static const char *const keys[] = {"name", "grid", "block", "params", "workload", "notes"};
    if (!entry)
        return json_null();
    json_t *record = json_object(), *whole = wm_json_kernel(&result->gpu, entry);
    for (size_t i = 0; i < WM_ARRAY_LEN(keys); i++)
        put(&record, keys[i], json_incref(json_object_get(whole, keys[i])));
    json_decref(whole);
    put(&record, "launch", result->is_sweep ? json_null() : count(wm_launch_number(result, entry)));
    if (!wm_dim3_given(entry->grid))
        put(&record, "grid", json_null());
    if (!wm_dim3_given(entry->config.block))
        put(&record, "block", json_null());
    return record;
}

json_t *wm_json_diff_entry(const wm_diff *diff, const wm_diff_entry *entry)
{
    json_t *record = json_object();
    put(&record, "status", json_string(wm_entry_status(entry)));
    for (wm_side side = 0; side < WM_SIDE_COUNT; side++)
        put(&record, wm_side_key(diff, side),
            launch_record(diff->result[side], entry->pair.entry[side]));
    put(&record, "figures", figure_records(diff, wm_compare_entry(diff, entry)));
    return record;
}

static json_t *place_record(const wm_access_line *line)
{
    if (!line)
        return json_null();
    const wm_site_result *site = line->sites[0];
    json_t *record = json_object(), *ids = json_array();
    put(&record, "source", source(site->file, site->line));
    put(&record, "text", text_or_null(site->text));
    for (size_t i = 0; i < line->site_count; i++)
        append(&ids, text(line->sites[i]->id));
    put(&record, "sites", ids);
    put(&record, "assumes_zeros", json_boolean(line->figures.assumes_zeros));
    return record;
}

json_t *wm_json_diff_line(const wm_diff *diff, const wm_line_pair *pair)
{
    const wm_site_result *site = wm_line_site(pair);
    json_t *record = json_object(), *figures = json_object();
    put(&record, "status", json_string(wm_line_status(diff, pair)));
    put(&record, "array", text_or_null(site->array));
    put(&record, "space", json_string(wm_space_names[site->space]));
    put(&record, "op",
        wm_diff_has_profile(diff) ? json_null() : json_string(wm_op_names[site->op]));
    for (wm_side side = 0; side < WM_SIDE_COUNT; side++)
        put(&record, wm_side_key(diff, side), place_record(pair->line[side]));
    for (wm_line_figure figure = 0; figure < WM_LINE_FIGURE_COUNT; figure++) {
        const wm_compared one = wm_compare_line(diff, pair, figure);
        put_figure(&figures, diff, &one);
    }
    put(&record, "figures", figures);
    return record;
}
