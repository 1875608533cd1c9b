/* The kinds of value that several options take. */
#include <inttypes.h>

#include "api/options.h"

wm_status wm_option_count(const char *text, uint64_t least, uint64_t most, uint64_t *count,
                          wm_error *err)
{
    const wm_span span = wm_span_trim(wm_span_of(text));
    if (!wm_parse_unsigned(span, count) || *count < least || *count > most)
        return wm_fail(err, WM_ERR_USAGE,
                       "'%.*s' is not a whole number from %" PRIu64 " to %" PRIu64,
                       WM_SPAN_ARGS(span), least, most);
    return WM_OK;
}

wm_status wm_option_small_count(const char *text, uint32_t least, uint32_t most, uint32_t *count,
                                wm_error *err)
{
    uint64_t wide = 0;
    WM_TRY(wm_option_count(text, least, most, &wide, err));
    *count = (uint32_t)wide;
    return WM_OK;
}

wm_status wm_option_text(wm_options *options, wm_span text, const char **kept, wm_error *err)
{
    *kept = wm_arena_text(&options->arena, text.start, text.length);
    return *kept ? WM_OK : wm_fail_memory(err);
}
