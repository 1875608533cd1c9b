#include "analyzer/replay/l1.h"

/* A way's state is its valid sectors, and above them the ticket of its latest fill. */
enum { TICKET_SHIFT = 4, TICKET_MASK = (WM_STATE_SPARED - 1) >> TICKET_SHIFT, USUAL_WAYS = 4 };

/* Odd, so that the hand comes by every set, and long, so that it does not follow a walk through an
 * array. */
enum { HAND_STEP = 197 };

bool wm_l1_init(wm_l1 *l1, const wm_gpu *gpu, uint32_t sm)
{
    const uint32_t gpcs =
        WM_MAX((gpu->sms + gpu->sms_per_gpc / 2) / gpu->sms_per_gpc, gpu->l2_partitions);
    const uint32_t tags =
        (gpu->l1_kib == WM_GPU_AUTO ? gpu->unified_kib : gpu->l1_kib) * (1024 / WM_LINE_BYTES);
    const uint32_t ways = WM_MAX(WM_MIN(gpu->l1_ways, tags), 1);
    uint32_t sets = 1;
    while (sets * ways < tags)
        sets *= 2;
    l1->sm = (uint16_t)sm;
    /* Blocks go to both SMs of a TPC, and then to the next GPC. */
    l1->gpc = (uint8_t)(sm / 2 % gpcs);
    /* So that the zero ticket of a line that was never filled is long past. */
    l1->tickets.next = l1->tickets.first_open = 2 * WM_TICKETS;
    return wm_cache_init(&l1->cache, sets, ways);
}

void wm_l1_reset(wm_l1 *l1, const wm_gpu *gpu, uint32_t bytes)
{
    if (l1->free_lines != l1->lines)
        wm_cache_empty(&l1->cache);
    l1->lines = l1->free_lines = bytes / WM_LINE_BYTES;
    l1->is_plain = l1->cache.ways == USUAL_WAYS && gpu->l1_replacement == WM_REPLACE_LRU &&
                   gpu->l1_fetch_bytes == WM_SECTOR_BYTES;
}

void wm_l1_free(wm_l1 *l1)
{
    wm_cache_free(&l1->cache);
}

/* With no line left, a tag gets that of the oldest in another set. */
static WM_ALWAYS_INLINE void take_line(wm_l1 *l1, uint32_t ways)
{
    if (l1->free_lines) {
        l1->free_lines--;
        return;
    }
    for (;;) {
        l1->hand += HAND_STEP;
        uint32_t *set = wm_l1_set(&l1->cache, ways, l1->hand);
        const uint32_t way = wm_cache_oldest_with(set, ways, WM_ALL_SECTORS);
        if (way < ways) {
            wm_cache_drop(set, ways, way);
            __builtin_prefetch(wm_l1_set(&l1->cache, ways, l1->hand + HAND_STEP));
            return;
        }
    }
}

/* One request on its way through the tags. */
typedef struct {
    wm_l1 *l1;
    wm_l1_context *context;
    const wm_l1_access *access;
    uint32_t ways;
    bool is_plain;
    uint32_t bank_counts; /* a byte for each */
} lookup;

static WM_ALWAYS_INLINE uint32_t *set_of(lookup *l, uint64_t line)
{
    const uint32_t hash = wm_l1_hash_of(&l->context->hash, line);
    l->bank_counts += UINT32_C(1) << l->context->hash.bank_shift[hash & WM_L1_HASH_MASK];
    return wm_l1_set(&l->l1->cache, l->ways, hash);
}

static WM_ALWAYS_INLINE uint32_t tag_passes(const lookup *l)
{
    const uint32_t counts = l->bank_counts;
    if (l->access->cost->line_count == 1)
        return counts != 0;
    return WM_MAX(WM_MAX(counts & 0xff, counts >> 8 & 0xff),
                  WM_MAX(counts >> 16 & 0xff, counts >> 24));
}

/* The caller has to keep a state with some sector in it. */
static WM_ALWAYS_INLINE wm_claim claim_line(const lookup *l, uint32_t *set, uint64_t line)
{
    const uint8_t hint = l->access->site->hint;
    wm_claim claim = l->is_plain
                         ? wm_cache_claim(set, l->ways, wm_cache_tag_of(line))
                         : wm_cache_claim_by(set, l->ways, wm_cache_tag_of(line),
                                             (wm_replacement)l->context->gpu->l1_replacement,
                                             hint == WM_HINT_EVICT_FIRST, &l->l1->dice);
    if (!(claim.state & WM_ALL_SECTORS))
        take_line(l->l1, l->ways);
    claim.state = claim.fresh ? 0 : claim.state;
    if (!l->is_plain && hint == WM_HINT_EVICT_LAST) {
        claim.state |= WM_STATE_SPARED;
        l->l1->is_plain = false;
    }
    return claim;
}

static WM_ALWAYS_INLINE void show(const lookup *l, uint64_t line, uint32_t sectors, uint32_t missed,
                                  bool is_load)
{
    wm_lookup_watcher *watcher = l->access->watcher;
    if (!l->is_plain && watcher)
        watcher->see(watcher, l->l1->sm, line, sectors, missed, is_load);
}

