/* The launches of a trace that the user asks for. */
#ifndef WM_TRACES_SELECT_H
#define WM_TRACES_SELECT_H

#include "traces/salvage.h"
#include "traces/source.h"

/* Of launches, which count from 1. */
typedef struct {
    uint64_t first, last; /* `last` is UINT64_MAX for all the rest */
} wm_launch_range;

/* No ranges stand for all launches. */
bool wm_ranges_include(const wm_launch_range *ranges, size_t count, uint64_t number);

/* What it points to must outlive the source. */
typedef struct {
    const char *trace;       /* for messages */
    const char *kernel;      /* in any form that base/names knows; NULL for all */
    uint32_t registers;      /* in place of the trace's, unless 0 */
    uint32_t dynamic_shared; /* likewise */
    bool salvages;
    const wm_launch_range *ranges;
    size_t range_count; /* 0 for all */
} wm_selection;

/* `salvage` is NULL unless the selection salvages. */
typedef wm_status wm_trace_opener(const void *subject, wm_salvage *salvage, wm_source **all,
                                  wm_error *err);

/* Numbers the launches. Coming to the end with nothing selected is an error, and so is a name that
 * is meant for one kernel and fits several. */
wm_status wm_source_select(wm_trace_opener *open, const void *subject,
                           const wm_selection *selection, wm_source **source, wm_error *err);

#endif
