/* The types that a number of an argument can have. A .b type takes integers of either sign. */
#ifndef WM_GEN_PTX_LAUNCH_SCALARS_H
#define WM_GEN_PTX_LAUNCH_SCALARS_H

#include "gen/launch/expression.h"
#include "gen/ptx/instr.h"

/* For "i32" or "float"; WM_PTX_NO_TYPE for a word that names none. */
wm_ptx_type wm_scalar_type(wm_span word);
/* The same for a declared type such as "const int *__restrict__", with just `stars` stars. */
wm_ptx_type wm_scalar_declared(const char *declaration, uint32_t stars);
const char *wm_scalar_name(wm_ptx_type type);
/* The type that holds an integer or a real in `bytes` bytes, if there is one. */
wm_ptx_type wm_scalar_of_size(uint64_t bytes, bool is_real);

/* A real is rounded to nearest. One for an integer is WM_ERR_USAGE, and a number that is too large
 * WM_ERR_LAUNCH. */
wm_status wm_scalar_encode(wm_ptx_type type, wm_number number, uint64_t *bits, wm_error *err);

#endif
