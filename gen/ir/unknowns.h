/* Follows values that nobody knows, which come from OPAQUE instructions and from contents that were
 * not given, so that a launch fails only if one really reaches an address or a branch.
 *
 * The slice alone would refuse too much: it cannot tell the indices in a shared array from the
 * floats beside them. So each value that may be unknown gets a second one, its *doubt*, and each
 * such memory a second memory. A doubt is zero, or the number of its cause in every byte. */
#ifndef WM_GEN_IR_UNKNOWNS_H
#define WM_GEN_IR_UNKNOWNS_H

#include "gen/ir/slice.h"

/* Rewrites the program. Afterwards its slice has nothing to refuse. */
wm_status wm_program_track_unknowns(wm_program *program, wm_error *err);

/* What the parts of that share. */
typedef struct {
    wm_program *program;
    wm_slice slice;
    const bool *doubtful; /* by thing, as in reach.h */
    wm_arena arena;
} wm_unknowns;

/* harmless.c: a branch on a doubtful value that skips nothing but arithmetic, as in tanhf, is taken
 * both ways. Brings the slice up to date. */
wm_status wm_flatten_harmless_branches(wm_unknowns *unknowns, wm_error *err);
/* doubts.c */
wm_status wm_add_doubts(wm_unknowns *unknowns, wm_error *err);

#endif
