#include "progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

static const char bar[] = "####################";
enum { BAR_WIDTH = sizeof bar - 1 };

/* The line only grows, so a carriage return is all that it needs of the terminal. */
static bool draw(void *context, uint64_t done, uint64_t total)
{
    wm_cli_progress *progress = context;
    const uint64_t permille = total ? done * 1000 / total : 0;
    /* However large the sweep, the terminal sees at most a thousand lines. */
    if (permille == progress->permille)
        return true;
    progress->permille = permille;
    progress->width = fprintf(stderr, "\rSweeping [%-*.*s] %" PRIu64 " of %" PRIu64, BAR_WIDTH,
                              (int)(permille * BAR_WIDTH / 1000), bar, done, total) -
                      1;
    return true;
}

void wm_cli_progress_start(wm_cli_progress *progress, wm_options *options)
{
    *progress = (wm_cli_progress){0};
    if (!isatty(STDERR_FILENO))
        return;
    progress->width = fprintf(stderr, "Sweeping");
    wm_options_on_progress(options, draw, progress);
}

void wm_cli_progress_clear(wm_cli_progress *progress)
{
    if (progress->width > 0)
        fprintf(stderr, "\r%*s\r", progress->width, "");
    progress->width = 0;
}
