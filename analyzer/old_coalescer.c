/* Global and local requests from the first CUDA GPUs up to Kepler, as the programming guides of
 * their day describe them. A warp is served in groups of lanes, which share nothing. */
#include "analyzer/cost.h"
#include "analyzer/passes.h"

enum { LOW_HALF = 0x3, HIGH_HALF = 0xc }; /* of a line's sectors */

typedef struct {
    const wm_site *site;
    const wm_lane_request *request;
    wm_line_use *moved; /* a line, with the sectors that move, for each trip to memory */
    uint32_t count, sectors, ideal;
} service;

static void move(service *s, wm_line_use use, uint32_t sectors)
{
    s->moved[s->count++] = (wm_line_use){use.line, use.words, sectors};
    s->sectors += wm_count_sectors(sectors);
}

static uint32_t touched_lines(const service *s, uint32_t group, wm_line_use *lines)
{
    return s->site->space == WM_SPACE_LOCAL ? wm_local_lines_of(s->request, group, lines)
                                            : wm_lines_of(s->request, group, lines);
}

static uint32_t units_filled(const service *s, uint32_t group, uint32_t unit_bytes)
{
    return (uint32_t)wm_divide_up((uint64_t)wm_count_bits(group) * s->request->width, unit_bytes);
}

/* Local memory is interleaved by word, so each word of an access is a request of its own. */
static uint32_t words_each(const service *s)
{
    return (uint32_t)wm_divide_up(s->request->width, WM_WORD_BYTES);
}

static uint32_t half_holding(uint32_t sectors)
{
    return sectors & LOW_HALF ? LOW_HALF : HIGH_HALF;
}

/* One transaction for each aligned segment of the group's lines. It shrinks to the half, and then
 * to the quarter, that holds all that it needs. */
static void move_segments(service *s, uint32_t group, uint32_t segment_bytes)
{
    wm_line_use lines[WM_REQUEST_LINES];
    const uint32_t count = touched_lines(s, group, lines);
    const uint32_t words = segment_bytes / WM_WORD_BYTES;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t first = 0; first < WM_LINE_BYTES / WM_WORD_BYTES; first += words) {
            const wm_line_use part = {.line = lines[i].line,
                                      .words = wm_lane_group(lines[i].words, first, words)};
            const uint32_t needed = wm_sectors_touched(part.words);
            if (needed)
                move(s, part, needed & LOW_HALF && needed & HIGH_HALF ? WM_ALL_SECTORS : needed);
        }
}

/* Compute capability 1.2 and 1.3. */
static void serve_by_segments(service *s, uint32_t group)
{
    const bool local = s->site->space == WM_SPACE_LOCAL;
    const uint32_t bytes =
        local ? WM_LINE_BYTES : WM_MIN(s->request->width * WM_SECTOR_BYTES, WM_LINE_BYTES);
    move_segments(s, group, bytes);
    s->ideal += local ? words_each(s) : units_filled(s, group, bytes);
}

static bool can_coalesce(uint32_t width)
{
    return width == 4 || width == 8 || width == 16;
}

/* Whether lane k of the half-warp takes word k of an aligned run of 16. */
static bool in_sequence(const wm_lane_request *request, uint32_t group)
{
    const uint64_t *offsets = request->shape->offsets;
    const uint64_t width = request->width;
    const uint32_t leader = wm_lowest_bit(group);
    const uint64_t start = offsets[leader] - leader % WM_HALF_WARP * width;
    WM_FOR_EACH_BIT (lane, group)
        if (offsets[lane] != start + lane % WM_HALF_WARP * width)
            return false;
    return (start + request->alignment) % WM_MIN(WM_HALF_WARP * width, WM_LINE_BYTES) == 0;
}

/* The whole run of 16 words moves, however few lanes are active. */
static void move_run(service *s, uint32_t group)
{
    wm_line_use lines[WM_REQUEST_LINES];
    const uint32_t count = touched_lines(s, group, lines);
    const uint32_t width = s->site->space == WM_SPACE_LOCAL ? WM_WORD_BYTES : s->request->width;
    for (uint32_t i = 0; i < count; i++)
        move(s, lines[i], width == WM_WORD_BYTES ? half_holding(lines[i].sectors) : WM_ALL_SECTORS);
    if (count * WM_LINE_BYTES < WM_HALF_WARP * width) {
        const bool has_first = wm_lowest_bit(group) % WM_HALF_WARP < WM_HALF_WARP / 2;
        move(s, (wm_line_use){.line = has_first ? lines[0].line + 1 : lines[0].line - 1},
             WM_ALL_SECTORS);
    }
}

