#include "traces/accelsim/scan.h"

const uint8_t wm_scan_hex_digits[256] = {
    ['0'] = 1,  ['1'] = 2,  ['2'] = 3,  ['3'] = 4,  ['4'] = 5,  ['5'] = 6,  ['6'] = 7,  ['7'] = 8,
    ['8'] = 9,  ['9'] = 10, ['a'] = 11, ['b'] = 12, ['c'] = 13, ['d'] = 14, ['e'] = 15, ['f'] = 16,
    ['A'] = 11, ['B'] = 12, ['C'] = 13, ['D'] = 14, ['E'] = 15, ['F'] = 16,
};

wm_span wm_scan_word(const char **at)
{
    wm_span word = {*at, 0};
    while (word.start[word.length] != ' ' && word.start[word.length] != '\n')
        word.length++;
    *at = wm_scan_spaces(word.start + word.length);
    return word;
}

void wm_scan_describe(const char *at, const char *expected, wm_error *err)
{
    const wm_span found = wm_scan_word(&at);
    if (found.length)
        wm_error_set(err, WM_ERR_INPUT, "expected %s but found '%.*s'; the trace is damaged",
                     expected, WM_SPAN_ARGS(found));
    else
        wm_error_set(err, WM_ERR_INPUT, "expected %s but the line ends; the trace is damaged",
                     expected);
}
