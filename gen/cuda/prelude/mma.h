/* Warp matrix operations, through clang's built-in functions for them. */
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

namespace nvcuda
{
namespace wmma
{

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };

namespace precision
{
struct tf32;
}

template <class _Use, int _Rows, int _Columns, int _Depth, class _T, class _Layout = void>
struct fragment;

template <class _T, int _Count> struct __wm_fragment {
    typedef _T element_type;
    static constexpr int num_elements = _Count, num_storage_elements = _Count;
    alignas(8) _T x[_Count];
};

template <class _Layout> struct __wm_is_by_column : std::is_same<_Layout, col_major> {
};

/* `word` is the type of the built-in function's pointers. */
#define __WM_FACTOR(use, m, n, k, type, element, count, word, load)                          \
    template <class _Layout>                                                                 \
    struct fragment<use, m, n, k, type, _Layout> : __wm_fragment<element, count> {           \
    };                                                                                       \
    template <class _Layout>                                                                 \
    static __WM_DEVICE void load_matrix_sync(fragment<use, m, n, k, type, _Layout> &part,    \
                                             const element *from, unsigned stride)           \
    {                                                                                        \
        load((word *)part.x, (const word *)from, stride, __wm_is_by_column<_Layout>::value); \
    }

#define __WM_ACCUMULATOR(m, n, k, type, count, word, load, store)                                \
    template <> struct fragment<accumulator, m, n, k, type> : __wm_fragment<type, count> {       \
    };                                                                                           \
    template <class = void>                                                                      \
    static __WM_DEVICE void load_matrix_sync(fragment<accumulator, m, n, k, type> &part,         \
                                             const type *from, unsigned stride, layout_t layout) \
    {                                                                                            \
        if (layout == mem_row_major)                                                             \
            load((word *)part.x, (const word *)from, stride, 0);                                 \
        else                                                                                     \
            load((word *)part.x, (const word *)from, stride, 1);                                 \
    }                                                                                            \
    template <class = void>                                                                      \
    static __WM_DEVICE void store_matrix_sync(type *to,                                          \
                                              const fragment<accumulator, m, n, k, type> &part,  \
                                              unsigned stride, layout_t layout)                  \
    {                                                                                            \
        if (layout == mem_row_major)                                                             \
            store((word *)to, (word *)part.x, stride, 0);                                        \
        else                                                                                     \
            store((word *)to, (word *)part.x, stride, 1);                                        \
    }

#define __WM_PRODUCT(m, n, k, factor, factor_word, sum, sum_word, multiply)                      \
    template <class _A, class _B>                                                                \
    static __WM_DEVICE void mma_sync(fragment<accumulator, m, n, k, sum> &d,                     \
                                     const fragment<matrix_a, m, n, k, factor, _A> &a,           \
                                     const fragment<matrix_b, m, n, k, factor, _B> &b,           \
                                     const fragment<accumulator, m, n, k, sum> &c, bool = false) \
    {                                                                                            \
        multiply((sum_word *)d.x, (const factor_word *)a.x, (const factor_word *)b.x,            \
                 (const sum_word *)c.x,                                                          \
                 2 * __wm_is_by_column<_A>::value + __wm_is_by_column<_B>::value, 0);            \
    }

/* A lane holds a 32nd of each matrix, but always 16 halves of a factor. */
#define __WM_SHAPE(m, n, name)                                                                     \
    __WM_ACCUMULATOR(m, n, 16, __half, 8, int, __hmma_##name##_ld_c_f16, __hmma_##name##_st_c_f16) \
    __WM_ACCUMULATOR(m, n, 16, float, 8, float, __hmma_##name##_ld_c_f32,                          \
                     __hmma_##name##_st_c_f32)                                                     \
    __WM_ACCUMULATOR(m, n, 16, int, 8, int, __imma_##name##_ld_c, __imma_##name##_st_c_i32)        \
    __WM_FACTORS(m, n, __half, 16, 16, __hmma_##name, )                                            \
    __WM_FACTORS(m, n, __nv_bfloat16, m / 2, n / 2, __mma_bf16_##name, )                           \
    __WM_FACTORS(m, n, signed char, m / 2, n / 2, __imma_##name, _s8)                              \
    __WM_FACTORS(m, n, unsigned char, m / 2, n / 2, __imma_##name, _u8)                            \
    __WM_PRODUCT(m, n, 16, __half, int, __half, int, __hmma_##name##_mma_f16f16)                   \
    __WM_PRODUCT(m, n, 16, __half, int, float, float, __hmma_##name##_mma_f32f32)                  \
    __WM_PRODUCT(m, n, 16, __nv_bfloat16, int, float, float, __mma_bf16_##name##_mma_f32)          \
    __WM_PRODUCT(m, n, 16, signed char, int, int, int, __imma_##name##_mma_s8)                     \
    __WM_PRODUCT(m, n, 16, unsigned char, int, int, int, __imma_##name##_mma_u8)

#define __WM_FACTORS(m, n, type, of_a, of_b, prefix, suffix)                      \
    __WM_FACTOR(matrix_a, m, n, 16, type, type, of_a, int, prefix##_ld_a##suffix) \
    __WM_FACTOR(matrix_b, m, n, 16, type, type, of_b, int, prefix##_ld_b##suffix)

__WM_SHAPE(16, 16, m16n16k16)
__WM_SHAPE(32, 8, m32n8k16)
__WM_SHAPE(8, 32, m8n32k16)

__WM_ACCUMULATOR(16, 16, 8, float, 8, float, __mma_tf32_m16n16k8_ld_c, __mma_m16n16k8_st_c_f32)
__WM_FACTOR(matrix_a, 16, 16, 8, precision::tf32, float, 4, int, __mma_tf32_m16n16k8_ld_a)
__WM_FACTOR(matrix_b, 16, 16, 8, precision::tf32, float, 4, int, __mma_tf32_m16n16k8_ld_b)
__WM_PRODUCT(16, 16, 8, precision::tf32, int, float, float, __mma_tf32_m16n16k8_mma_f32)

__WM_ACCUMULATOR(8, 8, 4, double, 2, double, __dmma_m8n8k4_ld_c, __dmma_m8n8k4_st_c_f64)
__WM_FACTOR(matrix_a, 8, 8, 4, double, double, 1, double, __dmma_m8n8k4_ld_a)
__WM_FACTOR(matrix_b, 8, 8, 4, double, double, 1, double, __dmma_m8n8k4_ld_b)
__WM_PRODUCT(8, 8, 4, double, double, double, double, __dmma_m8n8k4_mma_f64)

template <class _T, int _Count>
static __WM_DEVICE void fill_fragment(__wm_fragment<_T, _Count> &part, __wm_same<_T> value)
{
#pragma unroll
    for (_T &element : part.x)
        element = value;
}

static __WM_DEVICE float __float_to_tf32(float value)
{
    unsigned bits;
    asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(bits) : "f"(value));
    return __WM_AS(float, bits);
}

} // namespace wmma
} // namespace nvcuda
