/* What a report for people says, whatever it is rendered as. */
#ifndef WM_REPORTS_REPORT_H
#define WM_REPORTS_REPORT_H

#include "reports/document/document.h"
#include "result/result.h"

/* Adds the report to an empty document. Of several launches, the `detailed_launches` worst get
 * tables of their own. */
void wm_describe_result(wm_document *doc, const wm_result *result, size_t detailed_launches);

#endif
