#include "analyzer/l2.h"

#include <stdlib.h>

/* A way's state is its valid sectors, and above them its dirty ones. */
enum { DIRTY_SHIFT = 4 };

/* The tags are larger than the host's own caches. */
enum { PREFETCH_AHEAD = 16, USUAL_WAYS = 8 };

enum { TICKS_PER_CYCLE = 256 };

bool wm_l2_init(wm_l2 *l2, const wm_gpu *gpu)
{
    *l2 = (wm_l2){.hit_cycles = gpu->l2_cycles, .miss_cycles = gpu->dram_cycles};
    l2->sector_ticks = (uint64_t)WM_SECTOR_BYTES * WM_L2_SLICES * TICKS_PER_CYCLE * gpu->clock_mhz /
                       (gpu->dram_gb_per_s * UINT64_C(1000));
    const uint32_t group = gpu->dram_fetch_bytes / WM_SECTOR_BYTES;
    for (uint32_t wanted = 0; wanted <= WM_ALL_SECTORS; wanted++)
        WM_FOR_EACH_BIT (sector, wanted)
            l2->fetched[wanted] |= (uint8_t)(wm_low_bits(group) << sector / group * group);
    /* A line has a home in one partition, and a copy in the partition of an SM that uses it from
     * afar. */
    const uint64_t distinct_bytes =
        gpu->l2_kib * UINT64_C(1024) * gpu->l2_partitions / (2 * gpu->l2_partitions - 1);
    if (!wm_cache_init(&l2->cache, distinct_bytes, gpu->l2_ways))
        return false;
    l2->written = calloc((size_t)l2->cache.sets * l2->cache.ways, sizeof *l2->written);
    return l2->written != NULL;
}

void wm_l2_free(wm_l2 *l2)
{
    wm_cache_free(&l2->cache);
    free(l2->written);
}

static inline uint32_t partly_written(uint32_t state)
{
    return state >> DIRTY_SHIFT & ~state & WM_ALL_SECTORS;
}

static inline uint32_t after_write(uint32_t state, const wm_l2_request *request, uint32_t *written)
{
    const uint32_t words = request->words | (partly_written(state) ? *written : 0);
    state |= (uint32_t)request->sectors << DIRTY_SHIFT | wm_sectors_filled(words);
    if (partly_written(state))
        *written = words;
    return state;
}

/* Returns the cycles that the sectors wait for their turn. */
static inline uint64_t use_dram(const wm_l2 *l2, wm_l2_server *server, uint32_t set, uint64_t cycle,
                                uint32_t reads, uint32_t writes)
{
    uint64_t *free_at = &server->dram_free[set % WM_L2_SLICES];
    const uint64_t start = WM_MAX(*free_at, cycle * TICKS_PER_CYCLE);
    server->dram_read_sectors += reads;
    server->dram_write_sectors += writes;
    *free_at = start + (reads + writes) * l2->sector_ticks;
    return start / TICKS_PER_CYCLE - cycle;
}

static WM_ALWAYS_INLINE void serve(const wm_l2 *l2, uint32_t ways, wm_l2_server *server,
                                   uint64_t epoch_start, wm_l2_request *request)
{
    const wm_claim claim =
        wm_cache_claim(wm_cache_set(&l2->cache, ways, request->set), ways, request->tag);
    const uint32_t evicted = claim.fresh ? claim.state : 0;
    uint32_t state = claim.state ^ evicted;
    uint32_t fetched = 0;
    if (request->from.op == WM_L2_WRITE) {
        state = after_write(state, request, &l2->written[(size_t)request->set * ways + claim.way]);
    } else {
        const uint32_t sectors = request->sectors;
        fetched = l2->fetched[sectors & ~state] & ~state;
        request->hits = (uint16_t)wm_count_sectors(sectors & state);
        state |= fetched | (request->from.op == WM_L2_ATOMIC ? sectors << DIRTY_SHIFT : 0);
    }
    wm_cache_keep(claim, ways, state);
    uint64_t wait = 0;
    if (fetched | evicted >> DIRTY_SHIFT)
        wait = use_dram(l2, server, request->set, epoch_start + request->from.time,
                        wm_count_sectors(fetched) + wm_count_sectors(partly_written(evicted)),
                        wm_count_sectors(evicted >> DIRTY_SHIFT));
    request->from.time +=
        fetched ? l2->miss_cycles + (uint32_t)WM_MIN(wait, INT32_MAX) : l2->hit_cycles;
}

static WM_ALWAYS_INLINE void serve_all(const wm_l2 *l2, uint32_t ways, wm_l2_server *server,
                                       uint64_t epoch_start, wm_l2_request *requests, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const wm_l2_request *soon = &requests[WM_MIN(i + PREFETCH_AHEAD, count - 1)];
        const uint32_t *set = wm_cache_set(&l2->cache, ways, soon->set);
        __builtin_prefetch(set);
        if (ways > USUAL_WAYS)
            __builtin_prefetch(set + ways);
        if (soon->words != 0 && soon->words != UINT32_MAX)
            __builtin_prefetch(&l2->written[(size_t)soon->set * ways]);
        serve(l2, ways, server, epoch_start, &requests[i]);
    }
}

void wm_l2_serve(const wm_l2 *l2, wm_l2_server *server, uint64_t epoch_start,
                 wm_l2_request *requests, size_t count)
{
    const wm_l2 own = *l2; /* a copy cannot alias the tags, so its fields stay in registers */
    if (own.cache.ways == USUAL_WAYS)
        serve_all(&own, USUAL_WAYS, server, epoch_start, requests, count);
    else
        serve_all(&own, own.cache.ways, server, epoch_start, requests, count);
}

uint64_t wm_l2_drained_at(const wm_l2_server *server)
{
    uint64_t latest = 0;
    for (uint32_t slice = 0; slice < WM_L2_SLICES; slice++)
        latest = WM_MAX(latest, server->dram_free[slice]);
    return latest / TICKS_PER_CYCLE;
}
