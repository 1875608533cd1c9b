#ifndef WM_API_OPTION_DIFF_H
#define WM_API_OPTION_DIFF_H

#include "base/error.h"
#include "result/pairing.h"

typedef struct wm_side_setting {
    const char *text;         /* as it was given */
    const char *name, *value; /* as wm_options_set takes them */
    struct wm_side_setting *next;
} wm_side_setting;

/* A zeroed one has every default. Its memory is in the options' arena. */
typedef struct {
    wm_side_setting *first[WM_SIDE_COUNT], *last[WM_SIDE_COUNT];
} wm_diff_options;

/* New options for one side: those for both, and then its own. */
wm_options *wm_options_for_side(const wm_options *options, wm_side side, wm_error *err);

#endif
