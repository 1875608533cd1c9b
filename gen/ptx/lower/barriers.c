/* The block's numbered barriers, and mbarriers. */
#include "gen/ir/mbarrier.h"
#include "gen/ptx/lower/targets.h"

enum { STATE_BYTES = 8 };

static uint64_t mbarrier_bytes(const wm_ptx_lowering *l)
{
    return wm_round_up(l->regions.space_bytes[WM_PTX_SHARED], STATE_BYTES);
}

/* An mbarrier's state is kept apart, at the same offset, so that the shared memory around it need
 * not be followed. The tallies of bar.red come after those. */
static uint32_t barrier_array(wm_ptx_lowering *l)
{
    if (l->regions.barriers == WM_NONE) {
        const wm_array array = {.name = "an mbarrier",
                                .bytes =
                                    mbarrier_bytes(l) + (uint64_t)WM_NAMED_BARRIERS * STATE_BYTES,
                                .space = WM_SPACE_SHARED};
        l->regions.barriers = wm_build_array(l->b, array, (wm_contents){.read = wm_read_zeros});
    }
    return l->regions.barriers;
}

static void meet(wm_ptx_step *step, wm_barrier barrier)
{
    wm_build_for_free(step->b, barrier.is_silent);
    wm_build_barrier(step->b, barrier);
    wm_build_for_free(step->b, true);
    step->cost = 0;
}

/* A tally has the ayes in its low half, and the noes in its high one. */
static void meet_and_count(wm_ptx_step *step, wm_barrier barrier, wm_reg aye)
{
    wm_builder *b = step->b;
    const wm_ptx_instr *instr = step->instr;
    const uint32_t array = barrier_array(step->lowering);
    const wm_place tally = {
        wm_build_convert(b, WM_U64, WM_U32,
                         wm_ptx_narrow(b, WM_IR_MUL, barrier.number, STATE_BYTES)),
        mbarrier_bytes(step->lowering)};
    const wm_reg vote =
        wm_build_select(b, aye, wm_build_constant(b, 1), wm_build_constant(b, UINT64_C(1) << 32));
    (void)wm_build_update(b, array, WM_ATOMIC_ADD, WM_U64, tally, vote, WM_REG_ZERO);
    meet(step, barrier);
    wm_reg result = wm_build_read(b, array, WM_U64, tally, WM_REG_ZERO);
    barrier.is_silent = true;
    meet(step, barrier);
    wm_build_write(b, array, WM_U64, tally, WM_REG_ZERO);
    meet(step, barrier);
    if (wm_ptx_has(instr, "and"))
        result = wm_ptx_wide(b, WM_IR_LE, result, UINT32_MAX);
    else if (wm_ptx_has(instr, "or"))
        result = wm_ptx_narrow(b, WM_IR_NE, result, 0);
    wm_ptx_result(step, &instr->operands[0], result);
}

void wm_ptx_barrier(wm_ptx_step *step)
{
    const wm_ptx_instr *instr = step->instr;
    const bool reduces = wm_ptx_has(instr, "red");
    const uint32_t least = reduces ? 3 : 1;
    step->pipe = WM_CLASS_CONTROL;
    /* A warp's lanes have joined by the time that they get to bar.warp.sync. */
    if (wm_ptx_has(instr, "warp") || wm_ptx_has(instr, "cluster")) {
        if (wm_ptx_has(instr, "wait"))
            meet(step, (wm_barrier){0});
        return;
    }
    if (!wm_ptx_expect_operands(step, least, least + 1))
        return;
    const wm_barrier barrier = {
        .number = wm_build_snapshot(step->b, wm_ptx_integer(step, &instr->operands[reduces])),
        .threads = instr->operand_count > least
                       ? wm_ptx_integer(step, &instr->operands[reduces + 1])
                       : WM_REG_ZERO,
        .arrive_only = wm_ptx_has(instr, "arrive")};
    if (barrier.number != WM_REG_ZERO)
        wm_build_check(
            step->b, WM_U32, barrier.number, WM_NAMED_BARRIERS, WM_REG_ZERO,
            wm_ptx_check_here(step, "there is no barrier ", "", "A block has barriers 0 to 15."));
    if (reduces)
        meet_and_count(
            step, barrier,
            wm_ptx_source(step, &instr->operands[instr->operand_count - 1], WM_PTX_PRED));
    else
        meet(step, barrier);
}

static wm_place place_of(wm_ptx_step *step, const wm_ptx_operand *address)
{
    const wm_ptx_target target = wm_ptx_target_in(step, address, WM_PTX_SHARED);
    /* In a cluster, the high bits of an address choose the block. */
    if (!step->lowering->has_cluster)
        wm_ptx_check_bounds(step, &target, STATE_BYTES);
    return (wm_place){target.address, 0};
}

static wm_reg in_field(wm_builder *b, wm_reg amount, uint32_t field)
{
    return wm_ptx_wide(b, WM_IR_SHL, wm_build_convert(b, WM_S64, WM_S32, amount), field);
}

