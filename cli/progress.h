/* A line on standard error that shows how far a sweep is, if that is a terminal. */
#ifndef WM_CLI_PROGRESS_H
#define WM_CLI_PROGRESS_H

#include "warpmem.h"

typedef struct {
    int width;         /* of the line on the screen; 0 while there is none */
    uint64_t permille; /* that it shows */
} wm_cli_progress;

/* *progress must live until wm_cli_progress_clear. */
void wm_cli_progress_start(wm_cli_progress *progress, wm_options *options);
void wm_cli_progress_clear(wm_cli_progress *progress);

#endif
