#include "reports/csv.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/unicode.h"
#include "reports/json/layout.h"
#include "reports/json/records.h"
#include "reports/json/replay_records.h"
#include "reports/json/values.h"
#include "reports/params.h"

/* The parameters come after the columns that name the launch: name, grid and block. */
enum { COLUMNS_BEFORE_PARAMS = 3 };

typedef struct {
    wm_buffer *out;
    const wm_result *result;
    wm_param_list params;
    wm_summary summary;
    bool is_partial;
} csv_writer;

/* A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first. Some
 * split at semicolons, so those are quoted like commas. */
static void add_text(wm_buffer *out, const char *prefix, const char *text)
{
    wm_buffer scratch = {0};
    wm_buffer_text(&scratch, prefix);
    wm_add_printable(&scratch, text);
    out->failed |= scratch.failed;
    const char *cell = wm_buffer_view(&scratch);
    const bool quoted = strpbrk(cell, ",;\"") != NULL;
    wm_buffer_repeat(out, '"', quoted);
    wm_buffer_repeat(out, '\'', strspn(cell + strspn(cell, " "), "=+-@") > 0);
    for (; *cell; cell++)
        wm_buffer_repeat(out, *cell, *cell == '"' ? 2 : 1);
    wm_buffer_repeat(out, '"', quoted);
    wm_buffer_free(&scratch);
}

void wm_add_csv_value(wm_buffer *out, const json_t *value)
{
    if (json_is_string(value)) {
        add_text(out, "", json_string_value(value));
    } else if (json_is_array(value)) {
        for (size_t i = 0; i < json_array_size(value); i++) {
            const json_t *item = json_array_get(value, i);
            wm_buffer_repeat(out, json_is_string(item) ? ' ' : 'x', i > 0);
            wm_add_csv_value(out, item);
        }
    } else if (!json_is_null(value)) {
        wm_add_json(out, value);
    }
}

/* Adds "l1_cold_misses" and the like, which are null if `misses` lacks them. */
static bool add_miss_columns(json_t *flat, const json_t *misses)
{
    static const char *const causes[] = {"cold", "capacity", "conflict"};
    bool fits = true;
    for (size_t level = 0; level < WM_LEVEL_COUNT; level++)
        for (size_t i = 0; i < WM_ARRAY_LEN(causes) && fits; i++) {
            json_t *value =
                json_object_get(json_object_get(misses, wm_level_keys[level]), causes[i]);
            char column[32];
            snprintf(column, sizeof column, "%s_%s_misses", wm_level_keys[level], causes[i]);
            fits = json_object_set(flat, column, value ? value : json_null()) == 0;
        }
    return fits;
}

/* A row may be all that a reader sees of the result. */
static bool add_partial_column(const csv_writer *csv, json_t *row)
{
    return json_object_set_new(row, "result_partial", json_boolean(csv->is_partial)) == 0;
}

/* Those of a plan's job. The row of one that failed has no figures. */
static bool add_job_columns(const wm_result *job, json_t **row)
{
    for (void *at = json_object_iter(*row); at && job->failure;
         at = json_object_iter_next(*row, at))
        json_object_iter_set(*row, at, json_null());
    put(row, "job", text(job->job));
    put(row, "failure", job->failure ? text(job->failure) : json_null());
    return *row != NULL;
}

/* The kernel's JSON entry, with the members of its objects in their place. NULL without memory. */
static json_t *flat_entry(csv_writer *csv, const wm_kernel_result *kernel)
{
    wm_kernel_result bare = *kernel; /* without what is long to write and has no column */
    bare.number = wm_launch_number(csv->result, kernel);
    bare.timeline = NULL;
    bare.advice = NULL;
    json_t *entry = wm_json_entry(csv->result, &csv->summary, &bare);
    json_t *flat = json_object();
    bool fits = entry && flat;
    json_object_del(entry, "params");
    json_object_del(entry, "gpu_params");
    json_object_del(entry, "notes");
    json_object_del(entry, "timeline");
    json_t *misses = json_incref(json_object_get(entry, "misses"));
    json_object_del(entry, "misses");
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (entry, key, value)
        fits = fits && (json_is_object(value) ? json_object_update(flat, value)
                                              : json_object_set(flat, key, value)) == 0;
    fits = fits && add_miss_columns(flat, misses) && add_partial_column(csv, flat);
    fits = fits && (!csv->result->job || add_job_columns(csv->result, &flat));
    json_decref(misses);
    json_decref(entry);
    if (!fits)
        json_decref(flat);
    return fits ? flat : NULL;
}

