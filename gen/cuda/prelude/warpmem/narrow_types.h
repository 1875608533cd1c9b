/* A 16-bit float, a pair of them, and their conversions. Included once for each format, which the
 * macros that start with __WM_H describe. */

struct __WM_H_RAW {
    unsigned short x;
};
struct __align__(4) __WM_H2_RAW
{
    unsigned short x, y;
};

struct __WM_H {
    unsigned short __x;
    __WM_H() = default;
    __WM_BOTH constexpr __WM_H(__WM_H_RAW raw) : __x(raw.x)
    {
    }
    template <class _T, class = __wm_if_number<_T>> __WM_BOTH __WM_H(_T value)
    {
        asm("cvt.rn." __WM_H_FORMAT ".f32 %0, %1;" : "=h"(__x) : "f"((float)value));
    }
    __WM_BOTH operator float() const
    {
        return __WM_H_NAMED(__wm_widen_, )(__x);
    }
    __WM_BOTH operator float() const volatile
    {
        return __WM_H_NAMED(__wm_widen_, )(__x);
    }
    __WM_BOTH operator __WM_H_RAW() const
    {
        return {__x};
    }
};

struct __align__(4) __WM_H2
{
    __WM_H x, y;
    __WM_H2() = default;
    __WM_BOTH constexpr __WM_H2(__WM_H x, __WM_H y) : x(x), y(y)
    {
    }
    __WM_BOTH constexpr __WM_H2(__WM_H2_RAW raw) : x(__WM_H_RAW{raw.x}), y(__WM_H_RAW{raw.y})
    {
    }
    __WM_BOTH operator __WM_H2_RAW() const
    {
        return {x.__x, y.__x};
    }
};

/* The function's name has the format's in the middle. */
#define __WM_NARROW(type, before, after, parameters, ...)        \
    static __WM_BOTH type __WM_H_NAMED(before, after) parameters \
    {                                                            \
        return __VA_ARGS__;                                      \
    }

__WM_NARROW(__WM_H, __float2, , (float a), a)
__WM_NARROW(__WM_H, __float2, _rn, (float a), a)
__WM_NARROW(__WM_H, __double2, , (double a), a)
__WM_NARROW(__WM_H, __int2, _rn, (int a), a)
__WM_NARROW(__WM_H, __uint2, _rn, (unsigned a), a)
__WM_NARROW(__WM_H, __short2, _rn, (short a), a)
__WM_NARROW(__WM_H, __ushort2, _rn, (unsigned short a), a)
__WM_NARROW(__WM_H, __short_as_, , (short a), __WM_AS(__WM_H, a))
__WM_NARROW(__WM_H, __ushort_as_, , (unsigned short a), __WM_AS(__WM_H, a))
__WM_NARROW(__WM_H, __low2, , (__WM_H2 a), a.x)
__WM_NARROW(__WM_H, __high2, , (__WM_H2 a), a.y)
__WM_NARROW(float, __, 2float, (__WM_H a), a)
__WM_NARROW(int, __, 2int_rn, (__WM_H a), __float2int_rn(a))
__WM_NARROW(int, __, 2int_rz, (__WM_H a), __float2int_rz(a))
__WM_NARROW(short, __, _as_short, (__WM_H a), a.__x)
__WM_NARROW(unsigned short, __, _as_ushort, (__WM_H a), a.__x)
__WM_NARROW(float2, __, 22float2, (__WM_H2 a), {a.x, a.y})
__WM_NARROW(__WM_H2, make_, 2, (__WM_H a, __WM_H b), {a, b})
__WM_NARROW(__WM_H2, __halves2, 2, (__WM_H a, __WM_H b), {a, b})
__WM_NARROW(__WM_H2, __floats2, 2_rn, (float a, float b), {a, b})
__WM_NARROW(__WM_H2, __float2, 2_rn, (float a), {a, a})
__WM_NARROW(__WM_H2, __float22, 2_rn, (float2 a), {a.x, a.y})
__WM_NARROW(__WM_H2, __low2, 2, (__WM_H2 a), {a.x, a.x})
__WM_NARROW(__WM_H2, __high2, 2, (__WM_H2 a), {a.y, a.y})
__WM_NARROW(__WM_H2, __lows2, 2, (__WM_H2 a, __WM_H2 b), {a.x, b.x})
__WM_NARROW(__WM_H2, __highs2, 2, (__WM_H2 a, __WM_H2 b), {a.y, b.y})

static __WM_BOTH float __low2float(__WM_H2 a)
{
    return a.x;
}
static __WM_BOTH float __high2float(__WM_H2 a)
{
    return a.y;
}
static __WM_BOTH __WM_H2 __lowhigh2highlow(__WM_H2 a)
{
    return {a.y, a.x};
}
