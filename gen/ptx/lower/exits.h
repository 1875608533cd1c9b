/* The code on a loop's ways out. Lanes join where all of those ways meet, so what lies before that,
 * such as the store in `if (found) { store; break; }`, runs in each lap in which a lane leaves. If
 * the ways never meet, as with `return`, the assembler gathers the lanes first. */
#ifndef WM_GEN_PTX_LOWER_EXITS_H
#define WM_GEN_PTX_LOWER_EXITS_H

#include "gen/ptx/body.h"

/* For the loop from block `first` to block `last`: the block before which the lanes that stay in it
 * wait for those that leave. It is last + 1 if there is nothing to wait for. */
uint32_t wm_ptx_end_of_lap(const wm_ptx_body *body, uint32_t first, uint32_t last);

#endif
