/* The functions of <math.h> whose results are exact. */
#pragma once

template <class _T> struct __wm_is_number {
    static constexpr bool value = __is_arithmetic(_T);
};
template <class _T, class _Result = double>
using __wm_if_number = typename __wm_if<__wm_is_number<_T>::value, _Result>::type;

/* Each function has a form for float, one for double, the C name with an f, one for any other
 * numbers, and a place in std. `_T` is the type that `result` is worked out in. */
#define __WM_OF_REAL(name, for_float, for_double, result)                            \
    static __WM_DEVICE for_float name(float x)                                       \
    {                                                                                \
        typedef float _T;                                                            \
        return result;                                                               \
    }                                                                                \
    static __WM_DEVICE for_double name(double x)                                     \
    {                                                                                \
        typedef double _T;                                                           \
        return result;                                                               \
    }                                                                                \
    static __WM_DEVICE for_float name##f(float x)                                    \
    {                                                                                \
        return name(x);                                                              \
    }                                                                                \
    template <class _T> static __WM_DEVICE __wm_if_number<_T, for_double> name(_T x) \
    {                                                                                \
        return name((double)x);                                                      \
    }                                                                                \
    namespace std                                                                    \
    {                                                                                \
    using ::name;                                                                    \
    }

#define __WM_REAL_1(name, result) __WM_OF_REAL(name, float, double, result)

#define __WM_REAL_2(name, result)                                              \
    template <class _T> static __WM_DEVICE _T __wm_##name(_T x, _T y)          \
    {                                                                          \
        return result;                                                         \
    }                                                                          \
    static __WM_DEVICE float name##f(float x, float y)                         \
    {                                                                          \
        return __wm_##name(x, y);                                              \
    }                                                                          \
    static __WM_DEVICE float name(float x, float y)                            \
    {                                                                          \
        return __wm_##name(x, y);                                              \
    }                                                                          \
    static __WM_DEVICE double name(double x, double y)                         \
    {                                                                          \
        return __wm_##name(x, y);                                              \
    }                                                                          \
    template <class _T, class _U>                                              \
    static __WM_DEVICE __wm_if_number<_T, __wm_if_number<_U>> name(_T x, _U y) \
    {                                                                          \
        return __wm_##name<double>(x, y);                                      \
    }                                                                          \
    namespace std                                                              \
    {                                                                          \
    using ::name;                                                              \
    }

