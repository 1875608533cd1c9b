#ifndef WM_REPORTS_ADVICE_H
#define WM_REPORTS_ADVICE_H

#include "reports/sections/sections.h"

/* The whole report of that view, title included. */
void wm_describe_advice(wm_report *report);
/* A part of a launch's details. */
void wm_add_advice(wm_report *report, const wm_kernel_result *kernel);

#endif
