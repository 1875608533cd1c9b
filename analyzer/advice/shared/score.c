#include "analyzer/advice/shared/score.h"

#include <stdlib.h>

enum { MOST_RULED = 1024, MOST_BY_CHANCE = 256, LUCK_PERCENT = 5 };

static int by_hash(const void *left, const void *right)
{
    const wm_bank_request *a = ((const wm_weighed_request *)left)->request;
    const wm_bank_request *b = ((const wm_weighed_request *)right)->request;
    return a->hash != b->hash ? WM_COMPARE(a->hash, b->hash) : WM_COMPARE(a->site, b->site);
}

static int by_priority(const void *left, const void *right)
{
    const double a = ((const wm_weighed_request *)left)->priority;
    const double b = ((const wm_weighed_request *)right)->priority;
    return WM_COMPARE(b, a) ? WM_COMPARE(b, a) : by_hash(left, right);
}

static size_t merge_equals(wm_weighed_request *requests, size_t count)
{
    qsort(requests, count, sizeof *requests, by_hash);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept && requests[kept - 1].request->hash == requests[i].request->hash)
            requests[kept - 1].weight += requests[i].weight;
        else
            requests[kept++] = requests[i];
    }
    return kept;
}

/* Priority sampling: heavy requests all stay, and a few light ones stand for the rest. */
static size_t thin_out(wm_weighed_request *requests, size_t count, size_t most)
{
    for (size_t i = 0; i < count; i++) {
        const uint64_t draw = wm_hash_add(requests[i].request->hash, 1) >> 32;
        requests[i].priority = (double)requests[i].weight * 0x1p32 / (double)(draw + 1);
    }
    qsort(requests, count, sizeof *requests, by_priority);
    for (size_t i = 0; count > most && i < most; i++)
        requests[i].weight = WM_MAX(requests[i].weight, (uint64_t)requests[most].priority);
    return WM_MIN(count, most);
}

static void add_requests(wm_scorer *scorer, const wm_tile *tile, bool by_chance)
{
    wm_weighed_request *added = scorer->requests + scorer->count;
    size_t count = 0;
    for (size_t i = 0; i < tile->site_count; i++) {
        const wm_site_sample *site = tile->sites[i];
        if (site->is_by_chance != by_chance || site->site->flags & WM_SITE_ASSUMES_ZEROS)
            continue;
        scorer->luck += site->is_scattered ? site->removable * LUCK_PERCENT / 100 : 0;
        for (uint32_t slot = 0; slot < scorer->sample->slots; slot++)
            if (site->requests[slot])
                added[count++] =
                    (wm_weighed_request){site->requests[slot], site->requests[slot]->weight, 0};
    }
    scorer->count +=
        thin_out(added, merge_equals(added, count), by_chance ? MOST_BY_CHANCE : MOST_RULED);
}

bool wm_scorer_init(wm_scorer *scorer, wm_bank_sample *sample, const wm_tile *tile)
{
    *scorer =
        (wm_scorer){.sample = sample,
                    .requests = wm_arena_alloc(&sample->arena, tile->site_count * sample->slots,
                                               sizeof *scorer->requests)};
    if (!scorer->requests)
        return false;
    add_requests(scorer, tile, false);
    scorer->ruled_count = scorer->count;
    add_requests(scorer, tile, true);
    for (size_t i = 0; i < scorer->ruled_count; i++) {
        const wm_bank_request *request = scorer->requests[i].request;
        scorer->before += scorer->requests[i].weight * (request->wavefronts - request->least);
    }
    return true;
}

uint64_t wm_tile_score(const wm_scorer *scorer, const wm_tile_layout *layout, uint64_t limit)
{
    uint64_t score = 0;
    uint64_t chance_before = 0;
    uint64_t chance_after = 0;
    for (size_t i = 0; i < scorer->count && score <= limit; i++) {
        const wm_bank_request *request = scorer->requests[i].request;
        const uint64_t weight = scorer->requests[i].weight;
        const uint32_t wavefronts = wm_wavefronts_in_layout(scorer->sample, request, layout);
        if (i < scorer->ruled_count) {
            score += weight * (wavefronts - WM_MIN(wavefronts, request->least));
        } else {
            chance_before += weight * request->wavefronts;
            chance_after += weight * wavefronts;
        }
    }
    return score + (chance_after - WM_MIN(chance_after, chance_before));
}
