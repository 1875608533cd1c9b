#include "analyzer/cache.h"

#include <stdlib.h>

#include "analyzer/gpu.h"

enum { HOST_LINE_BYTES = 64 };

bool wm_cache_init(wm_cache *cache, uint64_t bytes, uint32_t ways)
{
    const uint64_t lines = WM_MAX(bytes / WM_LINE_BYTES, 1);
    cache->ways = (uint32_t)WM_MIN(ways, lines);
    cache->sets = (uint32_t)(lines / cache->ways);
    const size_t words = (size_t)cache->sets * 2 * wm_padded_ways(cache->ways);
    /* calloc leaves a large cache's pages untouched until they are used. */
    cache->allocation = calloc(words * sizeof(uint32_t) + HOST_LINE_BYTES, 1);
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
