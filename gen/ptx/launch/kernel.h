/* One kernel of a module, with all that its launches have in common. Threads may share it. */
#ifndef WM_GEN_PTX_LAUNCH_KERNEL_H
#define WM_GEN_PTX_LAUNCH_KERNEL_H

#include "gen/cuda/compile.h"
#include "gen/ptx/signature.h"

/* A PTX text, read or compiled. */
typedef struct {
    wm_span text;
    wm_ptx_module *module;
    const char *compiler; /* if we ran it, else NULL */
    const char *path;     /* if the text is a file's, else NULL */
} wm_ptx_code;

/* A zeroed one is empty. */
typedef struct {
    const wm_ptx_code *code; /* has to outlive it */
    wm_ptx_body *body;
    wm_ptx_signature signature;
    const char *name, *compiler;
    /* By variable of the body, so parameters come first: what --arg calls it, or NULL. */
    const char **names;
    wm_dim3 fixed_block; /* the only one that it can have, if any */
    uint32_t most_threads;
    bool reads_thread_index[3], reads_block_index[3];
    bool has_dynamic_shared, reads_shared_size;
    bool knows_shared; /* Triton's .json gave `shared_bytes` */
    uint32_t shared_bytes;
    uint32_t registers; /* an estimate, unless ptxas has given them */
    wm_ptxas_report ptxas;
    wm_arena arena;
} wm_ptx_kernel;

/* Leaves the registers unknown. Free the kernel also on failure. */
wm_status wm_ptx_kernel_make(const wm_ptx_code *code, const wm_ptx_function *entry,
                             wm_ptx_kernel *kernel, wm_error *err);
/* From ptxas, or else by estimate. */
wm_status wm_ptx_kernel_count_registers(wm_ptx_kernel *kernel, wm_error *err);
void wm_ptx_kernel_free(wm_ptx_kernel *kernel);

/* The variable that goes by `name`, which may be argN; or WM_NONE. */
uint32_t wm_ptx_kernel_find(const wm_ptx_kernel *kernel, const char *name);
/* Whether the variable holds one number, so that --set can give it. */
bool wm_ptx_kernel_is_scalar(const wm_ptx_kernel *kernel, uint32_t variable);

/* Takes the shared size and the compiler's version from the .json beside the PTX, if it is there.
 */
wm_status wm_triton_read_metadata(wm_ptx_kernel *kernel, wm_error *err);

#endif
