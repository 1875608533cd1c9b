/* L2 and DRAM. L2 is sectored and writes back. A write allocates without reading DRAM, and a sector
 * that is still only partly written when it is evicted has to be read then. Each slice queues for
 * its share of DRAM's bandwidth. */
#ifndef WM_ANALYZER_L2_H
#define WM_ANALYZER_L2_H

#include "analyzer/cache.h"
#include "analyzer/lines.h"

/* Set n is in slice n % WM_L2_SLICES. Slices share nothing, so threads can serve them side by side.
 */
enum { WM_L2_SLICES = 64 };

typedef enum { WM_L2_READ, WM_L2_WRITE, WM_L2_ATOMIC } wm_l2_op;

typedef struct {
    uint32_t time; /* in its epoch: when it leaves the SM, and then when it is answered */
    uint32_t site;
    uint16_t sm;
    uint16_t ticket; /* the load that waits for it */
    uint32_t op;     /* wm_l2_op */
} wm_l2_sender;

/* One line's worth of a request, on its way from an SM and back. */
typedef struct {
    wm_l2_sender from;
    uint32_t set, tag;
    uint32_t words; /* those written */
    uint16_t sectors;
    uint16_t hits; /* the answer: how many of the sectors were there */
} wm_l2_request;

/* What one thread keeps of the slices that it serves. Start it zeroed. */
typedef struct {
    uint64_t dram_read_sectors, dram_write_sectors;
    uint64_t dram_free[WM_L2_SLICES]; /* when each slice's share of DRAM is next idle, in ticks */
} wm_l2_server;

typedef struct {
    wm_cache cache;
    uint32_t *written; /* by way: the words written so far, while a sector is only partly written */
    uint32_t hit_cycles, miss_cycles;
    uint64_t sector_ticks; /* that a sector holds a slice's share of DRAM */
    uint8_t fetched[16];   /* the sectors that DRAM delivers when these are wanted */
} wm_l2;

bool wm_l2_init(wm_l2 *l2, const wm_gpu *gpu);
void wm_l2_free(wm_l2 *l2);

/* Answers the requests in order. */
void wm_l2_serve(const wm_l2 *l2, wm_l2_server *server, uint64_t epoch_start,
                 wm_l2_request *requests, size_t count);

/* The cycle in which DRAM ends the work that it has. */
uint64_t wm_l2_drained_at(const wm_l2_server *server);

#endif
