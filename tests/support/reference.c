#include "tests/support/reference.h"

#include <stdlib.h>

#include "traces/walk.h"

enum { SECTOR = 32, LINE = 128, WORD = 4, BANKS = 32, L1_WAYS = 4, L2_WAYS = 8 };

static bool is_active(uint32_t mask, uint32_t lane)
{
    return mask >> lane & 1;
}

static void add_number(number_set *set, uint64_t number)
{
    for (uint32_t i = 0; i < set->count; i++)
        if (set->items[i] == number)
            return;
    set->items[set->count++] = number;
}

reference_request reference_request_of(const wm_site *site, const wm_event *event)
{
    reference_request request = {.site = *site, .mask = event->shape->mask};
    for (uint32_t lane = 0; lane < WM_WARP_LANES; lane++)
        request.addresses[lane] = event->address + event->shape->offsets[lane];
    return request;
}

/* Local memory interleaves the lanes' copies word by word. */
static uint64_t physical_byte(const reference_request *request, uint32_t lane, uint32_t byte)
{
    const uint64_t address = request->addresses[lane] + byte;
    if (request->site.space != WM_SPACE_LOCAL)
        return address;
    return address / WORD * LINE + (uint64_t)lane * WORD + address % WORD;
}

void reference_units(const reference_request *request, uint32_t mask, uint32_t bytes,
                     number_set *units)
{
    const uint32_t width = request->site.width;
    units->count = 0;
    for (uint32_t lane = 0; lane < WM_WARP_LANES; lane++) {
        if (!is_active(mask, lane))
            continue;
        /* No unit is smaller than a word, so every fourth byte and the last one find them all. */
        for (uint32_t byte = 0; byte < width; byte += WORD)
            add_number(units, physical_byte(request, lane, byte) / bytes);
        add_number(units, physical_byte(request, lane, width - 1) / bytes);
    }
}

static uint32_t count_units(const reference_request *request, uint32_t mask, uint32_t bytes)
{
    number_set units;
    reference_units(request, mask, bytes, &units);
    return units.count;
}

static bool lanes_take_turns(const reference_request *request)
{
    return request->site.op == WM_OP_ATOMIC && !(request->site.flags & WM_SITE_MERGES_LANES);
}

/* How many earlier lanes have this lane's address. */
static uint32_t round_of(const reference_request *request, uint32_t lane)
{
    uint32_t round = 0;
    for (uint32_t earlier = 0; earlier < lane; earlier++)
        round += is_active(request->mask, earlier) &&
                 request->addresses[earlier] == request->addresses[lane];
    return round;
}

static reference_cost cached_cost(const reference_request *request)
{
    const bool in_rounds = lanes_take_turns(request) && request->site.space != WM_SPACE_LOCAL;
    uint32_t rounds[WM_WARP_LANES] = {0};
    uint32_t lanes = 0;
    for (uint32_t lane = 0; lane < WM_WARP_LANES; lane++)
        if (is_active(request->mask, lane)) {
            rounds[in_rounds ? round_of(request, lane) : 0] |= 1U << lane;
            lanes++;
        }
    reference_cost cost = {.lines = count_units(request, request->mask, LINE)};
    for (uint32_t round = 0; round < WM_WARP_LANES && rounds[round]; round++)
        cost.transactions += count_units(request, rounds[round], SECTOR);
    cost.ideal = WM_MIN(cost.transactions, (lanes * request->site.width + SECTOR - 1) / SECTOR);
    return cost;
}

static bool is_paired(const reference_request *request, uint32_t distance)
{
    for (uint32_t lane = 0; lane < WM_WARP_LANES; lane++)
        if (is_active(request->mask, lane) && is_active(request->mask, lane ^ distance) &&
            request->addresses[lane] != request->addresses[lane ^ distance])
            return false;
    return request->site.op == WM_OP_LOAD;
}

static void count_words(const reference_request *request, uint32_t mask,
                        uint32_t words_in_bank[BANKS])
{
    number_set words;
    reference_units(request, mask, WORD, &words);
    for (uint32_t i = 0; i < words.count; i++)
        words_in_bank[words.items[i] % BANKS]++;
}

static uint32_t fullest_bank(const reference_request *request, uint32_t group)
{
    uint32_t words_in_bank[BANKS] = {0};
    if (lanes_take_turns(request))
        for (uint32_t lane = 0; lane < WM_WARP_LANES; lane++)
            count_words(request, group & 1U << lane, words_in_bank);
    else
        count_words(request, group, words_in_bank);
    uint32_t most = 0;
    for (uint32_t bank = 0; bank < BANKS; bank++)
        most = WM_MAX(most, words_in_bank[bank]);
    return most;
}

