/* The option that picks launches of a trace by number. */
#include <string.h>

#include "api/options.h"

enum { MOST_RANGES = 4096 };

static bool parse_number(wm_span text, uint64_t *number)
{
    return wm_parse_unsigned(wm_span_trim(text), number) && *number;
}

/* range: NUMBER [(".." | "-") [NUMBER]] */
static bool parse_range(wm_span text, wm_launch_range *range)
{
    size_t length = 0;
    while (length < text.length && !strchr(".-", text.start[length]))
        length++;
    wm_span rest = {text.start + length, text.length - length};
    if (!parse_number((wm_span){text.start, length}, &range->first))
        return false;
    range->last = rest.length ? UINT64_MAX : range->first;
    if (rest.length && !wm_span_skip(&rest, "..") && !wm_span_skip(&rest, "-"))
        return false;
    return !rest.length || (parse_number(rest, &range->last) && range->last >= range->first);
}

static wm_status add_launches(wm_options *options, const char *text, wm_error *err)
{
    wm_span rest = wm_span_of(text);
    for (wm_span piece; wm_span_split(&rest, ",", &piece);) {
        wm_launch_range range;
        if (!parse_range(wm_span_trim(piece), &range))
            return wm_fail(err, WM_ERR_USAGE,
                           "'%.*s' is no number from 1 up, and no range such as 10..20 or 100..",
                           WM_SPAN_ARGS(piece));
        if (options->launches.count == MOST_RANGES)
            return wm_fail(err, WM_ERR_USAGE, "there are more than %d numbers and ranges",
                           MOST_RANGES);
        if (!WM_PUSH(options->launches, range))
            return wm_fail_memory(err);
    }
    return WM_OK;
}

const wm_option_row wm_trace_option_rows[] = {
    {"--launch", add_launches, WM_NEEDS_VALUE},
    {0},
};
