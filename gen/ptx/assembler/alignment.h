/* How many low bits of each register ptxas knows to be zero. */
#ifndef WM_GEN_PTX_ASSEMBLER_ALIGNMENT_H
#define WM_GEN_PTX_ASSEMBLER_ALIGNMENT_H

#include "gen/ptx/assembler/kinds.h"

/* One count for each register, or NULL if memory runs out. The caller frees it. */
uint8_t *wm_ptx_find_low_zeros(const wm_ptx_body *body);
uint32_t wm_ptx_low_zeros(const wm_ptx_body *body, const uint8_t *zeros,
                          const wm_ptx_operand *operand);

#endif
