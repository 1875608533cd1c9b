/* float4 and its kin. Their alignment is what lets a compiler move them in one instruction. */
#pragma once

#define __WM_VECTORS(name, type)                                                      \
    struct name##1                                                                    \
    {                                                                                 \
        type x;                                                                       \
    };                                                                                \
    struct __align__(2 * sizeof(type)) name##2                                        \
    {                                                                                 \
        type x, y;                                                                    \
    };                                                                                \
    struct name##3                                                                    \
    {                                                                                 \
        type x, y, z;                                                                 \
    };                                                                                \
    struct __align__(sizeof(type) < 4 ? 4 * sizeof(type) : 16) name##4                \
    {                                                                                 \
        type x, y, z, w;                                                              \
    };                                                                                \
    static __WM_BOTH constexpr name##1 make_##name##1(type x)                         \
    {                                                                                 \
        return {x};                                                                   \
    }                                                                                 \
    static __WM_BOTH constexpr name##2 make_##name##2(type x, type y)                 \
    {                                                                                 \
        return {x, y};                                                                \
    }                                                                                 \
    static __WM_BOTH constexpr name##3 make_##name##3(type x, type y, type z)         \
    {                                                                                 \
        return {x, y, z};                                                             \
    }                                                                                 \
    static __WM_BOTH constexpr name##4 make_##name##4(type x, type y, type z, type w) \
    {                                                                                 \
        return {x, y, z, w};                                                          \
    }

__WM_VECTORS(char, signed char)
__WM_VECTORS(uchar, unsigned char)
__WM_VECTORS(short, short)
__WM_VECTORS(ushort, unsigned short)
__WM_VECTORS(int, int)
__WM_VECTORS(uint, unsigned)
__WM_VECTORS(long, long)
__WM_VECTORS(ulong, unsigned long)
__WM_VECTORS(longlong, long long)
__WM_VECTORS(ulonglong, unsigned long long)
__WM_VECTORS(float, float)
__WM_VECTORS(double, double)

struct dim3 {
    unsigned x, y, z;
    __WM_BOTH constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z)
    {
    }
    __WM_BOTH constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z)
    {
    }
    __WM_BOTH constexpr operator uint3() const
    {
        return {x, y, z};
    }
};
