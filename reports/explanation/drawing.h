/* The two ways to draw a request's map. Each leaves out the rows past `most_rows`, and says so. */
#ifndef WM_REPORTS_EXPLANATION_DRAWING_H
#define WM_REPORTS_EXPLANATION_DRAWING_H

#include "reports/explanation/map.h"

/* Lines of ASCII, no wider than a page, ending with their key. */
const char *wm_draw_map_as_text(wm_document *doc, const wm_request_map *map, size_t most_rows);
/* At the bottom of the picture. */
void wm_draw_map(wm_document *doc, const wm_request_map *map, size_t most_rows, wm_svg *svg);

/* How many rows they show. One more is no longer than saying that it was left out. */
static inline size_t wm_rows_shown(const wm_request_map *map, size_t most_rows)
{
    return map->rows.count <= most_rows + 1 ? map->rows.count : most_rows;
}

#endif
