/* A launch that is being read from text. An importer describes each site, run, location and array
 * when it meets it, gets its number back, and pushes events in any order of warps. */
#ifndef WM_TRACES_IMPORT_H
#define WM_TRACES_IMPORT_H

#include "base/buffer.h"
#include "traces/keys.h"
#include "traces/spool.h"

enum { WM_IMPORT_BATCH = 64, WM_RUN_LINES = 8 };

/* A run with its lines beside it. `run.first_share` stays zero. */
typedef struct {
    wm_run run;
    wm_line_share shares[WM_RUN_LINES];
} wm_run_draft;

/* The importer fills in the launch's name, sizes and notes. The rest is private. */
typedef struct {
    wm_launch launch;
    wm_index sites, runs, locations, arrays;
    wm_buffer key;
    wm_shape_table shapes;
    WM_VECTOR(wm_shape_history) histories; /* by site */
    wm_spool *spool;
    /* Events of one warp on their way to the spool, and the shapes of those that are loose. */
    uint64_t block;
    uint32_t warp, count;
    wm_event events[WM_IMPORT_BATCH];
    wm_shape loose[WM_IMPORT_BATCH];
} wm_import;

/* `memory` is as for wm_spool_new. */
wm_import *wm_import_new(size_t memory, wm_error *err);
/* Makes the kernel. Releases the import, also on failure. */
wm_status wm_import_finish(wm_import *import, wm_kernel **kernel, wm_error *err);
void wm_import_free(wm_import *import);

/* Two sites are one if they agree in `id`, `variant`, space, op, width, hint and flags. The first
 * gives the array and the location. `site->id` is not read. */
wm_status wm_import_site(wm_import *import, wm_span id, uint64_t variant, const wm_site *site,
                         uint32_t *number, wm_error *err);
wm_status wm_import_run(wm_import *import, const wm_run_draft *draft, uint32_t *number,
                        wm_error *err);
wm_status wm_import_location(wm_import *import, wm_span file, uint32_t line, uint32_t *number,
                             wm_error *err);
/* Arrays go by name and space. `array->name` is not read. */
wm_status wm_import_array(wm_import *import, wm_span name, const wm_array *array, uint32_t *number,
                          wm_error *err);

/* The copy of `shape` that lasts as long as the import, or `shape` itself if it stays loose. */
const wm_shape *wm_import_shape(wm_import *import, uint32_t site, const wm_shape *shape);
/* The event's shape must be loose or come from wm_import_shape. */
wm_status wm_import_push(wm_import *import, uint64_t block, uint32_t warp, wm_event event,
                         wm_error *err);

#endif
