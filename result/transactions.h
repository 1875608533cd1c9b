/* A request, transaction by transaction. The analyzer only counts them, as fast as it can; this
 * says which lanes each one serves, from nothing but what a saved result holds. */
#ifndef WM_RESULT_TRANSACTIONS_H
#define WM_RESULT_TRANSACTIONS_H

#include "result/request.h"

/* A transaction has a cell for each word of its line, or for each bank. */
enum { WM_CELLS = 32, WM_CELL_BYTES = 4, WM_CELL_ROW_BYTES = WM_CELLS * WM_CELL_BYTES };
enum { WM_SECTOR_CELLS = WM_SECTOR_BYTES / WM_CELL_BYTES };

typedef struct {
    uint32_t group; /* the lanes that are being served together */
    uint32_t turn;  /* an atomic's round; which operand, or which word of a split element */
    uint32_t lanes; /* those that it serves */
    /* Of its line, as wm_request_address counts; in local memory, with the threads' words
     * interleaved. In constant memory the address itself, and 0 for a wavefront. */
    uint64_t address;
    uint32_t sectors;         /* of the line, that it moves */
    uint32_t cells[WM_CELLS]; /* the lanes in each */
} wm_transaction;

typedef void wm_transaction_fn(void *context, const wm_transaction *transaction);

/* Returns how many there are. `visit` may be NULL. For an asynchronous copy, they are those that
 * this half would take alone. */
uint32_t wm_list_transactions(const wm_request *request, wm_transaction_fn *visit, void *context);

uint32_t wm_bank_count(const wm_request *request);
uint32_t wm_bank_bytes(const wm_request *request);
/* Whether a group is twice the usual size, because its lanes share addresses two by two. */
bool wm_loads_in_pairs(const wm_request *request);
/* The active lanes that start at the same address as `lane`. */
uint32_t wm_lanes_alike(const wm_request *request, uint32_t lane);

/* ---- For the files that list them ---- */

typedef struct {
    const wm_request *request;
    uint64_t addresses[WM_WARP_LANES];
    wm_transaction_fn *visit;
    void *context;
    uint32_t count;
} wm_lister;

void wm_list_one(wm_lister *lister, const wm_transaction *transaction);
/* Each serves one group, of which `lanes` are in this round. */
void wm_list_lines(wm_lister *lister, uint32_t group, uint32_t lanes, uint32_t round);
void wm_list_wavefronts(wm_lister *lister, uint32_t group);

#endif
