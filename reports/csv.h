/* A result as CSV: a row for each kernel entry, with the JSON's names as columns. */
#ifndef WM_REPORTS_CSV_H
#define WM_REPORTS_CSV_H

#include <jansson.h>

#include "reports/sink.h"
#include "result/result.h"

void wm_write_csv_report(wm_sink *sink, const wm_result *result);
/* A row for each kernel and block shape. */
void wm_write_csv_summary(wm_sink *sink, const wm_result *result);

/* Appends a cell: null is empty, [32, 8, 1] is 32x8x1, and text stays text in a spreadsheet. */
void wm_add_csv_value(wm_buffer *out, const json_t *value);

#endif
