/* The words for a result that holds only some shards. */
#include "reports/batch/batch.h"
#include "reports/document/numbers.h"

enum { MOST_RANGES = 12 };

typedef struct {
    uint32_t first, last;
} range;

typedef struct {
    range items[MOST_RANGES];
    size_t count, more;
} range_list;

/* Two neighbours read better as two numbers. */
static void add_number(range_list *list, uint32_t number, bool run_goes_on)
{
    range *last = list->count ? &list->items[list->count - 1] : NULL;
    if (last && last->last + 1 == number && (last->first < last->last || run_goes_on))
        last->last = number;
    else if (list->count < MOST_RANGES)
        list->items[list->count++] = (range){number, number};
    else
        list->more++;
}

void wm_add_shard_numbers(wm_buffer *out, const wm_shards *shards, bool held)
{
    range_list list = {0};
    size_t next = 0;
    for (uint32_t number = 0; number < shards->count; number++) {
        const bool is_held = next < shards->held_count && shards->held[next] == number;
        next += is_held;
        const bool holds_next = next < shards->held_count && shards->held[next] == number + 1;
        if (is_held == held)
            add_number(&list, number, holds_next == held && number + 1 < shards->count);
    }
    for (size_t i = 0; i < list.count; i++) {
        const bool is_last = i + 1 == list.count && !list.more;
        wm_buffer_printf(out, "%s%u", !i ? "" : is_last ? " and " : ", ", list.items[i].first);
        if (list.items[i].last > list.items[i].first)
            wm_buffer_printf(out, " to %u", list.items[i].last);
    }
    if (list.more)
        wm_buffer_printf(out, " and %zu more", list.more);
}

static uint64_t count_configurations(const wm_result *result)
{
    uint64_t count = result->is_sweep ? result->kernels.count + result->skipped.count
                                      : result->kernels.count != 0;
    for (size_t i = 0; i < result->jobs.count; i++)
        count += count_configurations(result->jobs.items[i]);
    return count;
}

const char *wm_shard_words(wm_document *doc, const wm_shards *shards)
{
    wm_buffer text = {0};
    if (shards->held_count == 1) {
        wm_buffer_printf(&text, "it is shard %u of %u, counted from 0", shards->held[0],
                         shards->count);
    } else {
        wm_buffer_printf(&text, "of %u shards, it lacks ", shards->count);
        wm_add_shard_numbers(&text, shards, false);
    }
    return wm_doc_take(doc, &text);
}

void wm_add_shard_notice(wm_document *doc, const wm_result *result)
{
    const wm_shards *shards = &result->shards;
    /* The plan's report has said it for all of its jobs. */
    if (!shards->count || result->job)
        return;
    wm_doc_add(doc, WM_BLOCK_PARAGRAPH,
               WM_STRONG("This result is partial") ": %s. It has %s of %s, and the best may be "
                                                   "among the others. %s merges the shards.",
               wm_shard_words(doc, shards), wm_doc_count(doc, count_configurations(result)),
               wm_doc_counted(doc, shards->configurations, "configuration"),
               wm_doc_code(doc, "warpmem report"));
}
