/* Finds causes by experiment. It mends one fault of a request after another, and a fault is a cause
 * of as many transactions as mending it saves. */
#include <stdlib.h>

#include "result/transactions.h"

/* Structures are seldom larger than this many of their members; rows seldom shorter. */
enum { COLUMN_ELEMENTS = 16 };

typedef struct {
    wm_request request; /* as mended so far */
    int64_t offsets[WM_WARP_LANES];
    uint32_t excess; /* that has no cause yet */
    wm_cause cause;
} trial;

static void blame(trial *t, wm_cause_kind kind)
{
    if (!t->excess)
        return;
    const uint32_t count = wm_list_transactions(&t->request, NULL, NULL);
    const uint32_t left = WM_MIN(count - WM_MIN(count, t->request.ideal), t->excess);
    t->cause.excess[kind] += (uint16_t)(t->excess - left);
    t->excess = left;
}

static int by_value(const void *a, const void *b)
{
    return WM_COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

static bool follows(const wm_request *request, uint32_t lane, uint32_t last)
{
    return wm_request_address(request, lane) - wm_request_address(request, last) ==
           (uint64_t)(lane - last) * request->width;
}

/* Counts addresses and runs, and leaves the offsets in t->offsets, sorted over the active lanes. */
static void survey(trial *t)
{
    const wm_request *request = &t->request;
    int64_t sorted[WM_WARP_LANES];
    uint32_t count = 0;
    uint32_t last = 0;
    WM_FOR_EACH_BIT (lane, request->mask) {
        t->cause.runs += !count || !follows(request, lane, last);
        sorted[count++] = wm_request_offset(request, lane);
        last = lane;
    }
    qsort(sorted, count, sizeof *sorted, by_value);
    uint32_t at = 0;
    uint32_t alike = 0;
    WM_FOR_EACH_BIT (lane, request->mask) {
        alike = at && sorted[at] == sorted[at - 1] ? alike + 1 : 1;
        t->cause.addresses += alike == 1;
        t->cause.most_alike = WM_MAX(t->cause.most_alike, alike);
        t->cause.span = (uint64_t)sorted[at] - (uint64_t)sorted[0];
        t->offsets[lane] = sorted[at++];
    }
}

/* Lanes out of order may still have a stride between them. */
static void mend_order(trial *t)
{
    wm_request sorted = t->request;
    wm_request_set_offsets(&sorted, t->offsets);
    if (sorted.offsets || sorted.pattern.row_lanes)
        return;
    t->request = sorted;
    blame(t, WM_CAUSE_ORDER);
}

static uint32_t boundary_of(const wm_request *request)
{
    if (request->space == WM_SPACE_SHARED)
        return WM_MAX(request->width, wm_bank_bytes(request));
    if (request->rule == WM_RULE_SECTORS)
        return WM_SECTOR_BYTES;
    if (request->rule == WM_RULE_SEQUENCE)
        return WM_MIN(request->width * 16U, WM_CELL_ROW_BYTES);
    return request->rule == WM_RULE_SEGMENTS
               ? WM_MIN((uint32_t)request->width * WM_SECTOR_BYTES, WM_CELL_ROW_BYTES)
               : WM_CELL_ROW_BYTES;
}

/* The base is that of the whole row, since lanes that sit out do not misalign the others. */
static void mend_alignment(trial *t)
{
    wm_lane_pattern *pattern = &t->request.pattern;
    uint64_t start = (uint64_t)pattern->base + t->request.origin;
    if (pattern->stride < 0)
        start += (uint64_t)pattern->stride *
                 ((pattern->row_lanes ? pattern->row_lanes : WM_WARP_LANES) - 1);
    t->cause.boundary = boundary_of(&t->request);
    t->cause.misalignment = (uint32_t)(start % t->cause.boundary);
    pattern->base = (int64_t)((uint64_t)pattern->base - t->cause.misalignment);
    if (t->cause.misalignment)
        blame(t, WM_CAUSE_MISALIGNED);
}

static bool walks_column(const wm_lane_pattern *pattern, uint64_t stride, uint32_t width)
{
    const bool is_transposed = pattern->stride && wm_stride_bytes(pattern->row_stride) == width;
    const uint32_t rows = WM_WARP_LANES / WM_MAX(pattern->row_lanes, 1);
    return stride >= WM_MIN(COLUMN_ELEMENTS * width, WM_CELL_ROW_BYTES) ||
           (is_transposed && stride >= (uint64_t)WM_MAX(rows, 4) * width);
}

/* The best that the lanes could do. Lanes that load in pairs have to stay in pairs. */
static wm_lane_pattern packed(const wm_request *request)
{
    const int64_t base = -request->origin;
    if (request->space == WM_SPACE_LOCAL || request->space == WM_SPACE_CONSTANT)
        return (wm_lane_pattern){.base = base};
    if (wm_loads_in_pairs(request))
        return (wm_lane_pattern){.base = base, .row_lanes = 2, .row_stride = request->width};
    return (wm_lane_pattern){.base = base, .stride = request->width};
}

/* Rows that each fill whole transactions are spoilt only by where they start. */
static void mend_pitch(trial *t)
{
    wm_lane_pattern *pattern = &t->request.pattern;
    const uint32_t boundary = t->cause.boundary;
    const uint64_t rest = (uint64_t)pattern->row_stride % boundary;
    if (!rest || pattern->stride != t->request.width || t->request.space == WM_SPACE_SHARED ||
        pattern->row_lanes == WM_WARP_LANES || pattern->row_lanes * t->request.width % boundary)
        return;
    const uint32_t before = t->excess;
    pattern->row_stride = (int64_t)((uint64_t)pattern->row_stride + boundary - rest);
    blame(t, WM_CAUSE_MISALIGNED);
    t->cause.has_odd_pitch = t->excess < before;
}

static void mend_stride(trial *t)
{
    wm_lane_pattern *pattern = &t->request.pattern;
    const uint32_t width = t->request.width;
    const bool shares = !pattern->stride && pattern->row_lanes < WM_WARP_LANES &&
                        pattern->row_lanes != t->request.block_x;
    int64_t *step = shares ? &pattern->row_stride : &pattern->stride;
    const uint64_t stride = t->cause.stride = wm_stride_bytes(*step);
    if (!*step || *step == width)
        return;
    wm_cause_kind kind = stride <= width ? WM_CAUSE_ORDER : WM_CAUSE_STRIDE;
    if (walks_column(pattern, stride, width))
        kind = t->request.block_x == 1 ? WM_CAUSE_NARROW_BLOCK : WM_CAUSE_COLUMN;
    *step = width;
    pattern->base = -t->request.origin;
    blame(t, kind);
}

static void mend_pattern(trial *t)
{
    const uint32_t row_lanes = t->request.pattern.row_lanes;
    const bool is_narrow = row_lanes == t->request.block_x && row_lanes < WM_WARP_LANES;
    mend_alignment(t);
    mend_pitch(t);
    mend_stride(t);
    t->request.pattern = packed(&t->request);
    blame(t, !row_lanes ? WM_CAUSE_ORDER : is_narrow ? WM_CAUSE_NARROW_BLOCK : WM_CAUSE_ROWS);
}

/* Whether the lanes are consecutive but for where a row of the block ends, as in three dimensions.
 */
static bool breaks_with_block(const wm_request *request)
{
    const uint32_t first_thread = request->warp * WM_WARP_LANES;
    uint32_t last = wm_lowest_bit(request->mask);
    if (request->block_x < 2 || request->block_x >= WM_WARP_LANES)
        return false;
    WM_FOR_EACH_BIT (lane, request->mask) {
        if ((first_thread + lane) / request->block_x == (first_thread + last) / request->block_x &&
            !follows(request, lane, last))
            return false;
        last = lane;
    }
    return true;
}

static void close_ranks(wm_request *request)
{
    request->mask = (uint32_t)wm_low_bits(wm_count_bits(request->mask));
}

static void mend_addresses(trial *t)
{
    wm_request *request = &t->request;
    const bool wants_one = request->space == WM_SPACE_LOCAL || request->space == WM_SPACE_CONSTANT;
    if (request->offsets)
        mend_order(t);
    /* Any two addresses have a stride between them. */
    const bool is_chance = wm_count_bits(request->mask) == 2 &&
                           !(request->mask & request->mask << 1) &&
                           wm_stride_bytes(request->pattern.stride) > request->width;
    t->cause.is_regular = !request->offsets && !is_chance;
    t->cause.pattern = request->pattern;
    if (t->cause.is_regular && !wants_one) {
        mend_pattern(t);
        return;
    }
    const wm_cause_kind kind = wants_one                    ? WM_CAUSE_VARYING_INDEX
                               : breaks_with_block(request) ? WM_CAUSE_NARROW_BLOCK
                                                            : WM_CAUSE_SCATTER;
    request->offsets = NULL;
    request->pattern = packed(request);
    /* Scattered addresses have no places from which inactive lanes are missing. */
    if (kind == WM_CAUSE_SCATTER)
        close_ranks(request);
    blame(t, kind);
}

wm_cause wm_request_cause(const wm_request *request)
{
    trial t = {.request = *request, .excess = wm_request_excess(request)};
    survey(&t);
    blame(&t, WM_CAUSE_COPY);
    t.request.in_turns = false;
    if (request->in_turns)
        blame(&t, WM_CAUSE_COLLISION);
    mend_addresses(&t);
    close_ranks(&t.request);
    blame(&t, WM_CAUSE_DIVERGENCE);
    t.cause.excess[WM_CAUSE_WIDTH] = (uint16_t)t.excess;
    for (wm_cause_kind kind = 0; kind < WM_CAUSE_COUNT; kind++)
        if (t.cause.excess[kind] > t.cause.excess[t.cause.kind])
            t.cause.kind = kind;
    return t.cause;
}
