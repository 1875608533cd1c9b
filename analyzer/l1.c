#include "analyzer/l1.h"

/* A way's state is its valid sectors, and above them the ticket of its latest fill. */
enum { PLANE_STATE = WM_PLANE_FIRST_OWN, PLANES };
enum { ALL_SECTORS = 0xf, TICKET_SHIFT = 4 };

bool wm_l1_init(wm_l1 *l1, const wm_gpu *gpu, uint32_t bytes, uint32_t sm)
{
    l1->hit_cycles = gpu->l1_cycles;
    l1->sm = (uint16_t)sm;
    /* So that the zero ticket of a line that was never filled is long past. */
    l1->next_ticket = l1->first_open = 2 * WM_L1_TICKETS;
    return wm_cache_init(&l1->cache, bytes, gpu->l1_ways, PLANES);
}

void wm_l1_free(wm_l1 *l1)
{
    wm_cache_free(&l1->cache);
}

static inline uint32_t *claim(const wm_cache *cache, uint64_t line, uint32_t now)
{
    bool fresh = false;
    uint32_t *state = wm_cache_claim(cache, wm_cache_set(cache, wm_cache_set_of(cache, line)),
                                     wm_cache_tag_of(line), now, &fresh);
    if (fresh)
        *state = 0;
    return state;
}

static wm_l2_request request_for(const wm_l1 *l1, const wm_l1_access *access, wm_l2_op op)
{
    return (wm_l2_request){.time = (uint32_t)(access->time - access->epoch_start),
                           .site = access->site_number,
                           .sm = l1->sm,
                           .ticket = l1->next_ticket % WM_L1_TICKETS,
                           .op = (uint8_t)op};
}

/* Returns when the sectors that it found are there, marked open if any is still to come. */
static uint64_t load(wm_l1 *l1, wm_crossbar *crossbar, const wm_l1_access *access)
{
    const wm_cache cache = l1->cache;
    const wm_cost cost = *access->cost;
    const uint32_t ticket = l1->next_ticket;
    wm_l2_request request = request_for(l1, access, WM_L2_READ);
    uint32_t clock = l1->clock;
    uint32_t youngest = WM_L1_TICKETS; /* how many tickets ago a line that it hit was last filled */
    uint32_t missed = 0;
    for (uint32_t i = 0; i < cost.line_count; i++) {
        const uint64_t line = access->first_line + cost.lines[i].line;
        uint32_t *state = claim(&cache, line, ++clock);
        const uint32_t missing = cost.lines[i].sectors & ~*state;
        if (missing != cost.lines[i].sectors)
            youngest =
                WM_MIN(youngest, ((ticket << TICKET_SHIFT | ALL_SECTORS) - *state) >> TICKET_SHIFT);
        if (missing) {
            *state = ticket << TICKET_SHIFT | (*state & ALL_SECTORS) | missing;
            missed += wm_count_sectors(missing);
            request.sectors = (uint8_t)missing;
            wm_crossbar_send(crossbar, line, request);
        }
    }
    l1->clock = clock;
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
    wm_l2_request request = request_for(l1, access, op);
    for (uint32_t i = 0; i < access->cost->line_count; i++) {
        const wm_line_use *use = &access->cost->lines[i];
        request.sectors = (uint8_t)use->sectors;
        request.words = use->words;
        wm_crossbar_send(crossbar, access->first_line + use->line, request);
    }
}

uint32_t wm_l1_fetch(wm_l1 *l1, wm_crossbar *crossbar, const wm_l1_access *access)
{
    const uint32_t slot = l1->next_ticket % WM_L1_TICKETS;
    const bool atomic = access->site->op == WM_OP_ATOMIC;
    uint64_t ready = WM_TICKET_OPEN;
    l1->follows[slot] = (uint16_t)slot;
    if (!atomic)
        access->counts->l1_lookups += access->cost->transactions;
    if (atomic || access->site->hint == WM_HINT_BYPASS_L1)
        pass_through(l1, crossbar, access, atomic ? WM_L2_ATOMIC : WM_L2_READ);
    else
        ready = load(l1, crossbar, access);
    l1->ready[slot] = WM_MAX(ready, (access->time + l1->hit_cycles) | (ready & WM_TICKET_OPEN));
    return l1->next_ticket++;
}

void wm_l1_store(wm_l1 *l1, wm_crossbar *crossbar, const wm_l1_access *access)
{
    const wm_cache cache = l1->cache;
    const wm_cost cost = *access->cost;
    for (uint32_t i = 0; i < cost.line_count && access->site->hint != WM_HINT_BYPASS_L1; i++)
        *claim(&cache, access->first_line + cost.lines[i].line, ++l1->clock) |=
            cost.lines[i].sectors;
    access->counts->l2_write_sectors += cost.transactions;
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
