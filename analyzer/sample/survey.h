/* Counts the requests and instructions of blocks from all over the grid. Corners, edges, faces and
 * the interior are drawn from apart, and weighed by how many blocks each really has. */
#ifndef WM_ANALYZER_SAMPLE_SURVEY_H
#define WM_ANALYZER_SAMPLE_SURVEY_H

#include "analyzer/sample/probe.h"

enum { WM_MOST_STRETCHES = 4 };

/* Only the counters that need no cache. */
typedef struct {
    double at[WM_SITE_COUNTER_COUNT];
} wm_site_tally;

typedef struct {
    double count, lanes;
} wm_run_tally;

/* What a stretch of the launch's blocks does, scaled up to all of them. */
typedef struct {
    uint64_t first, end;
    double blocks; /* those that the kernel has */
    wm_site_tally *sites;
    wm_run_tally *runs;
} wm_stretch_tally;

typedef struct {
    wm_stretch_tally
        stretches[WM_MOST_STRETCHES]; /* one, unless the work changes along the launch */
    uint32_t stretch_count;
    double variation; /* the deviation of a block's instructions, over their mean */
    double heaviest;  /* the most instructions of a block, over their mean */
} wm_grid_survey;

/* `stretches` is the most that the launch has room for. Free the survey even on failure. */
wm_status wm_grid_survey_take(wm_block_probe *probe, uint32_t stretches, wm_grid_survey *survey,
                              wm_error *err);
void wm_grid_survey_free(wm_grid_survey *survey);

double wm_stretch_instructions(const wm_launch *launch, const wm_stretch_tally *tally);

#endif
