/* Small helpers that every folder uses. */
#ifndef WM_BASE_COMMON_H
#define WM_BASE_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define WM_ARRAY_LEN(array) (sizeof(array) / sizeof((array)[0]))
#define WM_MIN(a, b) ((a) < (b) ? (a) : (b))
#define WM_MAX(a, b) ((a) > (b) ? (a) : (b))
#define WM_COMPARE(a, b) (((a) > (b)) - ((a) < (b))) /* as qsort wants it */
#define WM_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#define WM_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define WM_ALWAYS_INLINE inline __attribute__((always_inline))

/* Runs the next statement with `bit` set to the position of each set bit, lowest first. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `bit` is a name that is being declared */
#define WM_FOR_EACH_BIT(bit, mask)              \
    for (uint32_t bit##_left = (mask), bit = 0; \
         bit##_left && (bit = wm_lowest_bit(bit##_left), 1); bit##_left &= bit##_left - 1)
/* NOLINTEND(bugprone-macro-parentheses) */

/* For these two, `bits` must not be zero. */
static inline uint32_t wm_lowest_bit(uint64_t bits)
{
    return (uint32_t)__builtin_ctzll(bits);
}

static inline uint32_t wm_highest_bit(uint64_t bits)
{
    return 63 - (uint32_t)__builtin_clzll(bits);
}

/* Written out because baseline x86-64 has no such instruction and the builtin becomes a call. */
static inline uint32_t wm_count_bits(uint32_t bits)
{
    bits -= (bits >> 1) & 0x55555555U;
    bits = (bits & 0x33333333U) + ((bits >> 2) & 0x33333333U);
    return (((bits + (bits >> 4)) & 0x0f0f0f0fU) * 0x01010101U) >> 24;
}

/* The lowest `count` bits, for a count from 0 to 64. */
static inline uint64_t wm_low_bits(uint32_t count)
{
    return count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

static inline uint64_t wm_divide_up(uint64_t value, uint64_t by)
{
    return value / by + (value % by != 0);
}

static inline uint64_t wm_round_up(uint64_t value, uint64_t unit)
{
    return wm_divide_up(value, unit) * unit;
}

/* 2^64 over the golden ratio: multiplying by it spreads any run of numbers evenly over the top
 * bits of the product. */
#define WM_GOLDEN UINT64_C(0x9e3779b97f4a7c15)

/* Adds `value` to a running hash. The top bits of the result are the best mixed. */
static inline uint64_t wm_hash_add(uint64_t hash, uint64_t value)
{
    return (hash ^ (hash >> 32) ^ value) * WM_GOLDEN;
}

#endif
