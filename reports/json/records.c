#include "reports/json/records.h"

#include "reports/json/advice.h"
#include "reports/json/replay_records.h"
#include "reports/json/request.h"
#include "reports/json/values.h"
#include "result/lost_time.h"
#include "result/time_figures.h"

const char *const wm_allowed_keys[WM_LIMIT_COUNT] = {"blocks_by_warps", "blocks_by_slots",
                                                     "blocks_by_registers", "blocks_by_shared"};

static json_t *source(const char *file, uint32_t line)
{
    return line ? text_with_line(file, line) : json_null();
}

static json_t *words(const char *const *items, size_t length)
{
    json_t *list = json_array();
    for (size_t i = 0; i < length; i++)
        append(&list, text(items[i]));
    return list;
}

static void put_headline(json_t **object, const wm_figures *figures)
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
    put_headline(object, figures);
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
    put(&object, "worst_request", wm_json_request(gpu, site));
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

static json_t *params(const wm_config_result *config)
{
    json_t *object = json_object();
    wm_buffer name = {0};
    for (size_t i = 0; i < config->param_count; i++) {
        wm_buffer_clear(&name);
        wm_add_valid(&name, config->params[i].name);
        const char *word = config->params[i].word;
        put(&object, wm_buffer_view(&name),
            name.failed ? NULL
            : word      ? text(word)
                        : json_integer(config->params[i].value));
    }
    wm_buffer_free(&name);
    return object;
}

static json_t *gpu_params(const wm_config_result *config)
{
    json_t *list = json_array();
    for (size_t i = 0; i < config->param_count; i++)
        if (config->params[i].of_gpu)
            append(&list, text(config->params[i].name));
    return list;
}

static json_t *limits(uint32_t mask)
{
    json_t *list = json_array();
    for (uint32_t limit = 0; limit < WM_LIMIT_COUNT; limit++)
        if (mask >> limit & 1)
            append(&list, text(wm_limit_names[limit]));
    return list;
}

static json_t *count_or_null(uint64_t value)
{
    return value ? count(value) : json_null();
}

static void put_step(json_t **object, const wm_occupancy_step *step)
{
    put(object, "step_block_threads", count_or_null(step->block_threads));
    put(object, "step_registers", count_or_null(step->registers));
    put(object, "step_shared_bytes", count_or_null(step->shared_bytes));
    put(object, "step_carveout_bytes", count_or_null(step->carveout_bytes));
    put(object, "step_blocks_per_sm", count_or_null(step->blocks_per_sm));
    put(object, "step_warps_per_sm", count_or_null(step->warps_per_sm));
}

static json_t *occupancy(const wm_occupancy_result *resident)
{
    json_t *object = json_object();
    put(&object, "blocks_per_sm", count(resident->blocks_per_sm));
    put(&object, "warps_per_sm", count(resident->warps_per_sm));
    put(&object, "max_warps_per_sm", count(resident->max_warps_per_sm));
    put(&object, "occupancy_rate", ratio(wm_occupancy_rate(resident)));
    put(&object, "limited_by", text_or_null(resident->limit));
    put(&object, "carveout_bytes", count(resident->carveout_bytes));
    put(&object, "l1_bytes", count(resident->l1_bytes));
    put(&object, "limits", limits(resident->limits));
    put_step(&object, &resident->step);
    for (size_t limit = 0; limit < WM_LIMIT_COUNT; limit++)
        put(&object, wm_allowed_keys[limit], count_or_null(resident->blocks_allowed[limit]));
    return object;
}

static json_t *headline(const wm_gpu_result *gpu, const wm_kernel_result *kernel)
{
    const wm_figures global = wm_kernel_figures(gpu, kernel, WM_SPACE_GLOBAL);
    json_t *object = json_object();
    put_headline(&object, &global);
    return object;
}

static json_t *totals(const wm_totals *values)
{
    json_t *object = json_object();
    for (size_t i = 0; i < WM_TOTAL_COUNT; i++)
        put(&object, wm_total_info[i].key, count(values->at[i]));
    return object;
}

static json_t *notes(const wm_kernel_result *kernel)
{
    json_t *list = json_array();
    for (size_t i = 0; i < kernel->note_count; i++) {
        json_t *note = json_object();
        put(&note, "kind", text(wm_note_kind_names[kernel->notes[i].kind]));
        put(&note, "text", text(kernel->notes[i].text));
        append(&list, note);
    }
    return list;
}

