#include "reports/json/write.h"

#include <stdlib.h>

#include "reports/json/layout.h"
#include "reports/json/records.h"
#include "reports/json/values.h"

/* `entry` is the kernel's own record, and is released. */
static void write_kernel(wm_sink *sink, const wm_gpu_result *gpu, const wm_kernel_result *kernel,
                         json_t *entry, size_t depth)
{
    wm_buffer *out = &sink->text;
    wm_json_open_object(out, entry, depth);
    wm_json_open_list(out, "sites", depth);
    for (size_t i = 0; i < kernel->site_count && wm_sink_drain(sink); i++)
        wm_json_add_item(out, i, wm_json_site(gpu, &kernel->sites[i]), depth);
    wm_json_close_list(out, kernel->site_count > 0, depth);

    wm_json_open_list(out, "source_lines", depth);
    for (size_t i = 0; i < kernel->line_count && wm_sink_drain(sink); i++)
        wm_json_add_item(out, i, wm_json_line(&kernel->lines[i]), depth);
    wm_json_close_list(out, kernel->line_count > 0, depth);

    wm_groups arrays = {0};
    out->failed |= !wm_group_sites(gpu, kernel, 1, WM_BY_ARRAY, &arrays);
    wm_json_open_list(out, "arrays", depth);
    for (size_t i = 0; i < arrays.count && wm_sink_drain(sink); i++)
        wm_json_add_item(out, i, wm_json_array(&arrays.items[i]), depth);
    wm_json_close_list(out, arrays.count > 0, depth);
    wm_json_close_object(out, depth);
    free(arrays.items);
}

void wm_write_json_kernel(wm_sink *sink, const wm_gpu_result *gpu, const wm_kernel_result *kernel)
{
    write_kernel(sink, gpu, kernel, wm_json_kernel(gpu, kernel), 1);
}

/* Merging needs to know where a shard's entries stand in the whole. */
static json_t *placed(const wm_result *result, const wm_config_result *config, json_t *entry)
{
    if (result->shards.count)
        put(&entry, "configuration", count(config->position));
    return entry;
}

static void write_entries(wm_sink *sink, const wm_result *result, size_t depth)
{
    wm_buffer *out = &sink->text;
    wm_summary summary;
    out->failed |= !wm_summarize(result, &summary);
    wm_json_open_list(out, "by_kernel", depth);
    for (size_t i = 0; i < summary.sums.count && wm_sink_drain(sink); i++)
        wm_json_add_item(out, i, wm_json_kernel_sum(result, &summary, &summary.sums.items[i]),
                         depth);
    wm_json_close_list(out, summary.sums.count > 0, depth);

    wm_json_open_list(out, "kernels", depth);
    for (size_t i = 0; i < result->kernels.count && wm_sink_drain(sink); i++) {
        wm_json_start_item(out, i, depth);
        const wm_kernel_result *kernel = &result->kernels.items[i];
        json_t *entry = placed(result, &kernel->config, wm_json_entry(result, &summary, kernel));
        write_kernel(sink, &result->gpu, kernel, entry, depth + 2);
    }
    wm_summary_free(&summary);
    wm_json_close_list(out, result->kernels.count > 0, depth);

    wm_json_open_list(out, "skipped", depth);
    for (size_t i = 0; i < result->skipped.count && wm_sink_drain(sink); i++) {
        const wm_skipped_result *skipped = &result->skipped.items[i];
        wm_json_add_item(out, i, placed(result, &skipped->config, wm_json_skipped(skipped)), depth);
    }
    wm_json_close_list(out, result->skipped.count > 0, depth);
    wm_json_close_object(out, depth);
}

static void write_result(wm_sink *sink, const wm_result *result, size_t depth)
{
    wm_buffer *out = &sink->text;
    wm_json_open_object(out, wm_json_header(result), depth);
    if (!result->jobs.count) {
        write_entries(sink, result, depth);
        return;
    }
    wm_json_open_list(out, "jobs", depth);
    for (size_t i = 0; i < result->jobs.count && wm_sink_drain(sink); i++) {
        wm_json_start_item(out, i, depth);
        write_result(sink, result->jobs.items[i], depth + 2);
    }
    wm_json_close_list(out, result->jobs.count > 0, depth);
    wm_json_close_object(out, depth);
}

void wm_write_json(wm_sink *sink, const wm_result *result)
{
    write_result(sink, result, 1);
}
