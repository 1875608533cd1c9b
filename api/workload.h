/* Whatever the user names as input. */
#ifndef WM_API_WORKLOAD_H
#define WM_API_WORKLOAD_H

#include "api/launchable.h"
#include "gen/pattern/pattern.h"
#include "traces/input.h"

enum { WM_WORKLOAD_LIMIT = 4096 }; /* in one sweep */

struct wm_workload {
    const char *name;
    const char *inline_text; /* set if it came as text, not by name */
    const wm_workload_kind *kind;
    wm_pattern *pattern;
    wm_buffer text; /* of a pattern's or PTX's file */
    wm_ptx_code code;
    wm_input *unread; /* a trace that has been opened and not yet replayed */
    bool is_folder, can_reopen;
    wm_arena arena;
};

/* Takes over the file `name`, which has only been peeked at, also on failure. */
wm_workload *wm_workload_from_input(const char *name, wm_input *input, wm_error *err);

#endif
