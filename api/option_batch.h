#ifndef WM_API_OPTION_BATCH_H
#define WM_API_OPTION_BATCH_H

#include "api/option_row.h"

/* A zeroed one has every default. Its memory is in the options' arena. */
typedef struct {
    bool unused;
} wm_batch_options;

extern const wm_option_row wm_batch_option_rows[];

#endif
