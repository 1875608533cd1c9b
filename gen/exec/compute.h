/* Value operations on whole blocks, by the cheapest means that gives the exact result. */
#ifndef WM_GEN_EXEC_COMPUTE_H
#define WM_GEN_EXEC_COMPUTE_H

#include "gen/exec/staircase.h"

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

/* For operands of which at least one has a spread. The result is right in `warps` at least. It may
 * be in the pool's scratch, or be an operand. */
wm_value wm_compute(wm_computer *computer, const wm_operation *operation, uint32_t warps,
                    wm_memo_history *history);

/* Whether 0 <= value < limit is plain to see for the whole block. */
bool wm_value_is_below(wm_value value, wm_type type, uint64_t limit);

#endif
