/* An option of wm_options_set. Each file of options lists its own, ending in a zeroed row. */
#ifndef WM_API_OPTION_ROW_H
#define WM_API_OPTION_ROW_H

#include "base/error.h"

typedef wm_status wm_option_setter(wm_options *options, const char *text, wm_error *err);

typedef enum {
    WM_NEEDS_VALUE = 1,
    WM_UNRECORDED = 2, /* it cannot change a result, so the result's command leaves it out */
    WM_MAY_HAVE_VALUE = 4
} wm_option_trait;

typedef struct {
    const char *flag;
    wm_option_setter *set;
    uint32_t traits;
} wm_option_row;

#endif
