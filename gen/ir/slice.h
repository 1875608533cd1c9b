/* Finds what has to be computed: only what can reach an address or a branch. */
#ifndef WM_GEN_IR_SLICE_H
#define WM_GEN_IR_SLICE_H

#include "gen/ir/flow.h"

typedef struct {
    bool *needed;        /* by instruction */
    bool *array_read;    /* by array: its contents are needed */
    bool *array_written; /* by array: they are needed, and the kernel changes them */
} wm_slice;

/* Fails if that takes in an opaque value, or contents that nobody gives. */
wm_status wm_slice_find(const wm_program *program, const wm_flow *flow, wm_arena *arena,
                        wm_slice *slice, wm_error *err);

#endif
