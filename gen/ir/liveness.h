/* Which registers a thread may still read from the start of each basic block. While some threads
 * wait there, the others must not overwrite their lanes of those registers. All the rest can be
 * written whole, which keeps them in their cheap symbolic form. */
#ifndef WM_GEN_IR_LIVENESS_H
#define WM_GEN_IR_LIVENESS_H

#include "gen/ir/slice.h"

typedef struct {
    uint32_t *bit_of; /* by register; WM_NONE for one that never outlives a basic block */
    uint64_t *sets; /* `words` for each block; NULL if too large, and then the next field serves */
    uint32_t *last_block; /* by bit: no thread that is past this block reads it again */
    uint32_t words;
} wm_liveness;

bool wm_liveness_find(const wm_program *program, const wm_flow *flow, const wm_slice *slice,
                      wm_arena *arena, wm_liveness *liveness);

static inline bool wm_is_live(const wm_liveness *liveness, uint32_t block, uint32_t bit)
{
    return liveness->sets
               ? liveness->sets[(size_t)block * liveness->words + bit / 64] >> (bit % 64) & 1
               : block <= liveness->last_block[bit];
}

#endif
