/* Complex numbers, as pairs. */
#pragma once

#define __WM_COMPLEX(type, pair, real, f)                                               \
    typedef pair type;                                                                  \
    static __WM_BOTH type make_##type(real x, real y)                                   \
    {                                                                                   \
        return {x, y};                                                                  \
    }                                                                                   \
    static __WM_BOTH real cuCreal##f(type a)                                            \
    {                                                                                   \
        return a.x;                                                                     \
    }                                                                                   \
    static __WM_BOTH real cuCimag##f(type a)                                            \
    {                                                                                   \
        return a.y;                                                                     \
    }                                                                                   \
    static __WM_BOTH real cuCabs##f(type a)                                             \
    {                                                                                   \
        return hypot(a.x, a.y);                                                         \
    }                                                                                   \
    static __WM_BOTH type cuConj##f(type a)                                             \
    {                                                                                   \
        return {a.x, -a.y};                                                             \
    }                                                                                   \
    static __WM_BOTH type cuCadd##f(type a, type b)                                     \
    {                                                                                   \
        return {a.x + b.x, a.y + b.y};                                                  \
    }                                                                                   \
    static __WM_BOTH type cuCsub##f(type a, type b)                                     \
    {                                                                                   \
        return {a.x - b.x, a.y - b.y};                                                  \
    }                                                                                   \
    static __WM_BOTH type cuCmul##f(type a, type b)                                     \
    {                                                                                   \
        return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};                          \
    }                                                                                   \
    static __WM_BOTH type cuCfma##f(type a, type b, type c)                             \
    {                                                                                   \
        return cuCadd##f(cuCmul##f(a, b), c);                                           \
    }                                                                                   \
    static __WM_BOTH type cuCdiv##f(type a, type b)                                     \
    {                                                                                   \
        return cuCmul##f(cuCmul##f(a, cuConj##f(b)), {1 / (b.x * b.x + b.y * b.y), 0}); \
    }

__WM_COMPLEX(cuFloatComplex, float2, float, f)
__WM_COMPLEX(cuDoubleComplex, double2, double, )

typedef cuFloatComplex cuComplex;
#define make_cuComplex make_cuFloatComplex
