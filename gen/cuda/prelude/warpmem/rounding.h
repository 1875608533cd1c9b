/* CUDA's own floating-point intrinsics: chosen rounding, conversions, and the fast approximations.
 */
#pragma once

/* nvcc calls a rounding mode `mode`, and PTX `way`. */
#define __WM_ROUNDED(mode, way, type, letter, suffix)                      \
    static __WM_DEVICE type __##letter##add_##mode(type a, type b)         \
    {                                                                      \
        return __nvvm_add_##way##_##letter(a, b);                          \
    }                                                                      \
    static __WM_DEVICE type __##letter##sub_##mode(type a, type b)         \
    {                                                                      \
        return __nvvm_add_##way##_##letter(a, -b);                         \
    }                                                                      \
    static __WM_DEVICE type __##letter##mul_##mode(type a, type b)         \
    {                                                                      \
        return __nvvm_mul_##way##_##letter(a, b);                          \
    }                                                                      \
    static __WM_DEVICE type __##letter##div_##mode(type a, type b)         \
    {                                                                      \
        return __nvvm_div_##way##_##letter(a, b);                          \
    }                                                                      \
    static __WM_DEVICE type __##letter##rcp_##mode(type a)                 \
    {                                                                      \
        return __nvvm_rcp_##way##_##letter(a);                             \
    }                                                                      \
    static __WM_DEVICE type __##letter##sqrt_##mode(type a)                \
    {                                                                      \
        return __nvvm_sqrt_##way##_##letter(a);                            \
    }                                                                      \
    static __WM_DEVICE type __fma##suffix##_##mode(type a, type b, type c) \
    {                                                                      \
        return __nvvm_fma_##way##_##letter(a, b, c);                       \
    }

#define __WM_CONVERT(name, to, from, result) \
    static __WM_DEVICE to name(from a)       \
    {                                        \
        return result;                       \
    }

/* nvcc spells an integer type `word`, and clang `letters`. */
#define __WM_CONVERT_INTEGER(mode, way, type, word, letters)                              \
    __WM_CONVERT(__float2##word##_##mode, type, float, __nvvm_f2##letters##_##way(a))     \
    __WM_CONVERT(__double2##word##_##mode, type, double, __nvvm_d2##letters##_##way(a))   \
    __WM_CONVERT(__##word##2##float_##mode, float, type, __nvvm_##letters##2##f_##way(a)) \
    __WM_CONVERT(__##word##2##double_##mode, double, type, __nvvm_##letters##2##d_##way(a))

#define __WM_ROUNDING(mode, way)                                  \
    __WM_ROUNDED(mode, way, float, f, f)                          \
    __WM_ROUNDED(mode, way, double, d, )                          \
    __WM_CONVERT_INTEGER(mode, way, int, int, i)                  \
    __WM_CONVERT_INTEGER(mode, way, unsigned, uint, ui)           \
    __WM_CONVERT_INTEGER(mode, way, long long, ll, ll)            \
    __WM_CONVERT_INTEGER(mode, way, unsigned long long, ull, ull) \
    __WM_CONVERT(__double2float_##mode, float, double, __nvvm_d2f_##way(a))

__WM_ROUNDING(rn, rn)
__WM_ROUNDING(rz, rz)
__WM_ROUNDING(rd, rm)
__WM_ROUNDING(ru, rp)

__WM_CONVERT(__float_as_int, int, float, __WM_AS(int, a))
__WM_CONVERT(__float_as_uint, unsigned, float, __WM_AS(unsigned, a))
__WM_CONVERT(__int_as_float, float, int, __WM_AS(float, a))
__WM_CONVERT(__uint_as_float, float, unsigned, __WM_AS(float, a))
__WM_CONVERT(__double_as_longlong, long long, double, __WM_AS(long long, a))
__WM_CONVERT(__longlong_as_double, double, long long, __WM_AS(double, a))
__WM_CONVERT(__double2loint, int, double, (int)__double_as_longlong(a))
__WM_CONVERT(__double2hiint, int, double, (int)(__double_as_longlong(a) >> 32))

static __WM_DEVICE double __hiloint2double(int high, int low)
{
    return __WM_AS(double, (__wm_u64)high << 32 | (unsigned)low);
}

__WM_CONVERT(__saturatef, float, float, __nvvm_saturate_f(a))
__WM_CONVERT(__frsqrt_rn, float, float, 1 / sqrt((double)a))

__WM_CONVERT(__expf, float, float, __nvvm_ex2_approx_f(a * 1.44269504f))
__WM_CONVERT(__exp10f, float, float, __nvvm_ex2_approx_f(a * 3.32192809f))
__WM_CONVERT(__log2f, float, float, __nvvm_lg2_approx_f(a))
__WM_CONVERT(__logf, float, float, __log2f(a) * 0.693147181f)
__WM_CONVERT(__log10f, float, float, __log2f(a) * 0.301029996f)
__WM_CONVERT(__sinf, float, float, __nvvm_sin_approx_f(a))
__WM_CONVERT(__cosf, float, float, __nvvm_cos_approx_f(a))
__WM_CONVERT(__tanf, float, float, __nvvm_div_approx_f(__sinf(a), __cosf(a)))

static __WM_DEVICE float __fdividef(float a, float b)
{
    return __nvvm_div_approx_f(a, b);
}
static __WM_DEVICE float fdividef(float a, float b)
{
    return a / b;
}
static __WM_DEVICE float __powf(float a, float b)
{
    return __nvvm_ex2_approx_f(b * __log2f(a));
}
static __WM_DEVICE void __sincosf(float a, float *sine, float *cosine)
{
    *sine = __sinf(a), *cosine = __cosf(a);
}
