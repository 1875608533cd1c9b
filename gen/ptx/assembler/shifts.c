#include "gen/ptx/assembler/shifts.h"

enum { MOST_STEPS = 16 };

static bool step_back(const wm_ptx_body *body, const wm_ptx_instr *instr, wm_ptx_shifted *value)
{
    const bool adds = wm_ptx_is(instr, "add");
    const bool converts = wm_ptx_is(instr, "cvt") && wm_ptx_is_long_integer(instr->types[1]) &&
                          wm_ptx_type_bits(instr->types[0]) == 32;
    uint64_t added = 0;
    if (!(adds || converts || wm_ptx_is(instr, "mov")) || instr->operand_count != 2U + adds ||
        instr->modifier_count != 1U + converts || wm_ptx_is_guarded(instr) ||
        instr->operands[0].kind != WM_PTX_REGISTER || !wm_ptx_is_long_integer(instr->types[0]) ||
        (adds && !wm_ptx_is_literal(body, &instr->operands[2], &added)))
        return false;
    *value = (wm_ptx_shifted){instr, &instr->operands[1], value->shift + added};
    return true;
}

static wm_ptx_shifted trace(const wm_ptx_body *body, wm_ptx_shifted value)
{
    for (uint32_t i = 0; i < MOST_STEPS && wm_ptx_is_settled(body, value.base); i++)
        if (!step_back(body, body->registers.items[value.base->index].definition, &value))
            break;
    return value;
}

wm_ptx_shifted wm_ptx_trace_source(const wm_ptx_body *body, const wm_ptx_instr *instr,
                                   uint32_t operand)
{
    return trace(body, (wm_ptx_shifted){instr, &instr->operands[operand], 0});
}

wm_ptx_shifted wm_ptx_trace_result(const wm_ptx_body *body, const wm_ptx_instr *instr)
{
    wm_ptx_shifted value = {0};
    return step_back(body, instr, &value) ? trace(body, value) : value;
}
