/* The options that pick a site, and one of its requests. */
#ifndef WM_API_OPTION_EXPLAIN_H
#define WM_API_OPTION_EXPLAIN_H

#include "analyzer/replay.h"

/* A zeroed one has every default. Its memory is in the options' arena. */
typedef struct {
    const char *array; /* or NULL */
    const char *site;  /* likewise */
    const char *file;  /* likewise */
    uint32_t line;     /* or 0 */
    wm_request_choice request;
} wm_explain_options;

#endif
