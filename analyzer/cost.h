/* What one request costs, by the rules that the preset names. */
#ifndef WM_ANALYZER_COST_H
#define WM_ANALYZER_COST_H

#include "analyzer/lines.h"

typedef struct {
    uint16_t
        transactions; /* the GPU's unit; wavefronts if shared; distinct addresses if constant */
    uint16_t ideal;
    uint16_t passes; /* cycles that it holds the pipe which L1 and shared memory have in common */
    uint16_t lanes;
    uint32_t sectors;    /* that the transactions move; none if shared or constant */
    uint32_t line_count; /* likewise. Older GPUs list a line again each time that they move it */
    const wm_line_use *lines;
} wm_cost;

/* Whether the copy engine makes the site's requests, past L1. */
static inline bool wm_site_is_bulk(const wm_site *site)
{
    return site->flags & WM_SITE_BULK && site->space == WM_SPACE_GLOBAL;
}

static inline bool wm_site_goes_in_rounds(const wm_site *site)
{
    return site->op == WM_OP_ATOMIC && site->space != WM_SPACE_LOCAL &&
           !(site->flags & WM_SITE_MERGES_LANES);
}

/* `lines` has room for WM_REQUEST_LINES, and the cost points to it. */
wm_cost wm_coalesce(const wm_site *site, const wm_lane_request *request, wm_line_use *lines);
wm_cost wm_bank_cost(const wm_site *site, const wm_lane_request *request);
/* Where those two go for the GPUs up to Kepler. */
wm_cost wm_old_coalesce(const wm_site *site, const wm_lane_request *request, wm_line_use *lines);
wm_cost wm_old_bank_cost(const wm_site *site, const wm_lane_request *request);

/* How many consecutive lanes each of the last three serves together. */
uint32_t wm_bank_group_lanes(const wm_site *site, const wm_shape *shape);
uint32_t wm_old_group_lanes(const wm_gpu *gpu, const wm_site *site);
uint32_t wm_old_bank_group_lanes(const wm_gpu *gpu, const wm_site *site);
/* Whether Fermi or Kepler loads the site's lines into L1, and so moves them whole. */
bool wm_fills_l1(const wm_site *site, const wm_gpu *gpu);

static inline bool wm_works_by_half_warps(const wm_gpu *gpu)
{
    return gpu->coalescing == WM_COALESCE_HALF_WARP_STRICT ||
           gpu->coalescing == WM_COALESCE_HALF_WARP_SEGMENTS;
}

/* The size of a transaction, or of the largest where they shrink. */
static inline uint32_t wm_transaction_bytes(const wm_gpu *gpu)
{
    const bool past_l1 =
        gpu->coalescing == WM_COALESCE_LINES && gpu->l1_loads == WM_L1_LOADS_BYPASS;
    return gpu->coalescing == WM_COALESCE_SECTORS || past_l1 ? WM_SECTOR_BYTES : WM_LINE_BYTES;
}

/* What all the banks deliver in one wavefront. */
static inline uint32_t wm_bank_row_bytes(const wm_gpu *gpu)
{
    if (gpu->banks == WM_BANKS_HALF_WARP)
        return WM_LINE_BYTES / 2;
    return gpu->banks == WM_BANKS_WIDE ? 2 * WM_LINE_BYTES : WM_LINE_BYTES;
}

static inline wm_cost wm_cost_of(const wm_site *site, const wm_lane_request *request,
                                 wm_line_use *lines)
{
    return site->space == WM_SPACE_SHARED ? wm_bank_cost(site, request)
                                          : wm_coalesce(site, request, lines);
}

#endif
