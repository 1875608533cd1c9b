#include "traces/retile/pieces.h"

/* A global index along one axis, as the recorded launch had it. */
typedef struct {
    uint64_t block;
    uint32_t thread;
} old_index;

static old_index split(uint32_t block, uint32_t new_side, uint32_t thread, uint32_t old_side)
{
    const uint64_t global = (uint64_t)block * new_side + thread;
    /* Most launches lack an axis, and a division costs more than the test. */
    return global < old_side ? (old_index){0, (uint32_t)global}
                             : (old_index){global / old_side, (uint32_t)(global % old_side)};
}

static void add_span(wm_warp_pieces *pieces, uint64_t block, uint32_t thread, uint32_t to,
                     uint32_t length)
{
    const uint32_t warp = thread / WM_WARP_LANES, from = thread % WM_WARP_LANES;
    uint32_t piece = 0;
    while (piece < pieces->count &&
           (pieces->items[piece].block != block || pieces->items[piece].warp != warp))
        piece++;
    if (piece == pieces->count)
        pieces->items[pieces->count++] = (wm_warp_piece){block, warp, 0};
    pieces->items[piece].lanes |= (uint32_t)wm_low_bits(length) << from;

    wm_lane_span *last = pieces->span_count ? &pieces->spans[pieces->span_count - 1] : NULL;
    if (last && last->piece == piece && last->from + last->length == from &&
        last->to + last->length == to)
        last->length = (uint8_t)(last->length + length);
    else
        pieces->spans[pieces->span_count++] =
            (wm_lane_span){(uint8_t)piece, (uint8_t)from, (uint8_t)to, (uint8_t)length};
}

void wm_warp_pieces_find(const wm_launch *recorded, wm_dim3 block, wm_dim3 position, uint32_t warp,
                         bool y_first, wm_warp_pieces *pieces)
{
    const wm_dim3 grid = recorded->grid, old = recorded->block;
    const uint32_t first = warp * WM_WARP_LANES;
    pieces->threads = WM_MIN(block.x * block.y * block.z - first, WM_WARP_LANES);
    pieces->count = pieces->span_count = 0;
    for (uint32_t lane = 0, length = 0; lane < pieces->threads; lane += length) {
        const wm_dim3 at =
            y_first ? wm_dim3_exchanged(wm_dim3_position(wm_dim3_exchanged(block), first + lane))
                    : wm_dim3_position(block, first + lane);
        const old_index x = split(position.x, block.x, at.x, old.x);
        const old_index y = split(position.y, block.y, at.y, old.y);
        const old_index z = split(position.z, block.z, at.z, old.z);
        const uint32_t thread = x.thread + old.x * (y.thread + old.y * z.thread);
        const uint32_t in_rows = WM_MIN(block.x - at.x, old.x - x.thread);
        const uint32_t in_warps = WM_WARP_LANES - WM_MAX(lane, thread % WM_WARP_LANES);
        length = y_first ? 1 : WM_MIN(in_rows, in_warps);
        if (x.block < grid.x && y.block < grid.y && z.block < grid.z)
            add_span(pieces, x.block + grid.x * (y.block + grid.y * z.block), thread, lane, length);
    }
}

/* The box of threads that each of a block's warps is, or all zero if they are no such thing. */
static wm_dim3 warp_box(wm_dim3 block)
{
    uint32_t sides[3], lanes = WM_WARP_LANES;
    for (uint32_t axis = 0; axis < WM_ARRAY_LEN(sides); axis++) {
        const uint32_t side = wm_dim3_along(block, axis);
        sides[axis] = WM_MIN(side, lanes);
        if (!sides[axis] || side % sides[axis] || lanes % sides[axis])
            return (wm_dim3){0};
        lanes /= sides[axis];
    }
    return lanes == 1 ? (wm_dim3){sides[0], sides[1], sides[2]} : (wm_dim3){0};
}

bool wm_shapes_share_warps(wm_dim3 a, wm_dim3 b)
{
    return wm_dim3_equal(a, b) ||
           (wm_dim3_given(warp_box(a)) && wm_dim3_equal(warp_box(a), warp_box(b)));
}
