/* Carries an operation out on a block's threads, and remembers the results that may recur. */
#ifndef WM_GEN_EXEC_MEMO_H
#define WM_GEN_EXEC_MEMO_H

#include "gen/exec/staircase.h"
#include "gen/ir/arithmetic.h"

/* An operation and its operands. Unused ones are zero. */
typedef struct {
    uint8_t op, type, from;
    wm_value in[3];
} wm_operation;

/* Remembers operations on interned spreads. It only saves time: results do not depend on it. */
typedef struct {
    wm_spread_pool pool;
    struct wm_memo *memos;
    wm_staircases staircases;
} wm_computer;

/* How well remembering has served one instruction. Start it zeroed. */
typedef struct {
    uint32_t hits, misses;
} wm_memo_history;

/* Free the computer even on failure. */
bool wm_computer_init(wm_computer *computer, uint32_t threads, wm_isa isa);
void wm_computer_free(wm_computer *computer);

typedef struct {
    wm_computer *computer;
    wm_operation operation; /* compute.c's rules rewrite it */
    uint32_t warps;
    wm_memo_history *history;
} wm_computation;

/* Leaves the result in the pool's scratch. */
wm_value wm_compute_by_lanes(const wm_computation *c, uint32_t warps);
/* These two are for operands that are not private. */
wm_value wm_compute_by_memo(const wm_computation *c);
/* For an operation that drops the `mask` bits of a product, of an operand that does not wrap. */
wm_value wm_compute_by_staircase(const wm_computation *c, wm_integer_form form, uint64_t multiplier,
                                 uint64_t mask);

#endif
