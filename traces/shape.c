#include "traces/shape.h"

#include <stdlib.h>
#include <string.h>

#include "base/hash.h"

/* A site may add this many shapes, and one more for each that it found again. Past that, one of
 * its requests in RETRY_EVERY is looked up, in case it has settled down. */
enum { FREE_MISSES = 64, RETRY_EVERY = 64 };

/* The key is everything after the id. */
enum { KEY_BYTES = sizeof(wm_shape) - offsetof(wm_shape, mask) };

struct wm_shape_entry {
    wm_shape shape;
    UT_hash_handle hh;
};

static const void *key_of(const wm_shape *shape)
{
    return (const uint8_t *)shape + offsetof(wm_shape, mask);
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

/* Four independent chains: uthash's own hash goes byte by byte, and the key is 260 bytes. */
static uint32_t hash_shape(const wm_shape *shape)
{
    uint64_t chains[] = {shape->mask, 1, 2, 3};
    for (uint32_t lane = 0; lane < WM_WARP_LANES; lane++)
        chains[lane % 4] = wm_hash_add(chains[lane % 4], shape->offsets[lane]);
    uint64_t hash = 0;
    for (uint32_t i = 0; i < 4; i++)
        hash = wm_hash_add(hash, chains[i]);
    return (uint32_t)(hash >> 32);
}

static const wm_shape *add_shape(wm_shape_table *table, const wm_shape *shape, uint32_t hash)
{
    if (!WM_RESERVE(table->shapes, table->shapes.count + 1))
        return NULL;
    struct wm_shape_entry *entry = wm_arena_alloc(&table->arena, 1, sizeof *entry);
    if (!entry)
        return NULL;
    entry->shape = *shape;
    entry->shape.id = (uint32_t)table->shapes.count;
    HASH_ADD_KEYPTR_BYHASHVALUE(hh, table->index, key_of(&entry->shape), KEY_BYTES, hash, entry);
    if (!WM_HASH_ADDED(entry))
        return NULL;
    table->shapes.items[table->shapes.count++] = &entry->shape;
    return &entry->shape;
}

const wm_shape *wm_shape_intern(wm_shape_table *table, const wm_shape *shape,
                                wm_shape_history *history)
{
    wm_shape_history unused = {0};
    if (!history)
        history = &unused;
    if (history->last && memcmp(key_of(history->last), key_of(shape), KEY_BYTES) == 0)
        return history->last;
    const bool scattered = history->misses > (uint64_t)history->hits + FREE_MISSES;
    if (scattered && ++history->misses % RETRY_EVERY != 0)
        return NULL;

    const uint32_t hash = hash_shape(shape);
    struct wm_shape_entry *entry = NULL;
    HASH_FIND_BYHASHVALUE(hh, table->index, key_of(shape), KEY_BYTES, hash, entry);
    if (entry) {
        if (scattered)
            *history = (wm_shape_history){.misses = FREE_MISSES / 2};
        history->hits++;
        return history->last = &entry->shape;
    }
    history->misses += !scattered;
    if (table->shapes.count == WM_SHAPE_TABLE_LIMIT)
        return history->last = NULL;
    history->last = add_shape(table, shape, hash);
    table->lacked_memory |= !history->last;
    return history->last;
}

void wm_shape_table_free(wm_shape_table *table)
{
    HASH_CLEAR(hh, table->index);
    free(table->shapes.items);
    wm_arena_free(&table->arena);
    *table = (wm_shape_table){0};
}
