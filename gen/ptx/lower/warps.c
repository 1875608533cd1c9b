/* The instructions across a warp's lanes. Lanes that parted have joined again by the time that they
 * get to one, so those that a member mask names and that have not exited are active. */
#include "gen/ptx/lower/lowering.h"

enum { LANE_MASK = WM_WARP_LANES - 1, SEGMENT_SHIFT = 8 };

static wm_reg combine(wm_builder *b, wm_opcode op, wm_reg left, wm_reg right)
{
    return wm_build_binary(b, op, WM_S32, left, right);
}

/* Before sm_70 there were no masks. */
static wm_reg members_at(wm_ptx_step *step, uint32_t operand)
{
    return operand < step->instr->operand_count
               ? wm_ptx_integer(step, &step->instr->operands[operand])
               : wm_build_constant(step->b, UINT32_MAX);
}

static wm_reg ballot_among(wm_builder *b, wm_reg condition, wm_reg members)
{
    return combine(b, WM_IR_AND, wm_build_ballot(b, condition, members), members);
}

static wm_reg active_among(wm_builder *b, wm_reg members)
{
    return ballot_among(b, wm_build_constant(b, 1), members);
}

/* The value and the predicate of `d|p`, of which the second may be absent. */
static void give_pair(wm_ptx_step *step, wm_reg value, wm_reg predicate)
{
    const wm_ptx_operand *results = &step->instr->operands[0];
    wm_ptx_result(step, wm_ptx_part(results, 0), value);
    if (wm_ptx_part_count(results) > 1)
        wm_ptx_result(step, wm_ptx_part(results, 1), predicate);
}

void wm_ptx_shuffle(wm_ptx_step *step)
{
    wm_builder *b = step->b;
    const wm_ptx_instr *instr = step->instr;
    if (!wm_ptx_expect_operands(step, 4, 5))
        return;
    const wm_reg lane = wm_ptx_lane(step);
    const wm_reg amount =
        wm_ptx_narrow(b, WM_IR_AND, wm_ptx_integer(step, &instr->operands[2]), LANE_MASK);
    const wm_reg shape = wm_ptx_integer(step, &instr->operands[3]);
    const wm_reg segment =
        wm_ptx_narrow(b, WM_IR_AND, wm_ptx_narrow(b, WM_IR_SHR, shape, SEGMENT_SHIFT), LANE_MASK);
    const wm_reg within = wm_ptx_narrow(b, WM_IR_XOR, segment, LANE_MASK);
    const wm_reg first = combine(b, WM_IR_AND, lane, segment);
    const wm_reg bound = combine(b, WM_IR_OR, first, combine(b, WM_IR_AND, shape, within));
    const bool goes_up = wm_ptx_has(instr, "up");
    const wm_reg source = wm_ptx_has(instr, "idx")
                              ? combine(b, WM_IR_OR, first, combine(b, WM_IR_AND, amount, within))
                              : combine(b,
                                        goes_up                     ? WM_IR_SUB
                                        : wm_ptx_has(instr, "down") ? WM_IR_ADD
                                                                    : WM_IR_XOR,
                                        lane, amount);
    const wm_reg is_inside =
        goes_up ? combine(b, WM_IR_LE, bound, source) : combine(b, WM_IR_LE, source, bound);
    step->pipe = WM_CLASS_SHUFFLE;
    give_pair(step,
              wm_build_shuffle(b, wm_ptx_integer(step, &instr->operands[1]),
                               wm_build_select(b, is_inside, source, lane), members_at(step, 4)),
              is_inside);
}

