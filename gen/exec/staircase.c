#include "gen/exec/staircase.h"

#include <stdlib.h>
#include <string.h>

enum { CACHE_BITS = 9 };

static bool same_key(wm_staircase_key a, wm_staircase_key b)
{
    return a.spread == b.spread && a.multiplier == b.multiplier && a.mask == b.mask &&
           a.type == b.type;
}

wm_staircase *wm_staircase_for(wm_staircases *all, wm_staircase_key key)
{
    if (!all->items)
        all->items = calloc(1 << CACHE_BITS, sizeof *all->items);
    if (!all->items)
        return NULL;
    const uint64_t hash = wm_hash_add(wm_hash_add(key.mask, key.multiplier), (uintptr_t)key.spread);
    /* Two places each, with the newer first. */
    wm_staircase *ways = &all->items[(hash >> (64 - CACHE_BITS)) & ~UINT64_C(1)];
    for (uint32_t way = 0; way < 2; way++)
        if (same_key(ways[way].key, key))
            return &ways[way];
    free(ways[1].stairs.items);
    ways[1] = ways[0];
    ways[0] = (wm_staircase){.key = key};
    return ways;
}

void wm_staircases_free(wm_staircases *all)
{
    for (size_t i = 0; all->items && i < 1 << CACHE_BITS; i++)
        free(all->items[i].stairs.items);
    free(all->items);
}

static size_t stairs_below(const wm_staircase *staircase, uint64_t lower_bits)
{
    size_t low = 0;
    for (size_t high = staircase->stairs.count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (staircase->stairs.items[middle].last < lower_bits)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const wm_stair *wm_stair_find(const wm_staircase *staircase, uint64_t lower_bits)
{
    const size_t at = stairs_below(staircase, lower_bits);
    const bool found =
        at < staircase->stairs.count && staircase->stairs.items[at].first <= lower_bits;
    return found ? &staircase->stairs.items[at] : NULL;
}

void wm_stair_add(wm_staircase *staircase, uint32_t threads, uint64_t lower_bits, wm_value rise)
{
    const wm_staircase_key *key = &staircase->key;
    uint64_t least = lower_bits;
    uint64_t most = lower_bits;
    for (uint32_t t = 0; t < threads; t++) {
        const uint64_t own = (lower_bits + key->spread->lanes[t] * key->multiplier) & key->mask;
        least = WM_MIN(least, own);
        most = WM_MAX(most, own);
    }
    const size_t at = stairs_below(staircase, lower_bits);
    if (!WM_RESERVE(staircase->stairs, staircase->stairs.count + 1))
        return;
    wm_stair *stair = &staircase->stairs.items[at];
    memmove(stair + 1, stair, (staircase->stairs.count++ - at) * sizeof *stair);
    *stair = (wm_stair){lower_bits - least, lower_bits + (key->mask - most), rise};
}
