/* The primitives of asynchronous copies from global to shared memory. */
#pragma once

template <int _Bytes>
static __WM_DEVICE void __wm_copy_async(void *to, const void *from, unsigned read)
{
    const unsigned shared = __cvta_generic_to_shared(to);
    if constexpr (__CUDA_ARCH__ < 800)
        *(__wm_bits<_Bytes> *)to = read ? *(const __wm_bits<_Bytes> *)from : __wm_bits<_Bytes>{};
    else if constexpr (_Bytes == 16)
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;"
                     :
                     : "r"(shared), "l"(from), "r"(read)
                     : "memory");
    else
        asm volatile("cp.async.ca.shared.global [%0], [%1], %3, %2;"
                     :
                     : "r"(shared), "l"(from), "r"(read), "n"(_Bytes)
                     : "memory");
}

static __WM_DEVICE void __pipeline_memcpy_async(void *to, const void *from, size_t bytes,
                                                size_t zeros = 0)
{
    if (bytes == 16)
        __wm_copy_async<16>(to, from, bytes - zeros);
    else if (bytes == 8)
        __wm_copy_async<8>(to, from, bytes - zeros);
    else
        __wm_copy_async<4>(to, from, bytes - zeros);
}

static __WM_DEVICE void __pipeline_commit()
{
    if (__CUDA_ARCH__ >= 800)
        asm volatile("cp.async.commit_group;" : : : "memory");
}

/* The instruction needs a constant, and the toolkit counts up to 8. */
template <int _Most = 8> static __WM_DEVICE void __pipeline_wait_prior(size_t pending)
{
    if (__CUDA_ARCH__ >= 800 && pending >= _Most)
        asm volatile("cp.async.wait_group %0;" : : "n"(_Most) : "memory");
    else if constexpr (_Most > 0)
        __pipeline_wait_prior<_Most - 1>(pending);
}

/* One thread's part of a copy, in pieces as wide as the lowest bit of `alignment` allows. */
static __WM_DEVICE void __wm_share_out_copy(size_t rank, size_t threads, void *to, const void *from,
                                            size_t bytes, size_t alignment)
{
    const size_t piece = (alignment | 16) & -(alignment | 16);
    const bool is_async = piece >= 4 && __isShared(to) && __isGlobal(from);
    const size_t step = piece >= 4 ? piece : 1;
    for (size_t at = rank * step; at < bytes; at += threads * step) {
        char *target = (char *)to + at;
        const char *source = (const char *)from + at;
        if (is_async)
            __pipeline_memcpy_async(target, source, step);
        else if (step == 16)
            *(uint4 *)target = *(const uint4 *)source;
        else if (step == 8)
            *(uint2 *)target = *(const uint2 *)source;
        else if (step == 4)
            *(unsigned *)target = *(const unsigned *)source;
        else
            *target = *source;
    }
}
