/* Reading which shards a saved result holds. */
#ifndef WM_REPORTS_JSON_SHARDS_H
#define WM_REPORTS_JSON_SHARDS_H

#include "reports/json/cursor.h"
#include "result/result.h"

/* Leaves *shards as it is if the key is missing or null. */
void wm_read_shards(wm_json_cursor at, wm_shards *shards);

#endif
