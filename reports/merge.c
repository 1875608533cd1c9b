#include "reports/merge.h"

#include <stdlib.h>
#include <string.h>

#include "reports/merger.h"

static bool same_gpu(const wm_gpu_result *a, const wm_gpu_result *b)
{
    return strcmp(a->name, b->name) == 0 && strcmp(a->transaction, b->transaction) == 0 &&
           a->transaction_bytes == b->transaction_bytes;
}

static wm_status check_belonging(const wm_saved_result *saved, size_t count, wm_error *err)
{
    const char *sweep = NULL;
    const char *program = NULL;
    const wm_gpu_result *first = &saved[0].result->gpu;
    for (size_t i = 0; i < count; i++)
        if (saved[i].result->jobs.count)
            return wm_fail(err, WM_ERR_INPUT,
                           "%s holds all the jobs of a plan, and merges with no other result; "
                           "report it alone",
                           saved[i].path);
    for (size_t i = 0; i < count; i++) {
        const wm_result *result = saved[i].result;
        if (!same_gpu(first, &result->gpu))
            return wm_fail(err, WM_ERR_INPUT,
                           "%s is for the GPU \"%.60s\", but %s is for %s \"%.60s\"; merge only "
                           "results for one GPU",
                           saved[0].path, first->name, saved[i].path,
                           strcmp(first->name, result->gpu.name) ? "the GPU"
                                                                 : "another preset named",
                           result->gpu.name);
        if (result->is_sweep)
            sweep = saved[i].path;
        else if (result->kernels.count > 1)
            program = saved[i].path;
    }
    if (sweep && program)
        return wm_fail(err, WM_ERR_INPUT,
                       "%s ranks alternatives, but %s holds the launches of a program; report them "
                       "one at a time",
                       sweep, program);
    return WM_OK;
}

/* Ends the index's key, and tells whether this is the first time that it is seen. */
static bool is_new(wm_merger *merge, wm_index *index)
{
    const size_t known = index->count;
    size_t number = 0;
    merge->failed |= !wm_index_find(index, &number);
    return index->count > known;
}

static void add_part(wm_merger *merge, wm_command part)
{
    for (size_t i = 0; i < part.count; i++)
        wm_index_key_text(&merge->commands, part.words[i]);
    if (!is_new(merge, &merge->commands))
        return;
    part.words = wm_arena_copy(&merge->merged->arena, part.words, part.count, sizeof *part.words);
    merge->failed |= !part.words || !WM_PUSH(merge->parts, part);
}

/* Files that one command made are made again by that command. Otherwise the merging is the command,
 * and theirs are kept as its parts. */
static void set_arguments(wm_merger *merge, const wm_saved_result *saved, size_t count)
{
    wm_result *merged = merge->merged;
    for (size_t i = 0; i < count; i++) {
        const wm_result *file = saved[i].result;
        for (size_t part = 0; part < file->part_count; part++)
            add_part(merge, file->parts[part]);
        if (!file->part_count)
            add_part(merge, (wm_command){file->arguments.items, file->arguments.count});
    }
    if (merge->parts.count == 1) {
        for (size_t i = 0; i < merge->parts.items->count; i++)
            merge->failed |= !WM_PUSH(merged->arguments, merge->parts.items->words[i]);
        return;
    }
    merged->part_count = merge->parts.count;
    merged->parts =
        wm_arena_copy(&merged->arena, merge->parts.items, merged->part_count, sizeof(wm_command));
    merge->failed |= !merged->parts || !WM_PUSH(merged->arguments, "report");
    for (size_t i = 0; i < count; i++) {
        const char *path = wm_arena_string(&merged->arena, saved[i].path);
        merge->failed |= !path || !WM_PUSH(merged->arguments, path);
    }
}

static const char *version_of(const wm_result *result)
{
    return result->version;
}

static const char *workload_of(const wm_result *result)
{
    return result->workload;
}

