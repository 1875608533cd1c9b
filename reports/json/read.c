/* Only counts and texts are read: ratios, sums and "arrays" are derived again. Unknown keys are
 * ignored. A key that is added to the format must be optional here, or older files stop opening. */
#include "reports/json/read.h"

#include <inttypes.h>

#include "base/json.h"
#include "base/loose_text.h"
#include "reports/json/read_entry.h"
#include "reports/json/records.h"
#include "reports/json/shards.h"

static void read_command(const wm_json_cursor *at, void *item)
{
    wm_command *command = item;
    command->words = read_list(*at, read_word, sizeof *command->words, &command->count);
}

static void read_header(const wm_json_cursor *root, wm_result *result)
{
    const wm_json_cursor version = wm_cursor_member(root, "format_version");
    const int64_t number = wm_cursor_integer(version, 1, INT64_MAX);
    if (number > WM_RESULT_FORMAT_VERSION)
        wm_cursor_fail(
            version, "found version %" PRId64 ", but this warpmem reads up to %d; use a newer one",
            number, WM_RESULT_FORMAT_VERSION);
    result->version = required_text(root, "warpmem_version");
    wm_read_shards(wm_cursor_member(root, "shard"), &result->shards);
    const wm_json_cursor parts = wm_cursor_member(root, "parts");
    if (wm_cursor_given(parts))
        result->parts = read_list(parts, read_command, sizeof(wm_command), &result->part_count);
    const wm_json_cursor words = wm_cursor_member(root, "arguments");
    wm_command arguments = {0};
    read_command(&words, &arguments);
    for (size_t i = 0; i < arguments.count && root->reader->status == WM_OK; i++)
        if (!WM_PUSH(result->arguments, arguments.words[i]))
            root->reader->status = wm_fail_memory(root->reader->err);
}

static void read_subject(const wm_json_cursor *root, wm_result *result)
{
    if (root->parent || wm_cursor_member(root, "job").value)
        result->job = required_text(root, "job");
    if (result->job && wm_cursor_given(wm_cursor_member(root, "failure")))
        result->failure = required_text(root, "failure");
    result->failed_at = counter(root, "failed_configuration", false);
    result->workload = required_text(root, "workload");
    result->is_sweep = wm_cursor_flag(wm_cursor_member(root, "sweep"));
    result->gpu.name = required_text(root, "gpu");
    const wm_json_cursor preset = wm_cursor_member(root, "preset");
    result->gpu.description = optional_text(&preset, "description");
    result->gpu.measured = wm_cursor_flag(wm_cursor_member(&preset, "measured"));
    result->gpu.transaction = required_text(&preset, "transaction");
    result->gpu.transaction_bytes = small_count(&preset, "transaction_bytes");
    result->gpu.wavefront_bytes = wm_cursor_member(&preset, "wavefront_bytes").value
                                      ? small_count(&preset, "wavefront_bytes")
                                      : WM_USUAL_WAVEFRONT_BYTES;
    result->gpu.transactions_shrink = optional_flag(&preset, "transactions_shrink");
    result->gpu.from_data_sheets = optional_flag(&preset, "from_data_sheets");
    result->gpu.tie_percent = optional_small_count(&preset, "tie_percent");
}

static wm_status read_entries(const wm_json_cursor *root, wm_result *result)
{
    read_subject(root, result);
    size_t kernel_count = 0;
    size_t skipped_count = 0;
    const wm_kernel_result *kernels = read_list(wm_cursor_member(root, "kernels"), wm_read_kernel,
                                                sizeof *kernels, &kernel_count);
    const wm_skipped_result *skipped = read_list(wm_cursor_member(root, "skipped"), wm_read_skipped,
                                                 sizeof *skipped, &skipped_count);
    WM_TRY(root->reader->status);

    bool fits = true;
    for (size_t i = 0; i < kernel_count && fits; i++)
        fits = WM_PUSH(result->kernels, kernels[i]);
    for (size_t i = 0; i < skipped_count && fits; i++)
        fits = WM_PUSH(result->skipped, skipped[i]);
    wm_result_mark_ties(result);
    return fits ? WM_OK : wm_fail_memory(root->reader->err);
}

/* The jobs' texts are in the plan's arena. */
static wm_status read_jobs(const wm_json_cursor *root, wm_result *plan)
{
    const wm_json_cursor jobs = wm_cursor_member(root, "jobs");
    plan->workload = required_text(root, "plan");
    if (!wm_cursor_length(jobs))
        wm_cursor_fail(jobs, "a plan has one job at least");
    for (size_t i = 0; i < wm_cursor_length(jobs); i++) {
        const wm_json_cursor at = wm_cursor_item(&jobs, i);
        wm_result *job = wm_result_new(root->reader->err);
        WM_TRY(wm_result_add_job(plan, job, root->reader->err));
        read_header(&at, job);
        WM_TRY(read_entries(&at, job));
    }
    return root->reader->status;
}

static wm_status read_result(json_t *document, wm_result *result, wm_error *err)
{
    wm_json_reader reader = {.arena = &result->arena, .err = err};
    const wm_json_cursor root = {.reader = &reader, .value = document};
    read_header(&root, result);
    const bool is_plan = json_object_get(document, "plan") && !json_object_get(document, "kernels");
    return is_plan ? read_jobs(&root, result) : read_entries(&root, result);
}

static wm_status load(const char *name, wm_span json, json_t **document, wm_error *err)
{
    static const char advice[] = "not a saved result; make one with \"warpmem analyze\" or "
                                 "\"warpmem sweep\" and \"-o FILE.json\"";
    const int title_lines = (int)wm_span_skip_title(&json, "{");
    const wm_span content = wm_span_trim(json);
    if (!content.length || content.start[0] != '{')
        return wm_fail(err, WM_ERR_INPUT, "%s: %s%s", name, content.length ? "" : "empty, so ",
                       advice);
    json_error_t fault = {0};
    WM_TRY(wm_json_load(json, JSON_REJECT_DUPLICATES, document, &fault, err));
    if (!*document)
        return wm_fail(err, WM_ERR_INPUT, "%s:%d:%d: the JSON is %s: %s", name,
                       fault.line + title_lines, fault.column,
                       (size_t)fault.position >= json.length ? "cut short" : "damaged", fault.text);
    if (!json_object_get(*document, "format_version"))
        return wm_fail(err, WM_ERR_INPUT, "%s: has no format_version, so it is %s", name, advice);
    return WM_OK;
}

wm_result *wm_result_parse(const char *name, wm_span json, wm_error *err)
{
    json_t *document = NULL;
    wm_result *result = load(name, json, &document, err) == WM_OK ? wm_result_new(err) : NULL;
    if (result && read_result(document, result, err) != WM_OK) {
        wm_error_prefix(err, "%s: ", name);
        wm_result_free(result);
        result = NULL;
    }
    json_decref(document);
    return result;
}
