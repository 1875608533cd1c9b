#include "traces/select.h"

#include <inttypes.h>
#include <stdlib.h>

#include "traces/kernel_filter.h"

typedef struct {
    wm_source source;
    wm_source *all;
    wm_selection selection;
    wm_kernel_filter filter;
    wm_salvage salvage;
    uint64_t count;       /* of the launches read */
    uint64_t last_wanted; /* by number */
    wm_kernel *ahead;     /* the next to hand over */
    bool has_ended;
} selector;

bool wm_ranges_include(const wm_launch_range *ranges, size_t count, uint64_t number)
{
    for (size_t i = 0; i < count; i++)
        if (number >= ranges[i].first && number <= ranges[i].last)
            return true;
    return !count;
}

static wm_status check_end(selector *s, wm_error *err)
{
    const wm_selection *selection = &s->selection;
    if (!s->count && s->salvage.losses.count)
        return wm_fail(err, WM_ERR_INPUT, "%.700s\nNothing of %.200s can be salvaged.",
                       s->salvage.losses.items[0], selection->trace);
    if (!s->count)
        return wm_fail(err, WM_ERR_INPUT, "%s: the trace has no launches", selection->trace);
    for (size_t i = 0; i < selection->range_count; i++)
        if (selection->ranges[i].first > s->count)
            return wm_fail(err, WM_ERR_USAGE,
                           "--launch: %.200s has no launch %" PRIu64 "; its last is %" PRIu64,
                           selection->trace, selection->ranges[i].first, s->count);
    const char *scope = selection->range_count ? "what --launch picks" : selection->trace;
    return selection->kernel ? wm_kernel_filter_finish(&s->filter, scope, err) : WM_OK;
}

static wm_status read_next(selector *s, wm_kernel **kernel, wm_error *err)
{
    *kernel = NULL;
    if (s->has_ended || s->count == s->last_wanted)
        return WM_OK;
    const wm_status status = s->all->next_kernel(s->all, kernel, err);
    if (status != WM_OK)
        *kernel = NULL;
    s->has_ended = !*kernel;
    if (*kernel)
        (*kernel)->launch.number = ++s->count;
    return status != WM_OK && s->selection.salvages ? wm_salvage_loss(&s->salvage, err) : status;
}

/* The notes of a launch that is passed over may tell of losses that are not its own. */
static wm_status judge(selector *s, const wm_launch *launch, bool *wanted, wm_error *err)
{
    const wm_selection *selection = &s->selection;
    *wanted = wm_ranges_include(selection->ranges, selection->range_count, launch->number);
    if (*wanted && selection->kernel)
        WM_TRY(wm_kernel_filter_test(&s->filter, launch->name, wanted, err));
    for (size_t i = 0; !*wanted && i < launch->notes.count; i++)
        if (launch->notes.items[i].kind == WM_NOTE_LOST)
            WM_TRY(wm_salvage_add(&s->salvage, launch->notes.items[i].text, err));
    return WM_OK;
}

static wm_status find_next(selector *s, wm_kernel **kernel, wm_error *err)
{
    for (;;) {
        WM_TRY(read_next(s, kernel, err));
        if (!*kernel)
            return check_end(s, err);
        wm_launch *launch = &(*kernel)->launch;
        bool wanted = false;
        const wm_status status = judge(s, launch, &wanted, err);
        if (status == WM_OK && wanted) {
            if (s->selection.registers)
                launch->registers = s->selection.registers;
            if (s->selection.dynamic_shared)
                launch->dynamic_shared = s->selection.dynamic_shared;
            return WM_OK;
        }
        (*kernel)->close(*kernel);
        *kernel = NULL;
        WM_TRY(status);
    }
}

/* Losses after the last launch need a launch to carry them, so this reads one ahead. */
static wm_status next_kernel(wm_source *source, wm_kernel **kernel, wm_error *err)
{
    selector *s = (selector *)source;
    if (!s->selection.salvages && !s->selection.kernel && !s->selection.range_count)
        return find_next(s, kernel, err);
    *kernel = NULL;
    if (!s->ahead)
        WM_TRY(find_next(s, &s->ahead, err));
    wm_kernel *due = s->ahead;
    if (!due)
        return WM_OK;
    wm_status status = find_next(s, &s->ahead, err);
    if (status == WM_OK)
        status = wm_salvage_settle(&s->salvage, &due->launch, err);
    if (status == WM_OK)
        *kernel = due;
    else
        due->close(due);
    return status;
}

static void close_source(wm_source *source)
{
    selector *s = (selector *)source;
    if (s->ahead)
        s->ahead->close(s->ahead);
    if (s->all)
        s->all->close(s->all);
    wm_salvage_free(&s->salvage);
    wm_kernel_filter_free(&s->filter);
    free(s);
}

wm_status wm_source_select(wm_trace_opener *open, const void *subject,
                           const wm_selection *selection, wm_source **source, wm_error *err)
{
    selector *s = malloc(sizeof *s);
    if (!s)
        return wm_fail_memory(err);
    *s = (selector){.source = {next_kernel, close_source},
                    .selection = *selection,
                    .filter = {.wanted = selection->kernel},
                    .last_wanted = selection->range_count ? 0 : UINT64_MAX};
    for (size_t i = 0; i < selection->range_count; i++)
        s->last_wanted = WM_MAX(s->last_wanted, selection->ranges[i].last);
    wm_source *all = NULL;
    const wm_status status = open(subject, selection->salvages ? &s->salvage : NULL, &all, err);
    if (status != WM_OK) {
        close_source(&s->source);
        return status;
    }
    s->all = all;
    *source = &s->source;
    return WM_OK;
}
