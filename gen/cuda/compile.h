/* CUDA source to PTX, through nvcc or clang; and registers from ptxas. No shell is involved. */
#ifndef WM_GEN_CUDA_COMPILE_H
#define WM_GEN_CUDA_COMPILE_H

#include "base/buffer.h"
#include "base/error.h"
#include "base/text.h"

typedef struct {
    const char *const *items;
    size_t count;
} wm_words;

typedef struct {
    const char *path;
    const char *compiler;  /* "nvcc", "clang" or a path to either; NULL for the best installed */
    wm_words defines;      /* "NAME" or "NAME=VALUE" */
    wm_words includes;     /* folders */
    const char *standard;  /* "c++17", or NULL */
    uint32_t architecture; /* 90 for sm_90; the compiler's nearest is taken */
    const char *instance;  /* a template kernel to instantiate, such as "gemm<64, 8>"; or NULL */
} wm_cuda_request;

typedef struct {
    wm_buffer ptx;     /* with line information; free it also on failure */
    char compiler[64]; /* "nvcc 13.0" or "clang 14.0" */
} wm_cuda_output;

/* Whether the start of a file, named `path`, is CUDA source rather than a pattern. */
bool wm_cuda_sniff(const char *path, wm_span head);

/* Threads may call these at once. The compiler's complaint is WM_ERR_INPUT. */
wm_status wm_cuda_compile(const wm_cuda_request *request, wm_cuda_output *output, wm_error *err);

/* Fails with WM_ERR_USAGE if defining the macro `name` to be `value` could change nothing, because
 * the source defines it again. Otherwise *is_used says whether the source uses it. */
wm_status wm_cuda_check_macro(const wm_cuda_request *request, const char *name, const char *value,
                              bool *is_used, wm_error *err);

typedef struct {
    uint32_t registers;   /* 0 if ptxas is not installed, or does not take this PTX */
    uint32_t spill_bytes; /* a thread's stores and loads of spilled registers */
    char complaint[160];  /* its first error, if it ran and failed */
} wm_ptxas_report;

/* `kernel` is a mangled name, and `target` as in the PTX's .target. */
wm_status wm_ptxas_ask(wm_span ptx, const char *target, const char *kernel, wm_ptxas_report *report,
                       wm_error *err);

#endif
