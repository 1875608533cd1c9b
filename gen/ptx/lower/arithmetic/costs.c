/* What an instruction costs on sm_90. */
#include "gen/ptx/lower/arithmetic/forms.h"
#include "gen/ptx/lower/lowering.h"

static bool has_operand(const wm_ptx_instr *instr, uint32_t index, wm_ptx_operand_kind kind)
{
    return index < instr->operand_count && instr->operands[index].kind == kind;
}

static bool multiplies_wide_by_number(const wm_ptx_instr *instr)
{
    return wm_ptx_is(instr, "mul") && wm_ptx_has(instr, "wide") &&
           has_operand(instr, 2, WM_PTX_INTEGER);
}

/* Such an instruction turns an index into bytes, and the sum that follows takes it in: as one
 * IMAD.WIDE after a product, and as a pair of LEAs after a shift. */
static bool scales_index(const wm_ptx_instr *instr)
{
    return multiplies_wide_by_number(instr) ||
           (wm_ptx_is(instr, "shl") && instr->types[0] == WM_PTX_B64 &&
            has_operand(instr, 2, WM_PTX_INTEGER));
}

static bool adds_wide_product(const wm_ptx_step *step)
{
    const wm_ptx_instr *instr = step->instr;
    const wm_ptx_register *registers = step->lowering->body->registers.items;
    for (uint32_t i = 1; i <= 2 && wm_ptx_is(instr, "add"); i++) {
        if (!has_operand(instr, i, WM_PTX_REGISTER))
            continue;
        const wm_ptx_instr *definition = registers[instr->operands[i].index].definition;
        if (definition && multiplies_wide_by_number(definition))
            return true;
    }
    return false;
}

void wm_ptx_set_usual_cost(const wm_ptx_operation *o)
{
    wm_ptx_step *step = o->step;
    const wm_type type = step->instr->types[1] ? o->second_type : o->type;
    if (wm_type_is_float(type))
        step->pipe = type == WM_F64 ? WM_CLASS_DOUBLE : WM_CLASS_FLOAT;
    if (scales_index(step->instr))
        step->cost = 0;
    else if (adds_wide_product(step) || has_operand(step->instr, 1, WM_PTX_SPECIAL))
        step->cost = 1;
    else
        step->cost = o->form->costs[wm_type_bits(type) == 64];
}
