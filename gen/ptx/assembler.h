/* What NVIDIA's assembler does to memory instructions that the PTX does not show. */
#ifndef WM_GEN_PTX_ASSEMBLER_H
#define WM_GEN_PTX_ASSEMBLER_H

#include "gen/ptx/body.h"

/* Places the variables, drops, narrows and merges accesses, flags the atomics that are
 * rewritten, and turns wmma.load and wmma.store into the plain accesses that they become. */
wm_status wm_ptx_assemble(wm_ptx_body *body, wm_error *err);

/* Registers a thread, from how many values are alive at once. For when ptxas is not there. */
wm_status wm_ptx_estimate_registers(const wm_ptx_body *body, uint32_t *registers, wm_error *err);

#endif
