/* Zeros make a gather look perfect, so the sites that assumed zeros steer are marked. */
#ifndef WM_GEN_IR_ZEROS_H
#define WM_GEN_IR_ZEROS_H

#include "gen/ir/slice.h"

/* Sets WM_SITE_ASSUMES_ZEROS where a site's address comes from such contents, or a branch on them
 * decides which lanes get there, and notes whose contents those are. */
wm_status wm_mark_assumed_zeros(wm_program *program, const wm_slice *slice, wm_arena *arena,
                                wm_error *err);

#endif
