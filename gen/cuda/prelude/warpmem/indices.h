/* threadIdx and the other built-in variables. Reading a member reads a special register. */
#pragma once

#define __WM_INDEX_MEMBER(member, special)                  \
    __declspec(property(get = __##member)) unsigned member; \
    static __WM_DEVICE unsigned __##member()                \
    {                                                       \
        return __nvvm_read_ptx_sreg_##special##_##member(); \
    }

#define __WM_INDEX(name, special)          \
    struct __wm_##name {                   \
        __WM_INDEX_MEMBER(x, special)      \
        __WM_INDEX_MEMBER(y, special)      \
        __WM_INDEX_MEMBER(z, special)      \
        __WM_DEVICE operator uint3() const \
        {                                  \
            return {x, y, z};              \
        }                                  \
        __WM_DEVICE operator dim3() const  \
        {                                  \
            return {x, y, z};              \
        }                                  \
    };                                     \
    extern const __device__ __attribute__((weak)) __wm_##name name;

__WM_INDEX(threadIdx, tid)
__WM_INDEX(blockIdx, ctaid)
__WM_INDEX(blockDim, ntid)
__WM_INDEX(gridDim, nctaid)

constexpr int warpSize = 32;
