/* Compiles and parses a CUDA file once for each set of macros. Threads may share the collection. */
#ifndef WM_API_COMPILATIONS_H
#define WM_API_COMPILATIONS_H

#include <pthread.h>

#include "gen/cuda/compile.h"
#include "gen/ptx/launch/kernel.h"

typedef struct {
    pthread_mutex_t lock; /* initialize it, and zero the rest */
    struct wm_compilation *newest;
} wm_compilations;

/* Requests are told apart by their path, macros and instance. The code lasts as long as `all`. */
wm_status wm_compilations_get(wm_compilations *all, const wm_cuda_request *request,
                              const wm_ptx_code **code, wm_error *err);
void wm_compilations_free(wm_compilations *all);

#endif
