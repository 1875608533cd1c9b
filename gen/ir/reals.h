/* The operations on floats that take a mode, for one lane. */
#ifndef WM_GEN_IR_REALS_H
#define WM_GEN_IR_REALS_H

#include "gen/ir/ops.h"

uint64_t wm_real_rounded(wm_opcode op, wm_type type, uint32_t mode, uint64_t a, uint64_t b,
                         uint64_t c);
/* Floats saturate on their way to integers. */
uint64_t wm_real_convert(wm_type type, wm_type from, uint32_t mode, uint64_t bits);

#endif
