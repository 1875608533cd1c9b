#include "traces/record/harvest.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/mangled.h"
#include "base/names/name.h"
#include "traces/record/weigh.h"

enum { LINE_BYTES = 256, LIST_BYTES = 512 };
/* Of the size cap, this much is set aside for the notes of losses. */
enum { NOTES_BYTES = 1024 };

static void list_once(wm_buffer *list, const char *line)
{
    const wm_span wanted = wm_span_of(line);
    wm_span rest = wm_buffer_span(list);
    for (wm_span known; wm_span_split(&rest, "\n", &known);)
        if (wm_span_equal(known, wanted))
            return;
    if (list->length < LIST_BYTES)
        wm_buffer_printf(list, "%s%s", list->length ? "\n" : "", line);
}

static bool is_meant(wm_harvest *harvest, const wm_name *name, const char *plain, const char *typed)
{
    wm_buffer squeezed = {0};
    wm_add_squeezed(&squeezed, wm_span_of(typed));
    const bool fits =
        wm_name_fits(name, wm_span_of(typed), wm_buffer_span(&squeezed)) != WM_FITS_NOT;
    harvest->losses.failed |= squeezed.failed;
    wm_buffer_free(&squeezed);
    return fits || fnmatch(typed, name->symbol, 0) == 0 || fnmatch(typed, plain, 0) == 0;
}

static bool matches(wm_harvest *harvest, const char *kernel)
{
    const wm_span own = wm_plain_name(kernel);
    char plain[LINE_BYTES];
    snprintf(plain, sizeof plain, "%.*s", (int)WM_MIN(own.length, sizeof plain), own.start);
    wm_arena arena = {0};
    wm_name name;
    const bool is_parsed = wm_name_parse(kernel, &arena, &name);
    bool found = false;
    for (size_t i = 0; i < harvest->filter.kernel_count && is_parsed && !found; i++)
        found = is_meant(harvest, &name, plain, harvest->filter.kernels[i]);
    wm_arena_free(&arena);
    harvest->losses.failed |= !is_parsed;
    if (!found)
        list_once(&harvest->passed, plain);
    return found;
}

bool wm_harvest_wants(wm_harvest *harvest, const char *kernel)
{
    const wm_record_filter *filter = &harvest->filter;
    harvest->seen++;
    if (filter->kernel_count && !matches(harvest, kernel))
        return false;
    const bool is_wanted =
        wm_ranges_include(filter->ranges, filter->range_count, ++harvest->matched);
    harvest->wanted += is_wanted;
    return is_wanted && !harvest->is_full;
}

void wm_harvest_lose(wm_harvest *harvest, const char *format, ...)
{
    char line[LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    list_once(&harvest->losses, line);
}

static wm_status apply_cap(wm_harvest *harvest, const wm_kernel *kernel, wm_error *err)
{
    uint64_t bytes = 0;
    if (!harvest->filter.max_bytes || harvest->is_full)
        return WM_OK;
    WM_TRY(wm_weigh_kernel(kernel, &bytes, err));
    harvest->bytes += bytes;
    harvest->is_full = harvest->bytes + NOTES_BYTES > harvest->filter.max_bytes;
    if (harvest->is_full)
        wm_harvest_lose(harvest,
                        "recording stopped at --max-size, before a launch of %.*s that takes "
                        "%" PRIu64 " bytes",
                        WM_SPAN_ARGS(wm_plain_name(kernel->launch.name)), bytes);
    return WM_OK;
}

wm_status wm_harvest_add(wm_harvest *harvest, wm_kernel *kernel, wm_error *err)
{
    wm_status status = apply_cap(harvest, kernel, err);
    if (status == WM_OK && !harvest->is_full) {
        if (WM_PUSH(harvest->ready, kernel)) {
            harvest->kept++;
            return WM_OK;
        }
        status = wm_fail_memory(err);
    }
    kernel->close(kernel);
    return status;
}

static wm_status note_losses(const wm_harvest *harvest, wm_launch *launch, wm_error *err)
{
    wm_span rest = wm_buffer_span(&harvest->losses);
    for (wm_span loss; harvest->losses.length && wm_span_split(&rest, "\n", &loss);)
        WM_TRY(wm_launch_note(launch, WM_NOTE_LOST, err, "%.*s", (int)loss.length, loss.start));
    return harvest->losses.failed ? wm_fail_memory(err) : WM_OK;
}

wm_status wm_harvest_take(wm_harvest *harvest, bool has_ended, wm_kernel **kernel, wm_error *err)
{
    const size_t waiting = harvest->ready.count - harvest->taken;
    *kernel = NULL;
    if (waiting == 1 && !has_ended) {
        harvest->ready.items[0] = harvest->ready.items[harvest->taken];
        harvest->ready.count = 1;
        harvest->taken = 0;
    } else if (waiting) {
        if (waiting == 1)
            WM_TRY(note_losses(harvest, &harvest->ready.items[harvest->taken]->launch, err));
        *kernel = harvest->ready.items[harvest->taken++];
    }
    return WM_OK;
}

void wm_harvest_free(wm_harvest *harvest)
{
    if (harvest->ready.items)
        wm_kernels_close(harvest->ready.items + harvest->taken,
                         harvest->ready.count - harvest->taken);
    free(harvest->ready.items);
    wm_buffer_free(&harvest->losses);
    wm_buffer_free(&harvest->passed);
}
