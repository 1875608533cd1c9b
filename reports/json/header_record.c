/* The top level of a result: where it comes from, its GPU, and which of its figures are exact. */
#include "reports/json/records.h"
#include "reports/json/replay_records.h"
#include "reports/json/shards.h"
#include "reports/json/values.h"

static json_t *preset(const wm_gpu_result *gpu)
{
    json_t *object = json_object();
    put(&object, "description", text(gpu->description));
    put(&object, "measured", json_boolean(gpu->measured));
    put(&object, "transaction", text(gpu->transaction));
    put(&object, "transaction_bytes", count(gpu->transaction_bytes));
    put(&object, "transactions_shrink", json_boolean(gpu->transactions_shrink));
    put(&object, "wavefront_bytes", count(gpu->wavefront_bytes));
    put(&object, "from_data_sheets", json_boolean(gpu->from_data_sheets));
    put(&object, "tie_percent", count(gpu->tie_percent));
    return object;
}

static void put_grades(json_t **object, const wm_counter_info *keys, size_t length)
{
    for (size_t i = 0; i < length; i++)
        put(object, keys[i].key, text(wm_grade_names[keys[i].grade]));
}

static void put_grade(json_t **object, const char *const *keys, size_t length, const char *grade)
{
    for (size_t i = 0; i < length; i++)
        put(object, keys[i], text(grade));
}

static json_t *grades(void)
{
    static const char *const exact[] = {
        "sectors",         "ideal_sectors",         "wavefronts",        "bank_conflicts",
        "bytes_requested", "bytes_moved",           "ideal_per_request", "transactions_per_request",
        "blocks_per_sm",   "warps_per_sm",          "max_warps_per_sm",  "occupancy_rate",
        "limited_by",      "load_requests",         "store_requests",    "atomic_requests",
        "limits",          "waves_per_sm",          "all_requests",      "excess",
        "shared_requests", "wavefronts_per_request"};
    static const char *const modelled[] = {"l1_hit_rate",
                                           "l2_hit_rate",
                                           "carveout_bytes",
                                           "l1_bytes",
                                           "bottleneck",
                                           "ties",
                                           "lanes_per_instruction",
                                           "start_ns",
                                           "overhead_ns",
                                           "tail_ns",
                                           "sm_cycles",
                                           "achieved_occupancy",
                                           "latency_hidden",
                                           "warps_to_hide_latency",
                                           "misses",
                                           "timeline",
                                           "lost_ns",
                                           "time_share"};
    json_t *object = json_object();
    put_grade(&object, exact, WM_ARRAY_LEN(exact), "exact");
    put_grade(&object, modelled, WM_ARRAY_LEN(modelled), "modelled");
    put_grade(&object, wm_allowed_keys, WM_LIMIT_COUNT, "exact");
    put_grade(&object, wm_busy_keys, WM_RESOURCE_COUNT, "modelled");
    put_grade(&object, wm_warp_cycles_keys, WM_WARP_STATE_COUNT, "modelled");
    put_grades(&object, wm_site_counter_info, WM_SITE_COUNTER_COUNT);
    put_grades(&object, wm_total_info, WM_TOTAL_COUNT);
    return object;
}

/* Only what follows from the launch's sizes keeps its grade. */
static json_t *sampled_grades(void)
{
    static const char *const unsampled[] = {
        "blocks_per_sm", "warps_per_sm", "max_warps_per_sm", "occupancy_rate", "limited_by",
        "limits",        "waves_per_sm", "carveout_bytes",   "l1_bytes",       "overhead_ns"};
    json_t *usual = grades(), *object = json_object(), *grade = NULL;
    const char *key = NULL;
    json_object_foreach (usual, key, grade) {
        const wm_span word = wm_span_of(key);
        const bool stays =
            wm_term_find(unsampled, WM_ARRAY_LEN(unsampled), word) < WM_ARRAY_LEN(unsampled) ||
            wm_term_find(wm_allowed_keys, WM_LIMIT_COUNT, word) < WM_LIMIT_COUNT;
        put(&object, key, stays ? json_incref(grade) : text(wm_grade_names[WM_SAMPLED]));
    }
    if (!usual)
        put(&object, "", NULL);
    json_decref(usual);
    return object;
}

static void put_job(json_t **object, const wm_result *job)
{
    put(object, "job", text(job->job));
    put(object, "failure", job->failure ? text(job->failure) : json_null());
    if (job->failure && job->shards.count)
        put(object, "failed_configuration", count(job->failed_at));
}

static void put_origin(json_t **object, const wm_result *result)
{
    put(object, "partial", json_boolean(wm_result_is_partial(result)));
    put(object, "sampled", json_boolean(wm_result_is_sampled(result)));
    if (result->shards.count)
        put(object, "shard", wm_json_shards(&result->shards));
    put(object, "arguments", text_list(result->arguments.items, result->arguments.count));
    if (result->part_count) {
        json_t *parts = json_array();
        for (size_t i = 0; i < result->part_count; i++)
            append(&parts, text_list(result->parts[i].words, result->parts[i].count));
        put(object, "parts", parts);
    }
}

json_t *wm_json_header(const wm_result *result)
{
    json_t *object = json_object();
    put(&object, "format_version", count(WM_RESULT_FORMAT_VERSION));
    put(&object, "warpmem_version", text(result->version));
    if (result->jobs.count) {
        put(&object, "plan", text(result->workload));
        put(&object, "failed_jobs", count(wm_result_failed_jobs(result)));
        put_origin(&object, result);
        return object;
    }
    if (result->job)
        put_job(&object, result);
    put(&object, "gpu", text(result->gpu.name));
    put(&object, "preset", preset(&result->gpu));
    put(&object, "workload", text(result->workload));
    put(&object, "sweep", json_boolean(result->is_sweep));
    put_origin(&object, result);
    put(&object, "grades", wm_result_is_sampled(result) ? sampled_grades() : grades());
    return object;
}
