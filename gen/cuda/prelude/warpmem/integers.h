/* Integer intrinsics, and min and max for every pair of types that nvcc takes. */
#pragma once

#define __WM_MIN_MAX(result, left, right)        \
    static __WM_BOTH result min(left a, right b) \
    {                                            \
        return (result)a < (result)b ? a : b;    \
    }                                            \
    static __WM_BOTH result max(left a, right b) \
    {                                            \
        return (result)a > (result)b ? a : b;    \
    }

#define __WM_INTEGER_MIN_MAX(type)                            \
    __WM_MIN_MAX(type, type, type)                            \
    __WM_MIN_MAX(unsigned type, unsigned type, unsigned type) \
    __WM_MIN_MAX(unsigned type, type, unsigned type)          \
    __WM_MIN_MAX(unsigned type, unsigned type, type)

__WM_INTEGER_MIN_MAX(int)
__WM_INTEGER_MIN_MAX(long)
__WM_INTEGER_MIN_MAX(long long)

#define __WM_INTEGER(type, name, parameters, result) \
    static __WM_DEVICE type name parameters          \
    {                                                \
        return result;                               \
    }

typedef unsigned long long __wm_u64;

__WM_INTEGER(unsigned, umin, (unsigned a, unsigned b), min(a, b))
__WM_INTEGER(unsigned, umax, (unsigned a, unsigned b), max(a, b))
__WM_INTEGER(long long, llmin, (long long a, long long b), min(a, b))
__WM_INTEGER(long long, llmax, (long long a, long long b), max(a, b))
__WM_INTEGER(__wm_u64, ullmin, (__wm_u64 a, __wm_u64 b), min(a, b))
__WM_INTEGER(__wm_u64, ullmax, (__wm_u64 a, __wm_u64 b), max(a, b))
__WM_INTEGER(int, abs, (int a), a < 0 ? -a : a)
__WM_INTEGER(long, abs, (long a), a < 0 ? -a : a)
__WM_INTEGER(long long, abs, (long long a), a < 0 ? -a : a)
__WM_INTEGER(long, labs, (long a), abs(a))
__WM_INTEGER(long long, llabs, (long long a), abs(a))

__WM_INTEGER(int, __popc, (unsigned a), __builtin_popcount(a))
__WM_INTEGER(int, __popcll, (__wm_u64 a), __builtin_popcountll(a))
__WM_INTEGER(int, __clz, (int a), a ? __builtin_clz(a) : 32)
__WM_INTEGER(int, __clzll, (long long a), a ? __builtin_clzll(a) : 64)
__WM_INTEGER(int, __ffs, (int a), 32 - __clz(a & -(unsigned)a))
__WM_INTEGER(int, __ffsll, (long long a), 64 - __clzll(a & -(__wm_u64)a))
__WM_INTEGER(unsigned, __brev, (unsigned a), __builtin_bitreverse32(a))
__WM_INTEGER(__wm_u64, __brevll, (__wm_u64 a), __builtin_bitreverse64(a))
__WM_INTEGER(int, __mul24, (int a, int b), __nvvm_mul24_i(a, b))
__WM_INTEGER(unsigned, __umul24, (unsigned a, unsigned b), __nvvm_mul24_ui(a, b))
__WM_INTEGER(int, __mulhi, (int a, int b), __nvvm_mulhi_i(a, b))
__WM_INTEGER(unsigned, __umulhi, (unsigned a, unsigned b), __nvvm_mulhi_ui(a, b))
__WM_INTEGER(long long, __mul64hi, (long long a, long long b), __nvvm_mulhi_ll(a, b))
__WM_INTEGER(__wm_u64, __umul64hi, (__wm_u64 a, __wm_u64 b), __nvvm_mulhi_ull(a, b))
__WM_INTEGER(int, __hadd, (int a, int b), ((long long)a + b) >> 1)
__WM_INTEGER(int, __rhadd, (int a, int b), ((long long)a + b + 1) >> 1)
__WM_INTEGER(unsigned, __uhadd, (unsigned a, unsigned b), ((__wm_u64)a + b) >> 1)
__WM_INTEGER(unsigned, __urhadd, (unsigned a, unsigned b), ((__wm_u64)a + b + 1) >> 1)
__WM_INTEGER(unsigned, __byte_perm, (unsigned a, unsigned b, unsigned s),
             __nvvm_prmt(a, b, s & 0x7777))

#define __WM_THREE_WORDS(name, type, instruction)                       \
    static __WM_DEVICE type name(type a, type b, type c)                \
    {                                                                   \
        asm(instruction " %0, %0, %1, %2;" : "+r"(a) : "r"(b), "r"(c)); \
        return a;                                                       \
    }

__WM_THREE_WORDS(__funnelshift_l, unsigned, "shf.l.wrap.b32")
__WM_THREE_WORDS(__funnelshift_lc, unsigned, "shf.l.clamp.b32")
__WM_THREE_WORDS(__funnelshift_r, unsigned, "shf.r.wrap.b32")
__WM_THREE_WORDS(__funnelshift_rc, unsigned, "shf.r.clamp.b32")
__WM_THREE_WORDS(__fns, unsigned, "fns.b32")
__WM_THREE_WORDS(__sad, int, "sad.s32")
__WM_THREE_WORDS(__usad, unsigned, "sad.u32")
__WM_THREE_WORDS(__dp4a, int, "dp4a.s32.s32")
__WM_THREE_WORDS(__dp4a, unsigned, "dp4a.u32.u32")
__WM_THREE_WORDS(__dp2a_lo, int, "dp2a.lo.s32.s32")
__WM_THREE_WORDS(__dp2a_hi, int, "dp2a.hi.s32.s32")
__WM_INTEGER(int, __dp4a, (char4 a, char4 b, int c), __dp4a(__WM_AS(int, a), __WM_AS(int, b), c))

/* An operation on each byte, or each half, of two words. */
#define __WM_PARTS(name, part, result)                                       \
    static __WM_DEVICE unsigned name(unsigned left, unsigned right)          \
    {                                                                        \
        unsigned word = 0;                                                   \
        for (int shift = 0; shift < 32; shift += 8 * sizeof(part)) {         \
            const int a = (part)(left >> shift), b = (part)(right >> shift); \
            word |= (unsigned)(__wm_bits<sizeof(part)>)(result) << shift;    \
        }                                                                    \
        return word;                                                         \
    }

#define __WM_PACKED(count, part, most)                                         \
    __WM_PARTS(__vadd##count, part, a + b)                                     \
    __WM_PARTS(__vsub##count, part, a - b)                                     \
    __WM_PARTS(__vaddss##count, signed part, max(min(a + b, most), -most - 1)) \
    __WM_PARTS(__vsubss##count, signed part, max(min(a - b, most), -most - 1)) \
    __WM_PARTS(__vaddus##count, unsigned part, min(a + b, 2 * most + 1))       \
    __WM_PARTS(__vsubus##count, unsigned part, max(a - b, 0))                  \
    __WM_PARTS(__vabsdiffu##count, unsigned part, abs(a - b))                  \
    __WM_PARTS(__vmins##count, signed part, min(a, b))                         \
    __WM_PARTS(__vmaxs##count, signed part, max(a, b))                         \
    __WM_PARTS(__vminu##count, unsigned part, min(a, b))                       \
    __WM_PARTS(__vmaxu##count, unsigned part, max(a, b))                       \
    __WM_PARTS(__vcmpeq##count, part, -(a == b))                               \
    __WM_PARTS(__vcmpne##count, part, -(a != b))

__WM_PACKED(4, char, 127)
__WM_PACKED(2, short, 32767)
