/* Finds an instruction's form, fetches its sources and hands over its results. */
#include "gen/ptx/lower/arithmetic/forms.h"
#include "gen/ptx/lower/lowering.h"

static bool fits(const wm_ptx_form *form, const wm_ptx_instr *instr, wm_ptx_modifiers *modifiers)
{
    for (uint32_t i = 0; i < WM_PTX_MOST_TYPES; i++) {
        const uint32_t types = i < WM_ARRAY_LEN(form->types) ? form->types[i] : 0;
        if (types ? !(types >> instr->types[i] & 1) : instr->types[i] != WM_PTX_NO_TYPE)
            return false;
    }
    return wm_ptx_read_modifiers(instr, form->required | form->optional, modifiers) &&
           (modifiers->groups & form->required) == form->required;
}

/* Returns whether any form has the instruction's name, even if none fits. */
static bool find_form(wm_ptx_operation *o)
{
    static const wm_ptx_form *const tables[] = {
        wm_ptx_move_forms,       wm_ptx_integer_forms,    wm_ptx_float_forms, wm_ptx_bit_forms,
        wm_ptx_comparison_forms, wm_ptx_conversion_forms, wm_ptx_video_forms};
    const wm_ptx_instr *instr = o->step->instr;
    bool is_named = false;
    for (size_t i = 0; i < WM_ARRAY_LEN(tables); i++)
        for (const wm_ptx_form *form = tables[i]; form->name; form++) {
            if (form->name[0] != instr->name[0] || !wm_ptx_is(instr, form->name))
                continue;
            is_named = true;
            if (fits(form, instr, &o->modifiers)) {
                o->form = form;
                return true;
            }
        }
    return is_named;
}

static wm_ptx_type source_type(const wm_ptx_instr *instr, char letter)
{
    switch (letter) {
    case 'e':
        return instr->types[0];
    case 'w':
        return wm_ptx_type_bits(instr->types[0]) == 16 ? WM_PTX_B32 : WM_PTX_B64;
    case 'u':
        return WM_PTX_U32;
    case 'p':
        return WM_PTX_PRED;
    default:
        return instr->types[letter - '1'];
    }
}

static bool fetch_sources(wm_ptx_operation *o)
{
    const wm_ptx_instr *instr = o->step->instr;
    const char *letters = o->form->sources;
    const uint32_t least = (uint32_t)strcspn(letters, "?");
    const uint32_t most = (uint32_t)strlen(letters) - (letters[least] == '?');
    const uint32_t joined = wm_ptx_with(o, WM_MOD_LOGIC);
    if (!wm_ptx_expect_operands(o->step, 1 + least + joined, 1 + most + joined))
        return false;
    o->source_count = instr->operand_count - 1;
    for (uint32_t i = 0; i < o->source_count; i++) {
        const wm_ptx_type type =
            i < most ? source_type(instr, letters[i + (i >= least)]) : WM_PTX_PRED;
        o->in[i] = wm_ptx_source(o->step, &instr->operands[1 + i], type);
    }
    return true;
}

/* Such as the b0 of %r1.b0. */
static bool has_selector(const wm_ptx_instr *instr)
{
    for (uint32_t i = 0; i < instr->operand_count; i++)
        if (instr->operands[i].kind == WM_PTX_REGISTER && instr->operands[i].name)
            return true;
    return false;
}

static wm_reg lower_both_elements(const wm_ptx_operation *o)
{
    const uint32_t bits = wm_type_bits(o->type);
    wm_reg results[2];
    for (uint32_t index = 0; index < WM_ARRAY_LEN(results); index++) {
        wm_ptx_operation element = *o;
        for (uint32_t i = 0; i < o->source_count; i++)
            element.in[i] = wm_ptx_element(o, o->in[i], bits, index);
        results[index] = o->form->lower(&element);
        if (results[index] == WM_NONE)
            return WM_NONE;
    }
    return wm_ptx_pack(o, results, bits, WM_ARRAY_LEN(results));
}

static void give_results(const wm_ptx_operation *o, wm_reg value)
{
    const wm_ptx_operand *to = &o->step->instr->operands[0];
    const bool is_pair = to->kind == WM_PTX_PAIR && to->count == 2 && o->paired != WM_NONE;
    wm_ptx_result(o->step, is_pair ? &to->items[0] : to, value);
    if (is_pair)
        wm_ptx_result(o->step, &to->items[1], o->paired);
}

void wm_ptx_lower_arithmetic(wm_ptx_step *step)
{
    const wm_ptx_instr *instr = step->instr;
    wm_ptx_operation o = {.step = step,
                          .type = wm_ptx_element_type(instr->types[0]),
                          .second_type = wm_ptx_element_type(instr->types[1]),
                          .paired = WM_NONE};
    if (!find_form(&o))
        return;
    if (!o.form || has_selector(instr)) {
        if (wm_ptx_has(instr, "cc"))
            wm_ptx_set_carry(&o, wm_ptx_unknown(step, instr->mnemonic, WM_REG_ZERO));
        return;
    }
    wm_ptx_set_usual_cost(&o);
    if (o.form->sources && !fetch_sources(&o))
        return;
    const bool in_halves =
        o.form->sources && o.form->sources[0] == 'e' && wm_ptx_element_count(instr->types[0]) == 2;
    const wm_reg value = in_halves ? lower_both_elements(&o) : o.form->lower(&o);
    if (value != WM_NONE)
        give_results(&o, value);
}
