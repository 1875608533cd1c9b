#include "reports/json/read_entry.h"

#include <inttypes.h>
#include <string.h>

#include "reports/json/advice.h"
#include "reports/json/records.h"
#include "reports/json/replay_records.h"
#include "reports/json/request.h"

static void check_part(const wm_json_cursor *object, const char *key, uint64_t part, uint64_t whole)
{
    if (part > whole)
        wm_cursor_fail(wm_cursor_member(object, key),
                       "%" PRIu64 " hits in only %" PRIu64 " sectors", part, whole);
}

static void read_source(const wm_json_cursor *object, const char **file, uint32_t *number)
{
    const wm_json_cursor at = wm_cursor_member(object, "source");
    *file = "";
    if (!wm_cursor_given(at))
        return;
    const char *source = wm_cursor_text(at);
    const char *colon = strrchr(source, ':');
    uint64_t line = 0;
    if (!colon || !wm_parse_unsigned(wm_span_of(colon + 1), &line) || !line || line > UINT32_MAX) {
        wm_cursor_fail(at, "found \"%.60s\", expected \"FILE:LINE\" or null", source);
        return;
    }
    *file = wm_cursor_keep(at, source, (size_t)(colon - source));
    *number = (uint32_t)line;
}

static bool site_needs(wm_space space, size_t counter_number)
{
    switch (counter_number) {
    case WM_SITE_COUNTER_requests:
    case WM_SITE_COUNTER_active_lanes:
    case WM_SITE_COUNTER_transactions:
    case WM_SITE_COUNTER_ideal_transactions:
        return true;
    case WM_SITE_COUNTER_lines:
    case WM_SITE_COUNTER_l1_lookups:
    case WM_SITE_COUNTER_l1_hits:
    case WM_SITE_COUNTER_l2_read_sectors:
    case WM_SITE_COUNTER_l2_read_hits:
        return wm_space_is_cached(space);
    default:
        return false;
    }
}

static void read_site(const wm_json_cursor *at, void *item)
{
    wm_site_result *site = item;
    site->id = required_text(at, "id");
    read_source(at, &site->file, &site->line);
    site->text = optional_text(at, "text");
    site->array = optional_text(at, "array");
    site->space =
        (wm_space)term_at(wm_cursor_member(at, "space"), "space", wm_space_names, WM_SPACE_COUNT);
    site->op = (wm_op)term_at(wm_cursor_member(at, "op"), "op", wm_op_names, WM_OP_COUNT);
    site->width = small_count(at, "width");
    if (wm_cursor_member(at, "transaction_bytes").value)
        site->transaction_bytes = small_count(at, "transaction_bytes");
    site->async = wm_cursor_flag(wm_cursor_member(at, "async"));
    site->bulk = optional_flag(at, "bulk");
    site->assumes_zeros = optional_flag(at, "assumes_zeros");
    site->worst = wm_read_request(wm_cursor_member(at, "worst_request"));
    wm_site_counts *counts = &site->counts;
    for (size_t i = 0; i < WM_SITE_COUNTER_COUNT; i++)
        counts->at[i] = counter(at, wm_site_counter_info[i].key, site_needs(site->space, i));
    /* Results without this counter are from GPUs whose transactions are sectors. */
    if (wm_space_is_cached(site->space) && !wm_cursor_member(at, "sectors_moved").value)
        counts->sectors_moved = counts->transactions;
    check_part(at, "l1_hits", counts->l1_hits, counts->l1_lookups);
    check_part(at, "l2_read_hits", counts->l2_read_hits, counts->l2_read_sectors);
}

static void read_line(const wm_json_cursor *at, void *item)
{
    wm_line_result *line = item;
    read_source(at, &line->file, &line->line);
    line->text = optional_text(at, "text");
    line->instructions = counter(at, "instructions", true);
    line->thread_instructions = counter(at, "thread_instructions", false);
}

/* The totals that a report shows, in every file since version 1. */
static bool totals_need(size_t total)
{
    static const bool needed[WM_TOTAL_COUNT] = {[WM_TOTAL_global_load_sectors] = true,
                                                [WM_TOTAL_global_store_sectors] = true,
                                                [WM_TOTAL_global_atomic_sectors] = true,
                                                [WM_TOTAL_local_load_sectors] = true,
                                                [WM_TOTAL_local_store_sectors] = true,
                                                [WM_TOTAL_l2_read_sectors] = true,
                                                [WM_TOTAL_l2_read_hits] = true,
                                                [WM_TOTAL_l2_write_sectors] = true,
                                                [WM_TOTAL_dram_read_sectors] = true,
                                                [WM_TOTAL_dram_write_sectors] = true,
                                                [WM_TOTAL_time_ns] = true};
    return needed[total];
}

static void read_totals(wm_json_cursor at, wm_totals *totals)
{
    for (size_t i = 0; i < WM_TOTAL_COUNT; i++)
        totals->at[i] = counter(&at, wm_total_info[i].key, totals_need(i));
    check_part(&at, "l2_read_hits", totals->l2_read_hits, totals->l2_read_sectors);
}

