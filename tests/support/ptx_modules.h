/* Parsed PTX, for tests. Each of these leaves the test if parsing fails. */
#ifndef WM_TESTS_PTX_MODULES_H
#define WM_TESTS_PTX_MODULES_H

#include "gen/ptx/module.h"

/* It takes no line of its own. */
#define PTX_MODULE_HEADER ".version 8.0 .target sm_90 .address_size 64 "

wm_ptx_module *parse_ptx_text(const char *file, const char *text);
/* One of tests/hardware/kernels, such as "matmul.ptx". */
wm_ptx_module *parse_measured_ptx(const char *name);

#endif
