/* A launch's advice. It is made as in records.h, and read as in cursor.h. */
#ifndef WM_REPORTS_JSON_ADVICE_H
#define WM_REPORTS_JSON_ADVICE_H

#include "reports/json/cursor.h"
#include "result/result.h"

json_t *wm_json_advice(const wm_advice *advice);
/* NULL if there is none. */
const wm_advice *wm_read_advice(wm_json_cursor at);

#endif
