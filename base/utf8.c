#include "base/utf8.h"

#include <string.h>

size_t wm_utf8_decode(const char *text, uint32_t *code_point)
{
    static const uint32_t smallest_of_length[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t first = (uint8_t)text[0];
    if (first < 0x80) {
        *code_point = first;
        return 1;
    }
    if (first < 0xc0 || first >= 0xf8)
        return 0;
    const size_t length = first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
    uint32_t value = first & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        const uint8_t next = (uint8_t)text[i];
        if ((next & 0xc0) != 0x80)
            return 0;
        value = value << 6 | (next & 0x3fU);
    }
    const bool surrogate = value >= 0xd800 && value <= 0xdfff;
    if (value < smallest_of_length[length] || value > 0x10ffff || surrogate)
        return 0;
    *code_point = value;
    return length;
}

bool wm_utf8_steers_display(uint32_t c)
{
    return c < 0x20 || (c >= 0x7f && c < 0xa0) || (c >= 0x2028 && c <= 0x202e) ||
           (c >= 0x2066 && c <= 0x2069);
}

void wm_utf8_make_printable(char *text, bool keep_newlines)
{
    while (*text) {
        uint32_t c = 0;
        const size_t decoded = wm_utf8_decode(text, &c);
        const size_t length = WM_MAX(decoded, 1);
        if (c == '\t')
            *text = ' ';
        else if (wm_utf8_steers_display(c) && !(keep_newlines && c == '\n'))
            memset(text, '?', length);
        text += length;
    }
}

size_t wm_utf8_plain_spaces(char *text, size_t length)
{
    size_t kept = 0;
    for (size_t at = 0; at < length; at++, kept++) {
        const bool is_space = text[at] == '\xc2' && at + 1 < length && text[at + 1] == '\xa0';
        at += is_space;
        text[kept] = (char)(is_space ? ' ' : text[at]);
    }
    if (kept < length)
        text[kept] = '\0';
    return kept;
}
