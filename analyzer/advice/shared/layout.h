/* Another order of a tile's elements. */
#ifndef WM_ANALYZER_ADVICE_SHARED_LAYOUT_H
#define WM_ANALYZER_ADVICE_SHARED_LAYOUT_H

#include "base/common.h"

/* Lengths count elements, and rows are taken in groups. A padding leaves a gap after each group.
 * A swizzle XORs the column with `group's number % phases * unit`. `phases` is a power of
 * two, and so is `unit` unless there are only two phases. */
typedef struct {
    uint64_t start; /* the tile's address */
    uint32_t element_bytes;
    uint32_t row, group;
    uint32_t pad;
    uint32_t phases, unit;
} wm_tile_layout;

static inline uint32_t wm_tile_period(const wm_tile_layout *layout)
{
    return layout->row * layout->group;
}

/* A swizzle keeps each element within an aligned run of this many. */
static inline uint32_t wm_swizzle_span(const wm_tile_layout *layout)
{
    uint32_t span = 1;
    while (span <= (layout->phases - 1) * layout->unit)
        span *= 2;
    return span;
}

/* A swizzle's row is a multiple of its span, so the XOR of an index is that of its column. */
static inline uint64_t wm_tile_move(const wm_tile_layout *layout, uint64_t address)
{
    if (address - layout->start > UINT32_MAX)
        return address;
    const uint32_t index = (uint32_t)(address - layout->start) / layout->element_bytes;
    const uint64_t group = index / wm_tile_period(layout);
    const uint64_t moved = layout->pad ? index + group * layout->pad
                                       : index ^ (group & (layout->phases - 1)) * layout->unit;
    return address + (moved - index) * layout->element_bytes;
}

/* The elements that a tile of `count` needs beyond those. */
static inline uint64_t wm_tile_growth(const wm_tile_layout *layout, uint64_t count)
{
    return layout->pad ? count / wm_tile_period(layout) * layout->pad
                       : wm_round_up(count, wm_swizzle_span(layout)) - count;
}

#endif
