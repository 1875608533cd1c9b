/* The registers that an instruction of a body reads and writes. */
#ifndef WM_GEN_PTX_USES_H
#define WM_GEN_PTX_USES_H

#include "gen/ptx/instr.h"

/* Each runs the next statement with `reg`, a const wm_ptx_operand *, at each register in turn, as
 * often as it is named. The guard is read, and so are results whose old values may last. `instr` is
 * evaluated more than once, and `break` works as usual. */
#define WM_PTX_FOR_EACH_READ(reg, instr) WM_PTX_FOR_EACH(reg, instr, wm_ptx_next_read)
#define WM_PTX_FOR_EACH_WRITE(reg, instr) WM_PTX_FOR_EACH(reg, instr, wm_ptx_next_write)

/* NOLINTBEGIN(bugprone-macro-parentheses): `reg` is a name that is being declared */
#define WM_PTX_FOR_EACH(reg, instr, next)                                    \
    for (wm_ptx_cursor reg##_at = {0}; !reg##_at.done; reg##_at.done = true) \
        for (const wm_ptx_operand *reg = next(instr, &reg##_at); reg; reg = next(instr, &reg##_at))
/* NOLINTEND(bugprone-macro-parentheses) */

/* Whether it also reads its results: it has a guard, or adds to them as wgmma does. */
bool wm_ptx_reads_results(const wm_ptx_instr *instr);

/* In a body, operands nest no deeper than the vector in [texture, {x, y}]. */
typedef struct {
    uint32_t operand, item, part;
    bool started, done;
} wm_ptx_cursor;

/* NULL after the last. */
const wm_ptx_operand *wm_ptx_next_read(const wm_ptx_instr *instr, wm_ptx_cursor *at);
const wm_ptx_operand *wm_ptx_next_write(const wm_ptx_instr *instr, wm_ptx_cursor *at);

#endif