/* The scheduler has asked for the first and last lines already. */
static WM_ALWAYS_INLINE void prefetch_inner_lines(const lookup *l)
{
    const wm_cost *cost = l->access->cost;
    for (uint32_t i = 1; i + 1 < cost->line_count; i++)
        wm_l1_prefetch(&l->l1->cache, &l->context->hash,
                       l->access->first_line + cost->lines[i].line);
}

/* The port takes a cycle for each flit that it sends, and for each two sectors that come back. */
static WM_ALWAYS_INLINE wm_packet_queue *send(const lookup *l, wm_packet_op op, uint64_t line,
                                              uint32_t sectors, uint32_t words)
{
    wm_l1 *l1 = l->l1;
    const wm_l1_access *access = l->access;
    const uint32_t half_cycles =
        op == WM_PACKET_READ || !words
            ? WM_MAX(wm_count_sectors(sectors), 2)
            : wm_write_half_flits(sectors, op == WM_PACKET_WRITE ? words : 0);
    const uint64_t start = WM_MAX(l1->port_free, 2 * access->clock);
    l1->port_free = start + half_cycles;
    const wm_sender sender = {
        (uint32_t)WM_MIN(WM_MAX(start / 2, access->time) - l->context->epoch_start, INT32_MAX),
        access->site_number,
        l1->sm,
        l1->tickets.next % WM_TICKETS,
        (uint8_t)op,
        access->launch,
        access->site->hint,
        l1->gpc};
    return wm_crossbar_send(&l->context->crossbar, sender, line, sectors, words);
}

static inline uint32_t state_of(const uint32_t *set, uint32_t ways, uint64_t line, uint32_t *way)
{
    *way = wm_find_way(set, ways, -1, wm_cache_tag_of(line));
    return *way < ways ? set[wm_padded_ways(ways) + *way] & WM_STATE_MASK : 0;
}

/* Returns the state that the line had. */
static WM_ALWAYS_INLINE uint32_t load_line(lookup *l, uint64_t line, uint32_t *sectors)
{
    uint32_t *set = set_of(l, line);
    uint32_t way = 0;
    if (!l->is_plain && l->access->site->hint == WM_HINT_NO_ALLOCATE)
        return state_of(set, l->ways, line, &way);
    const wm_claim claim = claim_line(l, set, line);
    if (!l->is_plain)
        *sectors = wm_sectors_fetched(*sectors, l->context->gpu->l1_fetch_bytes / WM_SECTOR_BYTES);
    const uint32_t filled = (l->l1->tickets.next & TICKET_MASK) << TICKET_SHIFT |
                            (claim.state & (WM_ALL_SECTORS | WM_STATE_SPARED)) | *sectors;
    wm_cache_keep(claim, *sectors & ~claim.state ? filled : claim.state);
    return claim.state;
}

/* Returns when the sectors that it found are there, marked open if any is still to come. */
static WM_ALWAYS_INLINE uint64_t load(lookup *l)
{
    const wm_l1_access *access = l->access;
    const wm_cost cost = *access->cost;
    wm_tickets *tickets = &l->l1->tickets;
    const uint32_t ticket = tickets->next;
    uint32_t youngest = WM_TICKETS; /* how many tickets ago a line that it hit was last filled */
    uint32_t missed = 0;
    prefetch_inner_lines(l);
    for (uint32_t i = 0; i < cost.line_count; i++) {
        const uint64_t line = access->first_line + cost.lines[i].line;
        const uint32_t wanted = cost.lines[i].sectors;
        uint32_t fetched = wanted;
        const uint32_t state = load_line(l, line, &fetched);
        show(l, line, wanted, wanted & ~state, true);
        if (wanted & state)
            youngest = WM_MIN(youngest, (ticket - (state >> TICKET_SHIFT)) & TICKET_MASK);
        if (wanted & ~state) {
            missed += wm_count_sectors(wanted & ~state);
            send(l, WM_PACKET_READ, line, fetched & ~state, 0);
        }
    }
    access->counts->l1_hits += cost.sectors - missed;
    uint64_t ready = 0;
    if (youngest && youngest < WM_TICKETS) {
        const uint32_t filler = (ticket - youngest) % WM_TICKETS;
        ready = tickets->ready[filler];
        tickets->follows[ticket % WM_TICKETS] = (uint16_t)filler;
    }
    return missed ? ready | WM_TICKET_OPEN : ready;
}

static void pass_through(const lookup *l)
{
    const wm_site *site = l->access->site;
    const wm_cost *cost = l->access->cost;
    wm_packet_op op = WM_PACKET_READ;
    uint32_t rounds = 0;
    if (site->op == WM_OP_ATOMIC) {
        uint32_t distinct = 0;
        for (uint32_t i = 0; i < cost->line_count; i++)
            distinct += wm_count_sectors(cost->lines[i].sectors);
        op = site->flags & WM_SITE_ON_FLOATS ? WM_PACKET_REAL_ATOMIC : WM_PACKET_ATOMIC;
        rounds = (cost->sectors + distinct / 2) / WM_MAX(distinct, 1);
    }
    for (const wm_line_use *use = cost->lines; use < cost->lines + cost->line_count; use++)
        send(l, op, l->access->first_line + use->line, use->sectors,
             rounds == 1 && !(use->words & (use->words - 1)) ? 0 : rounds);
}

