#include "analyzer/occupancy.h"

#include <inttypes.h>

#include "analyzer/carveout.h"

/* With this many, registers allow full occupancy on every GPU since Kepler. */
enum { USUAL_REGISTERS = 32 };

static uint32_t block_registers(const wm_gpu *gpu, wm_block_needs needs)
{
    const uint64_t of_warp = (uint64_t)needs.registers * WM_WARP_LANES;
    /* The first GPUs give registers to a block as a whole, for an even number of warps. */
    const uint64_t registers =
        gpu->register_allocation == WM_REGISTERS_BY_BLOCK
            ? wm_round_up(wm_round_up(needs.warps, 2) * of_warp, gpu->register_unit)
            : needs.warps * wm_round_up(of_warp, gpu->register_unit);
    return (uint32_t)WM_MIN(registers, UINT32_MAX);
}

wm_block_footprint wm_block_footprint_of(const wm_gpu *gpu, wm_block_needs needs)
{
    return (wm_block_footprint){
        needs.warps, block_registers(gpu, needs),
        wm_round_up(needs.shared_bytes + gpu->shared_reserved_bytes, gpu->shared_unit_bytes)};
}

static uint32_t blocks_by_registers(const wm_gpu *gpu, wm_block_needs needs)
{
    const uint32_t registers = block_registers(gpu, needs);
    if (!registers)
        return UINT32_MAX;
    if (gpu->register_allocation == WM_REGISTERS_BY_BLOCK)
        return gpu->registers / registers;
    /* A warp's registers all come from its own scheduler's share. */
    const uint32_t warps_each = gpu->registers / gpu->schedulers / (registers / needs.warps);
    return gpu->schedulers * warps_each / needs.warps;
}

static uint32_t blocks_by_shared(const wm_gpu *gpu, wm_block_needs needs)
{
    const uint64_t bytes = wm_block_footprint_of(gpu, needs).shared_bytes;
    return bytes ? (uint32_t)(wm_carveout_allowed(gpu, bytes) / bytes) : UINT32_MAX;
}

static void find_allowed(const wm_gpu *gpu, wm_block_needs needs, uint32_t allowed[WM_LIMIT_COUNT])
{
    allowed[WM_LIMIT_WARPS] = gpu->max_warps / needs.warps;
    allowed[WM_LIMIT_BLOCKS] = gpu->max_blocks;
    allowed[WM_LIMIT_REGISTERS] = blocks_by_registers(gpu, needs);
    allowed[WM_LIMIT_SHARED] = blocks_by_shared(gpu, needs);
}

/* Returns the blocks that fit, with a bit in *limits for each limit that allows no more. */
static uint32_t resident_blocks(const wm_gpu *gpu, wm_block_needs needs, uint32_t *limits)
{
    uint32_t allowed[WM_LIMIT_COUNT];
    find_allowed(gpu, needs, allowed);
    uint32_t blocks = UINT32_MAX;
    for (uint32_t limit = 0; limit < WM_LIMIT_COUNT; limit++)
        blocks = WM_MIN(blocks, allowed[limit]);
    *limits = 0;
    for (uint32_t limit = 0; limit < WM_LIMIT_COUNT; limit++)
        *limits |= (uint32_t)(allowed[limit] == blocks) << limit;
    return blocks;
}

/* The most registers, up to those that it has, with which `blocks` fit; 0 if none would do. */
static uint32_t registers_for(const wm_gpu *gpu, wm_block_needs needs, uint32_t blocks)
{
    while (needs.registers && blocks_by_registers(gpu, needs) < blocks)
        needs.registers--;
    return needs.registers;
}

/* The block size nearest to `warps` with which the slots hold more than `resident` warps, or 0. */
static uint32_t nearest_fuller_size(const wm_gpu *gpu, uint32_t warps, uint32_t resident)
{
    const uint32_t largest = gpu->max_block_threads / WM_WARP_LANES;
    for (uint32_t distance = 0; distance < WM_BLOCK_WARPS; distance++) {
        const uint32_t sizes[] = {warps - WM_MIN(warps, distance), warps + distance};
        for (size_t i = 0; i < WM_ARRAY_LEN(sizes); i++)
            if (sizes[i] && sizes[i] <= largest &&
                sizes[i] * WM_MIN(gpu->max_warps / sizes[i], gpu->max_blocks) > resident)
                return sizes[i];
    }
    return 0;
}

/* Makes room for `blocks`: with a larger carve-out if a forced one is in the way, or else with less
 * shared memory. Returns whether there is a way. */
static bool lift_shared(wm_gpu *gpu, wm_block_needs *needs, uint32_t blocks,
                        wm_occupancy_step *step)
{
    if (blocks_by_shared(gpu, *needs) >= blocks)
        return true;
    const uint64_t wanted = blocks * wm_block_footprint_of(gpu, *needs).shared_bytes;
    const uint32_t room = wm_carveout_holding(gpu, wanted);
    if (room < wanted) {
        const uint32_t each = room / blocks / gpu->shared_unit_bytes * gpu->shared_unit_bytes;
        if (each <= gpu->shared_reserved_bytes)
            return false;
        needs->shared_bytes = step->shared_bytes = each - gpu->shared_reserved_bytes;
    }
    if (blocks_by_shared(gpu, *needs) < blocks) {
        step->carveout_bytes = room;
        gpu->carveout_kib = room / 1024;
    }
    return true;
}

