/* The builder's checks, jumps and barriers. */
#include "gen/ir/builder_state.h"

void wm_build_check(wm_builder *b, wm_type type, wm_reg value, uint64_t limit, wm_reg guarded,
                    wm_check check)
{
    /* With this cap, a negative value fails as the huge unsigned one that it is. */
    limit = WM_MIN(limit, (uint64_t)INT64_MAX);
    uint64_t known = 0;
    if (wm_build_is_constant(b, value, &known) && wm_extend(type, known) < limit)
        return;
    /* A folded value has no instruction left to be needed, but it was computed all the same. */
    if (wm_build_is_constant(b, guarded, &known))
        guarded = WM_REG_ZERO;
    wm_builder_append(b, (wm_instr){.op = WM_IR_CHECK,
                                    .type = (uint8_t)type,
                                    .in = {value, guarded},
                                    .detail = WM_ADD_ROW(b, b->program.checks, check),
                                    .offset = limit});
}

void wm_build_bounds(wm_builder *b, wm_reg offset, uint32_t width, uint64_t bytes, wm_check check)
{
    const uint64_t limit = bytes < width ? 0 : bytes - width + 1;
    uint64_t known = 0;
    if (wm_build_is_constant(b, offset, &known) && known < limit && known % width == 0)
        return;
    wm_builder_append(b, (wm_instr){.op = WM_IR_CHECK,
                                    .type = WM_S64,
                                    .from = (uint8_t)width,
                                    .in = {offset},
                                    .detail = WM_ADD_ROW(b, b->program.checks, check),
                                    .offset = limit});
}

wm_label wm_build_label(wm_builder *b)
{
    return WM_ADD_ROW(b, b->labels, WM_NONE);
}

void wm_build_place_label(wm_builder *b, wm_label label)
{
    b->joined_at = (uint32_t)b->program.instrs.count;
    if (b->status == WM_OK)
        b->labels.items[label] = b->joined_at;
}

static void append_control(wm_builder *b, wm_opcode op, wm_reg first, wm_reg second,
                           uint32_t detail)
{
    wm_builder_append(b, (wm_instr){.op = (uint8_t)op,
                                    .pipe = WM_CLASS_CONTROL,
                                    .cost = !b->for_free,
                                    .in = {first, second},
                                    .detail = detail});
}

void wm_build_jump(wm_builder *b, wm_label label)
{
    append_control(b, WM_IR_JUMP, WM_REG_ZERO, WM_REG_ZERO, label);
}

void wm_build_branch(wm_builder *b, wm_reg condition, bool when, wm_label label)
{
    uint64_t known = 0;
    if (!wm_build_is_constant(b, condition, &known))
        append_control(b, when ? WM_IR_JUMP_IF : WM_IR_JUMP_UNLESS, condition, WM_REG_ZERO, label);
    else if (((uint32_t)known != 0) == when)
        wm_build_jump(b, label);
}

void wm_build_loop_for(wm_builder *b, wm_reg served, wm_reg condition, wm_label label)
{
    append_control(b, WM_IR_JUMP_IF, condition, served, label);
}

void wm_build_barrier(wm_builder *b, wm_barrier barrier)
{
    const wm_site site = {.array = WM_NONE,
                          .space = WM_SPACE_SHARED,
                          .op = WM_OP_BARRIER,
                          .flags = barrier.arrive_only ? WM_SITE_ARRIVE_ONLY : 0};
    append_control(b, WM_IR_BARRIER, barrier.number, barrier.threads,
                   barrier.is_silent ? WM_NONE : wm_builder_site(b, site));
}

void wm_build_exit(wm_builder *b)
{
    append_control(b, WM_IR_EXIT, WM_REG_ZERO, WM_REG_ZERO, 0);
}
