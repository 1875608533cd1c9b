#include "traces/shape.h"

#include <stdlib.h>
#include <string.h>

/* A site may add this many shapes, and one more for each that it found again. Past that, one of
 * its requests in RETRY_EVERY is looked up, in case it has settled down. */
enum { FREE_MISSES = 64, RETRY_EVERY = 64 };

/* In all but their ids. */
static bool is_same(const wm_shape *a, const wm_shape *b)
{
    const size_t key = offsetof(wm_shape, mask);
    return memcmp((const char *)a + key, (const char *)b + key, sizeof *a - key) == 0;
}

uint64_t wm_shape_from_addresses(wm_shape *shape, uint32_t mask,
                                 const uint64_t addresses[WM_WARP_LANES])
{
    uint64_t base = UINT64_MAX;
    shape->id = WM_SHAPE_LOOSE;
    shape->mask = mask;
    if (mask == UINT32_MAX) {
        for (uint32_t lane = 0; lane < WM_WARP_LANES; lane++)
            base = WM_MIN(base, addresses[lane]);
        for (uint32_t lane = 0; lane < WM_WARP_LANES; lane++)
            shape->offsets[lane] = addresses[lane] - base;
        return base;
    }
    memset(shape->offsets, 0, sizeof shape->offsets);
    WM_FOR_EACH_BIT (lane, mask)
        base = WM_MIN(base, addresses[lane]);
    WM_FOR_EACH_BIT (lane, mask)
        shape->offsets[lane] = addresses[lane] - base;
    return base;
}

uint64_t wm_shape_extent(const wm_shape *shape)
{
    uint64_t extent = 0;
    for (uint32_t lane = 0; lane < WM_WARP_LANES; lane++)
        extent = WM_MAX(extent, shape->offsets[lane]);
    return extent;
}

/* Four independent chains, so that their products overlap. */
static wm_probe probe_for_shape(const wm_shape *shape)
{
    uint64_t chains[] = {shape->mask, 1, 2, 3};
    for (uint32_t lane = 0; lane < WM_WARP_LANES; lane++)
        chains[lane % 4] = wm_hash_add(chains[lane % 4], shape->offsets[lane]);
    uint64_t hash = 0;
    for (uint32_t i = 0; i < 4; i++)
        hash = wm_hash_add(hash, chains[i]);
    return wm_probe_for(hash);
}

static const wm_shape *add_shape(wm_shape_table *table, const wm_shape *shape, wm_probe probe)
{
    wm_shape *copy = wm_arena_copy(&table->arena, shape, 1, sizeof *shape);
    if (!copy || !WM_RESERVE(table->shapes, table->shapes.count + 1) ||
        !wm_probe_add(&table->index, probe))
        return NULL;
    copy->id = (uint32_t)table->shapes.count;
    return table->shapes.items[table->shapes.count++] = copy;
}

const wm_shape *wm_shape_intern(wm_shape_table *table, const wm_shape *shape,
                                wm_shape_history *history)
{
    wm_shape_history unused = {0};
    if (!history)
        history = &unused;
    if (history->last && is_same(history->last, shape))
        return history->last;
    const bool scattered = history->misses > (uint64_t)history->hits + FREE_MISSES;
    if (scattered && ++history->misses % RETRY_EVERY != 0)
        return NULL;

    wm_probe probe = probe_for_shape(shape);
    for (uint32_t id = 0; wm_probe_next(&table->index, &probe, &id);) {
        if (!is_same(table->shapes.items[id], shape))
            continue;
        if (scattered)
            *history = (wm_shape_history){.misses = FREE_MISSES / 2};
        history->hits++;
        return history->last = table->shapes.items[id];
    }
    history->misses += !scattered;
    if (table->shapes.count == WM_SHAPE_TABLE_LIMIT)
        return history->last = NULL;
    history->last = add_shape(table, shape, probe);
    table->lacked_memory |= !history->last;
    return history->last;
}

void wm_shape_table_free(wm_shape_table *table)
{
    wm_probe_index_free(&table->index);
    free(table->shapes.items);
    wm_arena_free(&table->arena);
    *table = (wm_shape_table){0};
}
