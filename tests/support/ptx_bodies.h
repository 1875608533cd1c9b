/* Bodies made from PTX text, for tests. */
#ifndef WM_TESTS_PTX_BODIES_H
#define WM_TESTS_PTX_BODIES_H

#include "gen/ptx/body.h"

#define PTX_REGISTERS                                                                 \
    ".reg .pred %p<100>; .reg .b16 %rs<100>; .reg .b32 %r<100>; .reg .b64 %rd<100>; " \
    ".reg .f32 %f<100>; .reg .f64 %fd<100>; "

/* The body of the first kernel of a module, which is called "test.ptx". Text without a .version
 * gets a header for sm_90 on its first line. NULL, with the error, if either step fails. */
wm_ptx_body *try_ptx_body(const char *text, wm_error *err);
/* The same, but it leaves the test if that fails. */
wm_ptx_body *make_ptx_body(const char *text);
/* Of a kernel `k` with these parameters, which may be "", and this code, which starts on line 1. It
 * has PTX_REGISTERS. */
wm_ptx_body *make_ptx_kernel(const char *parameters, const char *code);
/* Frees its module too. */
void free_ptx_body(wm_ptx_body *body);

/* In the order of the blocks, the `nth` (from 0) instruction whose mnemonic starts so; or NULL. */
const wm_ptx_instr *find_ptx_instr(const wm_ptx_body *body, const char *start, uint32_t nth);
uint32_t count_ptx_instrs(const wm_ptx_body *body, const char *start);

#endif
