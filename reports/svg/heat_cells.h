/* Where a sweep's entries go in a heat map. A job is a workload, a kernel and its parameters.
 *
 * Columns are block x. If every block has one dimension, rows are jobs. Otherwise they are block y,
 * and there is a panel for each job and block z. */
#ifndef WM_REPORTS_SVG_HEAT_CELLS_H
#define WM_REPORTS_SVG_HEAT_CELLS_H

#include "reports/sections/sections.h"

enum { WM_HEAT_COLUMNS = 12, WM_HEAT_ROWS = 16, WM_HEAT_PANELS = 12, WM_HEAT_FLAT_COLUMNS = 36 };

typedef struct {
    uint64_t values[WM_HEAT_FLAT_COLUMNS]; /* ascending */
    size_t count;
} wm_heat_axis;

typedef struct {
    const wm_config_result *config;
    const wm_kernel_result *kernel; /* NULL if it could not launch */
    const wm_kernel_result *best;   /* what it is held against; NULL if it is not ranked */
    size_t job;
    uint64_t row, panel; /* values on those axes */
} wm_heat_cell;

typedef struct {
    WM_VECTOR(wm_heat_cell) cells; /* the fastest comes first */
    wm_heat_axis columns, rows, panels;
    bool is_flat;
    bool by_job;     /* the jobs are too far apart for one scale, so each has its own best */
    size_t left_out; /* for want of room; never the fastest or the user's shape */
} wm_heat_map;

/* The sweep must have a ranked entry. The caller frees the cells' items. */
wm_heat_map wm_heat_map_of(wm_report *report);
/* The place of `value`, or else of the first that is greater. */
size_t wm_heat_place(const wm_heat_axis *axis, uint64_t value);

#endif
