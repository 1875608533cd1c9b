#include <inttypes.h>

#include "api/options.h"

static wm_status set_shard(wm_options *options, const char *text, wm_error *err)
{
    wm_span rest = wm_span_of(text), first;
    uint64_t shard = 0, count = 0;
    wm_span_split(&rest, "/", &first);
    if (!rest.start || !wm_parse_unsigned(wm_span_trim(first), &shard) ||
        !wm_parse_unsigned(wm_span_trim(rest), &count))
        return wm_fail(err, WM_ERR_USAGE, "'%.60s' is not a part and a count, as in 0/4", text);
    if (!count || count > WM_SHARD_LIMIT)
        return wm_fail(err, WM_ERR_USAGE, "there can be 1 to %d shards, not %" PRIu64,
                       WM_SHARD_LIMIT, count);
    if (shard >= count)
        return wm_fail(err, WM_ERR_USAGE,
                       "there is no shard %" PRIu64 " of %" PRIu64
                       "; they count from 0 to %" PRIu64,
                       shard, count, count - 1);
    options->batch.shard = (uint32_t)shard;
    options->batch.shard_count = count > 1 ? (uint32_t)count : 0;
    return WM_OK;
}

void wm_options_use_journal(wm_options *options, wm_journal *journal)
{
    options->batch.journal = journal;
}

/* A shard's result adds --shard to its command itself, at the end, where merging takes it off. */
const wm_option_row wm_batch_option_rows[] = {
    {"--shard", set_shard, WM_NEEDS_VALUE | WM_UNRECORDED},
    {0},
};
