/* Comparing, classifying and selecting. */
#include "gen/ir/rounding.h"
#include "gen/ptx/lower/arithmetic/forms.h"

/* In the order of the modifiers' words. */
typedef enum { EQUAL, UNEQUAL, LESS, NOT_MORE, MORE, NOT_LESS, ORDERED, UNORDERED } relation;
enum { FINITE, INFINITE, NUMBER, NOT_A_NUMBER, NORMAL, SUBNORMAL };

static wm_reg negation(const wm_ptx_operation *o, wm_reg p)
{
    return wm_ptx_apply_number(o, WM_IR_XOR, WM_U64, p, 1);
}

/* False if either is a NaN. */
static wm_reg holds(const wm_ptx_operation *o, relation r, wm_type type, wm_reg a, wm_reg b)
{
    switch (r) {
    case EQUAL:
        return wm_ptx_apply(o, WM_IR_EQ, type, a, b);
    case UNEQUAL:
        if (!wm_type_is_float(type))
            return wm_ptx_apply(o, WM_IR_NE, type, a, b);
        const wm_reg less = holds(o, LESS, type, a, b);
        return wm_ptx_logic(o, WM_IR_OR, less, holds(o, MORE, type, a, b));
    case LESS:
    case NOT_MORE:
        return wm_ptx_apply(o, r == LESS ? WM_IR_LT : WM_IR_LE, type, a, b);
    case MORE:
    case NOT_LESS:
        return wm_ptx_apply(o, r == MORE ? WM_IR_LT : WM_IR_LE, type, b, a);
    default: {
        const wm_reg first = holds(o, EQUAL, type, a, a);
        return wm_ptx_logic(o, WM_IR_AND, first, holds(o, EQUAL, type, b, b));
    }
    }
}

wm_reg wm_ptx_compare(const wm_ptx_operation *o, wm_type type, wm_reg a, wm_reg b)
{
    static const relation opposites[] = {UNEQUAL,  EQUAL, NOT_LESS,  MORE,
                                         NOT_MORE, LESS,  UNORDERED, ORDERED};
    if (wm_ptx_with(o, WM_MOD_UNSIGNED_ORDER))
        return holds(o, LESS + wm_ptx_word(o, WM_MOD_UNSIGNED_ORDER), type, a, b);
    if (wm_ptx_with(o, WM_MOD_ORDER))
        return holds(o, wm_ptx_word(o, WM_MOD_ORDER), type, a, b);
    const relation r = wm_ptx_word(o, WM_MOD_UNORDERED);
    return r == ORDERED ? holds(o, r, type, a, b) : negation(o, holds(o, opposites[r], type, a, b));
}

static wm_reg compare_elements(const wm_ptx_operation *o, wm_type type, uint32_t index)
{
    wm_reg sides[2];
    for (uint32_t i = 0; i < 2; i++) {
        sides[i] = wm_ptx_element(o, o->in[i], wm_type_bits(type), index);
        if (wm_type_is_float(type))
            sides[i] = wm_ptx_flushed(o, type, sides[i]);
    }
    return wm_ptx_compare(o, type, sides[0], sides[1]);
}

static wm_reg set_predicate(wm_ptx_operation *o)
{
    const wm_ptx_instr *instr = o->step->instr;
    const wm_reg first = compare_elements(o, o->type, 0);
    if (instr->operands[0].kind == WM_PTX_PAIR) {
        const bool is_packed = wm_ptx_element_count(instr->types[0]) == 2;
        o->paired = wm_ptx_join_predicate(o, is_packed ? compare_elements(o, o->type, 1)
                                                       : negation(o, first));
    }
    return wm_ptx_join_predicate(o, first);
}

static wm_reg set_value(wm_ptx_operation *o)
{
    const wm_ptx_type *types = o->step->instr->types;
    const uint32_t count = wm_ptx_element_count(types[1]);
    if (wm_ptx_element_count(types[0]) > count || wm_ptx_type_bits(types[0]) < 16 * count)
        return WM_NONE;
    const uint64_t truth = wm_type_is_float(o->type) ? wm_float_encode(o->type, 0, 1) : UINT64_MAX;
    wm_reg elements[2] = {0};
    for (uint32_t i = 0; i < count; i++) {
        const wm_reg p = wm_ptx_join_predicate(o, compare_elements(o, o->second_type, i));
        elements[i] = wm_ptx_apply_number(o, WM_IR_MUL, WM_U32, p, truth);
    }
    return wm_ptx_pack(o, elements, 16, count);
}

