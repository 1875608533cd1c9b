#ifndef WM_API_OPTION_EXPLAIN_H
#define WM_API_OPTION_EXPLAIN_H

#include "api/option_row.h"

/* A zeroed one has every default. Its memory is in the options' arena. */
typedef struct {
    const char *array; /* or NULL */
} wm_explain_options;

extern const wm_option_row wm_explain_option_rows[];

#endif
