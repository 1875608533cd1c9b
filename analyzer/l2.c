#include "analyzer/l2.h"

/* A way's state is its valid sectors, and above them its dirty ones. */
enum { PLANE_STATE = WM_PLANE_FIRST_OWN, PLANE_WRITTEN_WORDS, PLANES };
enum { ALL_SECTORS = 0xf, DIRTY_SHIFT = 4 };

/* The tags are far larger than the host's own caches. */
enum { PREFETCH_AHEAD = 8 };

bool wm_l2_init(wm_l2 *l2, const wm_gpu *gpu)
{
    *l2 = (wm_l2){.hit_cycles = gpu->l2_cycles, .miss_cycles = gpu->dram_cycles};
    const uint32_t group = gpu->dram_fetch_bytes / WM_SECTOR_BYTES;
    for (uint32_t wanted = 0; wanted <= ALL_SECTORS; wanted++)
        WM_FOR_EACH_BIT (sector, wanted)
            l2->fetched[wanted] |= (uint8_t)(wm_low_bits(group) << sector / group * group);
    return wm_cache_init(&l2->cache, gpu->l2_kib * UINT64_C(1024), gpu->l2_ways, PLANES);
}

void wm_l2_free(wm_l2 *l2)
{
    wm_cache_free(&l2->cache);
}

static inline void serve(const wm_l2 *l2, wm_l2_server *server, wm_l2_request *request)
{
    const wm_cache *cache = &l2->cache;
    bool fresh = false;
    uint32_t *state = wm_cache_claim(cache, wm_cache_set(cache, request->set), request->tag,
                                     ++server->clocks[request->set % WM_L2_SLICES], &fresh);
    uint32_t *written = state + cache->plane_words;
    if (fresh) {
        const uint32_t dirty = *state >> DIRTY_SHIFT;
        server->dram_write_sectors += wm_count_sectors(dirty);
        server->dram_read_sectors += wm_count_sectors(dirty & ~*state);
        *state = *written = 0;
    }
    const uint32_t sectors = request->sectors;
    if (request->op == WM_L2_WRITE) {
        *written |= request->words;
        *state |= sectors << DIRTY_SHIFT | wm_sectors_filled(*written);
        return;
    }
    const uint32_t missing = sectors & ~*state;
    const uint32_t fetched = l2->fetched[missing] & ~*state;
    request->hits = (uint8_t)wm_count_sectors(sectors & *state);
    request->time += missing ? l2->miss_cycles : l2->hit_cycles;
    server->dram_read_sectors += wm_count_sectors(fetched);
    *state |= fetched | (request->op == WM_L2_ATOMIC ? sectors << DIRTY_SHIFT : 0);
}

void wm_l2_serve(const wm_l2 *l2, wm_l2_server *server, wm_l2_request *requests, size_t count)
{
    const wm_l2 local = *l2; /* a copy cannot alias the tags, so its fields stay in registers */
    for (size_t i = 0; i < count; i++) {
        if (i + PREFETCH_AHEAD < count) {
            const uint32_t *set = wm_cache_set(&local.cache, requests[i + PREFETCH_AHEAD].set);
            for (size_t plane = 0; plane < PLANES; plane++)
                __builtin_prefetch(set + plane * local.cache.plane_words, 1);
        }
        serve(&local, server, &requests[i]);
    }
}
