#include "traces/rows/log_text.h"

#include <endian.h>

#define EACH_BYTE(value) (UINT64_C(0x0101010101010101) * (value))

bool wm_log_cut(wm_span *text, const char *part, wm_span *before)
{
    const size_t length = strlen(part);
    const char *found = text->length ? memmem(text->start, text->length, part, length) : NULL;
    if (!found)
        return false;
    const size_t skipped = (size_t)(found - text->start);
    if (before)
        *before = (wm_span){text->start, skipped};
    *text = (wm_span){found + length, text->length - skipped - length};
    return true;
}

bool wm_log_has_number_after(wm_span text, const char *part)
{
    while (wm_log_cut(&text, part, NULL))
        if (text.length && wm_is_digit(text.start[0]))
            return true;
    return false;
}

void wm_log_describe(wm_span found, const char *expected, wm_error *err)
{
    if (found.length && found.start[0])
        wm_error_set(err, WM_ERR_INPUT, "expected %s but found '%.*s'; the trace is damaged",
                     expected, WM_SPAN_ARGS(found));
    else
        wm_error_set(err, WM_ERR_INPUT, "expected %s but %s; the trace is damaged", expected,
                     found.length ? "found a NUL byte" : "the line ends");
}

wm_status wm_log_number(wm_span text, const char *what, uint64_t *number, wm_error *err)
{
    return wm_parse_unsigned(wm_span_trim(text), number) && *number <= INT64_MAX
               ? WM_OK
               : wm_log_fail(text, what, err);
}

wm_status wm_log_place(wm_span text, const char *what, wm_place *place, wm_error *err)
{
    uint64_t parts[3];
    wm_span rest = text;
    for (size_t i = 0; i < WM_ARRAY_LEN(parts); i++) {
        wm_span piece;
        if (!wm_span_split(&rest, ",", &piece) ||
            !wm_parse_unsigned(wm_span_trim(piece), &parts[i]) || parts[i] > INT32_MAX)
            return wm_log_fail(text, what, err);
    }
    *place = (wm_place){parts[0], (uint32_t)parts[1], (uint32_t)parts[2]};
    return rest.start ? wm_log_fail(text, what, err) : WM_OK;
}

/* Bit 7 of each byte of the result says whether that byte, below 128, is from `low` to `high`. */
static uint64_t bytes_between(uint64_t bytes, uint32_t low, uint32_t high)
{
    return (bytes + EACH_BYTE(128 - low)) & ~(bytes + EACH_BYTE(127 - high));
}

/* Eight at a time, since these digits are nearly all of a log. */
static bool read_eight_digits(const char *text, uint64_t *value)
{
    uint64_t bytes = 0;
    memcpy(&bytes, text, sizeof bytes);
    bytes = be64toh(bytes);
    const uint64_t letters = bytes_between(bytes | EACH_BYTE(0x20), 'a', 'f') & EACH_BYTE(128);
    const uint64_t valid = (bytes_between(bytes, '0', '9') | letters) & ~bytes & EACH_BYTE(128);
    uint64_t sum = (bytes & EACH_BYTE(15)) + (letters >> 7) * 9;
    sum = (sum | sum >> 4) & UINT64_C(0x00ff00ff00ff00ff);
    sum = (sum | sum >> 8) & UINT64_C(0x0000ffff0000ffff);
    *value = (sum | sum >> 16) & UINT32_MAX;
    return valid == EACH_BYTE(128);
}

bool wm_log_take_address(wm_span *text, uint64_t *address)
{
    uint64_t high = 0;
    uint64_t low = 0;
    if (text->length < WM_LOG_ADDRESS_LENGTH || text->start[0] != '0' ||
        (text->start[1] | ' ') != 'x' || !read_eight_digits(text->start + 2, &high) ||
        !read_eight_digits(text->start + 10, &low))
        return false;
    *address = high << 32 | low;
    *text = wm_span_after(*text, WM_LOG_ADDRESS_LENGTH);
    return true;
}
