/* Compiling CUDA source in tests. `compiler` is "nvcc" or "clang". */
#ifndef WM_TESTS_COMPILERS_H
#define WM_TESTS_COMPILERS_H

#include "gen/cuda/compile.h"

#define WORDS(...)                                  \
    ((wm_words){(const char *const[]){__VA_ARGS__}, \
                sizeof((const char *const[]){__VA_ARGS__}) / sizeof(const char *)})

/* Ends the program as skipped unless the compiler is installed. */
void need_compiler(const char *compiler);
/* For the H100. */
wm_cuda_request request_for(const char *compiler, const char *path);

/* These leave the test if the compilation fails, or if it does not. */
wm_buffer compiled(wm_cuda_request request);
wm_error compile_failure(wm_cuda_request request);

#endif
