/* Which recorded lanes make up a warp of the new shape. */
#ifndef WM_TRACES_RETILE_PIECES_H
#define WM_TRACES_RETILE_PIECES_H

#include "traces/launch.h"

/* The lanes that one recorded warp gives. */
typedef struct {
    uint64_t block;
    uint32_t warp;
    uint32_t lanes; /* a mask, as that warp numbers them */
} wm_warp_piece;

/* Lanes that are neighbours in both warps. */
typedef struct {
    uint8_t piece, from, to, length;
} wm_lane_span;

/* Threads beyond the recorded grid are in no piece. */
typedef struct {
    uint32_t threads; /* of the new warp */
    uint32_t count, span_count;
    wm_warp_piece items[WM_WARP_LANES];
    wm_lane_span spans[WM_WARP_LANES];
} wm_warp_pieces;

/* For a warp of the new block at `position` in its grid. With `y_first`, its lanes go along y. */
void wm_warp_pieces_find(const wm_launch *recorded, wm_dim3 block, wm_dim3 position, uint32_t warp,
                         bool y_first, wm_warp_pieces *pieces);

/* Whether the same threads share a warp in both shapes. */
bool wm_shapes_share_warps(wm_dim3 a, wm_dim3 b);

#endif
