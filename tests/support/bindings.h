/* A kernel's arguments, bound but not run. */
#ifndef WM_TESTS_BINDINGS_H
#define WM_TESTS_BINDINGS_H

#include "gen/ptx/launch/binder.h"

typedef struct {
    wm_options *options;
    wm_ptx_code code;
    wm_ptx_kernel kernel;
    wm_data_files files;
    wm_random random;
    wm_ptx_request request;
    wm_binder binder;
    wm_error error; /* its status is WM_OK if all went well */
} bound_kernel;

/* Of a module's only kernel. `arguments` has the values of --arg, with semicolons between. */
bound_kernel *try_binding(const char *ptx, const char *arguments);
/* Leaves the test on failure. */
bound_kernel *binding_of(const char *ptx, const char *arguments);
void free_binding(bound_kernel *bound);
void expect_binding_error(const char *ptx, const char *arguments, const char *part);

/* `bytes` bytes from `offset` in parameter number `index`. */
uint64_t bound_bits(const bound_kernel *bound, uint32_t index, uint32_t offset, uint32_t bytes);
uint64_t contents_at(const wm_contents *contents, uint64_t offset, uint32_t bytes);

/* A kernel with one parameter, a pointer. */
#define ONE_POINTER_PTX                                                                       \
    ".version 8.0\n.target sm_90\n.address_size 64\n.entry k(.param .u64 p) { .reg .b64 %d; " \
    "ld.param.u64 %d, [p]; st.global.u32 [%d], 0; ret; }"

#endif
