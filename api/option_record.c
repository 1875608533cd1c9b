/* The option that says how much of a program is recorded. */
#include <string.h>

#include "api/options.h"

static wm_status set_max_size(wm_options *options, const char *text, wm_error *err)
{
    static const char *const prefixes[] = {"K", "M", "G", "T"};
    const wm_span whole = wm_span_trim(wm_span_of(text));
    const wm_span digits = {whole.start, strspn(whole.start, "0123456789")};
    wm_span unit =
        wm_span_trim((wm_span){whole.start + digits.length, whole.length - digits.length});
    uint32_t shift = 0;
    for (uint32_t i = 0; i < WM_ARRAY_LEN(prefixes) && !shift; i++)
        shift = wm_span_skip(&unit, prefixes[i]) ? 10 * (i + 1) : 0;
    uint64_t size = 0;
    if (!wm_parse_unsigned(digits, &size) || !size || size > (uint64_t)INT64_MAX >> shift ||
        (unit.length && !wm_span_is(unit, "B") && !(shift && wm_span_is(unit, "iB"))))
        return wm_fail(err, WM_ERR_USAGE, "'%.*s' is no size such as 500M, 2GiB or 65536",
                       WM_SPAN_ARGS(whole));
    options->max_size = size << shift;
    return WM_OK;
}

const wm_option_row wm_record_option_rows[] = {
    {"--max-size", set_max_size, WM_NEEDS_VALUE},
    {0},
};
