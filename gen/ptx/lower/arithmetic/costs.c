/* What an instruction costs on sm_90. */
#include <string.h>

#include "gen/ptx/assembler/kinds.h"
#include "gen/ptx/lower/arithmetic/forms.h"
#include "gen/ptx/lower/lowering.h"

/* A division starts from a float's reciprocal: I2F, MUFU.RCP and F2I. */
enum { SPECIALS_IN_DIVISION = 3 };
/* By a constant it is a product's upper half, shifts and corrections. */
enum { SIGNED_SHIFT_COST = 3, RECIPROCAL_COST = 3 };

static void set_division_cost(const wm_ptx_operation *o)
{
    wm_ptx_step *step = o->step;
    const wm_ptx_instr *instr = step->instr;
    uint64_t divisor = 0;
    if (instr->operand_count < 3 ||
        !wm_ptx_is_literal(step->lowering->body, &instr->operands[2], &divisor)) {
        if (instr->flags & WM_PTX_HAS_RECIPROCAL && wm_type_bits(o->type) < 64)
            step->cost /= 2;
        else
            step->specials = SPECIALS_IN_DIVISION;
        return;
    }
    const uint32_t narrow = divisor & (divisor - 1)      ? RECIPROCAL_COST + wm_ptx_is(instr, "rem")
                            : wm_type_is_signed(o->type) ? SIGNED_SHIFT_COST
                                                         : 1;
    step->cost = (uint16_t)(narrow * (wm_type_bits(o->type) == 64 ? 3 : 1));
}

/* Registers are renamed, so a move costs only if its value is in none yet. */
static bool fills_register(const wm_ptx_instr *instr)
{
    const wm_ptx_operand_kind from = instr->operand_count > 1 ? instr->operands[1].kind : 0;
    return wm_ptx_is(instr, "mov") && from >= WM_PTX_SPECIAL && from <= WM_PTX_VARIABLE;
}

/* An S2R goes through the pipe of L1 and shared memory. Sizes are constants. */
static bool reads_index(const wm_ptx_instr *instr)
{
    if (!fills_register(instr) || instr->operands[1].kind != WM_PTX_SPECIAL)
        return false;
    const char *name = instr->operands[1].name;
    return strncmp(name, "%n", 2) != 0 && strstr(name, "id") != NULL;
}

void wm_ptx_set_usual_cost(const wm_ptx_operation *o)
{
    wm_ptx_step *step = o->step;
    const wm_ptx_instr *instr = step->instr;
    const wm_type type = instr->types[1] ? o->second_type : o->type;
    step->cost = o->form->costs[wm_type_bits(type) == 64];
    if (reads_index(instr)) {
        step->cost = 1;
        step->pipe = WM_CLASS_SHUFFLE;
    } else if (fills_register(instr)) {
        step->cost = instr->operands[1].kind == WM_PTX_SPECIAL ||
                     !wm_ptx_is_settled(step->lowering->body, instr->operands);
        step->takes_either_pipe = true;
    } else if (wm_type_is_float(type)) {
        const bool is_double = type == WM_F64;
        /* Floats are compared in the integer pipe. */
        if (is_double || !wm_ptx_is_any(instr, "setp set min max"))
            step->pipe = is_double ? WM_CLASS_DOUBLE : WM_CLASS_FLOAT;
        step->specials = wm_ptx_is_any(instr, "div rcp sqrt rsqrt");
    } else if (instr->flags & WM_PTX_MULTIPLIES) {
        step->pipe = wm_type_bits(type) == 64 ? WM_CLASS_WIDE : WM_CLASS_MULTIPLY;
        step->cost = 1;
    } else if (wm_ptx_is_any(instr, "mul mad mul24 mad24 dp4a dp2a")) {
        step->pipe = wm_ptx_has(instr, "wide") || wm_ptx_has(instr, "hi") ? WM_CLASS_WIDE
                                                                          : WM_CLASS_MULTIPLY;
    } else if (wm_ptx_is_any(instr, "div rem")) {
        step->takes_either_pipe = true;
        set_division_cost(o);
    } else {
        step->takes_either_pipe = wm_ptx_is_any(instr, "add sub neg shl");
        step->specials = wm_ptx_is_any(instr, "popc clz brev bfind");
    }
}