void wm_ptx_vote(wm_ptx_step *step)
{
    wm_builder *b = step->b;
    const wm_ptx_instr *instr = step->instr;
    if (!wm_ptx_expect_operands(step, 2, 3))
        return;
    const wm_reg members = members_at(step, 2);
    const wm_reg aye = wm_ptx_source(step, &instr->operands[1], WM_PTX_PRED);
    wm_reg result = ballot_among(b, aye, members);
    if (wm_ptx_has(instr, "any")) {
        result = wm_ptx_narrow(b, WM_IR_NE, result, 0);
    } else if (!wm_ptx_has(instr, "ballot")) {
        const wm_reg noes = ballot_among(b, wm_ptx_narrow(b, WM_IR_EQ, aye, 0), members);
        result = wm_ptx_narrow(
            b, WM_IR_EQ,
            wm_ptx_has(instr, "uni") ? wm_build_binary(b, WM_IR_MIN, WM_U32, result, noes) : noes,
            0);
    }
    wm_ptx_result(step, &instr->operands[0], result);
}

void wm_ptx_match(wm_ptx_step *step)
{
    wm_builder *b = step->b;
    const wm_ptx_instr *instr = step->instr;
    if (!wm_ptx_expect_operands(step, 3, 3))
        return;
    const wm_reg members = members_at(step, 2);
    const wm_reg value = wm_ptx_source(step, &instr->operands[1], instr->types[0]);
    const wm_reg peers =
        combine(b, WM_IR_AND,
                wm_build_match(b, instr->types[0] == WM_PTX_B64 ? WM_U64 : WM_U32, value, members),
                members);
    const wm_reg all_agree = combine(b, WM_IR_EQ, peers, active_among(b, members));
    step->pipe = WM_CLASS_SHUFFLE;
    give_pair(step,
              wm_ptx_has(instr, "all") ? wm_build_select(b, all_agree, peers, WM_REG_ZERO) : peers,
              all_agree);
}

void wm_ptx_reduce(wm_ptx_step *step)
{
    static const struct {
        const char *name;
        wm_opcode op;
    } ops[] = {{"add", WM_IR_ADD}, {"min", WM_IR_MIN}, {"max", WM_IR_MAX},
               {"and", WM_IR_AND}, {"or", WM_IR_OR},   {"xor", WM_IR_XOR}};
    const wm_ptx_instr *instr = step->instr;
    step->pipe = WM_CLASS_SHUFFLE;
    if (!wm_ptx_expect_operands(step, 3, 3) || wm_ptx_type_is_float(instr->types[0]))
        return;
    const wm_type type = wm_ptx_type_is_signed(instr->types[0]) ? WM_S32 : WM_U32;
    const wm_reg value = wm_ptx_integer(step, &instr->operands[1]);
    for (size_t i = 0; i < WM_ARRAY_LEN(ops); i++)
        if (wm_ptx_has(instr, ops[i].name)) {
            wm_ptx_result(step, &instr->operands[0],
                          wm_build_reduce(step->b, ops[i].op, type, value, members_at(step, 2),
                                          members_at(step, 2)));
            return;
        }
}

void wm_ptx_active_mask(wm_ptx_step *step)
{
    if (wm_ptx_expect_operands(step, 1, 1))
        wm_ptx_result(step, &step->instr->operands[0],
                      wm_build_ballot(step->b, wm_build_constant(step->b, 1), WM_REG_ZERO));
}

static wm_reg leader_of(wm_ptx_step *step, wm_reg team)
{
    return wm_build_reduce(step->b, WM_IR_MIN, WM_U32, wm_ptx_lane(step), team, WM_REG_ZERO);
}

wm_reg wm_ptx_is_leader(wm_ptx_step *step, wm_reg team)
{
    const wm_reg leader = leader_of(step, team);
    return combine(step->b, WM_IR_EQ, leader, wm_ptx_lane(step));
}

void wm_ptx_elect(wm_ptx_step *step)
{
    if (!wm_ptx_expect_operands(step, 2, 2))
        return;
    const wm_reg leader = leader_of(step, members_at(step, 1));
    give_pair(step, leader, combine(step->b, WM_IR_EQ, leader, wm_ptx_lane(step)));
}
