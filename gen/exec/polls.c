#include "gen/exec/polls.h"

enum { LONGEST_POLL = 512 };

static wm_poll polls(const wm_plan *plan, const wm_step *first, const wm_step *last)
{
    bool reads = false;
    bool crosses_lanes = false;
    for (const wm_step *step = first; step <= last; step++) {
        if (step->op == WM_IR_BARRIER ||
            (step->live_bit != WM_NONE &&
             wm_is_live(&plan->liveness, first->basic_block, step->live_bit)))
            return WM_POLL_NONE;
        reads |= wm_opcode_reads_memory(step->op) && plan->slice.memory_written[step->detail];
        crosses_lanes |= wm_opcode_crosses_lanes(step->op);
    }
    return !reads ? WM_POLL_NONE : crosses_lanes ? WM_POLL_TOGETHER : WM_POLL_ALONE;
}

void wm_plan_find_polls(wm_plan *plan)
{
    for (uint32_t at = 0; at < plan->steps.count; at++) {
        wm_step *step = &plan->steps.items[at];
        if (wm_opcode_jumps(step->op) && step->detail <= at && at - step->detail < LONGEST_POLL)
            step->polls = (uint8_t)polls(plan, &plan->steps.items[step->detail], step);
    }
}
