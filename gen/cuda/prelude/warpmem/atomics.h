/* Atomic operations. Their scope changes no traffic, so the three scopes share an instruction. */
#pragma once

#define __WM_ATOMIC(name, type, result)                         \
    static __WM_DEVICE type name(type *at, type value)          \
    {                                                           \
        return result;                                          \
    }                                                           \
    static __WM_DEVICE type name##_block(type *at, type value)  \
    {                                                           \
        return result;                                          \
    }                                                           \
    static __WM_DEVICE type name##_system(type *at, type value) \
    {                                                           \
        return result;                                          \
    }

#define __WM_COMPARE_AND_SWAP(name, type)                                          \
    static __WM_DEVICE type name(type *at, type expected, type value)              \
    {                                                                              \
        __atomic_compare_exchange_n(at, &expected, value, false, __ATOMIC_SEQ_CST, \
                                    __ATOMIC_SEQ_CST);                             \
        return expected;                                                           \
    }

/* The order costs no instruction. A weaker one would let clang turn some into loads or stores. */
#define __WM_INTEGER_ATOMICS(type)                                                  \
    __WM_ATOMIC(atomicAdd, type, __atomic_fetch_add(at, value, __ATOMIC_SEQ_CST))   \
    __WM_ATOMIC(atomicSub, type, __atomic_fetch_add(at, -value, __ATOMIC_SEQ_CST))  \
    __WM_ATOMIC(atomicMin, type, __atomic_fetch_min(at, value, __ATOMIC_SEQ_CST))   \
    __WM_ATOMIC(atomicMax, type, __atomic_fetch_max(at, value, __ATOMIC_SEQ_CST))   \
    __WM_ATOMIC(atomicAnd, type, __atomic_fetch_and(at, value, __ATOMIC_SEQ_CST))   \
    __WM_ATOMIC(atomicOr, type, __atomic_fetch_or(at, value, __ATOMIC_SEQ_CST))     \
    __WM_ATOMIC(atomicXor, type, __atomic_fetch_xor(at, value, __ATOMIC_SEQ_CST))   \
    __WM_ATOMIC(atomicExch, type, __atomic_exchange_n(at, value, __ATOMIC_SEQ_CST)) \
    __WM_COMPARE_AND_SWAP(atomicCAS, type)                                          \
    __WM_COMPARE_AND_SWAP(atomicCAS_block, type)                                    \
    __WM_COMPARE_AND_SWAP(atomicCAS_system, type)

__WM_INTEGER_ATOMICS(int)
__WM_INTEGER_ATOMICS(unsigned)
__WM_INTEGER_ATOMICS(long long)
__WM_INTEGER_ATOMICS(unsigned long long)

__WM_ATOMIC(atomicInc, unsigned, __nvvm_atom_inc_gen_ui(at, value))
__WM_ATOMIC(atomicDec, unsigned, __nvvm_atom_dec_gen_ui(at, value))
__WM_ATOMIC(atomicAdd, float, __nvvm_atom_add_gen_f(at, value))
__WM_ATOMIC(atomicAdd, double, __nvvm_atom_add_gen_d(at, value))
__WM_ATOMIC(atomicExch, float, __WM_AS(float, atomicExch((int *)at, __WM_AS(int, value))))

static __WM_DEVICE unsigned short atomicCAS(unsigned short *at, unsigned short expected,
                                            unsigned short value)
{
    asm volatile("atom.cas.b16 %0, [%1], %0, %2;"
                 : "+h"(expected)
                 : "l"(at), "h"(value)
                 : "memory");
    return expected;
}