/* What a tensor map copies is not known, so with one in the kernel no bytes are waited for. */
static wm_reg take_off(wm_ptx_step *step, const wm_ptx_operand *address, wm_reg arrivals,
                       wm_reg dropped, wm_reg bytes)
{
    wm_builder *b = step->b;
    wm_reg sum = wm_build_binary(b, WM_IR_ADD, WM_U64, in_field(b, arrivals, WM_MBARRIER_PENDING),
                                 in_field(b, dropped, WM_MBARRIER_EXPECTED));
    if (!step->lowering->has_tensor_copies)
        sum = wm_build_binary(b, WM_IR_ADD, WM_U64, sum, in_field(b, bytes, WM_MBARRIER_BYTES));
    const uint32_t array = barrier_array(step->lowering);
    return wm_build_update(b, array, WM_ATOMIC_ARRIVE, WM_U64, place_of(step, address),
                           wm_build_unary(b, WM_IR_NEG, WM_U64, sum), WM_REG_ZERO);
}

wm_reg wm_ptx_arrive(wm_ptx_step *step, const wm_ptx_operand *address, wm_reg arrivals,
                     wm_reg bytes)
{
    return take_off(step, address, arrivals, WM_REG_ZERO, bytes);
}

static void arrive(wm_ptx_step *step)
{
    wm_builder *b = step->b;
    const wm_ptx_instr *instr = step->instr;
    const uint32_t at = instr->operands[0].kind != WM_PTX_ADDRESS;
    if (!wm_ptx_expect_operands(step, at + 1, at + 2))
        return;
    const wm_reg one = wm_build_constant(b, 1);
    const wm_reg amount =
        instr->operand_count > at + 1 ? wm_ptx_integer(step, &instr->operands[at + 1]) : one;
    const bool drops = wm_ptx_has(instr, "arrive_drop");
    wm_reg arrivals = drops || wm_ptx_has(instr, "arrive") ? amount : WM_REG_ZERO;
    wm_reg bytes = wm_ptx_has(instr, "complete_tx") ? amount : WM_REG_ZERO;
    if (wm_ptx_has(instr, "expect_tx")) {
        arrivals = drops || wm_ptx_has(instr, "arrive") ? one : WM_REG_ZERO;
        bytes = wm_build_unary(b, WM_IR_NEG, WM_U32, amount);
    }
    const wm_reg state =
        take_off(step, &instr->operands[at], arrivals, drops ? arrivals : WM_REG_ZERO, bytes);
    if (at)
        wm_ptx_result(step, &instr->operands[0], state);
}

/* A phase is over once the barrier's parity differs from it. Arrivals from other blocks are not
 * seen, so in a cluster nothing is waited for. */
static void test_phase(wm_ptx_step *step)
{
    wm_builder *b = step->b;
    const wm_ptx_instr *instr = step->instr;
    if (!wm_ptx_expect_operands(step, 3, 4))
        return;
    const uint32_t array = barrier_array(step->lowering);
    const wm_reg state =
        wm_build_read(b, array, WM_U64, place_of(step, &instr->operands[1]), WM_REG_ZERO);
    const wm_reg awaited =
        wm_ptx_wide(b, WM_IR_SHR, wm_ptx_source(step, &instr->operands[2], WM_PTX_U64),
                    wm_ptx_has(instr, "parity") ? 0 : WM_MBARRIER_PHASE);
    const wm_reg differs = wm_build_binary(
        b, WM_IR_XOR, WM_U64, wm_ptx_wide(b, WM_IR_SHR, state, WM_MBARRIER_PHASE), awaited);
    wm_ptx_result(step, &instr->operands[0],
                  step->lowering->has_cluster ? wm_build_constant(b, 1)
                                              : wm_ptx_wide(b, WM_IR_AND, differs, 1));
}

void wm_ptx_mbarrier(wm_ptx_step *step)
{
    wm_builder *b = step->b;
    const wm_ptx_instr *instr = step->instr;
    step->pipe = WM_CLASS_CONTROL;
    if (wm_ptx_has(instr, "inval") || !wm_ptx_expect_operands(step, 2, 4))
        return;
    if (wm_ptx_has(instr, "init")) {
        const wm_reg count =
            in_field(b, wm_ptx_integer(step, &instr->operands[1]), WM_MBARRIER_PENDING);
        const uint32_t array = barrier_array(step->lowering);
        wm_build_write(b, array, WM_U64, place_of(step, &instr->operands[0]),
                       wm_ptx_wide(b, WM_IR_MUL, count, 1 + (1 << WM_MBARRIER_EXPECTED)));
    } else if (wm_ptx_has(instr, "pending_count")) {
        wm_ptx_result(step, &instr->operands[0],
                      wm_ptx_wide(b, WM_IR_AND,
                                  wm_ptx_source(step, &instr->operands[1], WM_PTX_U64),
                                  WM_MBARRIER_COUNT_MASK));
    } else if (wm_ptx_has(instr, "test_wait") || wm_ptx_has(instr, "try_wait")) {
        test_phase(step);
    } else {
        arrive(step);
    }
}
