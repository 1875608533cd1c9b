/* Says once, on standard error, how long a long run will take. A short one stays quiet. */
#ifndef WM_CLI_FORECAST_H
#define WM_CLI_FORECAST_H

#include "progress.h"

typedef struct {
    const char *noun;
    wm_cli_progress *progress;        /* whose line has to make room, or NULL */
    double first_second, first_share; /* the pace is taken from here on */
    double share;
    bool could_sample, is_told;
} wm_cli_forecast;

/* `noun` names the run. *forecast must live as long as that. */
void wm_cli_forecast_start(wm_cli_forecast *forecast, const char *noun, wm_cli_progress *progress,
                           wm_options *options);

#endif
