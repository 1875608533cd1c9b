/* What a kernel's name and its source tell about its parameters. Each of these fills in the names,
 * types and fields that it knows, and returns false only without memory. */
#ifndef WM_GEN_PTX_SIGNATURE_DECLARED_H
#define WM_GEN_PTX_SIGNATURE_DECLARED_H

#include "gen/ptx/signature/reads.h"

/* These return false if memory runs out, and fill *failure if a source file cannot be read. */

/* cuda.c */
bool wm_ptx_declared_in_cuda(const wm_ptx_body *body, wm_ptx_parameter *parameters, wm_arena *arena,
                             wm_error *failure);
/* triton.c, once it is known which parameters are used */
bool wm_ptx_declared_in_triton(const wm_ptx_body *body, const wm_ptx_reads *reads,
                               wm_ptx_parameter *parameters, wm_arena *arena, wm_error *failure);

#endif