static wm_occupancy_step find_step(wm_gpu gpu, wm_block_needs needs, uint32_t resident)
{
    wm_block_needs next = needs;
    wm_occupancy_step step = {0};
    next.warps = nearest_fuller_size(&gpu, needs.warps, resident);
    if (!next.warps)
        return step;
    const uint32_t blocks = resident / next.warps + 1;
    next.registers = registers_for(&gpu, next, blocks);
    if (!next.registers || !lift_shared(&gpu, &next, blocks, &step))
        return step;
    uint32_t limits = 0;
    step.block_threads = next.warps == needs.warps ? 0 : next.warps * WM_WARP_LANES;
    step.registers = next.registers == needs.registers ? 0 : next.registers;
    step.blocks_per_sm = resident_blocks(&gpu, next, &limits);
    step.warps_per_sm = step.blocks_per_sm * next.warps;
    return step;
}

static wm_status check_one_fits(const wm_gpu *gpu, wm_block_needs needs, wm_error *err)
{
    if (needs.warps > gpu->max_warps)
        return wm_fail(err, WM_ERR_LAUNCH, "the block has %u warps; an SM of the %s holds %u",
                       needs.warps, gpu->name, gpu->max_warps);
    if (needs.registers > gpu->max_thread_registers)
        return wm_fail(err, WM_ERR_LAUNCH,
                       "a thread has %u registers; the %s allows %u, and --regs sets them",
                       needs.registers, gpu->name, gpu->max_thread_registers);
    wm_block_needs fewer = needs;
    while (fewer.warps && !blocks_by_registers(gpu, fewer))
        fewer.warps--;
    if (fewer.warps < needs.warps)
        return wm_fail(err, WM_ERR_LAUNCH,
                       "at %u registers a thread, a block on the %s can have at most %u threads",
                       needs.registers, gpu->name, fewer.warps * WM_WARP_LANES);
    const uint32_t most =
        wm_carveout_largest(gpu) / gpu->shared_unit_bytes * gpu->shared_unit_bytes;
    if (!blocks_by_shared(gpu, needs))
        return wm_fail(err, WM_ERR_LAUNCH,
                       "the block needs %" PRIu64 " bytes of shared memory; the %s allows %u",
                       needs.shared_bytes, gpu->name,
                       most - WM_MIN(most, gpu->shared_reserved_bytes));
    return WM_OK;
}

wm_status wm_occupancy_find(const wm_gpu *gpu, wm_block_needs needs, wm_occupancy_result *occupancy,
                            wm_error *err)
{
    WM_TRY(check_one_fits(gpu, needs, err));
    uint32_t limits = 0;
    const uint32_t blocks = resident_blocks(gpu, needs, &limits);
    const uint32_t carveout = wm_carveout_chosen(gpu, blocks, needs.warps,
                                                 wm_block_footprint_of(gpu, needs).shared_bytes);
    *occupancy = (wm_occupancy_result){.blocks_per_sm = blocks,
                                       .warps_per_sm = blocks * needs.warps,
                                       .max_warps_per_sm = gpu->max_warps,
                                       .limit = wm_limit_names[wm_lowest_bit(limits)],
                                       .limits = limits,
                                       .step = find_step(*gpu, needs, blocks * needs.warps),
                                       .carveout_bytes = carveout,
                                       .l1_bytes = wm_l1_beside(gpu, carveout)};
    find_allowed(gpu, needs, occupancy->blocks_allowed);
    for (uint32_t limit = 0; limit < WM_LIMIT_COUNT; limit++)
        if (occupancy->blocks_allowed[limit] == UINT32_MAX) /* it sets no limit */
            occupancy->blocks_allowed[limit] = 0;
    return WM_OK;
}

static wm_status check_size(const wm_gpu *gpu, const wm_launch *launch, wm_error *err)
{
    const uint64_t threads = wm_dim3_volume(launch->block);
    if (threads > gpu->max_block_threads)
        return wm_fail(err, WM_ERR_LAUNCH, "the block %s has %" PRIu64 " threads; the %s allows %u",
                       wm_dim3_format(launch->block).text, threads, gpu->name,
                       gpu->max_block_threads);
    const bool too_wide = launch->grid.x > gpu->max_grid_x;
    const char *axis = too_wide ? "x" : "z";
    if (too_wide || launch->grid.z > gpu->max_grid_z)
        return wm_fail(err, WM_ERR_LAUNCH,
                       "the grid is %s; the %s allows at most %u in %s. Use larger blocks or a "
                       "smaller problem, or raise the preset's max_grid_%s with --set",
                       wm_dim3_format(launch->grid).text, gpu->name,
                       too_wide ? gpu->max_grid_x : gpu->max_grid_z, axis, axis);
    return WM_OK;
}

static uint32_t assumed_registers(const wm_gpu *gpu)
{
    const wm_block_needs full = {gpu->max_warps, WM_MIN(USUAL_REGISTERS, gpu->max_thread_registers),
                                 0};
    const uint32_t registers = registers_for(gpu, full, 1);
    return WM_MAX(registers, 1);
}

wm_status wm_occupancy_of_launch(const wm_gpu *gpu, const wm_launch *launch, wm_block_needs *needs,
                                 wm_occupancy_result *occupancy, wm_error *err)
{
    *needs = (wm_block_needs){wm_launch_warps_per_block(launch),
                              launch->registers ? launch->registers : assumed_registers(gpu),
                              (uint64_t)launch->static_shared + launch->dynamic_shared};
    WM_TRY(check_size(gpu, launch, err));
    return wm_occupancy_find(gpu, *needs, occupancy, err);
}
