#include "api/operand.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "api/options.h"
#include "api/profile/profile.h"
#include "api/saved.h"
#include "api/workload.h"
#include "base/loose_text.h"
#include "traces/trace.h"

/* A profiled program's own output comes before the table. */
enum { LONGEST_PREAMBLE = 64 << 20 };
enum { NAMED_JOBS = 10 };

void wm_operand_free(wm_operand *operand)
{
    if (!operand)
        return;
    wm_workload_free(operand->workload);
    wm_input_close(operand->input);
    free(operand);
}

static bool names_a_file(const char *name)
{
    struct stat info;
    return strcmp(name, "-") == 0 || (!wm_embedded_find(wm_builtin_patterns, name) &&
                                      stat(name, &info) == 0 && !S_ISDIR(info.st_mode));
}

static wm_status peek_past_preamble(wm_input *input, wm_span *head, wm_error *err)
{
    WM_TRY(wm_input_peek(input, head, err));
    for (size_t length = WM_INPUT_HEAD; head->length >= length && length < LONGEST_PREAMBLE;) {
        length *= 4;
        WM_TRY(wm_input_peek_far(input, length, head, err));
    }
    return WM_OK;
}

/* A profile could pass for a CSV trace, so its header is looked for first. Source code may have a
 * profile pasted into a comment, and a profile may quote source code. */
static wm_status recognise(wm_input *input, wm_operand_kind *kind, wm_error *err)
{
    if (wm_cuda_sniff(wm_input_name(input), wm_span_of("")))
        return WM_OK;
    wm_span head;
    WM_TRY(wm_input_peek(input, &head, err));
    bool is_profile = false, is_trace = false;
    WM_TRY(wm_profile_find_table(head, &is_profile, err));
    if (!is_profile && !wm_ptx_sniff(head)) {
        WM_TRY(wm_trace_recognise(input, &is_trace, err));
        if (is_trace)
            return WM_OK;
        WM_TRY(peek_past_preamble(input, &head, err));
        WM_TRY(wm_profile_find_table(head, &is_profile, err));
        is_profile = is_profile || (wm_profile_has_signs(head) && !wm_cuda_sniff("", head));
    }
    if (wm_span_contains(head, "\"format_version\""))
        wm_span_skip_title(&head, "{");
    head = wm_span_trim(head);
    *kind = is_profile                 ? WM_OPERAND_PROFILE
            : wm_span_skip(&head, "{") ? WM_OPERAND_RESULT
                                       : WM_OPERAND_WORKLOAD;
    return WM_OK;
}

static wm_status open_file(wm_operand *operand, const char *name, wm_error *err)
{
    operand->input = wm_input_open(name, err);
    if (!operand->input)
        return err->status;
    WM_TRY(recognise(operand->input, &operand->kind, err));
    if (operand->kind != WM_OPERAND_WORKLOAD)
        return WM_OK;
    operand->workload = wm_workload_from_input(name, operand->input, err);
    operand->input = NULL;
    return operand->workload ? WM_OK : err->status;
}

static wm_operand *open_operand(const char *name, const char *text, wm_error *err)
{
    wm_operand *operand = calloc(1, sizeof *operand);
    if (!operand) {
        (void)wm_fail_memory(err);
        return NULL;
    }
    bool opened = false;
    if (!text && names_a_file(name)) {
        opened = open_file(operand, name, err) == WM_OK;
    } else {
        operand->workload =
            text ? wm_workload_from_text(name, text, err) : wm_workload_open(name, err);
        opened = operand->workload != NULL;
    }
    if (opened)
        return operand;
    wm_operand_free(operand);
    return NULL;
}

wm_operand *wm_operand_open(const char *name, wm_error *err)
{
    return open_operand(name, NULL, err);
}

wm_operand *wm_operand_from_text(const char *name, const char *text, wm_error *err)
{
    return open_operand(name, text, err);
}

wm_operand_kind wm_operand_kind_of(const wm_operand *operand)
{
    return operand->kind;
}

wm_workload *wm_operand_workload(wm_operand *operand)
{
    return operand->workload;
}

static void refuse_plan(const char *name, const wm_result *plan, wm_error *err)
{
    wm_buffer jobs = {0};
    for (size_t i = 0; i < WM_MIN(plan->jobs.count, NAMED_JOBS); i++)
        wm_buffer_printf(&jobs, "\n  %zu: %.30s on %.15s", i, plan->jobs.items[i]->job,
                         plan->jobs.items[i]->gpu.name);
    if (plan->jobs.count > NAMED_JOBS)
        wm_buffer_printf(&jobs, "\n  and %zu more", plan->jobs.count - NAMED_JOBS);
    wm_error_set(err, WM_ERR_INPUT,
                 "%.300s holds the jobs of a plan; take one out by its number, as in "
                 "jq '.jobs[0]' FILE > job.json%s",
                 name, wm_buffer_view(&jobs));
    wm_buffer_free(&jobs);
}

wm_result *wm_operand_result(wm_operand *operand, const wm_options *options, wm_error *err)
{
    if (operand->workload) {
        const bool sweeps = options && (options->varied.count || wm_options_list_blocks(options));
        return (sweeps ? wm_sweep : wm_analyze)(operand->workload, options, err);
    }
    const char *name = wm_input_name(operand->input);
    if (operand->kind == WM_OPERAND_PROFILE) {
        wm_error_set(err, WM_ERR_INPUT,
                     "%.300s is from Nsight Compute, and neither a workload nor a saved result; "
                     "`warpmem diff` sets it beside one of those",
                     name);
        return NULL;
    }
    wm_result *result = wm_read_saved_input(operand->input, err);
    if (!result || (!result->jobs.count && !result->failure))
        return result;
    if (result->failure)
        wm_error_set(err, WM_ERR_INPUT, "%.300s has no figures, since that job failed: %.600s",
                     name, result->failure);
    else
        refuse_plan(name, result, err);
    wm_result_free(result);
    return NULL;
}
