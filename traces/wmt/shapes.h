/* A shape that is new to its chunk: the mask, then one stride or the gaps between active lanes. */
#ifndef WM_TRACES_WMT_SHAPES_H
#define WM_TRACES_WMT_SHAPES_H

#include "traces/wmt/bytes.h"
#include "traces/wmt/model.h"

/* `previous` is the last request's shape, or NULL. `kept` is whether the shape gets a number. */
void wm_shape_encode(wm_buffer columns[WM_COLUMN_COUNT], const wm_shape *previous,
                     const wm_shape *shape, bool kept);
/* Makes a loose shape whose first active lane is at `first_address`. `shape` may be `previous`. */
wm_status wm_shape_decode(wm_cursor columns[WM_COLUMN_COUNT], const wm_shape *previous,
                          uint64_t first_address, wm_shape *shape, bool *kept, wm_error *err);

#endif
