/* The video instructions, in the forms that __vadd4 and its kin and CUB have used: on whole
 * registers, without selectors. They work exactly, and only then cut or saturate. */
#include "gen/ptx/lower/arithmetic/forms.h"

static wm_reg exact(const wm_ptx_operation *o, wm_opcode op, wm_reg a, wm_reg b)
{
    return wm_ptx_apply(o, op, WM_S64, a, b);
}

/* Halves go away from zero. */
static wm_reg average(const wm_ptx_operation *o, wm_reg a, wm_reg b)
{
    const wm_reg sum = exact(o, WM_IR_ADD, a, b);
    const wm_reg nudged = exact(o, WM_IR_ADD, sum, exact(o, WM_IR_LE, WM_REG_ZERO, sum));
    return exact(o, WM_IR_SHR, nudged, wm_ptx_number(o, 1));
}

static wm_reg work_on(const wm_ptx_operation *o, wm_reg a, wm_reg b)
{
    const wm_opcode op = o->form->opcode;
    switch (op) {
    case WM_IR_EQ:
        return wm_ptx_compare(o, WM_S64, a, b);
    case WM_IR_DIV:
        return average(o, a, b);
    case WM_IR_ABS:
        return exact(o, op, exact(o, WM_IR_SUB, a, b), WM_REG_ZERO);
    case WM_IR_SHL:
    case WM_IR_SHR:
        return exact(o, op, a, wm_ptx_limited_count(o, b));
    default:
        return exact(o, op, a, b);
    }
}

static wm_reg video(wm_ptx_operation *o)
{
    const wm_ptx_instr *instr = o->step->instr;
    const char last = instr->name[strlen(instr->name) - 1];
    const uint32_t count = last == '4' ? 4 : last == '2' ? 2 : 1;
    const uint32_t bits = 32 / count;
    const wm_ptx_type *types = instr->types + (instr->types[2] != WM_PTX_NO_TYPE);
    wm_reg parts[4] = {0};
    wm_reg sum = o->in[2];
    for (uint32_t i = 0; i < count; i++) {
        const wm_reg a = wm_ptx_whole_element(o, types[0], o->in[0], bits, i);
        parts[i] = work_on(o, a, wm_ptx_whole_element(o, types[1], o->in[1], bits, i));
        if (wm_ptx_with(o, WM_MOD_SAT))
            parts[i] = wm_ptx_saturate(o, WM_S64, parts[i], bits, wm_type_is_signed(o->type));
        if (wm_ptx_with(o, WM_MOD_ADD))
            sum = exact(o, WM_IR_ADD, sum, parts[i]);
    }
    return wm_ptx_with(o, WM_MOD_ADD) ? sum : wm_ptx_pack(o, parts, bits, count);
}

#define THREE {WM_ON_INT32, WM_ON_INT32, WM_ON_INT32}
#define TWO {WM_ON_INT32, WM_ON_INT32}
/* Each either saturates or adds its parts to the last source. */
#define FORMS(name, sources, opcode, cost) \
    {name, THREE, 0, WM_MOD_SAT, sources, video, opcode, {cost}}, \
    {name, THREE, WM_MOD_ADD, 0, "uuu", video, opcode, {cost}}

/* Of all these, only vabsdiff and vabsdiff4 are still instructions. */
const wm_ptx_form wm_ptx_video_forms[] = {
    FORMS("vadd", "uu", WM_IR_ADD, 1),
    FORMS("vsub", "uu", WM_IR_SUB, 1),
    FORMS("vabsdiff", "uu", WM_IR_ABS, 1),
    FORMS("vmin", "uu", WM_IR_MIN, 1),
    FORMS("vmax", "uu", WM_IR_MAX, 1),
    FORMS("vadd2", "uuu", WM_IR_ADD, 7),
    FORMS("vsub2", "uuu", WM_IR_SUB, 7),
    FORMS("vavrg2", "uuu", WM_IR_DIV, 7),
    FORMS("vabsdiff2", "uuu", WM_IR_ABS, 7),
    FORMS("vmin2", "uuu", WM_IR_MIN, 7),
    FORMS("vmax2", "uuu", WM_IR_MAX, 7),
    FORMS("vadd4", "uuu", WM_IR_ADD, 15),
    FORMS("vsub4", "uuu", WM_IR_SUB, 15),
    FORMS("vavrg4", "uuu", WM_IR_DIV, 15),
    FORMS("vabsdiff4", "uuu", WM_IR_ABS, 1),
    FORMS("vmin4", "uuu", WM_IR_MIN, 15),
    FORMS("vmax4", "uuu", WM_IR_MAX, 15),
    {"vset2", TWO, WM_MOD_ORDER, WM_MOD_ADD, "uuu", video, WM_IR_EQ, {7}},
    {"vset4", TWO, WM_MOD_ORDER, WM_MOD_ADD, "uuu", video, WM_IR_EQ, {7}},
    {"vshl", THREE, WM_MOD_LIMIT, WM_MOD_ADD, "uu?u", video, WM_IR_SHL, {2}},
    {"vshr", THREE, WM_MOD_LIMIT, WM_MOD_ADD, "uu?u", video, WM_IR_SHR, {2}},
    {0}};
