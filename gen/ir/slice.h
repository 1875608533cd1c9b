/* Finds what has to be computed: only what can reach an address or a branch. */
#ifndef WM_GEN_IR_SLICE_H
#define WM_GEN_IR_SLICE_H

#include "gen/ir/flow.h"

typedef struct {
    bool *needed;         /* by instruction */
    bool *memory_read;    /* by memory: its contents are needed */
    bool *memory_written; /* by memory: they are needed, and the kernel changes them */
} wm_slice;

bool wm_slice_find(const wm_program *program, const wm_flow *flow, wm_arena *arena,
                   wm_slice *slice);
/* The same, for a caller that has no use for the flow. */
bool wm_slice_find_anew(const wm_program *program, wm_arena *arena, wm_slice *slice);

/* Fails if the slice takes in an opaque value, or contents that nobody gives. */
wm_status wm_slice_refuse_guesses(const wm_program *program, const wm_slice *slice, wm_error *err);

#endif
