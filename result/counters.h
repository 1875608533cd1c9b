/* Every counter, listed once. The writers and the reader loop over these tables. */
#ifndef WM_RESULT_COUNTERS_H
#define WM_RESULT_COUNTERS_H

#include "base/common.h"

/* In a sampled launch, all that is counted or modelled is WM_SAMPLED. */
typedef enum { WM_EXACT, WM_MODELLED, WM_SAMPLED, WM_GRADE_COUNT } wm_grade;

extern const char *const wm_grade_names[WM_GRADE_COUNT];

/* What the analyzer counts at each site: X(key, grade, meaning). */
#define WM_SITE_COUNTERS(X)                                                                 \
    X(requests, WM_EXACT, "warp instructions with at least one active lane")                \
    X(active_lanes, WM_EXACT, "active lanes, over all requests")                            \
    X(transactions, WM_EXACT, "sectors; wavefronts if shared; distinct words if constant")  \
    X(ideal_transactions, WM_EXACT, "the fewest transactions for the same lanes and width") \
    X(lines, WM_EXACT, "128-byte lines touched, over all requests")                         \
    X(l1_lookups, WM_EXACT, "sectors that loads asked L1 for")                              \
    X(l1_hits, WM_MODELLED, "those found there")                                            \
    X(l2_read_sectors, WM_MODELLED, "sectors that loads asked L2 for")                      \
    X(l2_read_hits, WM_MODELLED, "those found there")                                       \
    X(l2_write_sectors, WM_MODELLED, "sectors that stores sent to L2")                      \
    X(sectors_moved, WM_EXACT, "32-byte sectors that the transactions move")

/* A launch's totals: X(key, grade, meaning). */
#define WM_TOTALS(X)                                                                     \
    X(global_load_requests, WM_EXACT, "global loads, asynchronous copies included")      \
    X(global_load_sectors, WM_EXACT, "their 32-byte sectors")                            \
    X(global_store_requests, WM_EXACT, "global stores")                                  \
    X(global_store_sectors, WM_EXACT, "their sectors")                                   \
    X(global_atomic_requests, WM_EXACT, "global atomics")                                \
    X(global_atomic_sectors, WM_EXACT, "their sectors, over all rounds")                 \
    X(local_load_requests, WM_EXACT, "local loads")                                      \
    X(local_load_sectors, WM_EXACT, "their sectors")                                     \
    X(local_store_requests, WM_EXACT, "local stores")                                    \
    X(local_store_sectors, WM_EXACT, "their sectors")                                    \
    X(constant_load_requests, WM_EXACT, "constant loads")                                \
    X(shared_load_requests, WM_EXACT, "shared loads, ldmatrix included")                 \
    X(shared_store_requests, WM_EXACT, "shared stores, stmatrix included")               \
    X(shared_atomic_requests, WM_EXACT, "shared atomics")                                \
    X(shared_async_requests, WM_EXACT, "shared halves of asynchronous copies")           \
    X(shared_wavefronts, WM_EXACT, "passes through the banks, over all shared requests") \
    X(shared_bank_conflicts, WM_EXACT, "those beyond the fewest possible")               \
    X(barriers, WM_EXACT, "arrivals of a warp at a barrier")                             \
    X(instructions, WM_MODELLED, "warp instructions; for a pattern, an estimate")        \
    X(l1_load_hits, WM_MODELLED, "sectors of global loads found in L1")                  \
    X(l2_read_sectors, WM_MODELLED, "sectors that the SMs read from L2")                 \
    X(l2_read_hits, WM_MODELLED, "those found there")                                    \
    X(l2_write_sectors, WM_MODELLED, "sectors that the SMs wrote to L2")                 \
    X(l2_atomic_sectors, WM_MODELLED, "sectors that atomics sent to L2")                 \
    X(dram_read_sectors, WM_MODELLED, "sectors read from DRAM")                          \
    X(dram_write_sectors, WM_MODELLED, "sectors written to DRAM during the launch")      \
    X(time_ns, WM_MODELLED, "estimated run time")                                        \
    X(texture_requests, WM_EXACT, "texture fetches")                                     \
    X(texture_sectors, WM_EXACT, "their sectors")                                        \
    X(bulk_load_sectors, WM_EXACT, "sectors that bulk copies read from global memory")   \
    X(bulk_store_sectors, WM_EXACT, "sectors that they wrote or reduced into")           \
    X(thread_instructions, WM_MODELLED, "active lanes, over all instructions")

#define WM_AS_FIELD(key, grade, meaning) uint64_t key;
#define WM_AS_SITE_COUNTER(key, grade, meaning) WM_SITE_COUNTER_##key,
#define WM_AS_TOTAL(key, grade, meaning) WM_TOTAL_##key,
enum { WM_SITE_COUNTERS(WM_AS_SITE_COUNTER) WM_SITE_COUNTER_COUNT };
enum { WM_TOTALS(WM_AS_TOTAL) WM_TOTAL_COUNT };

/* By name for the model, and by position for the loops. */
typedef union {
    uint64_t at[WM_SITE_COUNTER_COUNT];
    struct {
        WM_SITE_COUNTERS(WM_AS_FIELD)
    };
} wm_site_counts;

typedef union {
    uint64_t at[WM_TOTAL_COUNT];
    struct {
        WM_TOTALS(WM_AS_FIELD)
    };
} wm_totals;

typedef struct {
    const char *key;
    wm_grade grade;
} wm_counter_info;

extern const wm_counter_info wm_site_counter_info[WM_SITE_COUNTER_COUNT];
extern const wm_counter_info wm_total_info[WM_TOTAL_COUNT];

void wm_site_counts_add(wm_site_counts *sum, const wm_site_counts *more);

#endif
