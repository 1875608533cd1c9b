/* The launches of a trace that the user asks for. */
#ifndef WM_TRACES_SELECT_H
#define WM_TRACES_SELECT_H

#include "traces/source.h"

/* Its text must outlive the source. */
typedef struct {
    const char *trace;       /* for messages */
    const char *kernel;      /* mangled or plain; NULL for all */
    uint32_t registers;      /* in place of the trace's, unless 0 */
    uint32_t dynamic_shared; /* likewise */
} wm_selection;

/* Takes `all` over, also on failure. Coming to the end with nothing selected is an error. */
wm_status wm_source_select(wm_source *all, const wm_selection *selection, wm_source **source,
                           wm_error *err);

#endif