static wm_reg select_by_predicate(wm_ptx_operation *o)
{
    o->step->pipe = WM_CLASS_INTEGER;
    return wm_build_select(o->step->b, o->in[2], o->in[0], o->in[1]);
}

static wm_reg select_by_sign(wm_ptx_operation *o)
{
    o->in[2] = holds(o, NOT_LESS, o->second_type, wm_ptx_flushed(o, o->second_type, o->in[2]),
                     WM_REG_ZERO);
    return select_by_predicate(o);
}

/* Each class is a range of magnitudes, taken as integers. Zero counts as normal. */
static wm_reg classify(wm_ptx_operation *o)
{
    const uint64_t all = wm_low_bits(wm_type_bits(o->type) - 1);
    const uint64_t infinity = wm_float_encode(o->type, 0, INFINITY);
    const uint64_t least_normal = UINT64_C(1) << wm_lowest_bit(infinity);
    const uint64_t ranges[][2] = {[FINITE] = {0, infinity - 1},
                                  [INFINITE] = {infinity, infinity},
                                  [NUMBER] = {0, infinity},
                                  [NOT_A_NUMBER] = {infinity + 1, all},
                                  [NORMAL] = {least_normal, infinity - 1},
                                  [SUBNORMAL] = {1, least_normal - 1}};
    const uint32_t wanted = wm_ptx_word(o, WM_MOD_CLASS);
    const uint64_t *range = ranges[wanted];
    const wm_reg magnitude = wm_ptx_apply_number(o, WM_IR_AND, WM_U64, o->in[0], all);
    const wm_reg above = wm_ptx_apply_number(o, WM_IR_SUB, WM_U64, magnitude, range[0]);
    const wm_reg within = wm_ptx_apply_number(o, WM_IR_LE, WM_U64, above, range[1] - range[0]);
    if (wanted != NORMAL)
        return within;
    return wm_ptx_logic(o, WM_IR_OR, within, holds(o, EQUAL, WM_U64, magnitude, WM_REG_ZERO));
}

enum {
    WHOLE = WM_ON_BITS | WM_ON_INTEGERS,
    UNSIGNED = WM_ON_BITS | WM_ON_U16 | WM_ON_U32 | WM_ON_U64,
    REAL = WM_ON_FLOATS | WM_ON_HALVES,
    TRUTH = WM_ON_INT32 | WM_ON_U16 | WM_ON_S16 | WM_ON_F32 | WM_ON_HALVES,
    FLUSH_JOIN = WM_MOD_FTZ | WM_MOD_LOGIC
};

const wm_ptx_form wm_ptx_comparison_forms[] = {
    {"setp", {WHOLE}, WM_MOD_ORDER, WM_MOD_LOGIC, "11", set_predicate, 0, {1, 2}},
    {"setp", {UNSIGNED}, WM_MOD_UNSIGNED_ORDER, WM_MOD_LOGIC, "11", set_predicate, 0, {1, 2}},
    {"setp", {REAL}, WM_MOD_ORDER, FLUSH_JOIN, "11", set_predicate, 0, {1, 1}},
    {"setp", {REAL}, WM_MOD_UNORDERED, FLUSH_JOIN, "11", set_predicate, 0, {1, 1}},
    {"set", {TRUTH, WHOLE | REAL}, WM_MOD_ORDER, FLUSH_JOIN, "22", set_value, 0, {2, 3}},
    {"set", {TRUTH, UNSIGNED}, WM_MOD_UNSIGNED_ORDER, WM_MOD_LOGIC, "22", set_value, 0, {2, 3}},
    {"set", {TRUTH, REAL}, WM_MOD_UNORDERED, FLUSH_JOIN, "22", set_value, 0, {2, 2}},
    {"selp", {WM_ON_SCALARS}, 0, 0, "11p", select_by_predicate, 0, {1, 2}},
    {"slct", {WM_ON_SCALARS, WM_ON_S32}, 0, 0, "112", select_by_sign, 0, {2}},
    {"slct", {WM_ON_SCALARS, WM_ON_F32}, 0, WM_MOD_FTZ, "112", select_by_sign, 0, {2}},
    {"testp", {WM_ON_FLOATS}, WM_MOD_CLASS, 0, "1", classify, 0, {2, 3}},
    {0}};
