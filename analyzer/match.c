#include "analyzer/match.h"

#include <string.h>

#if WM_HAVE_AVX2
#include <immintrin.h>
#endif

enum { SLOT_BITS = 7, SLOTS = 1 << SLOT_BITS };

static uint32_t match_portable(const uint64_t *keys, uint32_t mask, uint32_t *sets)
{
    uint8_t slots[SLOTS] = {0}; /* a set's number plus one */
    uint32_t count = 0;
    WM_FOR_EACH_BIT (lane, mask) {
        uint64_t slot = keys[lane] * WM_GOLDEN >> (64 - SLOT_BITS);
        while (slots[slot] && keys[wm_lowest_bit(sets[slots[slot] - 1])] != keys[lane])
            slot = (slot + 1) % SLOTS;
        if (!slots[slot]) {
            sets[count++] = 0;
            slots[slot] = (uint8_t)count;
        }
        sets[slots[slot] - 1] |= 1U << lane;
    }
    return count;
}

#if WM_HAVE_AVX2
/* Compares one key with all 32 in four instructions, which needs keys of 32 bits. */
WM_TARGET_AVX2 static uint32_t match_avx2(const uint64_t *keys, uint32_t mask, uint32_t *sets)
{
    uint32_t narrow[WM_WARP_LANES];
    uint64_t all_bits = 0;
    for (uint32_t lane = 0; lane < WM_WARP_LANES; lane++) {
        narrow[lane] = (uint32_t)keys[lane];
        all_bits |= keys[lane];
    }
    if (all_bits >> 32)
        return match_portable(keys, mask, sets);
    __m256i eights[4];
    memcpy(eights, narrow, sizeof eights);
    /* Packing works within each half of a register; this puts the lanes back in order. */
    const __m256i order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
    uint32_t count = 0;
    while (mask) {
        const __m256i key = _mm256_set1_epi32((int32_t)narrow[wm_lowest_bit(mask)]);
        const __m256i low = _mm256_packs_epi32(_mm256_cmpeq_epi32(eights[0], key),
                                               _mm256_cmpeq_epi32(eights[1], key));
        const __m256i high = _mm256_packs_epi32(_mm256_cmpeq_epi32(eights[2], key),
                                                _mm256_cmpeq_epi32(eights[3], key));
        const __m256i equal = _mm256_permutevar8x32_epi32(_mm256_packs_epi16(low, high), order);
        sets[count] = (uint32_t)_mm256_movemask_epi8(equal) & mask;
        mask &= ~sets[count++];
    }
    return count;
}
#endif

uint32_t wm_match_lanes(wm_isa isa, const uint64_t keys[WM_WARP_LANES], uint32_t mask,
                        uint32_t sets[WM_WARP_LANES])
{
#if WM_HAVE_AVX2
    if (isa == WM_ISA_AVX2)
        return match_avx2(keys, mask, sets);
#endif
    (void)isa;
    return match_portable(keys, mask, sets);
}
