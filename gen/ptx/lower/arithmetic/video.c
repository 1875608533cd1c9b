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

#define ON(types)           \
    {                       \
        types, types, types \
    }
/* Each makes its parts, or adds them to the last source. */
#define FORMS(name, types, sources, flags, opcode, cost)         \
    {name, ON(types), 0, flags, sources, video, opcode, {cost}}, \
    {                                                            \
        name, ON(types), WM_MOD_ADD, 0, "uuu", video, opcode,    \
        {                                                        \
            cost                                                 \
        }                                                        \
    }
#define ALL_WIDTHS(name, opcode)                                     \
    FORMS(name, WM_ON_INT32, "uu", 0, opcode, 5),                    \
        FORMS(name "2", WM_ON_INT32, "uuu", WM_MOD_SAT, opcode, 15), \
        FORMS(name "4", WM_ON_INT32, "uuu", WM_MOD_SAT, opcode, 30)

/* Only the first is still an instruction. The costs of the others are those of a middling form. */
const wm_ptx_form wm_ptx_video_forms[] = {
    FORMS("vabsdiff4", WM_ON_U32, "uuu", 0, WM_IR_ABS, 1),
    FORMS("vadd4", WM_ON_U32, "uuu", 0, WM_IR_ADD, 5),
    FORMS("vsub4", WM_ON_U32, "uuu", 0, WM_IR_SUB, 5),
    ALL_WIDTHS("vadd", WM_IR_ADD),
    ALL_WIDTHS("vsub", WM_IR_SUB),
    ALL_WIDTHS("vabsdiff", WM_IR_ABS),
    ALL_WIDTHS("vmin", WM_IR_MIN),
    ALL_WIDTHS("vmax", WM_IR_MAX),
    FORMS("vavrg2", WM_ON_INT32, "uuu", WM_MOD_SAT, WM_IR_DIV, 15),
    FORMS("vavrg4", WM_ON_INT32, "uuu", WM_MOD_SAT, WM_IR_DIV, 30),
    {"vset2", {WM_ON_INT32, WM_ON_INT32}, WM_MOD_ORDER, WM_MOD_ADD, "uuu", video, WM_IR_EQ, {15}},
    {"vset4", {WM_ON_INT32, WM_ON_INT32}, WM_MOD_ORDER, WM_MOD_ADD, "uuu", video, WM_IR_EQ, {30}},
    {"vshl", ON(WM_ON_INT32), WM_MOD_LIMIT, WM_MOD_ADD, "uu?u", video, WM_IR_SHL, {6}},
    {"vshr", ON(WM_ON_INT32), WM_MOD_LIMIT, WM_MOD_ADD, "uu?u", video, WM_IR_SHR, {6}},
    {0}};
