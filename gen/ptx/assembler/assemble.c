#include "gen/ptx/assembler.h"
#include "gen/ptx/assembler/passes.h"

wm_status wm_ptx_assemble(wm_ptx_body *body, wm_error *err)
{
    (void)err;
    wm_ptx_place_variables(body);
    return WM_OK;
}
