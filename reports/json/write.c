#include "reports/json/write.h"

#include <stdlib.h>

#include "reports/json/records.h"
#include "reports/json/values.h"

enum { INDENT = 2 };

static int add_bytes(const char *bytes, size_t length, void *out)
{
    wm_buffer_add(out, bytes, length);
    return 0;
}

void wm_add_json(wm_buffer *out, const json_t *value)
{
    /* ASCII, since some characters beyond it steer a terminal. 15 digits keep 0.1 as "0.1". */
    const size_t flags = JSON_ENCODE_ANY | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15);
    out->failed |= !value || json_dump_callback(value, add_bytes, out, flags) != 0;
}

static void start_line(wm_sink *sink, const char *after, size_t depth)
{
    wm_buffer_text(&sink->text, after);
    wm_buffer_repeat(&sink->text, '\n', 1);
    wm_buffer_repeat(&sink->text, ' ', depth * INDENT);
}

/* Writes an object's members, one a line, and releases it. The object is left open for more. */
static void open_object(wm_sink *sink, json_t *object, size_t depth)
{
    const char *key = NULL;
    json_t *value = NULL;
    start_line(sink, "{", depth);
    json_object_foreach (object, key, value) {
        wm_buffer_printf(&sink->text, "\"%s\": ", key);
        wm_add_json(&sink->text, value);
        start_line(sink, ",", depth);
    }
    sink->text.failed |= !object;
    json_decref(object);
}

/* Writes item number `at` of a list on a line of its own, and releases it. */
static void write_item(wm_sink *sink, size_t at, json_t *item, size_t depth)
{
    start_line(sink, at ? "," : "", depth);
    wm_add_json(&sink->text, item);
    json_decref(item);
}

static void close_list(wm_sink *sink, size_t count, size_t depth, bool last)
{
    if (count)
        start_line(sink, "", depth);
    start_line(sink, last ? "]" : "],", last ? depth - 1 : depth);
    wm_buffer_text(&sink->text, last ? "}" : "");
}

/* `entry` is the kernel's own record, and is released. */
static void write_kernel(wm_sink *sink, const wm_gpu_result *gpu, const wm_kernel_result *kernel,
                         json_t *entry, size_t depth)
{
    open_object(sink, entry, depth);
    wm_buffer_text(&sink->text, "\"sites\": [");
    for (size_t i = 0; i < kernel->site_count && wm_sink_drain(sink); i++)
        write_item(sink, i, wm_json_site(gpu, &kernel->sites[i]), depth + 1);
    close_list(sink, kernel->site_count, depth, false);

    wm_buffer_text(&sink->text, "\"source_lines\": [");
    for (size_t i = 0; i < kernel->line_count && wm_sink_drain(sink); i++)
        write_item(sink, i, wm_json_line(&kernel->lines[i]), depth + 1);
    close_list(sink, kernel->line_count, depth, false);

    wm_groups arrays = {0};
    sink->text.failed |= !wm_group_sites(gpu, kernel, 1, WM_BY_ARRAY, &arrays);
    wm_buffer_text(&sink->text, "\"arrays\": [");
    for (size_t i = 0; i < arrays.count && wm_sink_drain(sink); i++)
        write_item(sink, i, wm_json_array(&arrays.items[i]), depth + 1);
    close_list(sink, arrays.count, depth, true);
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
    wm_summary summary;
    sink->text.failed |= !wm_summarize(result, &summary);
    wm_buffer_text(&sink->text, "\"by_kernel\": [");
    for (size_t i = 0; i < summary.sums.count && wm_sink_drain(sink); i++)
        write_item(sink, i, wm_json_kernel_sum(result, &summary, &summary.sums.items[i]),
                   depth + 1);
    close_list(sink, summary.sums.count, depth, false);

    wm_buffer_text(&sink->text, "\"kernels\": [");
    for (size_t i = 0; i < result->kernels.count && wm_sink_drain(sink); i++) {
        start_line(sink, i ? "," : "", depth + 1);
        const wm_kernel_result *kernel = &result->kernels.items[i];
        json_t *entry = placed(result, &kernel->config, wm_json_entry(result, &summary, kernel));
        write_kernel(sink, &result->gpu, kernel, entry, depth + 2);
    }
    wm_summary_free(&summary);
    close_list(sink, result->kernels.count, depth, false);

    wm_buffer_text(&sink->text, "\"skipped\": [");
    for (size_t i = 0; i < result->skipped.count && wm_sink_drain(sink); i++) {
        const wm_skipped_result *skipped = &result->skipped.items[i];
        write_item(sink, i, placed(result, &skipped->config, wm_json_skipped(skipped)), depth + 1);
    }
    close_list(sink, result->skipped.count, depth, true);
}

static void write_result(wm_sink *sink, const wm_result *result, size_t depth)
{
    open_object(sink, wm_json_header(result), depth);
    if (!result->jobs.count) {
        write_entries(sink, result, depth);
        return;
    }
    wm_buffer_text(&sink->text, "\"jobs\": [");
    for (size_t i = 0; i < result->jobs.count && wm_sink_drain(sink); i++) {
        start_line(sink, i ? "," : "", depth + 1);
        write_result(sink, result->jobs.items[i], depth + 2);
    }
    close_list(sink, result->jobs.count, depth, true);
}

void wm_write_json(wm_sink *sink, const wm_result *result)
{
    write_result(sink, result, 1);
    wm_buffer_text(&sink->text, "\n");
}
