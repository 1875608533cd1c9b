/* A set-associative cache of 128-byte lines that evicts the least recently used.
 *
 * The set index is hashed, as on the GPU, where power-of-two strides do not collide. A set is a few
 * planes of one 32-bit word a way: tags, times of last use, and whatever its user keeps. A zeroed
 * way counts as the oldest, and its user must read zero as "no sectors". */
#ifndef WM_ANALYZER_CACHE_H
#define WM_ANALYZER_CACHE_H

#include "base/common.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { WM_PLANE_TAG, WM_PLANE_USED, WM_PLANE_FIRST_OWN };
enum { WM_WAYS_AT_ONCE = 4 };

typedef struct {
    uint32_t *words;
    uint32_t sets, ways;
    uint32_t plane_words; /* `ways`, rounded up to WM_WAYS_AT_ONCE */
    uint32_t set_words;
    void *allocation;
} wm_cache;

/* A cache too small for one set has fewer ways, and at least one. */
bool wm_cache_init(wm_cache *cache, uint64_t bytes, uint32_t ways, uint32_t planes);
void wm_cache_free(wm_cache *cache);

static inline uint32_t wm_cache_set_of(const wm_cache *cache, uint64_t line)
{
    return (uint32_t)((line * WM_GOLDEN >> 32) * cache->sets >> 32);
}

/* Two lines of one set can have one tag only if they are more than 512 GiB apart, and then with a
 * chance of one in 2^32. */
static inline uint32_t wm_cache_tag_of(uint64_t line)
{
    return (uint32_t)(line + (line >> 32) * WM_GOLDEN);
}

static inline uint32_t *wm_cache_set(const wm_cache *cache, uint32_t set)
{
    return cache->words + (size_t)set * cache->set_words;
}

/* Bit n says whether word n of these WM_WAYS_AT_ONCE is `value`. Every x86-64 has SSE2. */
static inline uint32_t wm_ways_equal(const uint32_t *words, uint32_t value)
{
#ifdef __SSE2__
    const __m128i equal =
        _mm_cmpeq_epi32(_mm_loadu_si128((const __m128i *)words), _mm_set1_epi32((int32_t)value));
    return (uint32_t)_mm_movemask_ps(_mm_castsi128_ps(equal));
#else
    uint32_t mask = 0;
    for (uint32_t i = 0; i < WM_WAYS_AT_ONCE; i++)
        mask |= (uint32_t)(words[i] == value) << i;
    return mask;
#endif
}

/* The way that holds the tag, or at least cache->ways. */
static inline uint32_t wm_cache_find(const wm_cache *cache, const uint32_t *set, uint32_t tag)
{
    /* Which way it is cannot be predicted, so up to 32 are compared without a branch. */
    for (uint32_t first = 0; first < cache->ways; first += 32) {
        const uint32_t end = WM_MIN(first + 32, cache->ways);
        uint32_t equal = 0;
        for (uint32_t way = first; way < end; way += WM_WAYS_AT_ONCE)
            equal |= wm_ways_equal(set + way, tag) << (way - first);
        if (equal)
            return first + wm_lowest_bit(equal);
    }
    return cache->ways;
}

static inline uint32_t wm_cache_oldest(const wm_cache *cache, const uint32_t *set)
{
    const uint32_t *used = set + cache->plane_words;
    uint64_t oldest = UINT64_MAX;
    for (uint32_t way = 0; way < cache->ways; way++)
        oldest = WM_MIN(oldest, (uint64_t)used[way] << 32 | way);
    return (uint32_t)oldest;
}

/* Finds the line's way, or gives it the oldest, and marks it as used at `now`. Returns the way's
 * word in the first own plane. If *fresh, the own planes still describe the line that has left. */
static inline uint32_t *wm_cache_claim(const wm_cache *cache, uint32_t *set, uint32_t tag,
                                       uint32_t now, bool *fresh)
{
    uint32_t way = wm_cache_find(cache, set, tag);
    *fresh = way >= cache->ways;
    if (*fresh) {
        way = wm_cache_oldest(cache, set);
        set[way] = tag;
    }
    set[WM_PLANE_USED * cache->plane_words + way] = now;
    return &set[WM_PLANE_FIRST_OWN * cache->plane_words + way];
}

#endif
