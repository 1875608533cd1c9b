/* Reductions and scans over the lanes of a group. */
#pragma once

#include <cooperative_groups.h>

namespace cooperative_groups
{

#define __WM_COMBINER(name, result)                 \
    template <class _T> struct name {               \
        __WM_DEVICE _T operator()(_T a, _T b) const \
        {                                           \
            return result;                          \
        }                                           \
    };

__WM_COMBINER(plus, a + b)
__WM_COMBINER(less, b < a ? b : a)
__WM_COMBINER(greater, a < b ? b : a)
__WM_COMBINER(bit_and, a &b)
__WM_COMBINER(bit_or, a | b)
__WM_COMBINER(bit_xor, a ^ b)

template <class _Group, class _T, class _F = plus<_T>>
static __WM_DEVICE _T inclusive_scan(const _Group &group, _T value, _F combine = {})
{
    for (unsigned by = 1; by < group.size(); by *= 2) {
        const _T before = group.shfl_up(value, by);
        if (group.thread_rank() >= by)
            value = combine(before, value);
    }
    return value;
}

template <class _Group, class _T, class _F = plus<_T>>
static __WM_DEVICE _T exclusive_scan(const _Group &group, _T value, _F combine = {})
{
    const _T before = group.shfl_up(inclusive_scan(group, value, combine), 1);
    return group.thread_rank() ? before : _T{};
}

template <unsigned _Size, class _T, class _F>
static __WM_DEVICE _T reduce(const thread_block_tile<_Size> &tile, _T value, _F combine)
{
#pragma unroll
    for (unsigned bit = _Size / 2; bit; bit /= 2)
        value = combine(value, tile.shfl_xor(value, bit));
    return value;
}

template <class _T, class _F>
static __WM_DEVICE _T reduce(const coalesced_group &group, _T value, _F combine)
{
    return group.shfl(inclusive_scan(group, value, combine), group.size() - 1);
}

} // namespace cooperative_groups
