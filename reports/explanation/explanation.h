/* Requests, drawn lane by lane. */
#ifndef WM_REPORTS_EXPLANATION_H
#define WM_REPORTS_EXPLANATION_H

#include "reports/sections/sections.h"
#include "reports/sink.h"

/* The whole report of that view, title included. */
void wm_describe_explanation(wm_report *report);
/* The same as JSON. */
void wm_write_explanation_json(wm_sink *sink, const wm_result *result);
/* A part of a launch's details: its worst request in shared memory, and its worst elsewhere. */
void wm_add_worst_requests(wm_report *report, const wm_kernel_result *kernel);

#endif
