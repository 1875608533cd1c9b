/* A body's plain loads and stores, with what ptxas knows of where they go and what lies between. */
#ifndef WM_GEN_PTX_ASSEMBLER_ACCESSES_H
#define WM_GEN_PTX_ASSEMBLER_ACCESSES_H

#include "gen/ptx/assembler/terms.h"

typedef struct {
    const wm_ptx_instr *instr;
    uint32_t block;
    wm_ptx_sum address; /* with an offset of 0, it would be a multiple of `alignment` */
    uint32_t alignment;
    uint64_t manner; /* a hash of its space and cache hints */
    /* Two accesses have the same `contents` if nothing may have written to their space after the
     * first of them. Two stores have the same `run` if only stores like them lie between. */
    uint32_t contents, run;
    bool is_gone;
} wm_ptx_access;

typedef struct {
    WM_VECTOR(wm_ptx_access) list; /* in order */
    wm_ptx_subtree *tree;
    bool indexes_locals; /* some local address is not a constant, or leaves its space */
} wm_ptx_accesses;

/* False if memory runs out. Either way, they have to be freed. */
bool wm_ptx_find_accesses(const wm_ptx_body *body, wm_ptx_accesses *accesses);
void wm_ptx_accesses_free(wm_ptx_accesses *accesses);

#endif
