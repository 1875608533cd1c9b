#ifndef WM_REPORTS_EXPLANATION_H
#define WM_REPORTS_EXPLANATION_H

#include "reports/sections/sections.h"

/* The whole report of that view, title included. */
void wm_describe_explanation(wm_report *report);
/* A part of a launch's details. */
void wm_add_worst_requests(wm_report *report, const wm_kernel_result *kernel);

#endif
