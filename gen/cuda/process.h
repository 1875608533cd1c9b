/* Runs a program in a workspace, without a shell, and keeps what it prints. */
#ifndef WM_GEN_CUDA_PROCESS_H
#define WM_GEN_CUDA_PROCESS_H

#include "base/vector.h"
#include "gen/cuda/workspace.h"

enum { WM_PROCESS_SECONDS = 600 };

/* A zeroed one is empty. Running out of memory is remembered, and reported by the run. */
typedef struct {
    WM_VECTOR(const char *) words; /* the first is the program's absolute path */
    bool failed;
    uint32_t seconds; /* its time limit, if not WM_PROCESS_SECONDS */
    bool succeeded;
    wm_buffer output, messages; /* standard output, and the start of standard error */
} wm_process;

#define WM_PROCESS_ADD(process, ...)                            \
    wm_process_add(process, (const char *const[]){__VA_ARGS__}, \
                   sizeof((const char *const[]){__VA_ARGS__}) / sizeof(const char *))
/* A word that is NULL stands for an allocation that failed. */
void wm_process_add(wm_process *process, const char *const *words, size_t count);

/* The program's own failure is no error: see `succeeded`. One that runs out of time, or prints more
 * than a PTX file may hold, is stopped with WM_ERR_INPUT. */
wm_status wm_process_run(wm_process *process, wm_workspace *space, wm_error *err);
void wm_process_free(wm_process *process);

#endif