static inline bool takes_plain_path(const wm_l1 *l1, const wm_l1_access *access)
{
    return l1->is_plain && access->site->hint <= WM_HINT_READ_ONLY && !access->watcher;
}

static inline bool goes_past(const wm_l1 *l1, const wm_site *site)
{
    return !l1->lines || site->hint == WM_HINT_BYPASS_L1 || wm_site_is_bulk(site);
}

uint32_t wm_l1_fetch(wm_l1 *l1, wm_l1_context *context, const wm_l1_access *access)
{
    const wm_site *site = access->site;
    const wm_gpu *gpu = context->gpu;
    wm_tickets *tickets = &l1->tickets;
    const uint32_t slot = tickets->next % WM_TICKETS;
    const bool is_cached = l1->lines && site->op != WM_OP_ATOMIC && !wm_site_is_bulk(site) &&
                           (gpu->l1_loads == WM_L1_LOADS_CACHED || site->space != WM_SPACE_GLOBAL ||
                            site->hint == WM_HINT_READ_ONLY);
    uint64_t ready = WM_TICKET_OPEN;
    uint32_t passes = 0;
    tickets->follows[slot] = (uint16_t)slot;
    access->counts->l1_lookups += is_cached ? access->cost->sectors : 0;
    if (is_cached && takes_plain_path(l1, access)) {
        lookup l = {l1, context, access, USUAL_WAYS, true, 0};
        ready = load(&l);
        passes = tag_passes(&l);
    } else {
        lookup l = {l1, context, access, l1->cache.ways, false, 0};
        if (is_cached && !goes_past(l1, site))
            ready = load(&l);
        else
            pass_through(&l);
        passes = tag_passes(&l);
    }
    tickets->ready[slot] =
        WM_MAX(ready, (access->time + gpu->l1_cycles) | (ready & WM_TICKET_OPEN));
    tickets->next++;
    return passes;
}

/* A line that is stored to waits a moment for more stores, and they leave as one. */
static WM_ALWAYS_INLINE void write_through(const lookup *l, uint64_t line, const wm_line_use *use)
{
    wm_l1_context *context = l->context;
    wm_open_store *open = &context->stores[line * WM_GOLDEN >> 58];
    const uint64_t time = l->access->time - l->l1->stalled;
    uint32_t sent = use->sectors;
    if (open->line == line && open->turn == context->turn && time < open->until) {
        wm_packet *packet = &open->queue->items[open->index];
        sent &= ~(uint32_t)packet->sectors;
        packet->sectors |= (uint8_t)sent;
        packet->words |= use->words;
        open->until = time + context->gpu->store_merge_cycles;
    } else {
        wm_packet_queue *queue = send(l, WM_PACKET_WRITE, line, sent, use->words);
        if (queue)
            *open = (wm_open_store){line, time + context->gpu->store_merge_cycles, queue,
                                    (uint32_t)queue->count - 1, context->turn};
    }
    l->access->counts->l2_write_sectors += wm_count_sectors(sent);
}

static WM_ALWAYS_INLINE void store_line(lookup *l, uint64_t line, uint32_t sectors, bool allocates)
{
    uint32_t *set = set_of(l, line);
    uint32_t way = 0;
    if (allocates) {
        const wm_claim claim = claim_line(l, set, line);
        wm_cache_keep(claim, claim.state | sectors);
    } else if (state_of(set, l->ways, line, &way) & WM_ALL_SECTORS) {
        wm_cache_drop(set, l->ways, way);
        l->l1->free_lines++;
    }
    show(l, line, sectors, allocates ? 0 : sectors, false);
}

static WM_ALWAYS_INLINE uint32_t store(lookup l, bool allocates)
{
    const wm_cost cost = *l.access->cost;
    prefetch_inner_lines(&l);
    for (const wm_line_use *use = cost.lines; use < cost.lines + cost.line_count; use++) {
        const uint64_t line = l.access->first_line + use->line;
        store_line(&l, line, use->sectors, allocates);
        write_through(&l, line, use);
    }
    return wm_site_is_bulk(l.access->site) ? 0 : tag_passes(&l);
}

uint32_t wm_l1_store(wm_l1 *l1, wm_l1_context *context, const wm_l1_access *access)
{
    const wm_site *site = access->site;
    const bool allocates =
        !goes_past(l1, site) && site->hint != WM_HINT_NO_ALLOCATE &&
        (context->gpu->l1_stores == WM_L1_STORES_ALLOCATE || site->space == WM_SPACE_LOCAL);
    return allocates && takes_plain_path(l1, access)
               ? store((lookup){l1, context, access, USUAL_WAYS, true, 0}, true)
               : store((lookup){l1, context, access, l1->cache.ways, false, 0}, allocates);
}
