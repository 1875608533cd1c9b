/* Accesses that the GPU would stop at, or that would be a fault in the program if it did not. */
#include <inttypes.h>

#include "gen/ptx/lower/targets.h"

static wm_check outside(wm_ptx_step *step, uint32_t width, const char *of, const char *extent,
                        const char *advice)
{
    wm_ptx_lowering *l = step->lowering;
    wm_check check = wm_ptx_check_here(step, wm_ptx_text(l, "%s at byte ", step->instr->mnemonic),
                                       wm_ptx_text(l, " is outside %s%s", of, extent), advice);
    check.misaligned = wm_ptx_text(l, " of %s is not aligned to its %u bytes", of, width);
    return check;
}

static const char *extent_of(wm_ptx_lowering *l, uint64_t bytes)
{
    return bytes == WM_PTX_BUFFER_LIMIT_BYTES
               ? ""
               : wm_ptx_text(l, ", which has %" PRIu64 " bytes", bytes);
}

/* The assembler may load three last words as four. */
static uint64_t reach(const wm_ptx_step *step, uint32_t width, uint64_t bytes)
{
    return step->instr->flags & WM_PTX_MERGED ? wm_round_up(bytes, width) : bytes;
}

static void check_buffer(wm_ptx_step *step, const wm_ptx_region *region, wm_reg offset,
                         uint32_t width, uint64_t bytes)
{
    const char *extent =
        region->start ? extent_of(step->lowering, region->bytes) : ", which is a null pointer";
    const char *advice = "Check the launch's size and the arguments.";
    if (region->buffer && region->bytes < WM_PTX_BUFFER_LIMIT_BYTES)
        advice = "Check the buffer's size, the launch's, and the other arguments.";
    else if (region->buffer)
        advice = "If the index comes from data, check that data's type, as in rand:COUNT:MOD:i64. "
                 "If the pointer lies inside its buffer, give it an offset, as in ptr@4096.";
    wm_build_bounds(step->b, offset, width, reach(step, width, bytes),
                    outside(step, width, region->title, extent, advice));
}

void wm_ptx_check_not_stray(wm_ptx_step *step, wm_reg value, uint64_t limit)
{
    const char *what = wm_ptx_text(step->lowering, "%s has an address that is in no buffer",
                                   step->instr->mnemonic);
    wm_build_check(step->b, WM_U64, value, limit, WM_REG_ZERO,
                   wm_ptx_check_here(step, what, NULL,
                                     "It may come from a null pointer, or from a table of pointers "
                                     "that was not given as a list of buffers."));
}

/* Each buffer answers for the addresses that are nearer to it than to any other. */
static void check_buffers(wm_ptx_step *step, const wm_ptx_target *target, uint32_t width)
{
    wm_builder *b = step->b;
    const wm_ptx_regions *regions = &step->lowering->regions;
    wm_reg is_stray = wm_build_constant(b, 1);
    for (uint32_t i = WM_NONE; (i = wm_ptx_next_region(regions, target, i)) != WM_NONE;) {
        const wm_ptx_region *region = &regions->list.items[i];
        if (!region->start)
            continue;
        const wm_reg offset = wm_ptx_wide(b, WM_IR_SUB, target->address, region->start);
        const wm_reg is_near =
            wm_ptx_wide(b, WM_IR_LT, wm_ptx_wide(b, WM_IR_ADD, offset, WM_PTX_BUFFER_LIMIT_BYTES),
                        2 * WM_PTX_BUFFER_LIMIT_BYTES);
        check_buffer(step, region, wm_build_select(b, is_near, offset, WM_REG_ZERO), width,
                     WM_MAX(region->bytes, width));
        is_stray = wm_build_select(b, is_near, WM_REG_ZERO, is_stray);
    }
    wm_ptx_check_not_stray(step, is_stray, 1);
}

/* Kernels often read a little past a shared array and drop the value, so like the GPU this looks
 * only at the whole of the space. */
static void check_space(wm_ptx_step *step, const wm_ptx_target *target, uint32_t width)
{
    static const char *const titles[WM_PTX_SPACE_COUNT] = {[WM_PTX_SHARED] = "shared memory",
                                                           [WM_PTX_LOCAL] = "local memory",
                                                           [WM_PTX_CONST] = "constant memory",
                                                           [WM_PTX_PARAM] = "the parameters"};
    wm_ptx_lowering *l = step->lowering;
    const uint64_t bytes = l->regions.space_bytes[target->space];
    const uint32_t first = wm_ptx_next_region(&l->regions, target, WM_NONE);
    const char *advice = "Check the index, and the block's size.";
    if (target->space == WM_PTX_SHARED && first != WM_NONE)
        advice = wm_ptx_text(
            l, "Check the index into %s, the block's size and, for dynamic shared memory, --smem.",
            l->regions.list.items[first].name);
    wm_build_bounds(step->b, target->address, width, reach(step, width, bytes),
                    outside(step, width, titles[target->space], extent_of(l, bytes), advice));
}

void wm_ptx_check_bounds(wm_ptx_step *step, const wm_ptx_target *target, uint32_t width)
{
    const wm_ptx_regions *regions = &step->lowering->regions;
    const uint32_t first = wm_ptx_next_region(regions, target, WM_NONE);
    if (target->space != WM_PTX_GLOBAL)
        check_space(step, target, width);
    else if (first != WM_NONE && wm_ptx_is_alone(regions, target, first))
        check_buffer(step, &regions->list.items[first], target->address, width,
                     regions->list.items[first].bytes);
    else
        check_buffers(step, target, width);
}
