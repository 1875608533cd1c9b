#include "analyzer/replay/census.h"

#include "analyzer/replay/slice.h"

/* Odd, so that both partitions are seen. */
enum { SET_STEP = 61 };

static const uint32_t *states_of(const wm_cache *cache, uint32_t set)
{
    return wm_cache_set(cache, cache->ways, set) + wm_padded_ways(cache->ways);
}

double wm_l2_fullness(const wm_l2 *l2)
{
    const wm_cache *cache = &l2->cache;
    uint32_t seen = 0, used = 0;
    for (uint32_t set = 0; set < cache->sets; set += SET_STEP)
        for (uint32_t way = 0; way < cache->ways; way++, seen++)
            used += (states_of(cache, set)[way] & WM_STATE_MASK) != 0;
    return seen ? (double)used / seen : 1;
}

wm_dirty_sectors wm_l2_dirty_sectors(const wm_l2 *l2)
{
    const wm_cache *cache = &l2->cache;
    uint64_t sectors = 0, lines = 0;
    for (uint32_t set = 0; set < cache->sets; set++) {
        const uint32_t *states = states_of(cache, set);
        for (uint32_t way = 0; way < cache->ways; way++) {
            const uint32_t dirty = states[way] >> WM_DIRTY_SHIFT & WM_ALL_SECTORS;
            sectors += wm_count_sectors(dirty);
            lines += dirty != 0;
        }
    }
    /* Once a ring has come round, lines are cleaned as fast as they are dirtied. */
    const wm_write_ring *ring = &l2->pairs->dirty;
    if (!lines || ring->ways[ring->next])
        return (wm_dirty_sectors){(double)sectors, (double)sectors};
    const double of_rings = (double)lines / ((double)l2->pair_count * ring->size);
    const double fullness = wm_l2_fullness(l2);
    if (of_rings >= fullness)
        return (wm_dirty_sectors){(double)sectors, (double)sectors / of_rings};
    /* Lines leave before a ring comes round, and it then cleans whichever line has the way by now.
     * That is a dirty one as often as lines are, and on average halfway through its stay. */
    const double share = (double)lines / (fullness * cache->sets * cache->ways);
    return (wm_dirty_sectors){(double)sectors, (double)sectors / fullness * (1 - share / 2)};
}
