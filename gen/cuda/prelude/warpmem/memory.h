/* Loads and stores with cache hints, and the address spaces. */
#pragma once

typedef unsigned __wm_four_words __attribute__((vector_size(16)));
template <> struct __wm_word<16> {
    typedef __wm_four_words type;
};

/* A load with no side effect may be moved and shared; `how` is `volatile` for the others. */
#define __WM_LOAD(name, hint, how)                                              \
    template <class _T> static __WM_DEVICE _T name(const _T *at)                \
    {                                                                           \
        __wm_bits<sizeof(_T)> bits;                                             \
        if constexpr (sizeof(_T) == 16) {                                       \
            unsigned x, y, z, w;                                                \
            asm how("ld.global." hint ".v4.b32 {%0, %1, %2, %3}, [%4];"         \
                    : "=r"(x), "=r"(y), "=r"(z), "=r"(w)                        \
                    : "l"(at));                                                 \
            bits = __wm_four_words{x, y, z, w};                                 \
        } else if constexpr (sizeof(_T) == 8) {                                 \
            asm how("ld.global." hint ".b64 %0, [%1];" : "=l"(bits) : "l"(at)); \
        } else {                                                                \
            unsigned word;                                                      \
            asm how("ld.global." hint ".u%2 %0, [%1];"                          \
                    : "=r"(word)                                                \
                    : "l"(at), "n"(8 * sizeof(_T)));                            \
            bits = word;                                                        \
        }                                                                       \
        return __WM_AS(_T, bits);                                               \
    }

__WM_LOAD(__ldg, "nc", )
__WM_LOAD(__ldca, "ca", volatile)
__WM_LOAD(__ldcg, "cg", volatile)
__WM_LOAD(__ldcs, "cs", volatile)
__WM_LOAD(__ldlu, "lu", volatile)
__WM_LOAD(__ldcv, "cv", volatile)

#define __WM_STORE(name, hint)                                                                  \
    template <class _T> static __WM_DEVICE void name(_T *at, __wm_same<_T> value)               \
    {                                                                                           \
        const auto bits = __WM_AS(__wm_bits<sizeof(_T)>, value);                                \
        if constexpr (sizeof(_T) == 16)                                                         \
            asm volatile("st.global." hint ".v4.b32 [%0], {%1, %2, %3, %4};"                    \
                         :                                                                      \
                         : "l"(at), "r"(bits[0]), "r"(bits[1]), "r"(bits[2]), "r"(bits[3])      \
                         : "memory");                                                           \
        else if constexpr (sizeof(_T) == 8)                                                     \
            asm volatile("st.global." hint ".b64 [%0], %1;" : : "l"(at), "l"(bits) : "memory"); \
        else                                                                                    \
            asm volatile("st.global." hint ".u%2 [%0], %1;"                                     \
                         :                                                                      \
                         : "l"(at), "r"((unsigned)bits), "n"(8 * sizeof(_T))                    \
                         : "memory");                                                           \
    }

__WM_STORE(__stwb, "wb")
__WM_STORE(__stcg, "cg")
__WM_STORE(__stcs, "cs")
__WM_STORE(__stwt, "wt")

/* `number` is LLVM's for the space. */
#define __WM_SPACE(name, Name, test, number)                                    \
    static __WM_DEVICE size_t __cvta_generic_to_##name(const void *at)          \
    {                                                                           \
        return (size_t)(const __attribute__((address_space(number))) void *)at; \
    }                                                                           \
    static __WM_DEVICE void *__cvta_##name##_to_generic(size_t at)              \
    {                                                                           \
        return (void *)(__attribute__((address_space(number))) void *)at;       \
    }                                                                           \
    static __WM_DEVICE unsigned __is##Name(const void *at)                      \
    {                                                                           \
        return __nvvm_isspacep_##test(at);                                      \
    }

__WM_SPACE(global, Global, global, 1)
__WM_SPACE(shared, Shared, shared, 3)
__WM_SPACE(constant, Constant, const, 4)
__WM_SPACE(local, Local, local, 5)