static void add_params(csv_writer *csv, const wm_config_result *config, const json_t *columns)
{
    for (size_t i = 0; i < csv->params.count; i++) {
        const char *name = csv->params.items[i].first.name;
        const wm_param *param = config ? wm_config_param(config, name) : NULL;
        const bool taken = json_object_get(columns, name) || strcmp(name, "gpu") == 0 ||
                           strcmp(name, "notes") == 0;
        if (param && param->word)
            add_text(csv->out, "", param->word);
        else if (param)
            wm_buffer_printf(csv->out, "%" PRId64, param->value);
        else if (!config)
            add_text(csv->out, taken ? "params." : "", name);
        wm_buffer_text(csv->out, ",");
    }
}

/* "kind: text | kind: text" */
static void add_notes(csv_writer *csv, const wm_kernel_result *kernel)
{
    wm_buffer notes = {0};
    for (size_t i = 0; i < kernel->note_count; i++)
        wm_buffer_printf(&notes, "%s%s: %s", i ? " | " : "",
                         wm_note_kind_names[kernel->notes[i].kind], kernel->notes[i].text);
    add_text(csv->out, "", wm_buffer_view(&notes));
    csv->out->failed |= notes.failed;
    wm_buffer_free(&notes);
}

static const wm_kernel_result blank = {.number = 1,
                                       .config = {.name = "", .workload = ""},
                                       .compiler = "",
                                       .occupancy.limit = "",
                                       .bottleneck = ""};

/* Writes the header if `kernel` is NULL. */
static void write_row(csv_writer *csv, const wm_kernel_result *kernel)
{
    json_t *columns = flat_entry(csv, kernel ? kernel : &blank);
    csv->out->failed |= !columns;
    const char *key = NULL;
    json_t *value = NULL;
    size_t written = 0;
    json_object_foreach (columns, key, value) {
        if (written++ == COLUMNS_BEFORE_PARAMS)
            add_params(csv, kernel ? &kernel->config : NULL, columns);
        if (kernel)
            wm_add_csv_value(csv->out, value);
        else
            wm_buffer_text(csv->out, key);
        wm_buffer_text(csv->out, ",");
    }
    if (kernel) {
        add_text(csv->out, "", csv->result->gpu.name);
        wm_buffer_text(csv->out, ",");
        add_notes(csv, kernel);
    } else {
        wm_buffer_text(csv->out, "gpu,notes");
    }
    wm_buffer_text(csv->out, "\n");
    json_decref(columns);
}

/* One table for a result, or for all jobs of a plan. A sweep has at most `most_rows` in it. */
static void write_entries(wm_sink *sink, const wm_result *result, size_t most_rows)
{
    csv_writer csv = {.out = &sink->text, .is_partial = wm_result_is_partial(result)};
    sink->text.failed |= !wm_list_params(result, &csv.params);
    for (size_t job = 0; job < WM_MAX(result->jobs.count, 1); job++) {
        const wm_result *part = csv.result = result->jobs.count ? result->jobs.items[job] : result;
        const size_t rows = WM_MIN(part->kernels.count, part->is_sweep ? most_rows : SIZE_MAX);
        sink->text.failed |= !wm_summarize(part, &csv.summary);
        if (!job)
            write_row(&csv, NULL);
        if (part->failure)
            write_row(&csv, &blank);
        for (size_t i = 0; i < rows && wm_sink_drain(sink); i++)
            write_row(&csv, &part->kernels.items[i]);
        wm_summary_free(&csv.summary);
    }
    free(csv.params.items);
}

void wm_write_csv_report(wm_sink *sink, const wm_result *result)
{
    write_entries(sink, result, SIZE_MAX);
}

static void write_sum(csv_writer *csv, const wm_kernel_sum *sum, bool is_header)
{
    json_t *columns = wm_json_kernel_sum(csv->result, &csv->summary, sum);
    csv->out->failed |= !add_partial_column(csv, columns);
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (columns, key, value) {
        if (is_header)
            wm_buffer_text(csv->out, key);
        else
            wm_add_csv_value(csv->out, value);
        wm_buffer_text(csv->out, ",");
    }
    add_text(csv->out, "", is_header ? "gpu" : csv->result->gpu.name);
    wm_buffer_text(csv->out, "\n");
    json_decref(columns);
}

void wm_write_csv_summary(wm_sink *sink, const wm_result *result)
{
    if (result->jobs.count) {
        write_entries(sink, result, 1);
        return;
    }
    csv_writer csv = {
        .out = &sink->text, .result = result, .is_partial = wm_result_is_partial(result)};
    sink->text.failed |= !wm_summarize(result, &csv.summary);
    if (csv.summary.sums.count)
        write_sum(&csv, csv.summary.sums.items, true);
    else if (!sink->text.failed)
        sink->status =
            wm_fail(sink->err, WM_ERR_USAGE,
                    "summary-csv adds up the launches of a program, and %s; use csv",
                    result->is_sweep ? "a sweep ranks alternatives" : "the result has none");
    for (size_t i = 0; i < csv.summary.sums.count && wm_sink_drain(sink); i++)
        write_sum(&csv, &csv.summary.sums.items[i], false);
    wm_summary_free(&csv.summary);
}
