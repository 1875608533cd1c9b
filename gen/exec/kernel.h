/* The executor: runs a program and serves its events. */
#ifndef WM_GEN_EXEC_KERNEL_H
#define WM_GEN_EXEC_KERNEL_H

#include "gen/ir/program.h"
#include "traces/source.h"

/* Warp instructions in one block, past which a loop is taken to be endless. */
#define WM_DEFAULT_MAX_INSTRUCTIONS UINT64_C(100000000)

/* Takes *program over, also on failure. `max_instructions` may be 0 for the default. */
wm_status wm_kernel_from_program(wm_program *program, uint64_t max_instructions, wm_kernel **kernel,
                                 wm_error *err);

#endif
