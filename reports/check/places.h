/* A result names a source file by its last part alone. Editors and code scanning need its path. */
#ifndef WM_REPORTS_CHECK_PLACES_H
#define WM_REPORTS_CHECK_PLACES_H

#include "base/index.h"
#include "reports/check/verdict.h"

/* Zero all but the first four to start. */
typedef struct {
    wm_document *doc;
    const wm_result *result;
    const char *named_root, *root; /* the source root as it was given, and its real path */
    wm_index files;
    WM_VECTOR(wm_finding_place) found; /* by file: its path and URI */
    const char *loaded;                /* the path of `source` */
    wm_buffer source;
    WM_VECTOR(size_t) line_starts;
    wm_error failure; /* the system's, which may have left a place wrong */
} wm_locator;

/* `workload` is the one that the line ran in. With line 0, the place is that itself. */
wm_finding_place wm_locate(wm_locator *locator, const char *workload, const wm_line_result *line);
void wm_locator_free(wm_locator *locator);

#endif
