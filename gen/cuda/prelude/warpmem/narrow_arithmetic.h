/* Arithmetic on the types of narrow_types.h. It ends the format's description. */

static __WM_BOTH __WM_H __hfma(__WM_H a, __WM_H b, __WM_H c)
{
    asm("fma.rn." __WM_H_FORMAT " %0, %0, %1, %2;" : "+h"(a.__x) : "h"(b.__x), "h"(c.__x));
    return a;
}

static __WM_BOTH __WM_H2 __hfma2(__WM_H2 a, __WM_H2 b, __WM_H2 c)
{
    unsigned bits = __WM_AS(unsigned, a);
    asm("fma.rn." __WM_H_FORMAT "x2 %0, %0, %1, %2;"
        : "+r"(bits)
        : "r"(__WM_AS(unsigned, b)), "r"(__WM_AS(unsigned, c)));
    return __WM_AS(__WM_H2, bits);
}

/* Before sm_90, bfloat16 has no instruction but fma. Multiplying by 1 or adding -0 is exact. */
#define __WM_NARROW_BITS(type, bits) __WM_AS(type, (__wm_bits<sizeof(type)>)((bits)*0x10001u))
#define __WM_NARROW_OPERATOR(type, name, sign, result)                \
    static __WM_BOTH type name(type a, type b)                        \
    {                                                                 \
        return result;                                                \
    }                                                                 \
    static __WM_BOTH type operator sign(const type &a, const type &b) \
    {                                                                 \
        return name(a, b);                                            \
    }                                                                 \
    static __WM_BOTH type &operator sign##=(type &a, const type &b)   \
    {                                                                 \
        return a = name(a, b);                                        \
    }

#define __WM_NARROW_ARITHMETIC(type, two)                                                         \
    __WM_NARROW_OPERATOR(type, __hadd##two, +,                                                    \
                         __hfma##two(a, __WM_NARROW_BITS(type, __WM_H_ONE), b))                   \
    __WM_NARROW_OPERATOR(type, __hsub##two, -,                                                    \
                         __hfma##two(b, __WM_NARROW_BITS(type, __WM_H_ONE | 0x8000), a))          \
    __WM_NARROW_OPERATOR(type, __hmul##two, *, __hfma##two(a, b, __WM_NARROW_BITS(type, 0x8000))) \
    static __WM_BOTH type __hneg##two(type a)                                                     \
    {                                                                                             \
        return __hmul##two(a, __WM_NARROW_BITS(type, __WM_H_ONE | 0x8000));                       \
    }                                                                                             \
    static __WM_BOTH type operator-(const type &a)                                                \
    {                                                                                             \
        return __hneg##two(a);                                                                    \
    }

__WM_NARROW_ARITHMETIC(__WM_H, )
__WM_NARROW_ARITHMETIC(__WM_H2, 2)
__WM_NARROW_OPERATOR(__WM_H, __hdiv, /, (float)a / (float)b)
__WM_NARROW_OPERATOR(__WM_H2, __h2div, /, __WM_H2(a.x / b.x, a.y / b.y))

#define __WM_NARROW_COMPARISON(name, sign)                      \
    static __WM_BOTH bool __h##name(__WM_H a, __WM_H b)         \
    {                                                           \
        return (float)a sign(float) b;                          \
    }                                                           \
    static __WM_BOTH bool __hb##name##2(__WM_H2 a, __WM_H2 b)   \
    {                                                           \
        return __h##name(a.x, b.x) && __h##name(a.y, b.y);      \
    }                                                           \
    static __WM_BOTH __WM_H2 __h##name##2(__WM_H2 a, __WM_H2 b) \
    {                                                           \
        return {__h##name(a.x, b.x), __h##name(a.y, b.y)};      \
    }

__WM_NARROW_COMPARISON(eq, ==)
__WM_NARROW_COMPARISON(ne, !=)
__WM_NARROW_COMPARISON(lt, <)
__WM_NARROW_COMPARISON(le, <=)
__WM_NARROW_COMPARISON(gt, >)
__WM_NARROW_COMPARISON(ge, >=)

static __WM_DEVICE bool __hisnan(__WM_H a)
{
    return isnan((float)a);
}
static __WM_DEVICE int __hisinf(__WM_H a)
{
    return isinf((float)a) ? (a.__x >> 15 ? -1 : 1) : 0;
}
static __WM_DEVICE __WM_H __hmin(__WM_H a, __WM_H b)
{
    return fminf(a, b);
}
static __WM_DEVICE __WM_H __hmax(__WM_H a, __WM_H b)
{
    return fmaxf(a, b);
}
static __WM_DEVICE __WM_H2 __hmin2(__WM_H2 a, __WM_H2 b)
{
    return {__hmin(a.x, b.x), __hmin(a.y, b.y)};
}
static __WM_DEVICE __WM_H2 __hmax2(__WM_H2 a, __WM_H2 b)
{
    return {__hmax(a.x, b.x), __hmax(a.y, b.y)};
}

#define __WM_NARROW_FUNCTION(single, pair, function) \
    static __WM_DEVICE __WM_H single(__WM_H a)       \
    {                                                \
        return function(a);                          \
    }                                                \
    static __WM_DEVICE __WM_H2 pair(__WM_H2 a)       \
    {                                                \
        return {single(a.x), single(a.y)};           \
    }

__WM_NARROW_FUNCTION(__habs, __habs2, fabsf)
__WM_NARROW_FUNCTION(hceil, h2ceil, ceilf)
__WM_NARROW_FUNCTION(hcos, h2cos, __cosf)
__WM_NARROW_FUNCTION(hexp, h2exp, expf)
__WM_NARROW_FUNCTION(hexp2, h2exp2, exp2f)
__WM_NARROW_FUNCTION(hfloor, h2floor, floorf)
__WM_NARROW_FUNCTION(hlog, h2log, __logf)
__WM_NARROW_FUNCTION(hlog2, h2log2, __log2f)
__WM_NARROW_FUNCTION(hrcp, h2rcp, __frcp_rn)
__WM_NARROW_FUNCTION(hrint, h2rint, rintf)
__WM_NARROW_FUNCTION(hrsqrt, h2rsqrt, rsqrtf)
__WM_NARROW_FUNCTION(hsin, h2sin, __sinf)
__WM_NARROW_FUNCTION(hsqrt, h2sqrt, sqrtf)
__WM_NARROW_FUNCTION(htanh, h2tanh, tanhf)
__WM_NARROW_FUNCTION(htrunc, h2trunc, truncf)

/* For bfloat16 this is sm_90's instruction, whatever the target. */
#define __WM_NARROW_ATOMIC(type, format, constraint)           \
    static __WM_DEVICE type atomicAdd(type *at, type value)    \
    {                                                          \
        auto bits = __WM_AS(__wm_bits<sizeof(type)>, value);   \
        asm volatile("atom.add.noftz." format " %0, [%1], %0;" \
                     : constraint(bits)                        \
                     : "l"(at)                                 \
                     : "memory");                              \
        return __WM_AS(type, bits);                            \
    }

__WM_NARROW_ATOMIC(__WM_H, __WM_H_FORMAT, "+h")
__WM_NARROW_ATOMIC(__WM_H2, __WM_H_FORMAT "x2", "+r")

#undef __WM_H
#undef __WM_H2
#undef __WM_H_RAW
#undef __WM_H2_RAW
#undef __WM_H_NAMED
#undef __WM_H_FORMAT
#undef __WM_H_ONE
