#ifndef WM_REPORTS_JSON_REQUEST_H
#define WM_REPORTS_JSON_REQUEST_H

#include "reports/json/cursor.h"
#include "result/result.h"

json_t *wm_json_request(const wm_gpu_result *gpu, const wm_site_result *site);
const wm_request *wm_read_request(wm_json_cursor at);

#endif
