/* One translation unit, laid out in a workspace.
 *
 * nvcc hands its arguments to a shell and splits them at commas, so nothing that the user wrote
 * goes on a command line. The compiler is given a file of ours, which makes the definitions and
 * includes the source, and it reaches the user's folders through links with plain names. */
#ifndef WM_GEN_CUDA_UNIT_H
#define WM_GEN_CUDA_UNIT_H

#include "gen/cuda/compile.h"
#include "gen/cuda/process.h"
#include "gen/cuda/toolchain.h"

#define WM_UNIT_MAIN "warpmem-main.cu"
#define WM_UNIT_PRELUDE "warpmem-prelude"

typedef struct {
    const char *name;  /* in the workspace; a folder's ends in a slash */
    const char *shown; /* what the user calls it; likewise, or empty for the current folder */
} wm_unit_link;

typedef struct {
    const wm_cuda_request *request;
    wm_workspace space;
    wm_cuda_compiler compiler;
    const char *source; /* as the main file includes it */
    bool is_renamed;    /* the source has a link of its own, and is not seen in its folder */
    WM_VECTOR(wm_unit_link) links; /* the source's folder, then each folder of headers */
    const char *target;            /* "sm_90a" */
    const char *ptx_feature;       /* "+ptx70", for clang */
} wm_unit;

/* Close it also after a failure. */
wm_status wm_unit_open(wm_unit *unit, const wm_cuda_request *request, wm_error *err);
void wm_unit_close(wm_unit *unit);

/* Writes the main file. `definition`, if not NULL, comes after the request's own. */
wm_status wm_unit_write_main(wm_unit *unit, const char *definition, wm_error *err);
/* Starts a command that has the compiler read the main file. */
void wm_unit_command(wm_unit *unit, wm_process *process);
/* Runs it. The compiler's complaint becomes the error. */
wm_status wm_unit_run(wm_unit *unit, wm_process *process, wm_error *err);

/* Appends a path or a message of the compiler's, with the user's names in place of the links. */
void wm_unit_restore_names(const wm_unit *unit, wm_span text, wm_buffer *restored);
/* Whether a path of the compiler's leads through one of the links. */
bool wm_unit_is_users(wm_span path);

/* What differs between the compilers: choosing the target, the options, and making the PTX. */
wm_status wm_nvcc_prepare(wm_unit *unit, wm_error *err);
void wm_nvcc_options(wm_unit *unit, wm_process *process);
wm_status wm_nvcc_compile(wm_unit *unit, wm_buffer *ptx, wm_error *err);
wm_status wm_clang_prepare(wm_unit *unit, wm_error *err);
void wm_clang_options(wm_unit *unit, wm_process *process);
wm_status wm_clang_compile(wm_unit *unit, wm_buffer *ptx, wm_error *err);

#endif
