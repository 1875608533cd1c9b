/* One SM's L1. It allocates 128-byte lines and fills them by sector. A sector that is still on its
 * way counts as a hit, but its reader waits for it. Stores go through to L2 and stay readable. */
#ifndef WM_ANALYZER_L1_H
#define WM_ANALYZER_L1_H

#include "analyzer/cost.h"
#include "analyzer/crossbar.h"
#include "result/counters.h"

/* Each load gets a ticket, which says when its data is there. One older than the latest
 * WM_L1_TICKETS is taken to be done; the pipe lets fewer than that through in an epoch. */
enum { WM_L1_TICKETS = 1024 };
#define WM_TICKET_OPEN (UINT64_C(1) << 63) /* L2 has yet to answer */

typedef struct {
    wm_cache cache;
    uint32_t hit_cycles;
    uint32_t next_ticket;
    uint32_t first_open; /* the first ticket of this epoch */
    uint16_t sm;
    uint64_t ready[WM_L1_TICKETS];
    uint16_t follows[WM_L1_TICKETS]; /* an open ticket that is bringing some of its sectors */
} wm_l1;

typedef struct {
    const wm_site *site;
    uint32_t site_number;
    const wm_cost *cost;
    uint64_t first_line;
    uint64_t time, epoch_start;
    wm_site_counts *counts;
} wm_l1_access;

bool wm_l1_init(wm_l1 *l1, const wm_gpu *gpu, uint32_t bytes, uint32_t sm);
void wm_l1_free(wm_l1 *l1);

/* Loads and atomics. Returns the ticket. */
uint32_t wm_l1_fetch(wm_l1 *l1, wm_crossbar *crossbar, const wm_l1_access *access);
void wm_l1_store(wm_l1 *l1, wm_crossbar *crossbar, const wm_l1_access *access);

static inline void wm_l1_take_answer(wm_l1 *l1, uint32_t ticket, uint64_t time)
{
    l1->ready[ticket] = WM_MAX(l1->ready[ticket], time | WM_TICKET_OPEN);
}

/* Call it once all of the last epoch's answers are in. */
void wm_l1_close_tickets(wm_l1 *l1);

/* The low 16 bits of a ticket are enough to ask with. */
static inline uint64_t wm_l1_ready_time(const wm_l1 *l1, uint16_t ticket)
{
    return (uint16_t)(l1->next_ticket - ticket - 1) >= WM_L1_TICKETS
               ? 0
               : l1->ready[ticket % WM_L1_TICKETS];
}

#endif
