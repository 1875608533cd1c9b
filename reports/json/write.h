/* A result as JSON, with a line for each site so that files can be searched and compared. */
#ifndef WM_REPORTS_JSON_WRITE_H
#define WM_REPORTS_JSON_WRITE_H

#include <jansson.h>

#include "reports/sink.h"
#include "result/result.h"

void wm_write_json(wm_sink *sink, const wm_result *result);
void wm_write_json_kernel(wm_sink *sink, const wm_gpu_result *gpu, const wm_kernel_result *kernel);

/* Appends a value on one line. NULL counts as running out of memory. */
void wm_add_json(wm_buffer *out, const json_t *value);

#endif
