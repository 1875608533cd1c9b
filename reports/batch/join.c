/* Joining undoes what each shard did for itself, puts the entries back in the order in which one
 * run makes them, and ends as that run would. */
#include "reports/batch/join.h"

#include <inttypes.h>
#include <stdlib.h>

/* Both kinds of entry start with their config. */
static int by_position(const void *a, const void *b)
{
    return WM_COMPARE(((const wm_config_result *)a)->position,
                      ((const wm_config_result *)b)->position);
}

/* One run stops at the first configuration that fails. */
static void take_failure(wm_result *whole, const wm_result *shard)
{
    if (shard->failure && (!whole->failure || shard->failed_at < whole->failed_at)) {
        whole->failure = shard->failure;
        whole->failed_at = shard->failed_at;
    }
}

/* Leaves `shard` with no entries and no memory. */
static bool take_entries(wm_result *whole, wm_result *shard)
{
    bool fits = true;
    for (size_t i = 0; i < shard->kernels.count && fits; i++)
        fits = WM_PUSH(whole->kernels, shard->kernels.items[i]);
    for (size_t i = 0; i < shard->skipped.count && fits; i++)
        fits = WM_PUSH(whole->skipped, shard->skipped.items[i]);
    take_failure(whole, shard);
    for (size_t i = 0; i < shard->jobs.count && fits; i++)
        fits = take_entries(whole->jobs.items[i], shard->jobs.items[i]);
    wm_arena_adopt(&whole->arena, &shard->arena);
    return fits;
}

static wm_status conclude_sweep(wm_result *sweep, uint64_t configurations, wm_error *err)
{
    const size_t found = sweep->kernels.count + sweep->skipped.count;
    if (!sweep->shards.count && found != configurations)
        return wm_fail(err, WM_ERR_INPUT,
                       "the shards hold %zu configurations of %.200s, but say that it has %" PRIu64
                       "; make again any that was edited",
                       found, sweep->workload, configurations);
    if (sweep->kernels.count)
        qsort(sweep->kernels.items, sweep->kernels.count, sizeof(wm_kernel_result), by_position);
    if (sweep->skipped.count)
        qsort(sweep->skipped.items, sweep->skipped.count, sizeof(wm_skipped_result), by_position);
    wm_result_unrank(sweep);
    WM_TRY(wm_result_conclude(sweep, NULL, err));
    return sweep->shards.count ? WM_OK : wm_result_keep_best_advice(sweep, err);
}

static wm_status conclude(wm_result *whole, const uint32_t *held, size_t held_count, wm_error *err)
{
    const uint64_t configurations = whole->shards.configurations;
    whole->shards.held = held;
    whole->shards.held_count = held_count;
    if (held_count == whole->shards.count)
        whole->shards = (wm_shards){0};
    for (size_t i = 0; i < whole->jobs.count; i++)
        WM_TRY(conclude(whole->jobs.items[i], held, held_count, err));
    if (whole->failure)
        whole->kernels.count = whole->skipped.count = 0;
    return whole->is_sweep && !whole->failure ? conclude_sweep(whole, configurations, err) : WM_OK;
}

/* The first member becomes the whole. */
static wm_status join(const wm_roll_call *roll, wm_error *err)
{
    wm_result *whole = roll->members.items[0];
    const uint32_t *held =
        wm_arena_copy(&whole->arena, roll->held.items, roll->held.count, sizeof *held);
    bool fits = held != NULL;
    for (size_t i = 1; i < roll->members.count && fits; i++)
        fits = take_entries(whole, roll->members.items[i]);
    if (roll->held.count > 1)
        whole->arguments.count = wm_unsharded_words(whole);
    return fits ? conclude(whole, held, roll->held.count, err) : wm_fail_memory(err);
}

wm_result *wm_join_shards(const wm_saved_result *saved, size_t count, wm_error *faults,
                          wm_error *err)
{
    wm_roll_call roll = {0};
    wm_status status = wm_call_roll(saved, count, &roll, err);
    if (faults)
        *faults = roll.faults;
    else if (status == WM_OK && roll.faults.status != WM_OK)
        status = wm_fail(err, WM_ERR_INPUT, "%s\n`warpmem report --partial` shows what is there.",
                         roll.faults.message);
    if (status == WM_OK)
        status = join(&roll, err);
    wm_result *whole = status == WM_OK ? roll.members.items[0] : NULL;
    for (size_t i = 0; i < count; i++)
        if (saved[i].result != whole)
            wm_result_free(saved[i].result);
    free(roll.members.items);
    free(roll.held.items);
    return whole;
}
