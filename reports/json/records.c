#include "reports/json/records.h"

#include "reports/json/advice.h"
#include "reports/json/replay_records.h"
#include "reports/json/values.h"
#include "result/lost_time.h"
#include "result/time_figures.h"

const char *const wm_allowed_keys[WM_LIMIT_COUNT] = {"blocks_by_warps", "blocks_by_slots",
                                                     "blocks_by_registers", "blocks_by_shared"};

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
    wm_json_put_headline(&object, &global);
    return object;
}

static json_t *totals(const wm_totals *values)
{
    json_t *object = json_object();
    for (size_t i = 0; i < WM_TOTAL_COUNT; i++)
        put(&object, wm_total_info[i].key, count(values->at[i]));
    return object;
}

json_t *wm_json_notes(const wm_kernel_result *kernel)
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
    put(&object, "sampled", json_boolean(wm_kernel_is_sampled(kernel)));
    put(&object, "timing", wm_json_timing(kernel));
    put(&object, "misses", wm_json_misses(kernel->misses));
    put(&object, "timeline", wm_json_timeline(kernel->timeline));
    put(&object, "notes", wm_json_notes(kernel));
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
    wm_json_put_headline(&object, &sum->global);
    put(&object, "shared_requests", count(sum->shared.counts.requests));
    put(&object, "shared_wavefronts", count(sum->shared.counts.transactions));
    put(&object, "shared_bank_conflicts", count(sum->shared.excess));
    put(&object, "wavefronts_per_request", ratio(wm_transactions_per_request(&sum->shared)));
    put(&object, "first_launch", count(wm_launch_number(result, sum->first)));
    put(&object, "worst_launch", count(wm_launch_number(result, sum->worst)));
    put(&object, "partial", json_boolean(sum->is_partial));
    put(&object, "sampled", json_boolean(sum->is_sampled));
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
