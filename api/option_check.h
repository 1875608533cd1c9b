#ifndef WM_API_OPTION_CHECK_H
#define WM_API_OPTION_CHECK_H

#include "api/option_row.h"

/* A zeroed one has every default. Its memory is in the options' arena. */
typedef struct {
    bool unused;
} wm_check_options;

extern const wm_option_row wm_check_option_rows[];

#endif
