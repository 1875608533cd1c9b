/* Groups of threads: the grid, the block, and parts of a warp. */
#pragma once

__WM_REFUSED(grid_sync_needs_nvcc)
__WM_REFUSED(tile_of_several_warps_needs_nvcc)

namespace cooperative_groups
{

/* A block, or the lanes of a mask, where the type does not say which. */
struct thread_group {
    unsigned __mask; /* 0 for the block */
    unsigned __rank, __size;
    __WM_DEVICE unsigned thread_rank() const
    {
        return __rank;
    }
    __WM_DEVICE unsigned size() const
    {
        return __size;
    }
    __WM_DEVICE unsigned num_threads() const
    {
        return __size;
    }
    __WM_DEVICE void sync() const
    {
        __mask ? __syncwarp(__mask) : __syncthreads();
    }
};

struct thread_block {
    static __WM_DEVICE unsigned thread_rank()
    {
        return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    }
    static __WM_DEVICE unsigned size()
    {
        return blockDim.x * blockDim.y * blockDim.z;
    }
    static __WM_DEVICE unsigned num_threads()
    {
        return size();
    }
    static __WM_DEVICE dim3 group_index()
    {
        return blockIdx;
    }
    static __WM_DEVICE dim3 thread_index()
    {
        return threadIdx;
    }
    static __WM_DEVICE dim3 group_dim()
    {
        return blockDim;
    }
    static __WM_DEVICE dim3 dim_threads()
    {
        return blockDim;
    }
    static __WM_DEVICE void sync()
    {
        __syncthreads();
    }
    __WM_DEVICE operator thread_group() const
    {
        return {0, thread_rank(), size()};
    }
};

struct grid_group {
    static __WM_DEVICE __wm_u64 block_rank()
    {
        return ((__wm_u64)blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    }
    static __WM_DEVICE __wm_u64 num_blocks()
    {
        return (__wm_u64)gridDim.x * gridDim.y * gridDim.z;
    }
    static __WM_DEVICE __wm_u64 thread_rank()
    {
        return block_rank() * thread_block::size() + thread_block::thread_rank();
    }
    static __WM_DEVICE __wm_u64 size()
    {
        return num_blocks() * thread_block::size();
    }
    static __WM_DEVICE __wm_u64 num_threads()
    {
        return size();
    }
    static __WM_DEVICE dim3 block_index()
    {
        return blockIdx;
    }
    static __WM_DEVICE dim3 group_dim()
    {
        return gridDim;
    }
    static __WM_DEVICE dim3 dim_blocks()
    {
        return gridDim;
    }
    static __WM_DEVICE bool is_valid()
    {
        return true;
    }
    static __WM_DEVICE void sync()
    {
        grid_sync_needs_nvcc();
    }
};

static __WM_DEVICE unsigned __wm_lane()
{
    return thread_block::thread_rank() % 32;
}

/* The aligned run of `size` lanes that this one is in. */
static __WM_DEVICE unsigned __wm_tile_mask(unsigned size)
{
    return ~0u >> (32 - min(size, 32u)) << (__wm_lane() & -size);
}

struct __wm_lanes : thread_group {
    unsigned __part, __parts; /* of the group that this one was cut from */
    __WM_DEVICE __wm_lanes(unsigned mask, unsigned rank, unsigned size, unsigned part,
                           unsigned parts)
        : thread_group{mask, rank, size}, __part(part), __parts(parts)
    {
    }
    __WM_DEVICE void sync() const
    {
        __syncwarp(__mask);
    }
    __WM_DEVICE unsigned meta_group_rank() const
    {
        return __part;
    }
    __WM_DEVICE unsigned meta_group_size() const
    {
        return __parts;
    }
    __WM_DEVICE int any(int vote) const
    {
        return __any_sync(__mask, vote);
    }
    __WM_DEVICE int all(int vote) const
    {
        return __all_sync(__mask, vote);
    }
};

template <unsigned _Size, class _Parent = void> struct thread_block_tile;

template <unsigned _Size> struct thread_block_tile<_Size, void> : __wm_lanes {
    __WM_DEVICE thread_block_tile(unsigned rank, unsigned of)
        : __wm_lanes(__wm_tile_mask(_Size), rank % _Size, _Size, rank / _Size,
                     (of + _Size - 1) / _Size)
    {
        if (_Size > 32)
            tile_of_several_warps_needs_nvcc();
    }
    static __WM_DEVICE constexpr unsigned size()
    {
        return _Size;
    }
    static __WM_DEVICE constexpr unsigned num_threads()
    {
        return _Size;
    }
    template <class _T> __WM_DEVICE _T shfl(_T value, int rank) const
    {
        return __shfl_sync(__mask, value, rank, _Size);
    }
    template <class _T> __WM_DEVICE _T shfl_up(_T value, int by) const
    {
        return __shfl_up_sync(__mask, value, by, _Size);
    }
    template <class _T> __WM_DEVICE _T shfl_down(_T value, int by) const
    {
        return __shfl_down_sync(__mask, value, by, _Size);
    }
    template <class _T> __WM_DEVICE _T shfl_xor(_T value, int bits) const
    {
        return __shfl_xor_sync(__mask, value, bits, _Size);
    }
    __WM_DEVICE unsigned ballot(int vote) const
    {
        return __ballot_sync(__mask, vote) >> (__wm_lane() & -_Size);
    }
    template <class _T> __WM_DEVICE unsigned match_any(_T value) const
    {
        return __match_any_sync(__mask, value) >> (__wm_lane() & -_Size);
    }
};

template <unsigned _Size, class _Parent> struct thread_block_tile : thread_block_tile<_Size> {
    using thread_block_tile<_Size>::thread_block_tile;
};

struct coalesced_group : __wm_lanes {
    __WM_DEVICE explicit coalesced_group(unsigned mask, unsigned part = 0, unsigned parts = 1)
        : __wm_lanes(mask, __popc(mask & ((1u << __wm_lane()) - 1)), __popc(mask), part, parts)
    {
    }
    template <class _T> __WM_DEVICE _T shfl(_T value, unsigned rank) const
    {
        return __shfl_sync(__mask, value, __fns(__mask, 0, rank + 1));
    }
    template <class _T> __WM_DEVICE _T shfl_up(_T value, unsigned by) const
    {
        return shfl(value, by <= __rank ? __rank - by : __rank);
    }
    template <class _T> __WM_DEVICE _T shfl_down(_T value, unsigned by) const
    {
        return shfl(value, __rank + by < __size ? __rank + by : __rank);
    }
    __WM_DEVICE unsigned ballot(int vote) const
    {
        return __reduce_or_sync(__mask, vote ? 1u << __rank : 0u);
    }
};

static __WM_DEVICE thread_block this_thread_block()
{
    return {};
}
template <unsigned _Size = 1024> struct block_tile_memory {
};
template <unsigned _Size>
static __WM_DEVICE thread_block this_thread_block(block_tile_memory<_Size> &)
{
    return {};
}
static __WM_DEVICE grid_group this_grid()
{
    return {};
}
static __WM_DEVICE thread_block_tile<1> this_thread()
{
    return {0, 1};
}
static __WM_DEVICE coalesced_group coalesced_threads()
{
    return coalesced_group(__activemask());
}

template <unsigned _Size, class _Parent>
static __WM_DEVICE thread_block_tile<_Size, _Parent> tiled_partition(const _Parent &parent)
{
    return {parent.thread_rank(), parent.size()};
}

static __WM_DEVICE thread_group tiled_partition(const thread_group &parent, unsigned size)
{
    return {__wm_tile_mask(size), parent.thread_rank() % size, size};
}

static __WM_DEVICE coalesced_group binary_partition(const __wm_lanes &parent, bool side)
{
    const unsigned chosen = __ballot_sync(parent.__mask, side);
    return coalesced_group(side ? chosen : parent.__mask & ~chosen, side, 2);
}

template <class _T>
static __WM_DEVICE coalesced_group labeled_partition(const __wm_lanes &parent, _T label)
{
    return coalesced_group(__match_any_sync(parent.__mask, label));
}

template <class _Group> static __WM_DEVICE void sync(const _Group &group)
{
    group.sync();
}
template <class _Group> static __WM_DEVICE void synchronize(const _Group &group)
{
    group.sync();
}

} // namespace cooperative_groups
