/* The passes of wm_ptx_assemble. docs/assembler.md has the rules that they follow. */
#ifndef WM_GEN_PTX_ASSEMBLER_PASSES_H
#define WM_GEN_PTX_ASSEMBLER_PASSES_H

#include "gen/ptx/body.h"

void wm_ptx_place_variables(wm_ptx_body *body);

#endif
