/* Which shards belong together, and which are missing, repeated or foreign. The order in which they
 * are given decides nothing. */
#include <stdlib.h>
#include <string.h>

#include "base/index.h"
#include "reports/batch/batch.h"
#include "reports/batch/join.h"

enum { ROOM_FOR_FAULTS = 800 };

typedef struct {
    const wm_saved_result *file;
    size_t run; /* the same for shards that belong together */
} candidate;

typedef struct {
    wm_buffer text;
    size_t unlisted;
} fault_list;

size_t wm_unsharded_words(const wm_result *result)
{
    const size_t count = result->arguments.count;
    const bool ends_so = count >= 2 && strcmp(result->arguments.items[count - 2], "--shard") == 0;
    return ends_so ? count - 2 : count;
}

static void add_to_key(wm_index *runs, const wm_result *result)
{
    const wm_shards *shards = &result->shards;
    wm_index_key_number(runs, shards->count);
    wm_index_key_number(runs, shards->configurations);
    wm_index_key_text(runs, shards->count ? shards->inputs : "");
    wm_index_key_text(runs, shards->count ? shards->preset : "");
    wm_index_key_text(runs, result->version);
    wm_index_key_number(runs, wm_unsharded_words(result));
    for (size_t i = 0; i < wm_unsharded_words(result); i++)
        wm_index_key_text(runs, result->arguments.items[i]);
    wm_index_key_number(runs, result->jobs.count);
    for (size_t i = 0; i < result->jobs.count; i++)
        add_to_key(runs, result->jobs.items[i]);
}

static bool explain_command(wm_buffer *why, const wm_result *own, const wm_result *other)
{
    const size_t own_count = wm_unsharded_words(own), other_count = wm_unsharded_words(other);
    size_t at = 0;
    while (at < own_count && at < other_count &&
           strcmp(own->arguments.items[at], other->arguments.items[at]) == 0)
        at++;
    if (at == own_count && at == other_count)
        return false;
    if (at == own_count)
        wm_buffer_printf(why, "its command lacks '%.60s'", other->arguments.items[at]);
    else if (at == other_count)
        wm_buffer_printf(why, "its command also has '%.60s'", own->arguments.items[at]);
    else
        wm_buffer_printf(why, "its command has '%.60s' in place of '%.60s'",
                         own->arguments.items[at], other->arguments.items[at]);
    return true;
}

/* Says how `own` differs from `other`, which is a shard. */
static void explain(wm_buffer *why, const wm_result *own, const wm_result *other)
{
    const wm_shards *mine = &own->shards, *theirs = &other->shards;
    if (!mine->count || !theirs->count)
        wm_buffer_text(why, mine->count == theirs->count ? "" : "it is not a shard");
    else if (strcmp(own->version, other->version) != 0)
        wm_buffer_printf(why, "it is from warpmem %.20s, not %.20s", own->version, other->version);
    else if (mine->count != theirs->count)
        wm_buffer_printf(why, "it is one of %u shards, not of %u", mine->count, theirs->count);
    else if (!own->arguments.count != !other->arguments.count)
        wm_buffer_text(why, "only one of them could start");
    else if (explain_command(why, own, other))
        return;
    else if (strcmp(mine->preset, theirs->preset) != 0)
        wm_buffer_text(why, "the contents of its GPU's preset differ");
    else if (strcmp(mine->inputs, theirs->inputs) != 0 || own->jobs.count != other->jobs.count)
        wm_buffer_text(why, own->jobs.count ? "the contents of its plan differ"
                                            : "the contents of its workload or data differ, or its "
                                              "compiler does");
    for (size_t i = 0; i < own->jobs.count && !why->length && !why->failed; i++) {
        explain(why, own->jobs.items[i], other->jobs.items[i]);
        if (why->length)
            wm_buffer_printf(why, ", in the job %.60s", own->jobs.items[i]->job);
    }
}

static bool has_room(fault_list *faults)
{
    faults->unlisted += faults->text.length > ROOM_FOR_FAULTS / 2;
    return !faults->unlisted;
}

static void name_foreigner(fault_list *faults, const wm_saved_result *file,
                           const wm_saved_result *leader)
{
    if (!has_room(faults))
        return;
    wm_buffer why = {0};
    explain(&why, file->result, leader->result);
    wm_buffer_printf(&faults->text, "\n  %.120s does not belong with %.120s: %s", file->path,
                     leader->path, why.length ? why.bytes : "it has other configurations");
    wm_buffer_free(&why);
}

