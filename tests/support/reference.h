/* The rules of coalescing, banks and caches, written lane by lane with no thought for speed. The
 * fast paths are held to this, and the benchmarks measure them against it. */
#ifndef WM_TESTS_REFERENCE_H
#define WM_TESTS_REFERENCE_H

#include "traces/source.h"

typedef struct {
    wm_site site;
    uint32_t mask;
    uint64_t addresses[WM_WARP_LANES];
} reference_request;

/* Distinct numbers, in the order that they were first added. */
typedef struct {
    uint64_t items[WM_WARP_LANES * WM_MAX_WIDTH];
    uint32_t count;
} number_set;

typedef struct {
    uint32_t transactions, ideal, lines;
} reference_cost;

reference_request reference_request_of(const wm_site *site, const wm_event *event);
/* The units of `bytes` that the request's lanes in `mask` touch. */
void reference_units(const reference_request *request, uint32_t mask, uint32_t bytes,
                     number_set *units);
reference_cost reference_cost_of(const reference_request *request);

typedef struct {
    uint64_t requests, transactions;
    uint64_t l1_hits, l2_hits; /* sectors of global loads */
} reference_totals;

/* Replays block after block through one sectored L1 and an L2, both of which evict the least
 * recently used line of a set. Stores and atomics only allocate. */
wm_status reference_replay(const wm_kernel *kernel, uint32_t l1_bytes, uint32_t l2_bytes,
                           reference_totals *totals, wm_error *err);

#endif
