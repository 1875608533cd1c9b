/* A site with more distinct requests than its table holds keeps those with the lowest hashes. That
 * is a fair sample of them, and each is counted from the first time that it comes. */
#include "analyzer/advice/shared/sample.h"

#include "traces/walk.h"

enum { ALL_SLOTS = 1 << 14, MOST_SLOTS = 512, LEAST_SLOTS = 2, PROBES = 8 };

typedef struct {
    wm_bank_sample *sample;
    wm_site_sample **of_site; /* for each of the launch's; NULL unless it is shared */
    /* Each warp's shared half of a copy, until its global half comes. It has no lanes otherwise. */
    wm_bank_request open[WM_BLOCK_WARPS];
} sampler;

static bool is_shared(const wm_site *site)
{
    return site->space == WM_SPACE_SHARED && site->op != WM_OP_BARRIER;
}

size_t wm_count_shared_sites(const wm_launch *launch)
{
    size_t count = 0;
    for (size_t i = 0; i < launch->sites.count; i++)
        count += is_shared(&launch->sites.items[i]);
    return count;
}

static wm_bank_request note_request(wm_site_sample *sampled, const wm_event *event)
{
    const wm_site *site = sampled->site;
    wm_bank_request request = {
        .mask = event->shape->mask, .site = event->site, .from_site = WM_NONE, .weight = 1};
    uint64_t hash =
        wm_hash_add(wm_hash_add(request.mask, (uint32_t)site->op << 8 | site->width), site->flags);
    WM_FOR_EACH_BIT (lane, request.mask) {
        request.addresses[lane] = event->address + event->shape->offsets[lane];
        sampled->end = WM_MAX(sampled->end, request.addresses[lane] + site->width);
        hash = wm_hash_add(hash, event->shape->offsets[lane]);
    }
    sampled->low = sampled->seen++ ? WM_MIN(sampled->low, event->address) : event->address;
    sampled->character += wm_hash_add(hash, site->location);
    request.hash = wm_hash_add(hash, event->address);
    return request;
}

static void add_global_half(wm_bank_request *request, const wm_event *event)
{
    request->from_site = event->site;
    request->from = wm_copy_half_of(event);
    request->hash = wm_hash_add(request->hash, event->address % WM_LINE_BYTES);
    WM_FOR_EACH_BIT (lane, event->shape->mask)
        request->hash = wm_hash_add(request->hash, event->shape->offsets[lane] + lane);
}

static bool keep(sampler *s, const wm_bank_request *request)
{
    wm_bank_request **table = s->of_site[request->site]->requests;
    wm_bank_request *highest = NULL;
    for (uint32_t probe = 0; probe < PROBES; probe++) {
        wm_bank_request **slot = &table[((request->hash >> 24) + probe) % s->sample->slots];
        if (!*slot) {
            *slot = wm_arena_copy(&s->sample->arena, request, 1, sizeof *request);
            return *slot != NULL;
        }
        if ((*slot)->hash == request->hash) {
            (*slot)->weight++;
            return true;
        }
        highest = !highest || (*slot)->hash > highest->hash ? *slot : highest;
    }
    if (request->hash < highest->hash)
        *highest = *request;
    return true;
}

static bool close_copy(sampler *s, wm_bank_request *open)
{
    const bool kept = !open->mask || keep(s, open);
    open->mask = 0;
    return kept;
}

static bool take_request(sampler *s, wm_bank_request *open, const wm_event *event)
{
    const wm_site *sites = s->sample->launch->sites.items;
    const bool is_async = sites[event->site].flags & WM_SITE_ASYNC;
    wm_site_sample *sampled = s->of_site[event->site];
    if (!sampled && is_async && open->mask && !(event->shape->mask & ~open->mask) &&
        wm_copy_halves_match(sites, open->site, event->site))
        add_global_half(open, event);
    if (is_async && !close_copy(s, open))
        return false;
    if (!sampled)
        return true;
    const wm_bank_request request = note_request(sampled, event);
    if (is_async)
        *open = request;
    return is_async || keep(s, &request);
}

static wm_status visit(void *context, uint64_t block, uint32_t warp, const wm_event *events,
                       uint32_t count, wm_error *err)
{
    (void)block;
    sampler *s = context;
    for (uint32_t i = 0; i < count; i++)
        if (events[i].shape && !take_request(s, &s->open[warp], &events[i]))
            return wm_fail_memory(err);
    return WM_OK;
}

static bool make_tables(sampler *s)
{
    wm_bank_sample *sample = s->sample;
    const wm_launch *launch = sample->launch;
    const size_t count = wm_count_shared_sites(launch);
    sample->slots = (uint32_t)WM_MAX(WM_MIN(ALL_SLOTS / (count + 1), MOST_SLOTS), LEAST_SLOTS);
    sample->sites = wm_arena_alloc(&sample->arena, count, sizeof *sample->sites);
    s->of_site = wm_arena_alloc(&sample->arena, launch->sites.count, sizeof(wm_site_sample *));
    wm_bank_request **slots =
        wm_arena_alloc(&sample->arena, count * sample->slots, sizeof(wm_bank_request *));
    if (!sample->sites || !s->of_site || !slots)
        return false;
    for (size_t i = 0; i < launch->sites.count; i++) {
        if (!is_shared(&launch->sites.items[i]))
            continue;
        s->of_site[i] = &sample->sites[sample->site_count++];
        *s->of_site[i] = (wm_site_sample){.site = &launch->sites.items[i], .requests = slots};
        slots += sample->slots;
    }
    return true;
}

wm_status wm_sample_banks(const wm_gpu *gpu, const wm_kernel *kernel, uint32_t blocks,
                          wm_bank_sample *sample, wm_error *err)
{
    *sample = (wm_bank_sample){.gpu = gpu, .launch = &kernel->launch};
    sampler s = {.sample = sample};
    if (!make_tables(&s))
        return wm_fail_memory(err);
    WM_TRY(wm_kernel_walk_some(kernel, blocks, visit, &s, err));
    for (uint32_t warp = 0; warp < WM_BLOCK_WARPS; warp++)
        if (!close_copy(&s, &s.open[warp]))
            return wm_fail_memory(err);
    for (size_t i = 0; i < sample->site_count; i++)
        wm_weigh_site(sample, &sample->sites[i]);
    return WM_OK;
}
