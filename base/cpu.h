/* Vector instructions are chosen at run time. Each choice gives the same results. */
#ifndef WM_BASE_CPU_H
#define WM_BASE_CPU_H

#include "base/common.h"

typedef enum { WM_ISA_PORTABLE, WM_ISA_AVX2 } wm_isa;

#if defined(__x86_64__)
#define WM_HAVE_AVX2 1
#define WM_TARGET_AVX2 __attribute__((target("avx2")))
#else
#define WM_HAVE_AVX2 0
#endif

static inline wm_isa wm_best_isa(void)
{
#if WM_HAVE_AVX2
    if (__builtin_cpu_supports("avx2"))
        return WM_ISA_AVX2;
#endif
    return WM_ISA_PORTABLE;
}

#endif
