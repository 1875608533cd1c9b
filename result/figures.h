/* The figures that follow from the counts of one site, or of several added up. */
#ifndef WM_RESULT_FIGURES_H
#define WM_RESULT_FIGURES_H

#include "result/result.h"

/* A zeroed one is the sum of no sites. Sums stop at UINT64_MAX instead of wrapping. */
typedef struct {
    wm_site_counts counts;
    uint64_t excess; /* transactions beyond the ideal, site by site */
    uint64_t ideal_sectors;
    uint64_t bytes_requested, bytes_moved;
    uint64_t loads, stores, atomics; /* the requests, by operation */
    bool assumes_zeros;              /* some site does */
} wm_figures;

uint32_t wm_site_transaction_bytes(const wm_gpu_result *gpu, const wm_site_result *site);
wm_figures wm_site_figures(const wm_gpu_result *gpu, const wm_site_result *site);
/* Above 0 if `a` has more transactions beyond the ideal, or as many and more in all. */
int32_t wm_compare_waste(const wm_site_result *a, const wm_site_result *b);
void wm_figures_add(wm_figures *sum, const wm_figures *more);

/* Adds up the kernel's sites in one space, or all of them for WM_SPACE_COUNT. */
wm_figures wm_kernel_figures(const wm_gpu_result *gpu, const wm_kernel_result *kernel,
                             wm_space space);

/* ldmatrix is a load, and stmatrix a store. */
wm_op wm_plain_op(wm_op op);

/* Whether requests to this space go through L1 and L2, in the GPU's own transactions. */
bool wm_space_is_cached(wm_space space);
/* What one transaction is called there: "sector", "wavefront" or "word". */
const char *wm_transaction_name(const wm_gpu_result *gpu, wm_space space);

uint64_t wm_capped_sum(uint64_t a, uint64_t b);
uint64_t wm_miss_count(const wm_cache_misses *cache);
bool wm_has_curve(const wm_cache_misses *cache);

/* Each of these is NAN where it would divide by zero. */
double wm_ratio(uint64_t part, uint64_t whole);
double wm_transactions_per_request(const wm_figures *figures);
double wm_ideal_per_request(const wm_figures *figures);
double wm_l1_hit_rate(const wm_figures *figures);
double wm_l2_hit_rate(const wm_figures *figures);
double wm_occupancy_rate(const wm_occupancy_result *occupancy);

#endif
