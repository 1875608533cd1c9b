/* Numbers in as few bytes as they need: seven bits a byte, lowest first, and the top bit set in
 * every byte but the last. */
#ifndef WM_TRACES_VARINT_H
#define WM_TRACES_VARINT_H

#include "base/common.h"

enum { WM_VARINT_BYTES = 10 };

/* Returns where the next value goes. */
static inline uint8_t *wm_varint_put(uint8_t *at, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        *at++ = (uint8_t)(value | 0x80);
    *at++ = (uint8_t)value;
    return at;
}

/* Checks nothing, so it is only for bytes that this process wrote. */
static inline uint64_t wm_varint_take(const uint8_t **at)
{
    uint64_t value = 0;
    for (uint32_t shift = 0;; shift += 7) {
        const uint64_t byte = *(*at)++;
        value |= (byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
}

/* Turns the differences 0, -1, 1, -2... into 0, 1, 2, 3..., so that small ones stay short. */
static inline uint64_t wm_zigzag(uint64_t difference)
{
    return (difference << 1) ^ (0 - (difference >> 63));
}

static inline uint64_t wm_unzigzag(uint64_t value)
{
    return (value >> 1) ^ (0 - (value & 1));
}

#endif
