#include "tests/fuzz/mutations.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

enum { LONGEST_PIECE = 1024 };

typedef bool byte_class(char byte);

static bool is_in_number(char byte)
{
    return wm_is_digit(byte);
}

static bool is_in_word(char byte)
{
    return isalnum((uint8_t)byte) || byte == '_' || byte == '%';
}

static bool is_in_line(char byte)
{
    return byte != '\n';
}

static size_t below(unsigned *seed, size_t limit)
{
    return (size_t)rand_r(seed) % limit;
}

/* The next run of such bytes from a random place. It is empty if none follows. */
static wm_span pick(wm_span text, byte_class *belongs, unsigned *seed)
{
    size_t start = below(seed, text.length);
    while (start < text.length && !belongs(text.start[start]))
        start++;
    size_t end = start;
    while (start > 0 && belongs(text.start[start - 1]))
        start--;
    while (end < text.length && belongs(text.start[end]))
        end++;
    return (wm_span){text.start + start, end - start};
}

static wm_span edge_number(unsigned *seed)
{
    static const char *const numbers[] = {"0",
                                          "1",
                                          "-1",
                                          "2",
                                          "3",
                                          "31",
                                          "32",
                                          "33",
                                          "63",
                                          "64",
                                          "255",
                                          "256",
                                          "1024",
                                          "1025",
                                          "65535",
                                          "65536",
                                          "16777216",
                                          "2147483647",
                                          "2147483648",
                                          "-2147483648",
                                          "4294967295",
                                          "4294967296",
                                          "9223372036854775807",
                                          "-9223372036854775808",
                                          "18446744073709551615",
                                          "ffffffffffffffff",
                                          "1e308",
                                          "1e-308",
                                          "0.5",
                                          "null"};
    return wm_span_of(numbers[below(seed, WM_ARRAY_LEN(numbers))]);
}

static size_t replace(char *text, size_t length, size_t room, wm_span old, wm_span with)
{
    char piece[LONGEST_PIECE];
    if (with.length > sizeof piece || length - old.length + with.length > room)
        return length;
    const size_t at = (size_t)(old.start - text);
    memcpy(piece, with.start, with.length);
    memmove(text + at + with.length, text + at + old.length, length - at - old.length);
    memcpy(text + at, piece, with.length);
    return length - old.length + with.length;
}

static wm_span pick_line(wm_span text, unsigned *seed)
{
    wm_span line = pick(text, is_in_line, seed);
    line.length += line.start + line.length < text.start + text.length;
    return line;
}

size_t mutate_text(char *text, size_t length, size_t room, unsigned seed)
{
    const wm_span all = {text, length};
    wm_span old, with = wm_span_of("");
    switch (below(&seed, 6)) {
    case 0:
    case 1:
        old = pick(all, is_in_number, &seed);
        with = edge_number(&seed);
        break;
    case 2:
    case 3:
        old = pick(all, is_in_word, &seed);
        with = pick(all, is_in_word, &seed);
        break;
    case 4:
        old = pick_line(all, &seed);
        break;
    default:
        old = (wm_span){pick_line(all, &seed).start, 0};
        with = pick_line(all, &seed);
    }
    return replace(text, length, room, old, with);
}
