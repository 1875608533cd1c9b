/* Writing and reading the numbers that .wmt files are made of. */
#ifndef WM_TRACES_WMT_BYTES_H
#define WM_TRACES_WMT_BYTES_H

#include "base/buffer.h"
#include "traces/varint.h"

/* Fixed-size numbers are stored lowest byte first. */
static inline void wm_fixed_store(uint8_t *at, uint64_t value, size_t size)
{
    for (size_t i = 0; i < size; i++)
        at[i] = (uint8_t)(value >> 8 * i);
}

static inline uint64_t wm_fixed_load(const uint8_t *at, size_t size)
{
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value |= (uint64_t)at[i] << 8 * i;
    return value;
}

static inline void wm_put_fixed(wm_buffer *buffer, uint64_t value, size_t size)
{
    uint8_t bytes[sizeof value];
    wm_fixed_store(bytes, value, size);
    wm_buffer_add(buffer, bytes, size);
}

static inline void wm_put_varint(wm_buffer *buffer, uint64_t value)
{
    uint8_t bytes[WM_VARINT_BYTES];
    wm_buffer_add(buffer, bytes, (size_t)(wm_varint_put(bytes, value) - bytes));
}

/* Bytes that cannot be trusted. Reading past their end, or a number of more than 64 bits, gives
 * zero and is remembered, so that a reader takes freely and looks at `failed` once. */
typedef struct {
    const uint8_t *at, *end;
    bool failed;
} wm_cursor;

static inline wm_cursor wm_cursor_of(const void *bytes, size_t length)
{
    return (wm_cursor){bytes, (const uint8_t *)bytes + length, false};
}

static inline size_t wm_cursor_left(const wm_cursor *cursor)
{
    return (size_t)(cursor->end - cursor->at);
}

/* Whether all of the bytes were read, and no more. */
static inline bool wm_cursor_finished(const wm_cursor *cursor)
{
    return !cursor->failed && cursor->at == cursor->end;
}

/* Splits off the next `length` bytes. */
static inline wm_cursor wm_take_bytes(wm_cursor *cursor, uint64_t length)
{
    if (WM_UNLIKELY(length > wm_cursor_left(cursor))) {
        cursor->failed = true;
        length = 0;
    }
    cursor->at += length;
    return (wm_cursor){cursor->at - length, cursor->at, false};
}

static inline uint64_t wm_take_fixed(wm_cursor *cursor, size_t size)
{
    const wm_cursor bytes = wm_take_bytes(cursor, size);
    return bytes.at == bytes.end ? 0 : wm_fixed_load(bytes.at, size);
}

static inline uint64_t wm_take_varint(wm_cursor *cursor)
{
    uint64_t value = 0;
    for (uint32_t shift = 0; cursor->at < cursor->end; shift += 7) {
        const uint64_t byte = *cursor->at++;
        if (shift == 63 && byte > 1)
            break;
        value |= (byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    cursor->failed = true;
    return 0;
}

#endif
