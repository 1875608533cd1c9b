/* A trace format is one of these, and one row in the table of trace.c. */
#ifndef WM_TRACES_FORMAT_H
#define WM_TRACES_FORMAT_H

#include "traces/input.h"
#include "traces/source.h"

typedef struct {
    const char *name;
    bool (*sniff)(wm_span head);
    /* Takes the input over, also on failure. */
    wm_status (*open)(wm_input *input, wm_source **source, wm_error *err);
} wm_trace_format;

#endif
