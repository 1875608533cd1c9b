/* Reads the numbers of a line that is followed, as in wm_lines, by a '\n' and some slack. Each
 * function moves *at past one token and the spaces after it, or returns false and leaves it alone.
 */
#ifndef WM_TRACES_ACCELSIM_SCAN_H
#define WM_TRACES_ACCELSIM_SCAN_H

#include <endian.h>
#include <string.h>

#include "base/error.h"
#include "base/text.h"

enum { WM_SCAN_DECIMAL_DIGITS = 19, WM_SCAN_HEX_DIGITS = 16 };

/* One more than the value of each hex digit; 0 for other bytes. */
extern const uint8_t wm_scan_hex_digits[256];

/* Eight bytes, the first lowest. */
static inline uint64_t wm_scan_load(const char *at)
{
    uint64_t word = 0;
    memcpy(&word, at, sizeof word);
    return le64toh(word);
}

static inline const char *wm_scan_spaces(const char *at)
{
    while (*at == ' ')
        at++;
    return at;
}

/* Accepts the token if it ends at `end` and has from 1 to `most` digits. */
static WM_ALWAYS_INLINE bool wm_scan_accept(const char **at, const char *digits, const char *end,
                                            size_t most)
{
    if ((size_t)(end - digits) - 1 >= most || (*end != ' ' && *end != '\n'))
        return false;
    *at = wm_scan_spaces(end);
    return true;
}

/* The lengths of deltas and of block numbers follow no pattern that a processor could predict, so
 * the first eight digits are read without a branch. */
static WM_ALWAYS_INLINE bool wm_scan_digits(const char **at, const char *digits, uint64_t *value)
{
    const uint64_t each = UINT64_MAX / 255;
    const uint64_t word = wm_scan_load(digits) ^ each * '0';
    const uint64_t others = ((word + each * (128 - 10)) | word) & each * 128;
    const uint32_t count = others ? wm_lowest_bit(others) / 8 : 8;
    uint64_t sum = word << ((64 - 8 * count) & 63);
    sum = (sum * 10 + (sum >> 8)) & UINT64_C(0x00ff00ff00ff00ff);
    sum = (sum * 100 + (sum >> 16)) & UINT64_C(0x0000ffff0000ffff);
    sum = (sum * 10000 + (sum >> 32)) & UINT32_MAX;
    const char *end = digits + count;
    if (WM_UNLIKELY(!others))
        for (; wm_is_digit(*end); end++)
            sum = sum * 10 + (uint64_t)(*end - '0');
    *value = sum;
    return wm_scan_accept(at, digits, end, WM_SCAN_DECIMAL_DIGITS);
}

static WM_ALWAYS_INLINE bool wm_scan_decimal(const char **at, uint64_t *value)
{
    return wm_scan_digits(at, *at, value);
}

/* A negative number comes back modulo 2^64, ready to be added to an address. */
static WM_ALWAYS_INLINE bool wm_scan_signed(const char **at, uint64_t *value)
{
    const bool negative = **at == '-';
    const bool scanned = wm_scan_digits(at, *at + negative, value);
    *value = negative ? 0 - *value : *value;
    return scanned;
}

static WM_ALWAYS_INLINE bool wm_scan_hex(const char **at, const char *digits, uint64_t *value)
{
    const char *end = digits;
    uint64_t sum = 0;
    for (uint32_t digit = 0; (digit = wm_scan_hex_digits[(uint8_t)*end]) != 0; end++)
        sum = sum << 4 | (digit - 1);
    *value = sum;
    return wm_scan_accept(at, digits, end, WM_SCAN_HEX_DIGITS);
}

static WM_ALWAYS_INLINE bool wm_scan_address(const char **at, uint64_t *value)
{
    return (*at)[0] == '0' && ((*at)[1] | ' ') == 'x' && wm_scan_hex(at, *at + 2, value);
}

/* Any token. It is empty at the end of the line. */
wm_span wm_scan_word(const char **at);

/* Fails, saying what stands at `at` in place of `expected`. */
#define wm_scan_fail(at, expected, err) (wm_scan_describe(at, expected, err), WM_ERR_INPUT)
void wm_scan_describe(const char *at, const char *expected, wm_error *err);

#endif
