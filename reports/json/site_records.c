/* The items of an entry's "sites", "arrays" and "source_lines". */
#include "reports/json/records.h"
#include "reports/json/request.h"
#include "reports/json/values.h"
#include "result/time_figures.h"

void wm_json_put_headline(json_t **object, const wm_figures *figures)
{
    put(object, "requests", count(figures->counts.requests));
    put(object, "transactions", count(figures->counts.transactions));
    put(object, "ideal_transactions", count(figures->counts.ideal_transactions));
    put(object, "transactions_per_request", ratio(wm_transactions_per_request(figures)));
    put(object, "ideal_per_request", ratio(wm_ideal_per_request(figures)));
    put(object, "bytes_requested", count(figures->bytes_requested));
    put(object, "bytes_moved", count(figures->bytes_moved));
    put(object, "l1_hit_rate", ratio(wm_l1_hit_rate(figures)));
    put(object, "l2_hit_rate", ratio(wm_l2_hit_rate(figures)));
}

static void put_figures(json_t **object, wm_space space, const wm_figures *figures)
{
    const wm_site_counts *counts = &figures->counts;
    const bool cached = wm_space_is_cached(space);
    put(object, "requests", count(counts->requests));
    if (cached) {
        put(object, "sectors", count(counts->sectors_moved));
        put(object, "ideal_sectors", count(figures->ideal_sectors));
        put(object, "lines", count(counts->lines));
    } else if (space == WM_SPACE_SHARED) {
        put(object, "wavefronts", count(counts->transactions));
        put(object, "bank_conflicts", count(figures->excess));
    }
    wm_json_put_headline(object, figures);
    put(object, "active_lanes", count(counts->active_lanes));
    /* The cache counters mean nothing in the other spaces. A key put twice keeps its place. */
    for (size_t i = 0; i < WM_SITE_COUNTER_COUNT; i++)
        if (cached || counts->at[i])
            put(object, wm_site_counter_info[i].key, count(counts->at[i]));
}

json_t *wm_json_site(const wm_gpu_result *gpu, const wm_site_result *site)
{
    const wm_figures figures = wm_site_figures(gpu, site);
    json_t *object = json_object();
    put(&object, "id", text(site->id));
    put(&object, "source", source(site->file, site->line));
    put(&object, "text", text_or_null(site->text));
    put(&object, "array", text_or_null(site->array));
    put(&object, "space", text(wm_space_names[site->space]));
    put(&object, "op", text(wm_op_names[site->op]));
    put(&object, "width", count(site->width));
    put(&object, "transaction_bytes", count(wm_site_transaction_bytes(gpu, site)));
    put(&object, "async", json_boolean(site->async));
    put(&object, "bulk", json_boolean(site->bulk));
    put(&object, "assumes_zeros", json_boolean(site->assumes_zeros));
    put_figures(&object, site->space, &figures);
    put(&object, "worst_request", wm_json_request(site->worst));
    return object;
}

json_t *wm_json_array(const wm_group *array)
{
    json_t *object = json_object();
    put(&object, "name", text_or_null(array->site->array));
    put(&object, "space", text(wm_space_names[array->site->space]));
    put(&object, "bulk", json_boolean(array->site->bulk));
    put(&object, "assumes_zeros", json_boolean(array->figures.assumes_zeros));
    put(&object, "load_requests", count(array->figures.loads));
    put(&object, "store_requests", count(array->figures.stores));
    put(&object, "atomic_requests", count(array->figures.atomics));
    put_figures(&object, array->site->space, &array->figures);
    return object;
}

json_t *wm_json_line(const wm_line_result *line)
{
    json_t *object = json_object();
    put(&object, "source", source(line->file, line->line));
    put(&object, "text", text_or_null(line->text));
    put(&object, "instructions", count(line->instructions));
    put(&object, "thread_instructions", count(line->thread_instructions));
    put(&object, "lanes_per_instruction",
        ratio(wm_lanes_per_instruction(line->thread_instructions, line->instructions)));
    return object;
}