/* Results that are no shards come last. A file of several shards goes before a file of its first.
 */
static int by_shard(const void *left, const void *right)
{
    const wm_saved_result *a = ((const candidate *)left)->file;
    const wm_saved_result *b = ((const candidate *)right)->file;
    const wm_shards *x = &a->result->shards, *y = &b->result->shards;
    int order = WM_COMPARE(x->count ? x->held[0] : UINT32_MAX, y->count ? y->held[0] : UINT32_MAX);
    if (!order)
        order = WM_COMPARE(y->held_count, x->held_count);
    return order ? order : strcmp(a->path, b->path);
}

/* The first file of the run that has the most shards. NULL without memory. */
static const candidate *find_leader(candidate *all, size_t count)
{
    wm_index runs = {0};
    size_t *votes = calloc(count, sizeof *votes);
    bool fits = votes != NULL;
    for (size_t i = 0; i < count && fits; i++) {
        add_to_key(&runs, all[i].file->result);
        fits = wm_index_find(&runs, &all[i].run);
        votes[all[i].run] += all[i].file->result->shards.held_count;
    }
    const candidate *leader = fits ? all : NULL;
    for (size_t i = 0; i < count && fits; i++)
        if (votes[all[i].run] > votes[leader->run])
            leader = &all[i];
    wm_index_free(&runs);
    free(votes);
    return leader;
}

/* `holders` has the path of the file that each shard was found in. */
static bool claim_shards(const wm_saved_result *file, const char **holders, fault_list *faults)
{
    const wm_shards *shards = &file->result->shards;
    for (size_t i = 0; i < shards->held_count; i++) {
        const char *holder = holders[shards->held[i]];
        if (holder && has_room(faults))
            wm_buffer_printf(&faults->text, "\n  shard %u is given twice, in %.120s and in %.120s",
                             shards->held[i], holder, file->path);
        if (holder)
            return false;
    }
    for (size_t i = 0; i < shards->held_count; i++)
        holders[shards->held[i]] = file->path;
    return true;
}

static bool word_faults(wm_roll_call *roll, uint32_t count, const fault_list *faults)
{
    const size_t missing = count - roll->held.count;
    wm_buffer text = {0};
    if (missing) {
        wm_buffer_printf(&text, "\n  shard%s ", missing > 1 ? "s" : "");
        wm_add_shard_numbers(
            &text,
            &(wm_shards){.count = count, .held = roll->held.items, .held_count = roll->held.count},
            false);
        wm_buffer_printf(&text, " of %u %s missing", count, missing > 1 ? "are" : "is");
    }
    wm_buffer_text(&text, wm_buffer_view(&faults->text));
    if (faults->unlisted)
        wm_buffer_printf(&text, "\n  and %zu more files are repeated or do not belong",
                         faults->unlisted);
    if (text.length)
        wm_error_set(&roll->faults, WM_ERR_INPUT, "the files are not one whole set of shards:%.*s",
                     ROOM_FOR_FAULTS + 100, text.bytes);
    const bool fits = !text.failed && !faults->text.failed;
    wm_buffer_free(&text);
    return fits;
}

static bool sort_out(const candidate *all, size_t count, const candidate *leader,
                     wm_roll_call *roll)
{
    const uint32_t shard_count = leader->file->result->shards.count;
    const char **holders = calloc(shard_count + 1, sizeof *holders);
    fault_list faults = {0};
    bool fits = holders != NULL;
    for (const candidate *one = all; one < all + count && fits; one++) {
        if (one->run != leader->run)
            name_foreigner(&faults, one->file, leader->file);
        else if (claim_shards(one->file, holders, &faults))
            fits = WM_PUSH(roll->members, one->file->result);
    }
    for (uint32_t number = 0; number < shard_count && fits; number++)
        fits = !holders[number] || WM_PUSH(roll->held, number);
    fits = fits && word_faults(roll, shard_count, &faults);
    wm_buffer_free(&faults.text);
    free(holders);
    return fits;
}

wm_status wm_call_roll(const wm_saved_result *saved, size_t count, wm_roll_call *roll,
                       wm_error *err)
{
    candidate *all = calloc(count, sizeof *all);
    if (!all)
        return wm_fail_memory(err);
    for (size_t i = 0; i < count; i++)
        all[i].file = &saved[i];
    qsort(all, count, sizeof *all, by_shard);
    const candidate *leader = find_leader(all, count);
    const bool fits = leader && sort_out(all, count, leader, roll);
    free(all);
    return fits ? WM_OK : wm_fail_memory(err);
}
