/* A request's offsets. Sums wrap around, as addresses do. */
#include "result/request.h"

#define AS_NAME(id, name) name,
const char *const wm_rule_names[WM_RULE_COUNT] = {WM_RULES(AS_NAME)};
const char *const wm_cause_names[WM_CAUSE_COUNT] = {WM_CAUSES(AS_NAME)};

/* Rows of any length can be laid through fewer lanes than this. */
enum { LANES_TO_SHOW_ROWS = 6 };

static uint32_t row_of(const wm_lane_pattern *pattern, uint32_t lane)
{
    return pattern->row_lanes ? (pattern->first_column + lane) / pattern->row_lanes : 0;
}

static uint32_t column_of(const wm_lane_pattern *pattern, uint32_t lane)
{
    return pattern->first_column + lane - row_of(pattern, lane) * pattern->row_lanes;
}

static int64_t minus(int64_t a, int64_t b)
{
    return (int64_t)((uint64_t)a - (uint64_t)b);
}

int64_t wm_pattern_offset(const wm_lane_pattern *pattern, uint32_t lane)
{
    return (int64_t)((uint64_t)pattern->base +
                     (uint64_t)pattern->stride * column_of(pattern, lane) +
                     (uint64_t)pattern->row_stride * row_of(pattern, lane));
}

int64_t wm_request_offset(const wm_request *request, uint32_t lane)
{
    return request->offsets ? request->offsets[lane] : wm_pattern_offset(&request->pattern, lane);
}

uint64_t wm_request_address(const wm_request *request, uint32_t lane)
{
    return (uint64_t)wm_request_offset(request, lane) + request->origin;
}

/* The step that is left to explain between the first two active lanes that are in one row, or in
 * different ones, for each column or row between them. */
static int64_t first_step(const wm_lane_pattern *pattern, uint32_t mask, const int64_t *offsets,
                          bool across_rows)
{
    uint32_t last = wm_lowest_bit(mask);
    WM_FOR_EACH_BIT (lane, mask & (mask - 1)) {
        const uint32_t rows = row_of(pattern, lane) - row_of(pattern, last);
        if ((rows != 0) == across_rows)
            return minus(minus(offsets[lane], wm_pattern_offset(pattern, lane)),
                         minus(offsets[last], wm_pattern_offset(pattern, last))) /
                   (across_rows ? rows : lane - last);
        last = lane;
    }
    return 0;
}

static bool fits(wm_request *request, const int64_t *offsets, uint32_t row_lanes,
                 uint32_t first_column)
{
    const uint32_t first = wm_lowest_bit(request->mask);
    wm_lane_pattern pattern = {.row_lanes = row_lanes, .first_column = first_column};
    pattern.stride = first_step(&pattern, request->mask, offsets, false);
    pattern.row_stride = first_step(&pattern, request->mask, offsets, true);
    pattern.base = minus(offsets[first], wm_pattern_offset(&pattern, first));
    WM_FOR_EACH_BIT (lane, request->mask)
        if (offsets[lane] != wm_pattern_offset(&pattern, lane))
            return false;
    request->pattern = pattern;
    return true;
}

/* Rows that start wherever the step between neighbours changes, as when a flat index wraps. */
static bool fits_between_jumps(wm_request *request, const int64_t *offsets)
{
    const uint32_t followers = request->mask & request->mask << 1;
    if (!followers)
        return false;
    const uint32_t first = wm_lowest_bit(followers);
    uint32_t jumps = 0;
    WM_FOR_EACH_BIT (lane, followers)
        if (minus(offsets[lane], offsets[lane - 1]) != minus(offsets[first], offsets[first - 1]))
            jumps |= 1U << lane;
    if (wm_count_bits(jumps) * 2 > wm_count_bits(followers))
        jumps ^= followers;
    if (!jumps)
        return false;
    const uint32_t start = wm_lowest_bit(jumps);
    jumps &= jumps - 1;
    const uint32_t length = jumps ? wm_lowest_bit(jumps) - start : WM_WARP_LANES;
    return fits(request, offsets, length, (length - start % length) % length);
}

static bool fits_block(wm_request *request, const int64_t *offsets)
{
    const uint32_t block_x = request->block_x;
    return block_x && fits(request, offsets, block_x, request->warp * WM_WARP_LANES % block_x);
}

/* Where no two active lanes are neighbours, a stride between lanes is only inferred. It must then
 * be of whole elements, and must not hide that each lane is in a row of its own. */
static bool fits_one_row(wm_request *request, const int64_t *offsets)
{
    if (request->mask & request->mask << 1)
        return fits(request, offsets, 0, 0);
    if (request->block_x > 1 && fits_block(request, offsets) && !request->pattern.stride &&
        request->pattern.row_stride && request->block_x < WM_WARP_LANES)
        return false;
    return fits(request, offsets, 0, 0) && request->pattern.stride % request->width == 0;
}

static bool finds_pattern(wm_request *request, const int64_t *offsets)
{
    if (fits_one_row(request, offsets))
        return true;
    if (fits_block(request, offsets) && request->pattern.stride % request->width == 0)
        return true;
    if (wm_count_bits(request->mask) < LANES_TO_SHOW_ROWS)
        return false;
    for (uint32_t row_lanes = WM_WARP_LANES / 2; row_lanes > 1; row_lanes /= 2)
        if (fits(request, offsets, row_lanes, 0) && request->pattern.stride % request->width == 0)
            return true;
    return fits_between_jumps(request, offsets);
}

void wm_request_set_offsets(wm_request *request, const int64_t offsets[WM_WARP_LANES])
{
    request->offsets = finds_pattern(request, offsets) ? NULL : offsets;
    if (request->offsets)
        request->pattern = (wm_lane_pattern){0};
}

const wm_request *wm_request_copy(wm_arena *arena, const wm_request *request)
{
    wm_request *copy = wm_arena_copy(arena, request, 1, sizeof *request);
    if (!copy || !request->offsets)
        return copy;
    copy->offsets = wm_arena_copy(arena, request->offsets, WM_WARP_LANES, sizeof *copy->offsets);
    return copy->offsets ? copy : NULL;
}
