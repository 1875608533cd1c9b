/* Which shards a result holds. They are made as in records.h, and read as in cursor.h. */
#ifndef WM_REPORTS_JSON_SHARDS_H
#define WM_REPORTS_JSON_SHARDS_H

#include "reports/json/cursor.h"
#include "result/result.h"

json_t *wm_json_shards(const wm_shards *shards);
/* Leaves *shards as it is if the key is missing or null. */
void wm_read_shards(wm_json_cursor at, wm_shards *shards);

#endif
