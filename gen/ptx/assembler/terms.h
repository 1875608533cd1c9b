/* Writes each integer as a term plus a constant, so that two addresses can be seen to lie a fixed
 * distance apart. Equal terms have equal values. */
#ifndef WM_GEN_PTX_ASSEMBLER_TERMS_H
#define WM_GEN_PTX_ASSEMBLER_TERMS_H

#include "gen/ptx/assembler/alignment.h"
#include "gen/ptx/assembler/memo.h"

enum { WM_PTX_ZERO_TERM, WM_PTX_SHARED_TERM /* where shared memory starts */ };

typedef struct {
    uint32_t term;
    uint64_t offset;
} wm_ptx_sum;

/* ptxas knows a term's alignment only through the first register that holds it. */
typedef struct {
    bool is_held;
    uint8_t zeros; /* of the term plus `origin` */
    uint64_t origin;
    uint32_t variable; /* whose address it is, or WM_NONE */
    /* An access in `proof_block` would fault unless there were this many zeros. */
    uint8_t proved_zeros;
    uint32_t proof_block;
} wm_ptx_term;

/* Follows the instructions of a body, in order. */
typedef struct {
    const wm_ptx_body *body;
    const wm_ptx_subtree *tree;
    uint32_t block, latest_loop; /* the caller keeps these up */
    uint8_t *zeros;
    struct wm_ptx_held *held;
    WM_VECTOR(wm_ptx_term) terms;
    wm_ptx_memo memo;
    bool failed;
} wm_ptx_numbering;

/* Needs `body` and `tree` set, and the rest zero. False if memory runs out. */
bool wm_ptx_numbering_start(wm_ptx_numbering *n);
/* Returns false if memory has run out at any time. */
bool wm_ptx_numbering_free(wm_ptx_numbering *n);

void wm_ptx_number_results(wm_ptx_numbering *n, const wm_ptx_instr *instr);
wm_ptx_sum wm_ptx_number_address(wm_ptx_numbering *n, const wm_ptx_operand *address);

#endif