static reference_cost shared_cost(const reference_request *request)
{
    uint32_t size = WM_WARP_LANES;
    if (request->site.width > WORD)
        size =
            LINE / request->site.width * (is_paired(request, 1) || is_paired(request, 2) ? 2U : 1U);
    uint32_t groups[WM_WARP_LANES] = {0};
    for (uint32_t lane = 0; lane < WM_WARP_LANES; lane++)
        groups[lane / size] |= request->mask & 1U << lane;
    reference_cost cost = {0};
    for (uint32_t group = 0; group < WM_WARP_LANES; group++)
        if (groups[group]) {
            cost.transactions += fullest_bank(request, groups[group]);
            cost.ideal++;
        }
    return cost;
}

reference_cost reference_cost_of(const reference_request *request)
{
    if (request->site.space == WM_SPACE_SHARED)
        return shared_cost(request);
    if (request->site.space != WM_SPACE_CONSTANT)
        return cached_cost(request);
    reference_cost cost = {.ideal = 1};
    for (uint32_t lane = 0; lane < WM_WARP_LANES; lane++)
        cost.transactions += is_active(request->mask, lane) && round_of(request, lane) == 0;
    return cost;
}

typedef struct {
    uint64_t line, used_at;
    bool has_sector[LINE / SECTOR];
} way;

typedef struct {
    way *ways;
    uint32_t sets, ways_per_set;
    uint64_t clock;
} cache;

typedef struct {
    const wm_launch *launch;
    cache l1, l2;
    reference_totals *totals;
} replay;

static cache make_cache(uint32_t bytes, uint32_t ways)
{
    return (cache){calloc(bytes / LINE, sizeof(way)), bytes / LINE / ways, ways, 0};
}

/* Returns whether the sector was there. It is afterwards. */
static bool touch(cache *c, uint64_t sector)
{
    const uint64_t line = sector / (LINE / SECTOR);
    way *set = &c->ways[line % c->sets * c->ways_per_set];
    way *found = NULL;
    way *oldest = set;
    for (way *w = set; w < set + c->ways_per_set; w++) {
        if (w->used_at && w->line == line)
            found = w;
        if (w->used_at < oldest->used_at)
            oldest = w;
    }
    if (!found) {
        found = oldest;
        *found = (way){.line = line};
    }
    const bool hit = found->has_sector[sector % (LINE / SECTOR)];
    found->has_sector[sector % (LINE / SECTOR)] = true;
    found->used_at = ++c->clock;
    return hit;
}

static void replay_request(replay *r, const reference_request *request)
{
    r->totals->requests++;
    r->totals->transactions += reference_cost_of(request).transactions;
    if (request->site.space != WM_SPACE_GLOBAL)
        return;
    const bool is_load = request->site.op == WM_OP_LOAD;
    number_set sectors;
    reference_units(request, request->mask, SECTOR, &sectors);
    for (uint32_t i = 0; i < sectors.count; i++) {
        if (touch(&r->l1, sectors.items[i]) && is_load)
            r->totals->l1_hits++;
        else if (touch(&r->l2, sectors.items[i]) && is_load)
            r->totals->l2_hits++;
    }
}

static wm_status visit(void *context, uint64_t block, uint32_t warp, const wm_event *events,
                       uint32_t count, wm_error *err)
{
    (void)block, (void)warp, (void)err;
    replay *r = context;
    for (const wm_event *event = events; event < events + count; event++)
        if (event->shape) {
            const reference_request request =
                reference_request_of(&r->launch->sites.items[event->site], event);
            replay_request(r, &request);
        }
    return WM_OK;
}

wm_status reference_replay(const wm_kernel *kernel, uint32_t l1_bytes, uint32_t l2_bytes,
                           reference_totals *totals, wm_error *err)
{
    *totals = (reference_totals){0};
    replay r = {&kernel->launch, make_cache(l1_bytes, L1_WAYS), make_cache(l2_bytes, L2_WAYS),
                totals};
    const wm_status status =
        r.l1.ways && r.l2.ways ? wm_kernel_walk(kernel, visit, &r, err) : wm_fail_memory(err);
    free(r.l1.ways);
    free(r.l2.ways);
    return status;
}