/* Compute capability 1.0 and 1.1. */
static void serve_strictly(service *s, uint32_t group)
{
    const uint32_t width = s->request->width;
    const bool local = s->site->space == WM_SPACE_LOCAL;
    if (local || (can_coalesce(width) && in_sequence(s->request, group)))
        move_run(s, group);
    else
        WM_FOR_EACH_BIT (lane, group)
            move_segments(s, 1U << lane, WM_SECTOR_BYTES);
    if (local)
        s->ideal += words_each(s);
    else
        s->ideal += can_coalesce(width)
                        ? (uint32_t)wm_divide_up((uint64_t)WM_HALF_WARP * width, WM_LINE_BYTES)
                        : wm_count_bits(group);
}

bool wm_fills_l1(const wm_site *site, const wm_gpu *gpu)
{
    if (site->op != WM_OP_LOAD || site->hint == WM_HINT_BYPASS_L1 || wm_site_is_bulk(site))
        return false;
    return site->space == WM_SPACE_LOCAL ||
           (site->space == WM_SPACE_GLOBAL && gpu->l1_loads == WM_L1_LOADS_CACHED);
}

/* Fermi and Kepler: a load into L1 moves whole lines, and anything else its 32-byte segments. */
static void serve_by_lines(service *s, uint32_t group)
{
    wm_line_use lines[WM_REQUEST_LINES];
    const uint32_t count = touched_lines(s, group, lines);
    const bool whole = wm_fills_l1(s->site, s->request->gpu);
    for (uint32_t i = 0; i < count; i++)
        move(s, lines[i], whole ? WM_ALL_SECTORS : lines[i].sectors);
    const uint32_t unit = wm_transaction_bytes(s->request->gpu);
    const uint32_t moves = whole ? WM_LINE_BYTES : unit;
    s->ideal += units_filled(s, group, moves) * (moves / unit);
}

uint32_t wm_old_group_lanes(const wm_gpu *gpu, const wm_site *site)
{
    if (wm_works_by_half_warps(gpu))
        return WM_HALF_WARP;
    const bool by_words = site->space == WM_SPACE_LOCAL || site->width < WM_WORD_BYTES;
    return by_words ? WM_WARP_LANES : WM_LINE_BYTES / site->width;
}

static void serve(service *s, uint32_t mask)
{
    const uint32_t rule = s->request->gpu->coalescing;
    const uint32_t size = wm_old_group_lanes(s->request->gpu, s->site);
    for (uint32_t first = 0; first < WM_WARP_LANES; first += size) {
        const uint32_t group = wm_lane_group(mask, first, size);
        if (!group)
            continue;
        if (rule == WM_COALESCE_LINES)
            serve_by_lines(s, group);
        /* Textures have a cache of their own, which takes the lanes in any order. */
        else if (rule == WM_COALESCE_HALF_WARP_SEGMENTS || s->site->space == WM_SPACE_TEXTURE)
            serve_by_segments(s, group);
        else
            serve_strictly(s, group);
    }
}

static void add_transactions(wm_cost *cost, const service *s)
{
    const bool in_sectors = wm_transaction_bytes(s->request->gpu) == WM_SECTOR_BYTES;
    const uint32_t transactions = in_sectors ? s->sectors : s->count;
    cost->transactions += (uint16_t)transactions;
    cost->sectors += s->sectors;
}

static void add_rounds(wm_cost *cost, const wm_site *site, const wm_lane_request *request)
{
    uint32_t rounds[WM_WARP_LANES];
    const uint32_t count = wm_atomic_rounds(request, rounds);
    for (uint32_t i = 0; i < count; i++) {
        wm_line_use moved[WM_REQUEST_LINES];
        service round = {site, request, moved, 0, 0, 0};
        serve(&round, rounds[i]);
        add_transactions(cost, &round);
    }
}

wm_cost wm_old_coalesce(const wm_site *site, const wm_lane_request *request, wm_line_use *lines)
{
    service all = {site, request, lines, 0, 0, 0};
    serve(&all, request->shape->mask);
    wm_cost cost = {.passes = (uint16_t)wm_l1_passes(site, request, lines, all.count),
                    .lanes = (uint16_t)wm_count_bits(request->shape->mask),
                    .line_count = all.count,
                    .lines = lines};
    if (wm_site_goes_in_rounds(site))
        add_rounds(&cost, site, request);
    else
        add_transactions(&cost, &all);
    cost.ideal = (uint16_t)WM_MIN(all.ideal, cost.transactions);
    return cost;
}
