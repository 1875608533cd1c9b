#include "result/result.h"

#include <stdlib.h>
#include <string.h>

const char *const wm_limit_names[WM_LIMIT_COUNT] = {"warps", "blocks", "registers", "shared"};

wm_result *wm_result_new(wm_error *err)
{
    wm_result *result = malloc(sizeof *result);
    if (!result) {
        (void)wm_fail_memory(err);
        return NULL;
    }
    *result = (wm_result){
        .version = "", .workload = "", .gpu = {.name = "", .description = "", .transaction = ""}};
    return result;
}

void wm_result_free(wm_result *result)
{
    if (!result)
        return;
    for (size_t i = 0; i < result->jobs.count; i++)
        wm_result_free(result->jobs.items[i]);
    free(result->jobs.items);
    free(result->arguments.items);
    free(result->kernels.items);
    free(result->skipped.items);
    wm_arena_free(&result->arena);
    free(result);
}

size_t wm_result_kernel_count(const wm_result *result)
{
    return result->kernels.count;
}

wm_status wm_result_absorb(wm_result *result, wm_result *from, wm_error *err)
{
    wm_arena_adopt(&result->arena, &from->arena);
    bool fits = true;
    for (size_t i = 0; i < from->kernels.count && fits; i++)
        fits = WM_PUSH(result->kernels, from->kernels.items[i]);
    for (size_t i = 0; i < from->skipped.count && fits; i++)
        fits = WM_PUSH(result->skipped, from->skipped.items[i]);
    wm_result_free(from);
    return fits ? WM_OK : wm_fail_memory(err);
}

wm_status wm_result_add_job(wm_result *plan, wm_result *job, wm_error *err)
{
    if (!job)
        return err->status;
    if (WM_PUSH(plan->jobs, job))
        return WM_OK;
    wm_result_free(job);
    return wm_fail_memory(err);
}

const char *wm_kernel_note(const wm_kernel_result *kernel, wm_note_kind kind)
{
    for (size_t i = 0; i < kernel->note_count; i++)
        if (kernel->notes[i].kind == kind)
            return kernel->notes[i].text;
    return NULL;
}

bool wm_kernel_is_partial(const wm_kernel_result *kernel)
{
    return wm_kernel_note(kernel, WM_NOTE_PARTIAL) || wm_kernel_note(kernel, WM_NOTE_LOST);
}

bool wm_result_is_partial(const wm_result *result)
{
    for (size_t i = 0; i < result->kernels.count; i++)
        if (wm_kernel_is_partial(&result->kernels.items[i]))
            return true;
    for (size_t i = 0; i < result->jobs.count; i++)
        if (wm_result_is_partial(result->jobs.items[i]))
            return true;
    return result->shards.count != 0;
}

bool wm_kernel_is_sampled(const wm_kernel_result *kernel)
{
    return wm_kernel_note(kernel, WM_NOTE_SAMPLED) != NULL;
}

bool wm_result_is_sampled(const wm_result *result)
{
    for (size_t i = 0; i < result->kernels.count; i++)
        if (wm_kernel_is_sampled(&result->kernels.items[i]))
            return true;
    for (size_t i = 0; i < result->jobs.count; i++)
        if (wm_result_is_sampled(result->jobs.items[i]))
            return true;
    return false;
}

bool wm_sample_is_doubtful(const wm_kernel_result *kernel)
{
    for (size_t i = 0; i < kernel->note_count; i++)
        if (kernel->notes[i].kind == WM_NOTE_SAMPLED &&
            strstr(kernel->notes[i].text, WM_SAMPLE_DOUBT))
            return true;
    return false;
}

size_t wm_result_job_count(const wm_result *result)
{
    return result->jobs.count;
}

wm_job wm_result_job(const wm_result *result, size_t index)
{
    if (index >= result->jobs.count)
        return (wm_job){0};
    const wm_result *job = result->jobs.items[index];
    return (wm_job){job->job, job->gpu.name, job->failure, job};
}

size_t wm_result_failed_jobs(const wm_result *result)
{
    size_t count = 0;
    for (size_t i = 0; i < result->jobs.count; i++)
        count += result->jobs.items[i]->failure != NULL;
    return count;
}

wm_status wm_result_conclude(wm_result *result, const char *first_skip, wm_error *err)
{
    const size_t skipped = result->skipped.count;
    if (result->kernels.count || !skipped || result->shards.count)
        return wm_result_rank(result, err);
    /* A job's words must not depend on whether it was merged from shards, which keep one line. */
    wm_error_set(err, WM_ERR_LAUNCH, "%s",
                 first_skip && !result->job ? first_skip : result->skipped.items->reason);
    if (skipped > 1)
        wm_error_prefix(err, "none of the %zu configurations can launch. The first:\n", skipped);
    if (!result->job)
        return WM_ERR_LAUNCH;
    result->failure = wm_arena_string(&result->arena, err->message);
    return result->failure ? WM_OK : wm_fail_memory(err);
}

uint64_t wm_launch_number(const wm_result *result, const wm_kernel_result *kernel)
{
    return kernel->number ? kernel->number : (uint64_t)(kernel - result->kernels.items) + 1;
}

const char *wm_kernel_warning(const wm_kernel_result *kernel, bool of_other_gpu)
{
    for (size_t i = 0; i < kernel->note_count; i++) {
        const wm_note *note = &kernel->notes[i];
        const bool starts_so =
            strncmp(note->text, WM_OTHER_GPU_WARNING, strlen(WM_OTHER_GPU_WARNING)) == 0;
        if (note->kind == WM_NOTE_WARNING && starts_so == of_other_gpu)
            return note->text;
    }
    return NULL;
}

const char *wm_kernel_incomplete(const wm_kernel_result *kernel)
{
    return wm_kernel_note(kernel, WM_NOTE_INCOMPLETE);
}