json_t *wm_json_kernel(const wm_gpu_result *gpu, const wm_kernel_result *kernel)
{
    const char *incomplete = wm_kernel_incomplete(kernel);
    json_t *object = json_object();
    put(&object, "name", text(kernel->config.name));
    put(&object, "grid", dim3(kernel->grid));
    put(&object, "block", dim3(kernel->config.block));
    put(&object, "params", params(&kernel->config));
    put(&object, "gpu_params", gpu_params(&kernel->config));
    put(&object, "incomplete", incomplete ? text(incomplete) : json_null());
    put(&object, "workload", text_or_null(kernel->config.workload));
    put(&object, "domain", wm_dim3_given(kernel->domain) ? dim3(kernel->domain) : json_null());
    put(&object, "compiler", text_or_null(kernel->compiler));
    put(&object, "registers", count(kernel->registers));
    put(&object, "shared_bytes", count(kernel->shared_bytes));
    put(&object, "occupancy", occupancy(&kernel->occupancy));
    put(&object, "summary", headline(gpu, kernel));
    put(&object, "totals", totals(&kernel->totals));
    put(&object, "bottleneck", text_or_null(kernel->bottleneck));
    put(&object, "assumes_zeros",
        json_boolean(wm_kernel_figures(gpu, kernel, WM_SPACE_COUNT).assumes_zeros));
    put(&object, "baseline", json_boolean(kernel->is_baseline));
    put(&object, "launches", count(WM_MAX(kernel->launches, 1)));
    put(&object, "ties", json_boolean(kernel->ties));
    put(&object, "lanes_per_instruction",
        ratio(wm_lanes_per_instruction(kernel->totals.thread_instructions,
                                       kernel->totals.instructions)));
    put(&object, "lost_ns", count(wm_lost_ns(gpu, kernel)));
    put(&object, "partial", json_boolean(wm_kernel_is_partial(kernel)));
    put(&object, "timing", wm_json_timing(kernel));
    put(&object, "misses", wm_json_misses(kernel->misses));
    put(&object, "timeline", wm_json_timeline(kernel->timeline));
    put(&object, "notes", notes(kernel));
    if (kernel->advice)
        put(&object, "advice", wm_json_advice(kernel->advice));
    return object;
}

json_t *wm_json_entry(const wm_result *result, wm_summary *summary, const wm_kernel_result *kernel)
{
    json_t *object = wm_json_kernel(&result->gpu, kernel);
    put(&object, "launch", count_or_null(result->is_sweep ? 0 : wm_launch_number(result, kernel)));
    if (summary) {
        const wm_named_kernel *named = wm_summary_kernel(summary, &kernel->config);
        put(&object, "short_name", named ? text(named->short_name) : NULL);
    }
    return object;
}

json_t *wm_json_kernel_sum(const wm_result *result, wm_summary *summary, const wm_kernel_sum *sum)
{
    const wm_named_kernel *named = wm_summary_kernel(summary, &sum->first->config);
    if (!named)
        return NULL;
    json_t *object = json_object();
    put(&object, "short_name", text(named->short_name));
    put(&object, "block", dim3(sum->first->config.block));
    put(&object, "launches", count(sum->launches));
    put(&object, "time_ns", count(sum->time_ns));
    put(&object, "time_share", ratio(wm_ratio(sum->time_ns, summary->time_ns)));
    put(&object, "lost_ns", count(sum->lost_ns));
    put(&object, "all_requests", count(sum->all.counts.requests));
    put(&object, "excess", count(sum->all.excess));
    put_headline(&object, &sum->global);
    put(&object, "shared_requests", count(sum->shared.counts.requests));
    put(&object, "shared_wavefronts", count(sum->shared.counts.transactions));
    put(&object, "shared_bank_conflicts", count(sum->shared.excess));
    put(&object, "wavefronts_per_request", ratio(wm_transactions_per_request(&sum->shared)));
    put(&object, "first_launch", count(wm_launch_number(result, sum->first)));
    put(&object, "worst_launch", count(wm_launch_number(result, sum->worst)));
    put(&object, "partial", json_boolean(sum->is_partial));
    put(&object, "name", text(sum->first->config.name));
    put(&object, "demangled_name", text(named->name.demangled));
    return object;
}

json_t *wm_json_skipped(const wm_skipped_result *skipped)
{
    json_t *object = json_object();
    put(&object, "name", text(skipped->config.name));
    put(&object, "block", dim3(skipped->config.block));
    put(&object, "params", params(&skipped->config));
    put(&object, "gpu_params", gpu_params(&skipped->config));
    put(&object, "workload", text_or_null(skipped->config.workload));
    put(&object, "reason", text(skipped->reason));
    return object;
}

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
        put(object, keys[i].key, text(keys[i].grade == WM_EXACT ? "exact" : "modelled"));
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

static json_t *shard(const wm_shards *shards)
{
    json_t *held = json_array();
    for (size_t i = 0; i < shards->held_count; i++)
        append(&held, count(shards->held[i]));
    json_t *object = json_object();
    put(&object, "held", held);
    put(&object, "count", count(shards->count));
    put(&object, "configurations", count(shards->configurations));
    put(&object, "inputs", text(shards->inputs));
    put(&object, "preset", text(shards->preset));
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
    if (result->shards.count)
        put(object, "shard", shard(&result->shards));
    put(object, "arguments", words(result->arguments.items, result->arguments.count));
    if (result->part_count) {
        json_t *parts = json_array();
        for (size_t i = 0; i < result->part_count; i++)
            append(&parts, words(result->parts[i].words, result->parts[i].count));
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
    put(&object, "grades", grades());
    return object;
}
