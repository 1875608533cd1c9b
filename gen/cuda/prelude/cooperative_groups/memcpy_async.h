/* A copy that a group's threads share out. */
#pragma once

#include <cooperative_groups.h>
#include <cuda_pipeline.h>

namespace cooperative_groups
{

template <class _Group>
static __WM_DEVICE void memcpy_async(const _Group &group, void *to, const void *from, size_t bytes)
{
    __wm_share_out_copy(group.thread_rank(), group.size(), to, from, bytes,
                        (size_t)to | (size_t)from | bytes);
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
