#include "analyzer/cache.h"

#include <stdlib.h>

#include "analyzer/gpu.h"

enum { HOST_LINE_BYTES = 64 };

bool wm_cache_init(wm_cache *cache, uint64_t bytes, uint32_t ways, uint32_t planes)
{
    const uint64_t lines = WM_MAX(bytes / WM_LINE_BYTES, 1);
    cache->ways = (uint32_t)WM_MIN(ways, lines);
    cache->sets = (uint32_t)(lines / cache->ways);
    cache->plane_words = (uint32_t)wm_round_up(cache->ways, WM_WAYS_AT_ONCE);
    cache->set_words = cache->plane_words * planes;
    /* calloc leaves a large cache's pages untouched until they are used. */
    cache->allocation =
        calloc((size_t)cache->sets * cache->set_words * sizeof(uint32_t) + HOST_LINE_BYTES, 1);
    if (!cache->allocation)
        return false;
    const size_t skip = HOST_LINE_BYTES - (uintptr_t)cache->allocation % HOST_LINE_BYTES;
    cache->words = (uint32_t *)cache->allocation + skip / sizeof(uint32_t);
    return true;
}

void wm_cache_free(wm_cache *cache)
{
    free(cache->allocation);
    *cache = (wm_cache){0};
}
