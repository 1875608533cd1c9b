#include "analyzer/l1.h"

/* A way's state is its valid sectors, and above them the ticket of its latest fill. */
enum { TICKET_SHIFT = 4, USUAL_WAYS = 4 };

bool wm_l1_init(wm_l1 *l1, const wm_gpu *gpu, uint32_t bytes, uint32_t sm)
{
    l1->hit_cycles = gpu->l1_cycles;
    l1->sm = (uint16_t)sm;
    /* So that the zero ticket of a line that was never filled is long past. */
    l1->next_ticket = l1->first_open = 2 * WM_L1_TICKETS;
    return wm_cache_init(&l1->cache, bytes, gpu->l1_ways);
}

void wm_l1_free(wm_l1 *l1)
{
    wm_cache_free(&l1->cache);
}

static WM_ALWAYS_INLINE wm_claim claim_line(const wm_cache *cache, uint32_t ways, uint64_t line)
{
    wm_claim claim = wm_cache_claim(wm_cache_set(cache, ways, wm_cache_set_of(cache, line)), ways,
                                    wm_cache_tag_of(line));
    claim.state = claim.fresh ? 0 : claim.state;
    return claim;
}

/* The scheduler has asked for the first and last lines already. */
static WM_ALWAYS_INLINE void prefetch_inner_lines(const wm_l1 *l1, const wm_l1_access *access)
{
    for (uint32_t i = 1; i + 1 < access->cost->line_count; i++)
        wm_cache_prefetch(&l1->cache, access->first_line + access->cost->lines[i].line);
}

static inline wm_l2_sender sender_of(const wm_l1 *l1, const wm_l1_access *access, wm_l2_op op)
{
    return (wm_l2_sender){(uint32_t)(access->time - access->epoch_start), access->site_number,
                          l1->sm, l1->next_ticket % WM_L1_TICKETS, op};
}

/* Returns when the sectors that it found are there, marked open if any is still to come. */
static WM_ALWAYS_INLINE uint64_t load(wm_l1 *l1, uint32_t ways, wm_crossbar *crossbar,
                                      const wm_l1_access *access)
{
    const wm_cache cache = l1->cache;
    const wm_cost cost = *access->cost;
    const uint32_t ticket = l1->next_ticket;

    uint32_t youngest = WM_L1_TICKETS; /* how many tickets ago a line that it hit was last filled */
    uint32_t missed = 0;
    prefetch_inner_lines(l1, access);
    for (uint32_t i = 0; i < cost.line_count; i++) {
        const uint64_t line = access->first_line + cost.lines[i].line;
        const wm_claim claim = claim_line(&cache, ways, line);
        const uint32_t missing = cost.lines[i].sectors & ~claim.state;
        const uint32_t age =
            (ticket - (claim.state >> TICKET_SHIFT)) & WM_STATE_MASK >> TICKET_SHIFT;
        if (missing != cost.lines[i].sectors)
            youngest = WM_MIN(youngest, age);
        wm_cache_keep(claim, ways,
                      missing ? ticket << TICKET_SHIFT | (claim.state & WM_ALL_SECTORS) | missing
                              : claim.state);
        if (missing) {
            missed += wm_count_sectors(missing);
            const wm_l2_sender sender = sender_of(l1, access, WM_L2_READ);
            wm_crossbar_send(crossbar, wm_crossbar_queues(crossbar, sender.time), sender, line,
                             missing, 0);
        }
    }
    access->counts->l1_hits += cost.transactions - missed;
    uint64_t ready = 0;
    if (youngest && youngest < WM_L1_TICKETS) {
        const uint32_t filler = (ticket - youngest) % WM_L1_TICKETS;
        ready = l1->ready[filler];
        l1->follows[ticket % WM_L1_TICKETS] = (uint16_t)filler;
    }
    return missed ? ready | WM_TICKET_OPEN : ready;
}

static void pass_through(const wm_l1 *l1, wm_crossbar *crossbar, const wm_l1_access *access,
                         wm_l2_op op)
{
    const wm_l2_sender sender = sender_of(l1, access, op);
    const wm_cost cost = *access->cost;
    const uint64_t first_line = access->first_line;
    wm_l2_queue *queues = wm_crossbar_queues(crossbar, sender.time);
    for (const wm_line_use *use = cost.lines; use < cost.lines + cost.line_count; use++)
        wm_crossbar_send(crossbar, queues, sender, first_line + use->line, use->sectors,
                         op == WM_L2_WRITE ? use->words : 0);
}

uint32_t wm_l1_fetch(wm_l1 *l1, wm_crossbar *crossbar, const wm_l1_access *access)
{
    const uint32_t slot = l1->next_ticket % WM_L1_TICKETS;
    const bool atomic = access->site->op == WM_OP_ATOMIC;
    const bool looks_up = !atomic && !wm_site_is_bulk(access->site);
    uint64_t ready = WM_TICKET_OPEN;
    l1->follows[slot] = (uint16_t)slot;
    if (looks_up)
        access->counts->l1_lookups += access->cost->transactions;
    if (!looks_up || access->site->hint == WM_HINT_BYPASS_L1)
        pass_through(l1, crossbar, access, atomic ? WM_L2_ATOMIC : WM_L2_READ);
    else if (l1->cache.ways == USUAL_WAYS)
        ready = load(l1, USUAL_WAYS, crossbar, access);
    else
        ready = load(l1, l1->cache.ways, crossbar, access);
    l1->ready[slot] = WM_MAX(ready, (access->time + l1->hit_cycles) | (ready & WM_TICKET_OPEN));
    return l1->next_ticket++;
}

static WM_ALWAYS_INLINE void allocate(wm_l1 *l1, uint32_t ways, const wm_l1_access *access)
{
    const wm_cache cache = l1->cache;
    const wm_cost cost = *access->cost;
    prefetch_inner_lines(l1, access);
    for (uint32_t i = 0; i < cost.line_count; i++) {
        const wm_claim claim = claim_line(&cache, ways, access->first_line + cost.lines[i].line);
        wm_cache_keep(claim, ways, claim.state | cost.lines[i].sectors);
    }
}

void wm_l1_store(wm_l1 *l1, wm_crossbar *crossbar, const wm_l1_access *access)
{
    const bool stays = access->site->hint != WM_HINT_BYPASS_L1 && !wm_site_is_bulk(access->site);
    if (stays && l1->cache.ways == USUAL_WAYS)
        allocate(l1, USUAL_WAYS, access);
    else if (stays)
        allocate(l1, l1->cache.ways, access);
    access->counts->l2_write_sectors += access->cost->transactions;
    pass_through(l1, crossbar, access, WM_L2_WRITE);
}

void wm_l1_close_tickets(wm_l1 *l1)
{
    for (; l1->first_open != l1->next_ticket; l1->first_open++) {
        const uint32_t slot = l1->first_open % WM_L1_TICKETS;
        l1->ready[slot] &= ~WM_TICKET_OPEN;
        l1->ready[slot] = WM_MAX(l1->ready[slot], l1->ready[l1->follows[slot]] & ~WM_TICKET_OPEN);
    }
}
