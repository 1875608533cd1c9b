/* What the library's verbs have in common. */
#ifndef WM_API_TASK_H
#define WM_API_TASK_H

#include "api/lineup.h"

/* Free the task's command also on failure. */
wm_status wm_task_begin(wm_task *task, const char *verb, const wm_options *options, wm_error *err);
/* The launches that the options describe or select. Free *lineup after the source, and also on
 * failure. */
wm_status wm_task_open_source(const wm_task *task, wm_lineup **lineup, wm_sweep_entry *only,
                              wm_source **source, wm_error *err);
wm_status wm_describe_gpu(const wm_sweep_entry *entries, size_t count, wm_result *result,
                          wm_error *err);

typedef wm_status wm_task_work(const wm_task *task, wm_result *result, wm_error *err);

/* Begins the task, and has `work` fill a result that names it. */
wm_result *wm_task_run(wm_task task, const char *verb, wm_task_work *work,
                       const wm_options *options, wm_error *err);
/* The work of wm_analyze. */
wm_task_work wm_task_analyze;

#endif