/* The float or the double form of one of clang's built-in functions. */
#define __WM_BUILTIN(name, ...) \
    (_T)(sizeof(_T) == 4 ? __builtin_##name##f(__VA_ARGS__) : __builtin_##name(__VA_ARGS__))

__WM_REAL_1(fabs, __WM_BUILTIN(fabs, x))
__WM_REAL_1(floor, __WM_BUILTIN(floor, x))
__WM_REAL_1(ceil, __WM_BUILTIN(ceil, x))
__WM_REAL_1(trunc, __WM_BUILTIN(trunc, x))
__WM_REAL_1(rint, __WM_BUILTIN(rint, x))
__WM_REAL_1(nearbyint, rint(x))
__WM_REAL_1(round, __WM_BUILTIN(round, x))
__WM_OF_REAL(lrint, long, long, rint(x))
__WM_OF_REAL(llrint, long long, long long, rint(x))
__WM_OF_REAL(lround, long, long, round(x))
__WM_OF_REAL(llround, long long, long long, round(x))
__WM_REAL_1(sqrt, (_T)(sizeof(_T) == 4 ? __nvvm_sqrt_rn_f(x) : __nvvm_sqrt_rn_d(x)))
__WM_OF_REAL(isnan, bool, bool, x != x)
__WM_OF_REAL(isinf, bool, bool, fabs(x) == (_T)__builtin_inf())
__WM_OF_REAL(isfinite, bool, bool, fabs(x) < (_T)__builtin_inf())
__WM_OF_REAL(signbit, bool, bool, __WM_AS(__wm_bits<sizeof(_T)>, x) >> (8 * sizeof(_T) - 1))
__WM_REAL_2(fmin, __WM_BUILTIN(fmin, x, y))
__WM_REAL_2(fmax, __WM_BUILTIN(fmax, x, y))
__WM_REAL_2(copysign, __WM_BUILTIN(copysign, x, y))
__WM_REAL_2(fdim, x <= y ? 0 : x - y)

static __WM_DEVICE float fmaf(float x, float y, float z)
{
    return __builtin_fmaf(x, y, z);
}
static __WM_DEVICE float fma(float x, float y, float z)
{
    return __builtin_fmaf(x, y, z);
}
static __WM_DEVICE double fma(double x, double y, double z)
{
    return __builtin_fma(x, y, z);
}
static __WM_DEVICE float abs(float x)
{
    return fabs(x);
}
static __WM_DEVICE double abs(double x)
{
    return fabs(x);
}
static __WM_DEVICE float nanf(const char *)
{
    return __builtin_nanf("");
}
static __WM_DEVICE double nan(const char *)
{
    return __builtin_nan("");
}

/* Exact while the quotient fits the type's digits. One that was rounded up leaves the wrong sign.
 */
template <class _T> static __WM_DEVICE _T __wm_modulus(_T x, _T y)
{
    const _T rest = x < y ? x : fma(-trunc(x / y), y, x);
    return rest < 0 ? rest + y : rest;
}
__WM_REAL_2(fmod, copysign(__wm_modulus(fabs(x), fabs(y)), x))
__WM_REAL_2(remainder, fma(-rint(x / y), y, x))

/* In three steps, so that no factor leaves the range of doubles. */
static __WM_DEVICE double ldexp(double x, int power)
{
    power = max(min(power, 3000), -3000);
    const double third = __WM_AS(double, (long long)(power / 3 + 1023) << 52);
    return x * __WM_AS(double, (long long)(power % 3 + 1023) << 52) * third * third * third;
}

static __WM_DEVICE float ldexp(float x, int power)
{
    power = max(min(power, 300), -300);
    const float third = __WM_AS(float, (power / 3 + 127) << 23);
    return x * __WM_AS(float, (power % 3 + 127) << 23) * third * third * third;
}

template <class _T> static __WM_DEVICE _T __wm_frexp(_T x, int *power)
{
    constexpr int digits = sizeof(_T) == 4 ? 23 : 52, bias = sizeof(_T) == 4 ? 126 : 1022;
    typedef __wm_bits<sizeof(_T)> bits;
    const bool is_tiny = __WM_AS(bits, fabs(x)) >> digits == 0, is_plain = x != 0 && isfinite(x);
    const bits normal = __WM_AS(bits, fabs(is_tiny ? x * (_T)0x1p64 : x));
    const bits fraction = (normal & (((bits)1 << digits) - 1)) | (bits)bias << digits;
    *power = is_plain ? (int)(normal >> digits) - bias - (is_tiny ? 64 : 0) : 0;
    return is_plain ? copysign(__WM_AS(_T, fraction), x) : x;
}

#define __WM_REAL_WITH(name, second, result)                   \
    static __WM_DEVICE float name##f(float x, second(float) y) \
    {                                                          \
        return result;                                         \
    }                                                          \
    static __WM_DEVICE float name(float x, second(float) y)    \
    {                                                          \
        return result;                                         \
    }                                                          \
    static __WM_DEVICE double name(double x, second(double) y) \
    {                                                          \
        return result;                                         \
    }                                                          \
    namespace std                                              \
    {                                                          \
    using ::name;                                              \
    }
#define __WM_POWER(type) int
#define __WM_POINTER_TO_POWER(type) int *
#define __WM_POINTER(type) type *

__WM_REAL_WITH(scalbn, __WM_POWER, ldexp(x, y))
__WM_REAL_WITH(frexp, __WM_POINTER_TO_POWER, __wm_frexp(x, y))
__WM_REAL_WITH(modf, __WM_POINTER, x - (*y = trunc(x)))
static __WM_DEVICE float ldexpf(float x, int power)
{
    return ldexp(x, power);
}

namespace std
{
using ::abs;
using ::fma;
using ::ldexp;
} // namespace std

#define __WM_REAL_MIN_MAX(result, left, right, suffix) \
    static __WM_BOTH result min(left a, right b)       \
    {                                                  \
        return __builtin_fmin##suffix(a, b);           \
    }                                                  \
    static __WM_BOTH result max(left a, right b)       \
    {                                                  \
        return __builtin_fmax##suffix(a, b);           \
    }

__WM_REAL_MIN_MAX(float, float, float, f)
__WM_REAL_MIN_MAX(double, double, double, )
__WM_REAL_MIN_MAX(double, float, double, )
__WM_REAL_MIN_MAX(double, double, float, )
