/* Tells an entry that another file has too from one that is new. */
#include <stdlib.h>
#include <string.h>

#include "reports/json/layout.h"
#include "reports/json/records.h"
#include "reports/json/write.h"
#include "reports/merger.h"

/* A program can launch the same kernel twice, so an entry is kept as many times as any one file
 * has it. `json` is what the entry says, and is released. `first` is set to where the first kernel
 * like it is kept. */
static bool keeps_entry(wm_merger *merge, const wm_result *file, wm_buffer *json, size_t *first)
{
    size_t number = 0;
    wm_index_key_text(&merge->entries, wm_buffer_view(json));
    merge->failed |= json->failed || !wm_index_find(&merge->entries, &number);
    wm_buffer_free(json);
    if (number == merge->tallies.count)
        merge->failed |=
            !WM_PUSH(merge->tallies, (wm_entry_tally){.place = merge->merged->kernels.count});
    if (merge->failed)
        return false;
    wm_entry_tally *tally = &merge->tallies.items[number];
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
static void order_params(wm_merger *merge, const wm_config_result *config)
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
static wm_kernel_result essentials(wm_merger *merge, wm_kernel_result kernel, wm_arena *scratch)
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

void wm_merge_entries(wm_merger *merge, const wm_result *file)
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
