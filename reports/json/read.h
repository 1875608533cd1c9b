/* Reading a result back from its JSON. */
#ifndef WM_REPORTS_JSON_READ_H
#define WM_REPORTS_JSON_READ_H

#include "result/result.h"

/* `json` is UTF-8, and `name` stands for it in messages. */
wm_result *wm_result_parse(const char *name, wm_span json, wm_error *err);

#endif
