/* A result as JSON. */
#ifndef WM_REPORTS_JSON_WRITE_H
#define WM_REPORTS_JSON_WRITE_H

#include "reports/sink.h"
#include "result/result.h"

void wm_write_json(wm_sink *sink, const wm_result *result);
void wm_write_json_kernel(wm_sink *sink, const wm_gpu_result *gpu, const wm_kernel_result *kernel);

#endif
