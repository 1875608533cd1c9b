#include "analyzer/occupancy.h"

#include <inttypes.h>

/* The driver does not always pick the smallest carve-out that would do. These are a fit to its
 * choices on an H100: with 3 to 31 blocks it leaves room for more, unless that costs much L1. */
enum { ROOMY_FROM_BLOCKS = 3, ROOMY_BELOW_KIB = 132, MANY_BLOCKS = 8, MANY_BLOCKS_KIB = 32 };

static uint32_t smallest_holding(const wm_gpu *gpu, uint64_t bytes)
{
    uint32_t at = 0;
    while (at + 1 < gpu->carveout_count && gpu->carveouts_kib[at] * UINT64_C(1024) < bytes)
        at++;
    return gpu->carveouts_kib[at];
}

static uint32_t carveout_kib(const wm_gpu *gpu, uint32_t blocks, uint64_t block_bytes)
{
    const uint32_t kib = smallest_holding(gpu, blocks * block_bytes);
    if (kib >= ROOMY_BELOW_KIB || blocks < ROOMY_FROM_BLOCKS || blocks >= gpu->max_blocks)
        return kib;
    const uint32_t least = blocks >= MANY_BLOCKS ? MANY_BLOCKS_KIB : 0;
    return smallest_holding(gpu, WM_MAX(kib + 1, least) * UINT64_C(1024));
}

static void limit_to(wm_occupancy_result *occupancy, uint64_t blocks, const char *limit)
{
    if (blocks < occupancy->blocks_per_sm) {
        occupancy->blocks_per_sm = (uint32_t)blocks;
        occupancy->limit = limit;
    }
}

wm_status wm_occupancy_find(const wm_gpu *gpu, wm_block_needs needs, wm_occupancy_result *occupancy,
                            wm_error *err)
{
    const uint64_t warp_registers =
        wm_round_up((uint64_t)needs.registers * WM_WARP_LANES, gpu->register_unit);
    const uint64_t register_warps =
        gpu->schedulers * (gpu->registers / gpu->schedulers / warp_registers);
    const uint64_t shared_limit = gpu->carveouts_kib[gpu->carveout_count - 1] * UINT64_C(1024);
    const uint64_t block_bytes =
        wm_round_up(needs.shared_bytes + gpu->shared_reserved_bytes, gpu->shared_unit_bytes);
    if (needs.warps > gpu->max_warps)
        return wm_fail(err, WM_ERR_LAUNCH, "the block has %u warps; an SM of the %s holds %u",
                       needs.warps, gpu->name, gpu->max_warps);
    if (needs.warps > register_warps)
        return wm_fail(err, WM_ERR_LAUNCH,
                       "at %u registers a thread, a block on the %s can have at most %" PRIu64
                       " threads",
                       needs.registers, gpu->name, register_warps * WM_WARP_LANES);
    if (block_bytes > shared_limit)
        return wm_fail(err, WM_ERR_LAUNCH,
                       "the block needs %" PRIu64 " bytes of shared memory; the %s allows %" PRIu64,
                       needs.shared_bytes, gpu->name,
                       shared_limit - WM_MIN(shared_limit, gpu->shared_reserved_bytes));

    *occupancy =
        (wm_occupancy_result){.blocks_per_sm = UINT32_MAX, .max_warps_per_sm = gpu->max_warps};
    limit_to(occupancy, gpu->max_warps / needs.warps, "warps");
    limit_to(occupancy, gpu->max_blocks, "blocks");
    limit_to(occupancy, register_warps / needs.warps, "registers");
    if (block_bytes)
        limit_to(occupancy, shared_limit / block_bytes, "shared");
    const uint32_t carveout = carveout_kib(gpu, occupancy->blocks_per_sm, block_bytes);
    const uint32_t left = gpu->unified_kib - carveout;
    occupancy->warps_per_sm = occupancy->blocks_per_sm * needs.warps;
    occupancy->carveout_bytes = carveout * 1024;
    occupancy->l1_bytes = (left - WM_MIN(left, gpu->l1_reserved_kib)) * 1024;
    return WM_OK;
}
