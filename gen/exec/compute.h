/* Value operations on whole blocks, by the cheapest means that gives the exact result. */
#ifndef WM_GEN_EXEC_COMPUTE_H
#define WM_GEN_EXEC_COMPUTE_H

#include "gen/exec/memo.h"

/* For operands of which at least one has a spread. The result is right in `warps` at least. It may
 * be in the pool's scratch, or be an operand. */
wm_value wm_compute(wm_computer *computer, const wm_operation *operation, uint32_t warps,
                    wm_memo_history *history);

/* Whether 0 <= value < limit is plain to see for the whole block. */
bool wm_value_is_below(wm_value value, wm_type type, uint64_t limit);

#endif
