/* Finding the compilers that are installed. */
#ifndef WM_GEN_CUDA_TOOLCHAIN_H
#define WM_GEN_CUDA_TOOLCHAIN_H

#include "gen/cuda/workspace.h"

typedef struct {
    const char *program; /* an absolute path */
    bool is_nvcc;
    uint32_t major, minor;
} wm_cuda_compiler;

/* A program of the CUDA toolkit, on PATH or else under CUDA_HOME or CUDA_PATH; or NULL. */
const char *wm_cuda_find_tool(wm_workspace *space, const char *name);
/* `wanted` is as in wm_cuda_request. */
wm_status wm_cuda_find_compiler(wm_workspace *space, const char *wanted, wm_cuda_compiler *compiler,
                                wm_error *err);

#endif