/* "a, b": the different values of one text. */
static const char *joined(wm_merger *merge, const wm_saved_result *saved, size_t count,
                          const char *(*text_of)(const wm_result *))
{
    wm_index seen = {0};
    wm_buffer list = {0};
    for (size_t i = 0; i < count; i++) {
        wm_index_key_text(&seen, text_of(saved[i].result));
        if (is_new(merge, &seen))
            wm_buffer_printf(&list, "%s%s", i ? ", " : "", text_of(saved[i].result));
    }
    const char *text = wm_arena_text(&merge->merged->arena, list.bytes, list.length);
    merge->failed |= list.failed || !text;
    wm_buffer_free(&list);
    wm_index_free(&seen);
    return text;
}

static void label_entries(const wm_result *file)
{
    for (size_t i = 0; i < file->kernels.count; i++)
        if (!*file->kernels.items[i].config.workload)
            file->kernels.items[i].config.workload = file->workload;
    for (size_t i = 0; i < file->skipped.count; i++)
        if (!*file->skipped.items[i].config.workload)
            file->skipped.items[i].config.workload = file->workload;
}

/* Numbers that do not tell the launches apart give way to their places in the result. */
static void check_numbers(wm_merger *merge)
{
    wm_result *merged = merge->merged;
    wm_index seen = {0};
    for (size_t i = 0; i < merged->kernels.count && merge->keeps_numbers; i++) {
        wm_index_key_number(&seen, merged->kernels.items[i].number);
        merge->keeps_numbers = is_new(merge, &seen);
    }
    wm_index_free(&seen);
    for (size_t i = 0; i < merged->kernels.count && !merge->keeps_numbers; i++)
        merged->kernels.items[i].number = 0;
}

static wm_status fill(wm_result *merged, const wm_saved_result *saved, size_t count, wm_error *err)
{
    WM_TRY(check_belonging(saved, count, err));
    wm_merger merge = {.merged = merged};
    merged->gpu = saved[0].result->gpu;
    merged->version = joined(&merge, saved, count, version_of);
    merged->workload = joined(&merge, saved, count, workload_of);
    set_arguments(&merge, saved, count);
    bool several_workloads = false, all_numbered = true;
    for (size_t i = 0; i < count; i++) {
        merged->is_sweep |= saved[i].result->is_sweep;
        merged->gpu.measured &= saved[i].result->gpu.measured;
        merged->gpu.tie_percent = WM_MAX(merged->gpu.tie_percent, saved[i].result->gpu.tie_percent);
        several_workloads |= strcmp(saved[i].result->workload, saved[0].result->workload) != 0;
        all_numbered &= !saved[i].result->kernels.count || saved[i].result->kernels.items->number;
    }
    merge.keeps_numbers = all_numbered && !several_workloads && !merged->is_sweep;
    for (size_t i = 0; i < count; i++) {
        if (merged->is_sweep && several_workloads)
            label_entries(saved[i].result);
        wm_merge_entries(&merge, saved[i].result);
        wm_arena_adopt(&merged->arena, &saved[i].result->arena);
    }
    check_numbers(&merge);
    wm_index_free(&merge.entries);
    wm_index_free(&merge.param_names);
    wm_index_free(&merge.commands);
    free(merge.tallies.items);
    free(merge.parts.items);
    if (merge.failed)
        return wm_fail_memory(err);
    return merged->is_sweep ? wm_result_rank(merged, err) : WM_OK;
}

wm_result *wm_merge_results(const wm_saved_result *saved, size_t count, wm_error *err)
{
    if (count == 1)
        return saved[0].result;
    wm_result *merged = wm_result_new(err);
    if (merged && fill(merged, saved, count, err) != WM_OK) {
        wm_result_free(merged);
        merged = NULL;
    }
    for (size_t i = 0; i < count; i++)
        wm_result_free(saved[i].result);
    return merged;
}
