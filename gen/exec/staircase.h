/* Compilers divide by a constant by multiplying, and keeping the product's upper bits. The lower
 * bits of a block's first product never recur. But as they grow, the threads' results go up one by
 * one: a staircase, whose few stairs can be remembered. */
#ifndef WM_GEN_EXEC_STAIRCASE_H
#define WM_GEN_EXEC_STAIRCASE_H

#include "base/vector.h"
#include "gen/exec/value.h"

typedef struct {
    uint64_t first, last; /* the lower bits for which it holds */
    wm_value rise;        /* of the threads' results over the base's */
} wm_stair;

/* For products of `spread` and `multiplier`, with the lower bits `mask`. */
typedef struct {
    const wm_spread *spread;
    uint64_t multiplier, mask;
    wm_type type;
} wm_staircase_key;

typedef struct {
    wm_staircase_key key;
    WM_VECTOR(wm_stair) stairs; /* those met so far, in order */
} wm_staircase;

/* A cache that forgets on a collision. A zeroed one is empty. */
typedef struct {
    wm_staircase *items;
} wm_staircases;

/* NULL if memory runs out. */
wm_staircase *wm_staircase_for(wm_staircases *all, wm_staircase_key key);
void wm_staircases_free(wm_staircases *all);

/* NULL if it has not been met. */
const wm_stair *wm_stair_find(const wm_staircase *staircase, uint64_t lower_bits);
/* Remembers the whole of a stair that was not found, if there is memory for it. */
void wm_stair_add(wm_staircase *staircase, uint32_t threads, uint64_t lower_bits, wm_value rise);

#endif
