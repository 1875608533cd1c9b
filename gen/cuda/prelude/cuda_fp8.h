/* 8-bit floats. Their conversions are sm_89's instructions, whatever the target. */
#pragma once

#include <cuda_bf16.h>

typedef unsigned char __nv_fp8_storage_t;

#define __WM_FP8(type, format)                                                                \
    struct type {                                                                             \
        __nv_fp8_storage_t __x;                                                               \
        type() = default;                                                                     \
        __WM_BOTH explicit type(float value)                                                  \
        {                                                                                     \
            unsigned short pair;                                                              \
            asm("cvt.rn.satfinite." format "x2.f32 %0, %1, %1;" : "=h"(pair) : "f"(value));   \
            __x = pair;                                                                       \
        }                                                                                     \
        __WM_BOTH explicit operator __half() const                                            \
        {                                                                                     \
            unsigned pair;                                                                    \
            asm("cvt.rn.f16x2." format "x2 %0, %1;" : "=r"(pair) : "h"((unsigned short)__x)); \
            return __ushort_as_half(pair);                                                    \
        }                                                                                     \
        __WM_BOTH explicit operator float() const                                             \
        {                                                                                     \
            return operator __half();                                                         \
        }                                                                                     \
    };

__WM_FP8(__nv_fp8_e4m3, "e4m3")
__WM_FP8(__nv_fp8_e5m2, "e5m2")
