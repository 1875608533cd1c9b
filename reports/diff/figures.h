/* The figures that a diff compares, for a launch or for several added up. */
#ifndef WM_REPORTS_DIFF_FIGURES_H
#define WM_REPORTS_DIFF_FIGURES_H

#include "base/buffer.h"
#include "result/match.h"
#include "result/profile.h"

/* In the order of a report. TOTAL(key, label) is one of a launch's totals, and
 * OTHER(key, label, quantity, grade) follows from its counts or its resources. */
#define WM_DIFF_FIGURES(TOTAL, OTHER)                                   \
    OTHER(time_ns, "Time", TIME, MODELLED)                              \
    TOTAL(global_load_requests, "Global load requests")                 \
    TOTAL(global_load_sectors, "Global load sectors")                   \
    OTHER(sectors_per_load, "Sectors per load", RATIO, EXACT)           \
    TOTAL(global_store_requests, "Global store requests")               \
    TOTAL(global_store_sectors, "Global store sectors")                 \
    OTHER(sectors_per_store, "Sectors per store", RATIO, EXACT)         \
    TOTAL(global_atomic_requests, "Global atomic requests")             \
    TOTAL(global_atomic_sectors, "Global atomic sectors")               \
    OTHER(global_sectors, "Global sectors", COUNT, EXACT)               \
    OTHER(global_excess_sectors, "Global excess sectors", COUNT, EXACT) \
    TOTAL(bulk_load_sectors, "Bulk load sectors")                       \
    TOTAL(bulk_store_sectors, "Bulk store sectors")                     \
    TOTAL(local_load_requests, "Local load requests")                   \
    TOTAL(local_load_sectors, "Local load sectors")                     \
    TOTAL(local_store_requests, "Local store requests")                 \
    TOTAL(local_store_sectors, "Local store sectors")                   \
    TOTAL(texture_requests, "Texture requests")                         \
    TOTAL(texture_sectors, "Texture sectors")                           \
    TOTAL(constant_load_requests, "Constant load requests")             \
    TOTAL(shared_load_requests, "Shared load requests")                 \
    TOTAL(shared_store_requests, "Shared store requests")               \
    TOTAL(shared_atomic_requests, "Shared atomic requests")             \
    TOTAL(shared_async_requests, "Shared async requests")               \
    TOTAL(shared_wavefronts, "Shared wavefronts")                       \
    TOTAL(shared_bank_conflicts, "Bank conflicts")                      \
    TOTAL(barriers, "Barrier arrivals")                                 \
    TOTAL(l1_load_hits, "L1 load hits")                                 \
    OTHER(l1_hit_rate, "L1 hit rate", PERCENT, MODELLED)                \
    TOTAL(l2_read_sectors, "L2 read sectors")                           \
    TOTAL(l2_read_hits, "L2 read hits")                                 \
    OTHER(l2_hit_rate, "L2 hit rate", PERCENT, MODELLED)                \
    TOTAL(l2_write_sectors, "L2 write sectors")                         \
    TOTAL(l2_atomic_sectors, "L2 atomic sectors")                       \
    TOTAL(dram_read_sectors, "DRAM read sectors")                       \
    TOTAL(dram_write_sectors, "DRAM write sectors")                     \
    TOTAL(instructions, "Instructions")                                 \
    TOTAL(thread_instructions, "Thread instructions")                   \
    OTHER(occupancy_rate, "Occupancy", PERCENT, EXACT)                  \
    OTHER(achieved_occupancy, "Achieved occupancy", PERCENT, MODELLED)  \
    OTHER(blocks_per_sm, "Blocks per SM", COUNT, EXACT)                 \
    OTHER(registers, "Registers per thread", COUNT, EXACT)              \
    OTHER(shared_bytes, "Shared bytes per block", COUNT, EXACT)         \
    OTHER(blocks, "Blocks", COUNT, EXACT)                               \
    OTHER(block_threads, "Threads per block", COUNT, EXACT)             \
    OTHER(sm_count, "SMs", COUNT, EXACT)

/* For the sites of a line. */
#define WM_LINE_FIGURES(OTHER)                                    \
    OTHER(requests, "Requests", COUNT, EXACT)                     \
    OTHER(transactions, "Transactions", COUNT, EXACT)             \
    OTHER(ideal_transactions, "Ideal", COUNT, EXACT)              \
    OTHER(excess, "Excess", COUNT, EXACT)                         \
    OTHER(transactions_per_request, "Per\nrequest", RATIO, EXACT) \
    OTHER(bytes_requested, "Bytes\nrequested", COUNT, EXACT)      \
    OTHER(l1_hit_rate, "L1 hits\n(modelled)", PERCENT, MODELLED)  \
    OTHER(l2_hit_rate, "L2 hits\n(modelled)", PERCENT, MODELLED)

#define WM_AS_FIGURE(key, ...) WM_FIGURE_##key,
#define WM_AS_LINE_FIGURE(key, ...) WM_LINE_FIGURE_##key,
typedef enum { WM_DIFF_FIGURES(WM_AS_FIGURE, WM_AS_FIGURE) WM_FIGURE_COUNT } wm_figure;
typedef enum { WM_LINE_FIGURES(WM_AS_LINE_FIGURE) WM_LINE_FIGURE_COUNT } wm_line_figure;
/* This and all after it describe one launch, and do not add up. */
#define WM_FIRST_RESOURCE WM_FIGURE_occupancy_rate

typedef struct {
    const char *key, *label;
    wm_quantity quantity;
    wm_grade grade;
} wm_figure_info;

wm_figure_info wm_describe_figure(wm_figure figure);
extern const wm_figure_info wm_line_figure_table[WM_LINE_FIGURE_COUNT];

/* NAN where there is no such figure. */
typedef struct {
    double at[WM_FIGURE_COUNT];
} wm_figure_values;

/* Of `count` entries that ran one after the other; resources are only known of one. */
wm_figure_values wm_figure_values_of(const wm_gpu_result *gpu, const wm_kernel_result *entries,
                                     size_t count);
/* NAN if `line` is NULL. */
double wm_line_figure_value(const wm_access_line *line, wm_line_figure figure);

/* ---- metric_map.c ---- */

typedef enum {
    WM_OF_SUM,
    WM_OF_DIFFERENCE,
    WM_OF_QUOTIENT,
    WM_OF_LEAST,
    WM_OF_BYTES /* as sectors */
} wm_formula_kind;

enum { WM_MOST_TERMS = 4 };

/* One way to get a figure from Nsight Compute's metrics. */
typedef struct {
    wm_figure figure;
    wm_formula_kind kind;
    wm_metric terms[WM_MOST_TERMS];
    bool is_loose; /* in a whole kernel the counters take in other traffic too */
} wm_metric_formula;

/* A figure's formulas are in a row, the best first. */
extern const wm_metric_formula wm_metric_map[];
extern const size_t wm_metric_map_size;

/* By the best formula whose metrics were measured, which goes to *formula. Otherwise that is NULL.
 */
wm_reading wm_measured_figure(const wm_readings *readings, wm_figure figure,
                              const wm_metric_formula **formula);
void wm_add_metric_formula(wm_buffer *out, const wm_metric_formula *formula);

#endif
