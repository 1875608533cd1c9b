/* CUDA's keywords, as clang's attributes. */
#pragma once

#include <stddef.h>

#define __CUDACC__ 1
#define __CUDA_RUNTIME_H__
#define __DRIVER_TYPES_H__
#define CUDART_VERSION 12000

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
/* Without `used`, a static kernel that nothing launches would be dropped. */
#define __global__ __attribute__((global, used))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((device))
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
/* A keyword from clang 15 on. The C++ library has it inside __attribute__, where it may be empty.
 */
#if __clang_major__ < 15
#define __noinline__
#endif
#define __grid_constant__
#define __maxnreg__(registers)
#define __inline_hint__
#define CUDARTAPI
#define CUDART_CB

/* nvcc takes alignas after __shared__, where clang takes only an attribute of its own. The macro
 * trips over a '>' in its argument, so it is defined only for a file that has failed without it. */
#ifdef __WM_ALIGNAS_ANYWHERE
template <class _T> constexpr size_t __wm_alignment()
{
    return alignof(_T);
}
template <size_t _Bytes> constexpr size_t __wm_alignment()
{
    return _Bytes;
}
#define alignas(...) __align__((__wm_alignment<__VA_ARGS__>()))
#endif

/* With `nodebug`, an instruction of the prelude belongs to the user's line that called it. */
#define __WM_INLINE __inline__ __attribute__((always_inline, nodebug))
#define __WM_DEVICE __device__ __WM_INLINE
#define __WM_BOTH __host__ __device__ __WM_INLINE

/* Reads the bits of a value as another type of the same size. */
#define __WM_AS(type, value) __builtin_bit_cast(type, value)

/* The unsigned integer that carries a value of so many bytes. */
template <size_t _Bytes> struct __wm_word;
template <> struct __wm_word<1> {
    typedef unsigned char type;
};
template <> struct __wm_word<2> {
    typedef unsigned short type;
};
template <> struct __wm_word<4> {
    typedef unsigned type;
};
template <> struct __wm_word<8> {
    typedef unsigned long long type;
};

template <size_t _Bytes> using __wm_bits = typename __wm_word<_Bytes>::type;

/* `type` is there only if the condition holds. It also keeps an argument out of deduction. */
template <bool _Condition, class _T> struct __wm_if {
};
template <class _T> struct __wm_if<true, _T> {
    typedef _T type;
};
template <class _T> using __wm_same = typename __wm_if<true, _T>::type;

/* A function of the host that takes anything, since no call of it is ever compiled. */
#define __WM_HOST_CALL(result, name)                  \
    template <class... _A> result name(const _A &...) \
    {                                                 \
        return {};                                    \
    }

/* A function with no body: the file compiles, and a kernel that calls it is refused by this name.
 */
#define __WM_REFUSED(name) extern "C" __device__ void name();
