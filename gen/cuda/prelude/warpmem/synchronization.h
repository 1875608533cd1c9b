/* <cuda/barrier> and <cuda/pipeline>: a block's barrier, a thread's pipeline, and their copies. */
#pragma once

#include <cuda_pipeline.h>

__WM_REFUSED(pipeline_of_a_block_needs_nvcc)

namespace cuda
{

namespace std
{
using namespace ::std;
}

enum thread_scope {
    thread_scope_system,
    thread_scope_device,
    thread_scope_block,
    thread_scope_thread
};

template <size_t _Alignment> struct aligned_size_t {
    size_t value;
    __WM_BOTH constexpr explicit aligned_size_t(size_t value) : value(value)
    {
    }
    __WM_BOTH constexpr operator size_t() const
    {
        return value;
    }
};

template <thread_scope _Scope> struct barrier;

template <> struct barrier<thread_scope_block> {
    typedef __wm_u64 arrival_token;
    __wm_u64 __state;
    __WM_DEVICE unsigned __place() const
    {
        return __cvta_generic_to_shared(this);
    }
    friend __WM_DEVICE void init(barrier *made, unsigned threads)
    {
        asm volatile("mbarrier.init.shared.b64 [%0], %1;"
                     :
                     : "r"(made->__place()), "r"(threads)
                     : "memory");
    }
    __WM_DEVICE arrival_token arrive()
    {
        arrival_token phase;
        asm volatile("mbarrier.arrive.shared.b64 %0, [%1];"
                     : "=l"(phase)
                     : "r"(__place())
                     : "memory");
        return phase;
    }
    __WM_DEVICE void wait(arrival_token phase) const
    {
        for (unsigned is_over = 0; !is_over;)
            asm volatile(
                "{ .reg .pred p; mbarrier.test_wait.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
                : "=r"(is_over)
                : "r"(__place()), "l"(phase)
                : "memory");
    }
    __WM_DEVICE void arrive_and_wait()
    {
        wait(arrive());
    }
    __WM_DEVICE void __await_copies()
    {
        asm volatile("cp.async.mbarrier.arrive.shared.b64 [%0];" : : "r"(__place()) : "memory");
    }
};

enum class pipeline_role { producer, consumer };
template <thread_scope _Scope, unsigned char _Stages> struct pipeline_shared_state {
};

template <thread_scope _Scope> struct pipeline {
    unsigned __pending = 0;
    __WM_DEVICE void producer_acquire()
    {
    }
    __WM_DEVICE void producer_commit()
    {
        __pipeline_commit(), __pending++;
    }
    __WM_DEVICE void consumer_wait()
    {
        __pipeline_wait_prior(--__pending);
    }
    __WM_DEVICE void consumer_release()
    {
    }
    __WM_DEVICE void __await_copies()
    {
    }
};

static __WM_DEVICE pipeline<thread_scope_thread> make_pipeline()
{
    return {};
}

template <class... _A> static __WM_DEVICE pipeline<thread_scope_block> make_pipeline(const _A &...)
{
    pipeline_of_a_block_needs_nvcc();
    return {};
}

template <unsigned char _Pending>
static __WM_DEVICE void pipeline_consumer_wait_prior(pipeline<thread_scope_thread> &stages)
{
    __pipeline_wait_prior(_Pending);
    stages.__pending = _Pending;
}

/* A copy's pieces are as wide as its size promises, or else as its elements are aligned. */
template <class _T, class _Size> constexpr size_t __wm_promised = alignof(_T);
template <class _T, size_t _Alignment>
constexpr size_t __wm_promised<_T, aligned_size_t<_Alignment>> = _Alignment;

template <class _T, class _Size, class _Sync>
static __WM_DEVICE void memcpy_async(_T *to, const void *from, _Size bytes, _Sync &sync)
{
    __wm_share_out_copy(0, 1, to, from, bytes, __wm_promised<_T, _Size>);
    sync.__await_copies();
}

template <class _Group, class _T, class _Size, class _Sync>
static __WM_DEVICE void memcpy_async(const _Group &group, _T *to, const void *from, _Size bytes,
                                     _Sync &sync)
{
    __wm_share_out_copy(group.thread_rank(), group.size(), to, from, bytes,
                        __wm_promised<_T, _Size>);
    sync.__await_copies();
}

} // namespace cuda
