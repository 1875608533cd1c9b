/* Barriers, fences, and what the lanes of a warp do together. */
#pragma once

/* clang 14 takes its own barriers not to touch a __shared__ array whose address is kept private,
 * and carries values across them. It makes no such guess about assembly. */
#define __WM_FENCE(name, instruction)                 \
    static __WM_DEVICE void name()                    \
    {                                                 \
        asm volatile(instruction ";" : : : "memory"); \
    }

__WM_FENCE(__wm_syncthreads, "bar.sync 0")
__WM_FENCE(__threadfence_block, "membar.cta")
__WM_FENCE(__threadfence, "membar.gl")
__WM_FENCE(__threadfence_system, "membar.sys")
#define __syncthreads __wm_syncthreads

static __WM_DEVICE void __syncwarp(unsigned mask = ~0u)
{
    asm volatile("bar.warp.sync %0;" : : "r"(mask) : "memory");
}

#define __WM_VOTING_BARRIER(name, instructions)                                  \
    static __WM_DEVICE int name(int vote)                                        \
    {                                                                            \
        asm volatile("{ .reg .pred p; setp.ne.u32 p, %0, 0; " instructions "; }" \
                     : "+r"(vote)                                                \
                     :                                                           \
                     : "memory");                                                \
        return vote;                                                             \
    }

__WM_VOTING_BARRIER(__syncthreads_count, "bar.red.popc.u32 %0, 0, p")
__WM_VOTING_BARRIER(__syncthreads_and, "bar.red.and.pred p, 0, p; selp.u32 %0, 1, 0, p")
__WM_VOTING_BARRIER(__syncthreads_or, "bar.red.or.pred p, 0, p; selp.u32 %0, 1, 0, p")

static __WM_DEVICE unsigned __activemask()
{
    unsigned mask;
    asm volatile("activemask.b32 %0;" : "=r"(mask));
    return mask;
}

static __WM_DEVICE int __all_sync(unsigned mask, int vote)
{
    return __nvvm_vote_all_sync(mask, vote);
}
static __WM_DEVICE int __any_sync(unsigned mask, int vote)
{
    return __nvvm_vote_any_sync(mask, vote);
}
static __WM_DEVICE int __uni_sync(unsigned mask, int vote)
{
    return __nvvm_vote_uni_sync(mask, vote);
}
static __WM_DEVICE unsigned __ballot_sync(unsigned mask, int vote)
{
    return __nvvm_vote_ballot_sync(mask, vote);
}

/* Applies `instruction` to each 32-bit word of a value. */
template <class _T, class _F> static __WM_DEVICE _T __wm_by_words(_T value, _F instruction)
{
    int words[(sizeof(_T) + 3) / 4] = {};
    __builtin_memcpy(words, &value, sizeof value);
#pragma unroll
    for (int &word : words)
        word = instruction(word);
    __builtin_memcpy(&value, words, sizeof value);
    return value;
}

/* The last operand has the mask of a segment's lanes, above the lane that limits the move. */
#define __WM_SHUFFLE(name, mode, limit)                                                        \
    struct __wm_shuffle_##mode {                                                               \
        unsigned mask;                                                                         \
        int lane, width;                                                                       \
        __WM_DEVICE int operator()(int word) const                                             \
        {                                                                                      \
            return __nvvm_shfl_sync_##mode##_i32(mask, word, lane, (32 - width) << 8 | limit); \
        }                                                                                      \
    };                                                                                         \
    template <class _T>                                                                        \
    static __WM_DEVICE _T name(unsigned mask, _T value, int lane, int width = 32)              \
    {                                                                                          \
        return __wm_by_words(value, __wm_shuffle_##mode{mask, lane, width});                   \
    }

__WM_SHUFFLE(__shfl_sync, idx, 31)
__WM_SHUFFLE(__shfl_up_sync, up, 0)
__WM_SHUFFLE(__shfl_down_sync, down, 31)
__WM_SHUFFLE(__shfl_xor_sync, bfly, 31)

#define __WM_MATCHES(type, bits, constraint)                                                \
    static __WM_DEVICE unsigned __match_any_sync(unsigned mask, type value)                 \
    {                                                                                       \
        unsigned lanes;                                                                     \
        asm volatile("match.any.sync.b" #bits " %0, %1, %2;"                                \
                     : "=r"(lanes)                                                          \
                     : constraint(__WM_AS(__wm_bits<bits / 8>, value)), "r"(mask));         \
        return lanes;                                                                       \
    }                                                                                       \
    static __WM_DEVICE unsigned __match_all_sync(unsigned mask, type value, int *all_match) \
    {                                                                                       \
        unsigned lanes;                                                                     \
        asm volatile("match.all.sync.b" #bits " %0, %1, %2;"                                \
                     : "=r"(lanes)                                                          \
                     : constraint(__WM_AS(__wm_bits<bits / 8>, value)), "r"(mask));         \
        *all_match = lanes != 0;                                                            \
        return lanes;                                                                       \
    }

__WM_MATCHES(int, 32, "r")
__WM_MATCHES(unsigned, 32, "r")
__WM_MATCHES(float, 32, "r")
__WM_MATCHES(long, 64, "l")
__WM_MATCHES(unsigned long, 64, "l")
__WM_MATCHES(long long, 64, "l")
__WM_MATCHES(unsigned long long, 64, "l")
__WM_MATCHES(double, 64, "l")

#define __WM_REDUCE(operation, type, suffix)                                       \
    static __WM_DEVICE type __reduce_##operation##_sync(unsigned mask, type value) \
    {                                                                              \
        asm volatile("redux.sync." #operation "." #suffix " %0, %0, %1;"           \
                     : "+r"(value)                                                 \
                     : "r"(mask));                                                 \
        return value;                                                              \
    }

__WM_REDUCE(add, int, s32)
__WM_REDUCE(min, int, s32)
__WM_REDUCE(max, int, s32)
__WM_REDUCE(add, unsigned, u32)
__WM_REDUCE(min, unsigned, u32)
__WM_REDUCE(max, unsigned, u32)
__WM_REDUCE(and, unsigned, b32)
__WM_REDUCE(or, unsigned, b32)
__WM_REDUCE(xor, unsigned, b32)
