#include "gen/exec/value.h"

#include <string.h>

#include "base/hash.h"

enum { INTERNED_BYTES_LIMIT = 16 << 20 };

struct wm_spread_entry {
    wm_spread *spread;
    UT_hash_handle hh;
};

static size_t lane_count(const wm_spread_pool *pool)
{
    return (size_t)pool->warps * WM_WARP_LANES;
}

wm_spread *wm_spread_take(wm_spread_pool *pool)
{
    wm_spread *spread = pool->spares;
    if (!spread)
        return wm_arena_alloc(&pool->arena, 1,
                              sizeof *spread + lane_count(pool) * sizeof(uint64_t));
    pool->spares = spread->next_spare;
    return spread;
}

void wm_spread_give_back(wm_spread_pool *pool, wm_spread *spread)
{
    spread->next_spare = pool->spares;
    pool->spares = spread;
}

static wm_spread *add_interned(wm_spread_pool *pool, const uint64_t *lanes, uint64_t span,
                               uint32_t hash)
{
    const size_t bytes = lane_count(pool) * sizeof *lanes;
    if (pool->interned_bytes > INTERNED_BYTES_LIMIT)
        return NULL;
    struct wm_spread_entry *entry = wm_arena_alloc(&pool->arena, 1, sizeof *entry);
    uint32_t *nonzero = wm_arena_alloc(&pool->arena, pool->warps, sizeof *nonzero);
    wm_warp_view *views = wm_arena_alloc(&pool->arena, pool->warps, sizeof *views);
    wm_spread *spread = entry && nonzero && views ? wm_spread_take(pool) : NULL;
    if (!spread)
        return NULL;
    pool->interned_bytes += bytes + sizeof *entry + sizeof *spread + pool->warps * sizeof *views;
    *spread = (wm_spread){.span = span, .nonzero = nonzero, .views = views};
    memcpy(spread->lanes, lanes, bytes);
    for (size_t t = 0; t < lane_count(pool); t++)
        spread->bits |= lanes[t];
    pool->ops->test((wm_lane_input){0, lanes}, pool->all_warps, nonzero);
    entry->spread = spread;
    HASH_ADD_KEYPTR_BYHASHVALUE(hh, pool->index, spread->lanes, (uint32_t)bytes, hash, entry);
    return WM_HASH_ADDED(entry) ? spread : NULL;
}

bool wm_spread_pool_init(wm_spread_pool *pool, uint32_t threads, wm_isa isa)
{
    const uint32_t warps = (uint32_t)wm_divide_up(threads, WM_WARP_LANES);
    *pool = (wm_spread_pool){.threads = threads,
                             .warps = warps,
                             .all_warps = (uint32_t)wm_low_bits(warps),
                             .ops = wm_lane_ops_for(isa)};
    pool->scratch = wm_spread_take(pool);
    pool->flat = pool->scratch ? add_interned(pool, pool->scratch->lanes, 0, 0) : NULL;
    return pool->flat != NULL;
}

void wm_spread_pool_free(wm_spread_pool *pool)
{
    HASH_CLEAR(hh, pool->index);
    wm_arena_free(&pool->arena);
}

wm_value wm_spread_intern_scratch(wm_spread_pool *pool, uint32_t bits)
{
    /* Threads are measured from thread 0, the short way round, so that values on both sides of
     * zero are close together whatever their type. */
    uint64_t *lanes = pool->scratch->lanes;
    const uint64_t mask = wm_low_bits(bits);
    const uint64_t half = mask ^ (mask >> 1);
    const uint64_t origin = lanes[0] - half;
    uint64_t least = UINT64_MAX;
    uint64_t most = 0;
    for (uint32_t t = 0; t < pool->threads; t++) {
        lanes[t] = (lanes[t] - origin) & mask;
        least = WM_MIN(least, lanes[t]);
        most = WM_MAX(most, lanes[t]);
    }
    wm_value value = {.base = origin + least};
    if (least == most)
        return value;

    uint64_t hash = 0;
    for (size_t t = 0; t < lane_count(pool); t++) {
        lanes[t] = t < pool->threads ? lanes[t] - least : 0;
        hash = wm_hash_add(hash, lanes[t]);
    }
    const uint32_t key = (uint32_t)(hash >> 32);
    struct wm_spread_entry *entry = NULL;
    HASH_FIND_BYHASHVALUE(hh, pool->index, lanes, (uint32_t)(lane_count(pool) * sizeof *lanes), key,
                          entry);
    value.spread = entry ? entry->spread : add_interned(pool, lanes, most - least, key);
    if (!value.spread)
        value.spread = pool->scratch;
    return value;
}
