/* IEEE half precision. */
#pragma once

#define __WM_H __half
#define __WM_H2 __half2
#define __WM_H_RAW __half_raw
#define __WM_H2_RAW __half2_raw
#define __WM_H_NAMED(before, after) before##half##after
#define __WM_H_FORMAT "f16"
#define __WM_H_ONE 0x3c00

static __WM_BOTH float __wm_widen_half(unsigned short bits)
{
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
    return value;
}

#include "warpmem/narrow_types.h"

#include "warpmem/narrow_arithmetic.h"

typedef __half half;
typedef __half2 half2;
typedef __half nv_half;
typedef __half2 nv_half2;

static __WM_BOTH __half2 __half2half2(__half a)
{
    return {a, a};
}
