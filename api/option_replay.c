/* The options that say how launches are replayed, and what is watched meanwhile. */
#include <inttypes.h>
#include <stdio.h>

#include "api/options.h"

enum { KIB = 1024 };

static wm_status set_flag(bool *flag, const char *text, wm_error *err)
{
    const wm_span word = wm_span_trim(wm_span_of(text));
    if (word.length && !wm_span_is(word, "1") && !wm_span_is(word, "true"))
        return wm_fail(err, WM_ERR_USAGE, "it takes no value, not '%.*s'", WM_SPAN_ARGS(word));
    *flag = true;
    return WM_OK;
}

static wm_status refuse_both(bool is_given, const char *other, wm_error *err)
{
    return is_given ? wm_fail(err, WM_ERR_USAGE, "this contradicts %s; leave one out", other)
                    : WM_OK;
}

static wm_status set_cold(wm_options *options, const char *text, wm_error *err)
{
    WM_TRY(refuse_both(options->warm_l2, "--warm-l2", err));
    WM_TRY(refuse_both(options->overlap, "--overlap", err));
    return set_flag(&options->cold, text, err);
}

static wm_status set_warm_l2(wm_options *options, const char *text, wm_error *err)
{
    WM_TRY(refuse_both(options->cold, "--cold", err));
    return set_flag(&options->warm_l2, text, err);
}

static wm_status set_overlap(wm_options *options, const char *text, wm_error *err)
{
    WM_TRY(refuse_both(options->cold, "--cold", err));
    return set_flag(&options->overlap, text, err);
}

/* What is watched needs every block. */
static wm_status set_sample(wm_options *options, const char *text, wm_error *err)
{
    WM_TRY(refuse_both(options->watch.misses, "--misses", err));
    WM_TRY(refuse_both(options->watch.timeline, "--timeline", err));
    return set_flag(&options->sample, text, err);
}

static wm_status set_advise(wm_options *options, const char *text, wm_error *err)
{
    return set_flag(&options->advise, text, err);
}

static wm_status set_misses(wm_options *options, const char *text, wm_error *err)
{
    WM_TRY(refuse_both(options->sample, "--sample", err));
    return set_flag(&options->watch.misses, text, err);
}

static wm_status set_salvage(wm_options *options, const char *text, wm_error *err)
{
    return set_flag(&options->salvage, text, err);
}

static wm_status set_timeline(wm_options *options, const char *text, wm_error *err)
{
    const wm_span word = wm_span_trim(wm_span_of(text));
    uint64_t sm = 0;
    WM_TRY(refuse_both(options->sample, "--sample", err));
    if (word.length && (!wm_parse_unsigned(word, &sm) || sm > UINT32_MAX))
        return wm_fail(err, WM_ERR_USAGE, "'%.*s' is not the number of an SM; they count from 0",
                       WM_SPAN_ARGS(word));
    options->watch.timeline = true;
    options->watch.sm = (uint32_t)sm;
    return WM_OK;
}

static wm_status set_scheduler(wm_options *options, const char *text, wm_error *err)
{
    return wm_options_set_key(options, &wm_gpu_keys[WM_GPU_KEY_scheduler], wm_span_of(text), err);
}

/* No GPU has a carve-out of 1,024 KiB, or one under 1,024 bytes but for none. */
static wm_status set_carveout(wm_options *options, const char *text, wm_error *err)
{
    const wm_gpu_key *key = &wm_gpu_keys[WM_GPU_KEY_carveout_kib];
    const wm_span whole = wm_span_trim(wm_span_of(text));
    if (wm_span_is(whole, wm_gpu_word(key, WM_GPU_AUTO)))
        return wm_options_set_key(options, key, whole, err);
    wm_span digits = {whole.start, 0};
    while (digits.length < whole.length && wm_is_digit(whole.start[digits.length]))
        digits.length++;
    const wm_span unit =
        wm_span_trim((wm_span){whole.start + digits.length, whole.length - digits.length});
    uint64_t size = 0;
    if (!wm_parse_unsigned(digits, &size) || size > UINT32_MAX ||
        (unit.length && !wm_span_is(unit, "K") && !wm_span_is(unit, "KB") &&
         !wm_span_is(unit, "KiB")))
        return wm_fail(err, WM_ERR_USAGE, "'%.*s' is no size such as 64KiB or 65536, nor auto",
                       WM_SPAN_ARGS(whole));
    char kib[24];
    snprintf(kib, sizeof kib, "%" PRIu64,
             unit.length || size < KIB ? size : wm_divide_up(size, KIB));
    return wm_options_set_key(options, key, wm_span_of(kib), err);
}

wm_launch_order wm_options_order(const wm_options *options, wm_launch_order usual)
{
    if (options->overlap)
        return WM_SIDE_BY_SIDE;
    return options->warm_l2 ? WM_EACH_WARM : options->cold ? WM_EACH_COLD : usual;
}

const wm_option_row wm_replay_option_rows[] = {
    {"--carveout", set_carveout, WM_NEEDS_VALUE},
    {"--scheduler", set_scheduler, WM_NEEDS_VALUE},
    {"--timeline", set_timeline, WM_MAY_HAVE_VALUE},
    {"--misses", set_misses, 0},
    {"--cold", set_cold, 0},
    {"--sample", set_sample, 0},
    {"--warm-l2", set_warm_l2, 0},
    {"--overlap", set_overlap, 0},
    {"--salvage", set_salvage, 0},
    {"--advise", set_advise, 0},
    {0},
};
