#include "result/figures.h"

#include <math.h>

enum { WORD_BYTES = 4 };

uint64_t wm_capped_sum(uint64_t a, uint64_t b)
{
    return a > UINT64_MAX - b ? UINT64_MAX : a + b;
}

static uint64_t capped_product(uint64_t a, uint64_t b)
{
    uint64_t product = 0;
    return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

bool wm_space_is_cached(wm_space space)
{
    return space != WM_SPACE_SHARED && space != WM_SPACE_CONSTANT;
}

const char *wm_transaction_name(const wm_gpu_result *gpu, wm_space space)
{
    if (wm_space_is_cached(space))
        return *gpu->transaction ? gpu->transaction : "transaction";
    return space == WM_SPACE_SHARED ? "wavefront" : "word";
}

uint32_t wm_site_transaction_bytes(const wm_gpu_result *gpu, const wm_site_result *site)
{
    if (site->transaction_bytes)
        return site->transaction_bytes;
    if (wm_space_is_cached(site->space))
        return gpu->transaction_bytes;
    return site->space == WM_SPACE_SHARED ? gpu->wavefront_bytes : WORD_BYTES;
}

static uint64_t bytes_moved(const wm_gpu_result *gpu, const wm_site_result *site)
{
    if (wm_space_is_cached(site->space))
        return capped_product(site->counts.sectors_moved, WM_SECTOR_BYTES);
    return capped_product(site->counts.transactions, wm_site_transaction_bytes(gpu, site));
}

/* With larger transactions, these are the sectors that the bytes asked for would fill. */
static uint64_t ideal_sectors(const wm_gpu_result *gpu, const wm_site_result *site)
{
    if (wm_site_transaction_bytes(gpu, site) == WM_SECTOR_BYTES)
        return site->counts.ideal_transactions;
    const uint64_t bytes = capped_product(site->counts.active_lanes, site->width);
    return WM_MIN(wm_divide_up(bytes, WM_SECTOR_BYTES), site->counts.sectors_moved);
}

wm_op wm_plain_op(wm_op op)
{
    return op == WM_OP_LDMATRIX ? WM_OP_LOAD : op == WM_OP_STMATRIX ? WM_OP_STORE : op;
}

static uint64_t excess_of(const wm_site_counts *counts)
{
    return counts->transactions - WM_MIN(counts->ideal_transactions, counts->transactions);
}

int32_t wm_compare_waste(const wm_site_result *a, const wm_site_result *b)
{
    const int32_t order = WM_COMPARE(excess_of(&a->counts), excess_of(&b->counts));
    return order ? order : WM_COMPARE(a->counts.transactions, b->counts.transactions);
}

wm_figures wm_site_figures(const wm_gpu_result *gpu, const wm_site_result *site)
{
    const wm_site_counts *counts = &site->counts;
    const wm_op op = wm_plain_op(site->op);
    return (wm_figures){.counts = *counts,
                        .excess = excess_of(counts),
                        .ideal_sectors = ideal_sectors(gpu, site),
                        .bytes_requested = capped_product(counts->active_lanes, site->width),
                        .bytes_moved = bytes_moved(gpu, site),
                        .loads = op == WM_OP_LOAD ? counts->requests : 0,
                        .stores = op == WM_OP_STORE ? counts->requests : 0,
                        .atomics = op == WM_OP_ATOMIC ? counts->requests : 0,
                        .assumes_zeros = site->assumes_zeros};
}

void wm_figures_add(wm_figures *sum, const wm_figures *more)
{
    for (size_t i = 0; i < WM_SITE_COUNTER_COUNT; i++)
        sum->counts.at[i] = wm_capped_sum(sum->counts.at[i], more->counts.at[i]);
    sum->excess = wm_capped_sum(sum->excess, more->excess);
    sum->ideal_sectors = wm_capped_sum(sum->ideal_sectors, more->ideal_sectors);
    sum->bytes_requested = wm_capped_sum(sum->bytes_requested, more->bytes_requested);
    sum->bytes_moved = wm_capped_sum(sum->bytes_moved, more->bytes_moved);
    sum->loads = wm_capped_sum(sum->loads, more->loads);
    sum->stores = wm_capped_sum(sum->stores, more->stores);
    sum->atomics = wm_capped_sum(sum->atomics, more->atomics);
    sum->assumes_zeros |= more->assumes_zeros;
}

wm_figures wm_kernel_figures(const wm_gpu_result *gpu, const wm_kernel_result *kernel,
                             wm_space space)
{
    wm_figures sum = {0};
    for (size_t i = 0; i < kernel->site_count; i++)
        if (space == WM_SPACE_COUNT || kernel->sites[i].space == space) {
            const wm_figures figures = wm_site_figures(gpu, &kernel->sites[i]);
            wm_figures_add(&sum, &figures);
        }
    return sum;
}

double wm_ratio(uint64_t part, uint64_t whole)
{
    return whole ? (double)part / (double)whole : NAN;
}

double wm_transactions_per_request(const wm_figures *figures)
{
    return wm_ratio(figures->counts.transactions, figures->counts.requests);
}

double wm_ideal_per_request(const wm_figures *figures)
{
    return wm_ratio(figures->counts.ideal_transactions, figures->counts.requests);
}

double wm_l1_hit_rate(const wm_figures *figures)
{
    return wm_ratio(figures->counts.l1_hits, figures->counts.l1_lookups);
}

double wm_l2_hit_rate(const wm_figures *figures)
{
    return wm_ratio(figures->counts.l2_read_hits, figures->counts.l2_read_sectors);
}

double wm_occupancy_rate(const wm_occupancy_result *occupancy)
{
    return wm_ratio(occupancy->warps_per_sm, occupancy->max_warps_per_sm);
}

uint64_t wm_miss_count(const wm_cache_misses *cache)
{
    return wm_capped_sum(wm_capped_sum(cache->cold, cache->capacity), cache->conflict);
}

bool wm_has_curve(const wm_cache_misses *cache)
{
    return cache->lookups && cache->point_count;
}
