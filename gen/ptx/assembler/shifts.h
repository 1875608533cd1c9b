/* Follows a value back through the moves and the additions of constants that made it. */
#ifndef WM_GEN_PTX_ASSEMBLER_SHIFTS_H
#define WM_GEN_PTX_ASSEMBLER_SHIFTS_H

#include "gen/ptx/assembler/kinds.h"

/* In its low 32 bits, the value is `shift` plus what `base` held when `reader` read it. */
typedef struct {
    const wm_ptx_instr *reader;
    const wm_ptx_operand *base;
    uint64_t shift;
} wm_ptx_shifted;

wm_ptx_shifted wm_ptx_trace_source(const wm_ptx_body *body, const wm_ptx_instr *instr,
                                   uint32_t operand);
/* Without a base if the instruction is of another kind. */
wm_ptx_shifted wm_ptx_trace_result(const wm_ptx_body *body, const wm_ptx_instr *instr);

#endif
