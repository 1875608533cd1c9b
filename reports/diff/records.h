/* The parts of a diff as JSON values, from which its CSV is made too. Each function returns a new
 * reference, or NULL when memory runs out. */
#ifndef WM_REPORTS_DIFF_RECORDS_H
#define WM_REPORTS_DIFF_RECORDS_H

#include <jansson.h>

#include "reports/diff/diff.h"

/* "before" and "after", or "warpmem" and "measured". */
const char *wm_side_key(const wm_diff *diff, wm_side side);

/* The top level, without "kernels". */
json_t *wm_json_diff(const wm_diff *diff);
/* An entry of "kernels", without "lines". */
json_t *wm_json_diff_entry(const wm_diff *diff, const wm_diff_entry *entry);
json_t *wm_json_diff_line(const wm_diff *diff, const wm_line_pair *pair);

#endif
