/* A site's worst request. It is made as in records.h, and read as in cursor.h. */
#ifndef WM_REPORTS_JSON_REQUEST_H
#define WM_REPORTS_JSON_REQUEST_H

#include "reports/json/cursor.h"
#include "result/result.h"

/* NULL and null stand for each other. The cursor's parent is the request's site. */
json_t *wm_json_request(const wm_request *request);
const wm_request *wm_read_request(wm_json_cursor at);

#endif
