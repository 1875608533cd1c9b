#include "traces/wmt/shapes.h"

/* Gaps are modulo 2^64, and the first active lane has none. */

static uint32_t later_lanes(uint32_t mask)
{
    return mask & (mask - 1);
}

/* Whether each lane is *stride bytes after the one before, whether or not that one is active. */
static bool find_stride(const wm_shape *shape, uint64_t *stride)
{
    const uint32_t first = wm_lowest_bit(shape->mask);
    const uint32_t later = later_lanes(shape->mask);
    *stride = 0;
    if (later) {
        const uint32_t second = wm_lowest_bit(later);
        const int64_t gap = (int64_t)(shape->offsets[second] - shape->offsets[first]);
        *stride = (uint64_t)(gap / (int64_t)(second - first));
    }
    WM_FOR_EACH_BIT (lane, later)
        if (shape->offsets[lane] != shape->offsets[first] + *stride * (lane - first))
            return false;
    return true;
}

/* The low byte of a random gap is noise and the rest is not, so they compress better apart. */
static void encode_gaps(wm_buffer *columns, const wm_shape *shape)
{
    uint64_t previous = wm_model_first_offset(shape);
    uint64_t bits = 0;
    WM_FOR_EACH_BIT (lane, shape->mask)
        bits |= shape->offsets[lane] - previous;
    const uint32_t scale = wm_lowest_bit(bits);
    wm_put_fixed(&columns[WM_COLUMN_NEW_SHAPES], scale, 1);

    uint8_t low[WM_WARP_LANES];
    uint8_t high[WM_WARP_LANES * WM_VARINT_BYTES];
    uint8_t *high_end = high;
    size_t count = 0;
    WM_FOR_EACH_BIT (lane, later_lanes(shape->mask)) {
        const uint64_t gap = wm_zigzag(shape->offsets[lane] - previous) >> scale;
        low[count++] = (uint8_t)gap;
        high_end = wm_varint_put(high_end, gap >> 8);
        previous = shape->offsets[lane];
    }
    wm_buffer_add(&columns[WM_COLUMN_GAPS_LOW], low, count);
    wm_buffer_add(&columns[WM_COLUMN_GAPS_HIGH], high, (size_t)(high_end - high));
}

void wm_shape_encode(wm_buffer columns[WM_COLUMN_COUNT], const wm_shape *previous,
                     const wm_shape *shape, bool kept)
{
    uint64_t stride = 0;
    const bool linear = find_stride(shape, &stride);
    uint32_t flags = (kept ? WM_NEW_SHAPE_KEPT : 0) | (linear ? WM_NEW_SHAPE_LINEAR : 0);
    if (shape->mask != UINT32_MAX)
        flags |= previous && previous->mask == shape->mask ? WM_NEW_SHAPE_PREVIOUS_MASK
                                                           : WM_NEW_SHAPE_GIVEN_MASK;
    wm_put_fixed(&columns[WM_COLUMN_NEW_SHAPES], flags, 1);
    if (flags & WM_NEW_SHAPE_GIVEN_MASK)
        wm_put_fixed(&columns[WM_COLUMN_MASKS], shape->mask, sizeof shape->mask);
    if (linear)
        wm_put_varint(&columns[WM_COLUMN_NEW_SHAPES], wm_zigzag(stride));
    else
        encode_gaps(columns, shape);
}

/* Zero if the flags make no sense. */
static uint32_t decode_mask(wm_cursor *columns, const wm_shape *previous, uint64_t flags)
{
    switch (flags & ~(uint64_t)(WM_NEW_SHAPE_KEPT | WM_NEW_SHAPE_LINEAR)) {
    case 0:
        return UINT32_MAX;
    case WM_NEW_SHAPE_PREVIOUS_MASK:
        return previous ? previous->mask : 0;
    case WM_NEW_SHAPE_GIVEN_MASK:
        return (uint32_t)wm_take_fixed(&columns[WM_COLUMN_MASKS], sizeof(uint32_t));
    default:
        return 0;
    }
}

static wm_status decode_gaps(wm_cursor *columns, uint32_t mask, uint64_t *addresses, wm_error *err)
{
    const uint64_t scale = wm_take_fixed(&columns[WM_COLUMN_NEW_SHAPES], 1);
    if (scale >= 64)
        return wm_fail(err, WM_ERR_INPUT, "a shape's scale is past 63 bits");
    uint64_t address = addresses[wm_lowest_bit(mask)];
    WM_FOR_EACH_BIT (lane, later_lanes(mask)) {
        const uint64_t high = wm_take_varint(&columns[WM_COLUMN_GAPS_HIGH]);
        if (high >> 56)
            return wm_fail(err, WM_ERR_INPUT, "a gap between two lanes is past 64 bits");
        address += wm_unzigzag(high << 8 | wm_take_fixed(&columns[WM_COLUMN_GAPS_LOW], 1)) << scale;
        addresses[lane] = address;
    }
    return WM_OK;
}

wm_status wm_shape_decode(wm_cursor columns[WM_COLUMN_COUNT], const wm_shape *previous,
                          uint64_t first_address, wm_shape *shape, bool *kept, wm_error *err)
{
    const uint64_t flags = wm_take_fixed(&columns[WM_COLUMN_NEW_SHAPES], 1);
    const uint32_t mask = decode_mask(columns, previous, flags);
    if (mask == 0)
        return wm_fail(err, WM_ERR_INPUT, "a new shape has unknown flags or no active lane");
    *kept = flags & WM_NEW_SHAPE_KEPT;
    const bool linear = flags & WM_NEW_SHAPE_LINEAR;
    const uint64_t stride =
        linear ? wm_unzigzag(wm_take_varint(&columns[WM_COLUMN_NEW_SHAPES])) : 0;
    uint64_t addresses[WM_WARP_LANES];
    for (uint64_t lane = 0; lane < WM_WARP_LANES; lane++)
        addresses[lane] = first_address + stride * (lane - wm_lowest_bit(mask));
    if (!linear)
        WM_TRY(decode_gaps(columns, mask, addresses, err));
    wm_shape_from_addresses(shape, mask, addresses);
    return WM_OK;
}
