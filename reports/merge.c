#include "reports/merge.h"

#include <stdlib.h>
#include <string.h>

#include "base/index.h"
#include "reports/json/records.h"
#include "reports/json/write.h"

/* How often one entry has been seen. */
typedef struct {
    const wm_result *file; /* the last that had it */
    size_t in_file, kept;
    size_t place; /* of the first among the merged kernels */
} entry_tally;

typedef struct {
    wm_result *merged;
    wm_index entries;
    WM_VECTOR(entry_tally) tallies;
    wm_index param_names;
    wm_index commands;
    WM_VECTOR(wm_command) parts;
    bool keeps_numbers; /* the files hold launches of one workload */
    bool failed;        /* for want of memory */
} merger;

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
static bool is_new(merger *merge, wm_index *index)
{
    const size_t known = index->count;
    size_t number = 0;
    merge->failed |= !wm_index_find(index, &number);
    return index->count > known;
}

/* A program can launch the same kernel twice, so an entry is kept as many times as any one file
 * has it. `json` is what the entry says, and is released. `first` is set to where the first kernel
 * like it is kept. */
static bool keeps_entry(merger *merge, const wm_result *file, wm_buffer *json, size_t *first)
{
    size_t number = 0;
    wm_index_key_text(&merge->entries, wm_buffer_view(json));
    merge->failed |= json->failed || !wm_index_find(&merge->entries, &number);
    wm_buffer_free(json);
    if (number == merge->tallies.count)
        merge->failed |=
            !WM_PUSH(merge->tallies, (entry_tally){.place = merge->merged->kernels.count});
    if (merge->failed)
        return false;
    entry_tally *tally = &merge->tallies.items[number];
    tally->in_file = tally->file == file ? tally->in_file + 1 : 1;
    tally->file = file;
    *first = tally->place;
    if (tally->in_file <= tally->kept)
        return false;
    tally->kept++;
    return true;
}

typedef struct {
    size_t number;
    wm_param param;
} numbered_param;

static int by_number(const void *a, const void *b)
{
    return WM_COMPARE(((const numbered_param *)a)->number, ((const numbered_param *)b)->number);
}

/* A tool may have sorted a file's keys, and entries are compared parameter by parameter. */
static void order_params(merger *merge, const wm_config_result *config)
{
    numbered_param *order = calloc(config->param_count + 1, sizeof *order);
    merge->failed |= !order;
    if (!order)
        return;
    for (size_t i = 0; i < config->param_count; i++) {
        order[i].param = config->params[i];
        wm_index_key_text(&merge->param_names, config->params[i].name);
        merge->failed |= !wm_index_find(&merge->param_names, &order[i].number);
    }
    qsort(order, config->param_count, sizeof *order, by_number);
    for (size_t i = 0; i < config->param_count; i++)
        config->params[i] = order[i].param;
    free(order);
}

/* The same entry may have been saved with other options. */
static void fill_gaps(wm_kernel_result *kept, const wm_kernel_result *again)
{
    kept->is_baseline |= again->is_baseline;
    if (!kept->schedule.sms)
        kept->schedule = again->schedule;
    if (wm_kernel_is_partial(again) && !wm_kernel_is_partial(kept)) {
        kept->notes = again->notes;
        kept->note_count = again->note_count;
    }
    kept->misses = kept->misses ? kept->misses : again->misses;
    kept->timeline = kept->timeline ? kept->timeline : again->timeline;
    kept->advice = kept->advice ? kept->advice : again->advice;
    if (!kept->occupancy.blocks_allowed[WM_LIMIT_WARPS])
        kept->occupancy = again->occupancy;
    for (size_t i = 0; i < kept->site_count; i++)
        if (!kept->sites[i].worst)
            kept->sites[i].worst = again->sites[i].worst;
}

/* Without what depends on the options, on the rest of the file or on the file's age. */
static wm_kernel_result essentials(merger *merge, wm_kernel_result kernel, wm_arena *scratch)
{
    kernel.sites = wm_arena_copy(scratch, kernel.sites, kernel.site_count, sizeof *kernel.sites);
    merge->failed |= kernel.site_count && !kernel.sites;
    kernel.site_count = kernel.sites ? kernel.site_count : 0;
    for (size_t i = 0; i < kernel.site_count; i++)
        kernel.sites[i].worst = NULL;
    kernel.note_count = kernel.line_count = 0;
    kernel.is_baseline = kernel.ties = false;
    kernel.schedule = (wm_schedule_result){0};
    kernel.misses = NULL;
    kernel.timeline = NULL;
    kernel.advice = NULL;
    memset(kernel.occupancy.blocks_allowed, 0, sizeof kernel.occupancy.blocks_allowed);
    return kernel;
}

static void add_entries(merger *merge, const wm_result *file)
{
    size_t first = 0;
    for (size_t i = 0; i < file->kernels.count; i++) {
        order_params(merge, &file->kernels.items[i].config);
        /* Ranking adds notes that depend on the rest of the file, so notes do not count, except
         * those which say that the figures leave something out. */
        const wm_kernel_result *kernel = &file->kernels.items[i];
        for (size_t k = 0; k < kernel->note_count; k++)
            if (kernel->notes[k].kind == WM_NOTE_NOT_ANALYZED ||
                kernel->notes[k].kind == WM_NOTE_PARTIAL)
                wm_index_key_text(&merge->entries, kernel->notes[k].text);
        wm_index_key_number(&merge->entries, merge->keeps_numbers ? kernel->number : 0);
        wm_arena scratch = {0};
        const wm_kernel_result bare = essentials(merge, *kernel, &scratch);
        wm_error unused;
        wm_sink sink = {.err = &unused};
        wm_write_json_kernel(&sink, &file->gpu, &bare);
        wm_arena_free(&scratch);
        if (keeps_entry(merge, file, &sink.text, &first))
            merge->failed |= !WM_PUSH(merge->merged->kernels, *kernel);
        else if (!merge->failed)
            fill_gaps(&merge->merged->kernels.items[first], kernel);
    }
    for (size_t i = 0; i < file->skipped.count; i++) {
        order_params(merge, &file->skipped.items[i].config);
        wm_buffer json = {0};
        json_t *entry = wm_json_skipped(&file->skipped.items[i]);
        wm_add_json(&json, entry);
        json_decref(entry);
        if (keeps_entry(merge, file, &json, &first))
            merge->failed |= !WM_PUSH(merge->merged->skipped, file->skipped.items[i]);
    }
}

static void add_part(merger *merge, wm_command part)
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
static void set_arguments(merger *merge, const wm_saved_result *saved, size_t count)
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
static const char *joined(merger *merge, const wm_saved_result *saved, size_t count,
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
static void check_numbers(merger *merge)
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
    merger merge = {.merged = merged};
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
        add_entries(&merge, saved[i].result);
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
