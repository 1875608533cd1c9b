#include "analyzer/advice/global/sample.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "analyzer/cost.h"
#include "traces/walk.h"

enum { TURNS = 4, USUAL_REQUESTS = 8192, MOST_REQUESTS = 65536, MOST_PER_BLOCK = 64 };

typedef struct {
    uint64_t seen, kept, first, end;
    uint64_t block; /* that the next three are about */
    uint32_t kept_in_block;
    uint8_t turns[WM_BLOCK_WARPS];
    uint32_t site, declared, array;
} site_tally;

typedef struct {
    const wm_launch *launch;
    wm_global_sample *sample;
    site_tally *sites;
    uint32_t per_block;
} sampler;

static bool keep_request(sampler *s, uint64_t block, uint32_t warp, const wm_event *event)
{
    site_tally *tally = &s->sites[event->site];
    if (tally->block != block) {
        tally->block = block;
        tally->kept_in_block = 0;
        memset(tally->turns, 0, sizeof tally->turns);
    }
    const uint64_t span = wm_shape_extent(event->shape);
    tally->first = tally->seen++ ? WM_MIN(tally->first, event->address) : event->address;
    tally->end =
        WM_MAX(tally->end, event->address + span + s->launch->sites.items[event->site].width);
    if (tally->turns[warp] == TURNS || tally->kept_in_block == s->per_block ||
        s->sample->requests.count == MOST_REQUESTS)
        return true;
    tally->kept++;
    tally->kept_in_block++;
    return WM_PUSH(s->sample->requests, (wm_sampled_request){.base = event->address,
                                                             .block = block,
                                                             .site = event->site,
                                                             .warp = warp,
                                                             .turn = tally->turns[warp]++,
                                                             .shape = *event->shape});
}

static wm_status see_events(void *context, uint64_t block, uint32_t warp, const wm_event *events,
                            uint32_t count, wm_error *err)
{
    sampler *s = context;
    for (const wm_event *event = events; event < events + count; event++)
        if (event->shape && s->launch->sites.items[event->site].space == WM_SPACE_GLOBAL &&
            !keep_request(s, block, warp, event))
            return wm_fail_memory(err);
    return WM_OK;
}

static int compare_tallies(const void *left, const void *right)
{
    const site_tally *a = left, *b = right;
    if (a->declared != b->declared)
        return WM_COMPARE(a->declared, b->declared);
    return a->first != b->first ? WM_COMPARE(a->first, b->first) : WM_COMPARE(a->site, b->site);
}

static int compare_sites(const void *left, const void *right)
{
    return WM_COMPARE(((const site_tally *)left)->site, ((const site_tally *)right)->site);
}

static int compare_requests(const void *left, const void *right)
{
    const wm_sampled_request *a = left, *b = right;
    const uint64_t keys[][2] = {{a->array, b->array},
                                {a->site, b->site},
                                {a->block, b->block},
                                {a->warp, b->warp},
                                {a->turn, b->turn}};
    size_t i = 0;
    while (i + 1 < WM_ARRAY_LEN(keys) && keys[i][0] == keys[i][1])
        i++;
    return WM_COMPARE(keys[i][0], keys[i][1]);
}

static bool start_array(sampler *s, wm_arena *arena, const site_tally *tally)
{
    const wm_array *declared =
        tally->declared == WM_NONE ? NULL : &s->launch->arrays.items[tally->declared];
    const char *name = declared ? wm_arena_string(arena, declared->name)
                                : wm_arena_printf(arena, "the array at 0x%" PRIx64, tally->first);
    const bool is_word = name && *name && wm_identifier_length(wm_span_of(name)) == strlen(name);
    return name && WM_PUSH(s->sample->arrays, (wm_sampled_array){.declared = declared,
                                                                 .name = name,
                                                                 .identifier = is_word ? name : "a",
                                                                 .first = tally->first,
                                                                 .narrowest = WM_MAX_WIDTH});
}

static bool find_arrays(sampler *s, wm_arena *arena)
{
    const size_t count = s->launch->sites.count;
    wm_sampled_array *array = NULL;
    uint32_t declared = WM_NONE;
    qsort(s->sites, count, sizeof *s->sites, compare_tallies);
    for (site_tally *tally = s->sites; tally < s->sites + count; tally++) {
        if (!tally->seen)
            continue;
        if (!array || tally->declared != declared ||
            (declared == WM_NONE && tally->first > array->end)) {
            if (!start_array(s, arena, tally))
                return false;
            array = &s->sample->arrays.items[s->sample->arrays.count - 1];
        }
        const wm_site *site = &s->launch->sites.items[tally->site];
        declared = tally->declared;
        tally->array = (uint32_t)(s->sample->arrays.count - 1);
        array->end = WM_MAX(array->end, tally->end);
        array->narrowest = WM_MIN(array->narrowest, site->width);
        array->widest = WM_MAX(array->widest, site->width);
        array->is_written |= site->op != WM_OP_LOAD;
        array->is_fixed |= site->flags & WM_SITE_ASSUMES_ZEROS || wm_site_is_bulk(site);
    }
    qsort(s->sites, count, sizeof *s->sites, compare_sites);
    return true;
}

static void deal_requests(const sampler *s)
{
    wm_sampled_request *requests = s->sample->requests.items;
    const size_t count = s->sample->requests.count;
    for (size_t i = 0; i < count; i++) {
        const site_tally *tally = &s->sites[requests[i].site];
        requests[i].array = tally->array;
        requests[i].weight = (double)tally->seen / (double)tally->kept;
    }
    if (count)
        qsort(requests, count, sizeof *requests, compare_requests);
    for (size_t i = 0; i < count; i++) {
        wm_sampled_array *array = &s->sample->arrays.items[requests[i].array];
        if (!array->count++)
            array->requests = &requests[i];
    }
}

wm_status wm_sample_global(wm_search *search, wm_global_sample *sample, wm_error *err)
{
    const wm_launch *launch = &search->kernel->launch;
    const size_t count = launch->sites.count;
    *sample = (wm_global_sample){0};
    const size_t share = USUAL_REQUESTS / WM_SAMPLED_BLOCKS / WM_MAX(count, 1);
    sampler s = {launch, sample, calloc(count + 1, sizeof *s.sites),
                 (uint32_t)WM_MIN(WM_MAX(share, 2 * (size_t)TURNS), MOST_PER_BLOCK)};
    if (!s.sites)
        return wm_fail_memory(err);
    for (uint32_t i = 0; i < count; i++)
        s.sites[i] = (site_tally){.site = i, .declared = launch->sites.items[i].array};
    wm_status status = wm_kernel_walk_some(search->kernel, WM_SAMPLED_BLOCKS, see_events, &s, err);
    if (status == WM_OK && !find_arrays(&s, search->arena))
        status = wm_fail_memory(err);
    if (status == WM_OK)
        deal_requests(&s);
    free(s.sites);
    return status;
}

void wm_global_sample_free(wm_global_sample *sample)
{
    free(sample->requests.items);
    free(sample->arrays.items);
}
