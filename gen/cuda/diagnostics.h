/* A compiler's messages, cut down to an error value. */
#ifndef WM_GEN_CUDA_DIAGNOSTICS_H
#define WM_GEN_CUDA_DIAGNOSTICS_H

#include "gen/cuda/unit.h"

/* Fills *err with the first errors of a compiler that failed. */
wm_status wm_cuda_complain(const wm_unit *unit, const wm_process *process, wm_error *err);

#endif
