/* A copy that a group's threads share out, in the widest pieces that its alignment allows. */
#pragma once

#include <cooperative_groups.h>
#include <cuda_pipeline.h>

namespace cooperative_groups
{

template <class _Group>
static __WM_DEVICE void memcpy_async(const _Group &group, void *to, const void *from, size_t bytes)
{
    const size_t bits = (size_t)to | (size_t)from | bytes | 16, piece = bits & -bits;
    const bool is_async = piece >= 4 && __isShared(to) && __isGlobal(from);
    const size_t step = piece >= 4 ? piece : 1;
    for (size_t at = group.thread_rank() * step; at < bytes; at += group.size() * step) {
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
    __pipeline_commit();
}

template <class _Group, class _T>
static __WM_DEVICE void memcpy_async(const _Group &group, _T *to, size_t room, const _T *from,
                                     size_t count)
{
    memcpy_async(group, to, from, min(room, count) * sizeof(_T));
}

template <unsigned _Pending, class _Group> static __WM_DEVICE void wait_prior(const _Group &group)
{
    __pipeline_wait_prior(_Pending);
    group.sync();
}

template <class _Group> static __WM_DEVICE void wait(const _Group &group)
{
    wait_prior<0>(group);
}

} // namespace cooperative_groups
