/* bfloat16: the upper half of a float. */
#pragma once

#include <cuda_fp16.h>

#define __WM_H __nv_bfloat16
#define __WM_H2 __nv_bfloat162
#define __WM_H_RAW __nv_bfloat16_raw
#define __WM_H2_RAW __nv_bfloat162_raw
#define __WM_H_NAMED(before, after) before##bfloat16##after
#define __WM_H_FORMAT "bf16"
#define __WM_H_ONE 0x3f80

static __WM_BOTH float __wm_widen_bfloat16(unsigned short bits)
{
    return __WM_AS(float, (unsigned)bits << 16);
}

#include "warpmem/narrow_types.h"

#include "warpmem/narrow_arithmetic.h"

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

static __WM_BOTH __nv_bfloat162 __bfloat162bfloat162(__nv_bfloat16 a)
{
    return {a, a};
}