static bool lists(wm_json_cursor list, const char *word)
{
    for (size_t i = 0; wm_cursor_given(list) && i < wm_cursor_length(list); i++)
        if (strcmp(wm_cursor_text(wm_cursor_item(&list, i)), word) == 0)
            return true;
    return false;
}

static void read_occupancy(wm_json_cursor at, wm_occupancy_result *occupancy)
{
    occupancy->blocks_per_sm = small_count(&at, "blocks_per_sm");
    occupancy->warps_per_sm = small_count(&at, "warps_per_sm");
    occupancy->max_warps_per_sm = small_count(&at, "max_warps_per_sm");
    occupancy->limit = optional_text(&at, "limited_by");
    occupancy->carveout_bytes = small_count(&at, "carveout_bytes");
    occupancy->l1_bytes = small_count(&at, "l1_bytes");
    for (uint32_t limit = 0; limit < WM_LIMIT_COUNT; limit++)
        occupancy->limits |= (uint32_t)lists(wm_cursor_member(&at, "limits"), wm_limit_names[limit])
                             << limit;
    for (size_t limit = 0; limit < WM_LIMIT_COUNT; limit++)
        occupancy->blocks_allowed[limit] = optional_small_count(&at, wm_allowed_keys[limit]);
    occupancy->step.block_threads = optional_small_count(&at, "step_block_threads");
    occupancy->step.registers = optional_small_count(&at, "step_registers");
    occupancy->step.shared_bytes = optional_small_count(&at, "step_shared_bytes");
    occupancy->step.carveout_bytes = optional_small_count(&at, "step_carveout_bytes");
    occupancy->step.blocks_per_sm = optional_small_count(&at, "step_blocks_per_sm");
    occupancy->step.warps_per_sm = optional_small_count(&at, "step_warps_per_sm");
}

static void read_note(const wm_json_cursor *at, void *item)
{
    wm_note *note = item;
    const uint32_t kind =
        wm_term_find(wm_note_kind_names, WM_NOTE_KIND_COUNT, wm_span_of(required_text(at, "kind")));
    /* A kind that a later version added is still something that the figures rest on. */
    note->kind = kind < WM_NOTE_KIND_COUNT ? (wm_note_kind)kind : WM_NOTE_ASSUMED;
    note->text = required_text(at, "text");
}

static void read_config(const wm_json_cursor *at, wm_config_result *config)
{
    config->name = required_text(at, "name");
    config->workload = optional_text(at, "workload");
    config->position = counter(at, "configuration", false);
    config->block = wm_cursor_dim3(wm_cursor_member(at, "block"));
    const wm_json_cursor params = wm_cursor_member(at, "params");
    config->params = wm_cursor_alloc(params, wm_cursor_size(params), sizeof *config->params);
    if (!config->params)
        return;
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (params.value, name, value) {
        wm_param *param = &config->params[config->param_count++];
        param->name = wm_cursor_keep(params, name, strlen(name));
        param->of_gpu = lists(wm_cursor_member(at, "gpu_params"), name);
        if (param->of_gpu && json_is_string(value))
            param->word = required_text(&params, name);
        else
            param->value = wm_cursor_integer(wm_cursor_member(&params, name), INT64_MIN, INT64_MAX);
    }
}

void wm_read_kernel(const wm_json_cursor *at, void *item)
{
    wm_kernel_result *kernel = item;
    read_config(at, &kernel->config);
    kernel->is_baseline = optional_flag(at, "baseline");
    if (wm_cursor_given(wm_cursor_member(at, "launch")))
        kernel->number = counter(at, "launch", true);
    kernel->launches = counter(at, "launches", false);
    kernel->grid = wm_cursor_dim3(wm_cursor_member(at, "grid"));
    if (wm_cursor_given(wm_cursor_member(at, "domain")))
        kernel->domain = wm_cursor_dim3(wm_cursor_member(at, "domain"));
    kernel->compiler = optional_text(at, "compiler");
    kernel->registers = small_count(at, "registers");
    kernel->shared_bytes = small_count(at, "shared_bytes");
    read_occupancy(wm_cursor_member(at, "occupancy"), &kernel->occupancy);
    read_totals(wm_cursor_member(at, "totals"), &kernel->totals);
    kernel->bottleneck = optional_text(at, "bottleneck");
    wm_read_timing(wm_cursor_member(at, "timing"), &kernel->schedule);
    kernel->misses = wm_read_misses(wm_cursor_member(at, "misses"));
    kernel->timeline = wm_read_timeline(wm_cursor_member(at, "timeline"));
    kernel->advice = wm_read_advice(wm_cursor_member(at, "advice"));
    kernel->notes =
        read_list(wm_cursor_member(at, "notes"), read_note, sizeof(wm_note), &kernel->note_count);
    kernel->sites = read_list(wm_cursor_member(at, "sites"), read_site, sizeof(wm_site_result),
                              &kernel->site_count);
    const wm_json_cursor lines = wm_cursor_member(at, "source_lines");
    if (wm_cursor_given(lines))
        kernel->lines = read_list(lines, read_line, sizeof(wm_line_result), &kernel->line_count);
}

void wm_read_skipped(const wm_json_cursor *at, void *item)
{
    wm_skipped_result *skipped = item;
    read_config(at, &skipped->config);
    skipped->reason = required_text(at, "reason");
}
