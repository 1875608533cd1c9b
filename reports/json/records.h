/* The parts of a result as JSON values. The JSON and CSV writers and wm_result_number all take
 * their keys from here. Each function returns a new reference, or NULL when memory runs out. */
#ifndef WM_REPORTS_JSON_RECORDS_H
#define WM_REPORTS_JSON_RECORDS_H

#include <jansson.h>

#include "reports/groups.h"
#include "reports/summary.h"

/* Adding a key does not change this; giving a key another meaning would. */
enum { WM_RESULT_FORMAT_VERSION = 1 };

/* The keys of an occupancy's blocks_allowed. */
extern const char *const wm_allowed_keys[WM_LIMIT_COUNT];

/* A kernel, without "sites", "source_lines" and "arrays", which can be too long to hold at once. */
json_t *wm_json_kernel(const wm_gpu_result *gpu, const wm_kernel_result *kernel);
/* The same, with what depends on the rest of the result. `summary` is NULL to leave out the name.
 */
json_t *wm_json_entry(const wm_result *result, wm_summary *summary, const wm_kernel_result *kernel);
json_t *wm_json_kernel_sum(const wm_result *result, wm_summary *summary, const wm_kernel_sum *sum);
json_t *wm_json_skipped(const wm_skipped_result *skipped);
json_t *wm_json_notes(const wm_kernel_result *kernel);

/* ---- site_records.c ---- */

json_t *wm_json_site(const wm_gpu_result *gpu, const wm_site_result *site);
json_t *wm_json_line(const wm_line_result *line);
json_t *wm_json_array(const wm_group *array);
/* Adds the figures that every sum of sites has. On failure *object is released and becomes NULL. */
void wm_json_put_headline(json_t **object, const wm_figures *figures);

/* ---- header_record.c ---- */

/* The top level, without "by_kernel", "kernels" and "skipped", or a plan's "jobs". */
json_t *wm_json_header(const wm_result *result);

#endif
