/* A result as CSV: a row for each kernel entry, with the JSON's names as columns. */
#ifndef WM_REPORTS_CSV_H
#define WM_REPORTS_CSV_H

#include "reports/sink.h"
#include "result/result.h"

void wm_write_csv_report(wm_sink *sink, const wm_result *result);

#endif
