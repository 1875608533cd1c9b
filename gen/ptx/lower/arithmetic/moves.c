/* mov. The assembler renames registers instead, and pays only to pack one or read a special one. */
#include "gen/ptx/lower/arithmetic/forms.h"

enum { MOST_PARTS = 4 };

/* The type of each of a vector's parts. None if it is no vector, or if they cannot make up the
 * instruction's type. */
static wm_ptx_type part_type(const wm_ptx_operation *o, const wm_ptx_operand *vector)
{
    if (vector->kind != WM_PTX_VECTOR)
        return WM_PTX_NO_TYPE;
    const uint32_t bits = wm_type_bits(o->type);
    if ((vector->count != 2 && vector->count != MOST_PARTS) || bits < 8 * vector->count)
        return WM_PTX_NO_TYPE;
    return wm_ptx_bits_type(bits / vector->count);
}

static wm_reg pack(const wm_ptx_operation *o, const wm_ptx_operand *from, wm_ptx_type type)
{
    const uint32_t bits = wm_ptx_type_bits(type);
    wm_reg parts[MOST_PARTS] = {0};
    for (uint32_t i = 0; i < from->count; i++)
        parts[i] = wm_ptx_source(o->step, &from->items[i], type);
    o->step->cost = (uint16_t)(from->count - wm_divide_up(wm_type_bits(o->type), 32));
    return wm_ptx_pack(o, parts, bits, from->count);
}

static void unpack(const wm_ptx_operation *o, const wm_ptx_operand *to, wm_ptx_type type,
                   wm_reg value)
{
    for (uint32_t i = 0; i < to->count; i++)
        wm_ptx_result(o->step, &to->items[i], wm_ptx_element(o, value, wm_ptx_type_bits(type), i));
}

static void copy_vector(const wm_ptx_operation *o, const wm_ptx_operand *to,
                        const wm_ptx_operand *from)
{
    const wm_ptx_instr *instr = o->step->instr;
    if (wm_ptx_part_count(to) != instr->vector || wm_ptx_part_count(from) != instr->vector)
        return;
    for (uint32_t i = 0; i < instr->vector; i++)
        wm_ptx_result(o->step, &to->items[i],
                      wm_ptx_source(o->step, &from->items[i], instr->types[0]));
}

static wm_reg move(wm_ptx_operation *o)
{
    if (!wm_ptx_expect_operands(o->step, 2, 2))
        return WM_NONE;
    const wm_ptx_operand *to = &o->step->instr->operands[0];
    const wm_ptx_operand *from = &o->step->instr->operands[1];
    if (wm_ptx_with(o, WM_MOD_VECTOR)) {
        copy_vector(o, to, from);
        return WM_NONE;
    }

    const wm_ptx_type from_part = part_type(o, from);
    const wm_ptx_type to_part = part_type(o, to);
    const wm_reg value = from_part ? pack(o, from, from_part)
                                   : wm_ptx_source(o->step, from, o->step->instr->types[0]);
    if (to_part)
        unpack(o, to, to_part, value);
    else
        wm_ptx_result(o->step, to, value);
    return WM_NONE;
}

const wm_ptx_form wm_ptx_move_forms[] = {
    {"mov", {WM_ON_SCALARS | WM_ON_PRED}, 0, WM_MOD_VECTOR, NULL, move, 0, {0, 0}}, {0}};
