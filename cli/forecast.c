#include "forecast.h"

#include <stdio.h>
#include <time.h>

/* In seconds: how long the pace is watched, and how much has to be left for a run to be long. */
enum { WATCHED = 2, LONG_RUN = 20 };

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void tell(const wm_cli_forecast *forecast, double seconds)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"days", 86400}, {"hours", 3600}, {"minutes", 60}, {"seconds", 1}};
    size_t unit = 0;
    while (seconds < 2 * units[unit].seconds)
        unit++;
    if (forecast->progress)
        wm_cli_progress_clear(forecast->progress);
    fprintf(stderr, "warpmem: this %s will take about %.0f more %s%s\n", forecast->noun,
            seconds / units[unit].seconds, units[unit].name,
            forecast->could_sample ? "; --sample estimates it from a few waves of blocks" : "");
}

/* Work that a journal had kept passes in no time, and a new launch starts from 0 again. Neither
 * counts for the pace. */
static void watch(void *context, double share, bool could_sample)
{
    wm_cli_forecast *forecast = context;
    const double second = now();
    if (share < forecast->share || second - forecast->first_second < 0.1) {
        forecast->first_second = share < forecast->share ? second : forecast->first_second;
        forecast->first_share = share;
    }
    forecast->share = share;
    forecast->could_sample |= could_sample;
    const double watched = second - forecast->first_second;
    if (forecast->is_told || watched < WATCHED || share <= forecast->first_share)
        return;
    const double left = watched * (1 - share) / (share - forecast->first_share);
    forecast->is_told = left >= LONG_RUN;
    if (forecast->is_told)
        tell(forecast, left);
}

void wm_cli_forecast_start(wm_cli_forecast *forecast, const char *noun, wm_cli_progress *progress,
                           wm_options *options)
{
    /* Any share is below this one, so the first starts the clock. */
    *forecast = (wm_cli_forecast){.noun = noun, .progress = progress, .share = 2};
    wm_options_on_share(options, watch, forecast);
}
