/* cvt */
#include "gen/ptx/lower/arithmetic/forms.h"
#include "gen/ptx/lower/lowering.h"

/* The register may be wider than the type. */
static wm_reg extended(const wm_ptx_operation *o, wm_reg value)
{
    const uint32_t bits = wm_ptx_type_bits(o->step->instr->types[0]);
    const wm_ptx_operand *to = o->step->instr->operands;
    if (to->kind == WM_PTX_REGISTER && wm_ptx_register_bits(o->step->lowering->body, to) <= bits)
        return value;
    return wm_ptx_widen(o, wm_type_is_float(o->type) ? wm_word_type(bits / 8) : o->type, value);
}

static wm_reg between_integers(wm_ptx_operation *o)
{
    const wm_type from = o->second_type;
    const uint32_t bits = wm_type_bits(o->type);
    const bool widens = bits > wm_type_bits(from);
    wm_reg value = o->in[0];
    if (wm_ptx_with(o, WM_MOD_SAT))
        value = wm_ptx_saturate(o, from, value, bits, wm_type_is_signed(o->type));
    else /* the lower half of a register, or an upper half of zeros, is free */
        o->step->cost = widens ? from != WM_U32 : bits == 8;
    return extended(o, widens ? wm_ptx_widen(o, from, value) : value);
}

/* Here .ftz is for single precision alone. On the way to f16, the GPU ignores it. */
static wm_reg recast(const wm_ptx_operation *o, wm_reg value)
{
    const bool to_float = wm_type_is_float(o->type);
    const bool can_flush = o->type == WM_F32 && wm_type_is_float(o->second_type);
    const uint32_t mode = wm_ptx_mode(o) & ~(uint32_t)(can_flush ? 0 : WM_MODE_FLUSH);
    if (o->second_type == WM_F32 && o->type != WM_F16)
        value = wm_ptx_flushed(o, WM_F32, value);
    /* I2FP and F2FP, which make a float from a word, run in the integer pipe. */
    const bool is_quick = to_float && o->type != WM_F64 &&
                          (wm_type_bits(o->second_type) == 32 || o->second_type == WM_U16) &&
                          (mode & WM_ROUNDING_MASK) <= WM_ROUND_TO_ZERO;
    o->step->pipe = is_quick ? WM_CLASS_INTEGER : WM_CLASS_SPECIAL;
    if (mode == (to_float ? WM_ROUND_TO_EVEN : WM_ROUND_TO_ZERO) && o->type != o->second_type)
        return wm_build_convert(o->step->b, o->type, o->second_type, value);
    const wm_reg in[3] = {value, wm_ptx_number(o, o->second_type)};
    return wm_build_rounded(o->step->b, WM_IR_RECAST, o->type, mode, in);
}

static wm_reg convert(wm_ptx_operation *o)
{
    return extended(o, recast(o, o->in[0]));
}

/* The assembler does without the conversion unit where it can. */
static wm_reg between_floats(wm_ptx_operation *o)
{
    const bool is_plain = !wm_ptx_with(o, WM_MOD_FTZ | WM_MOD_SAT);
    if (is_plain && o->type == o->second_type && !wm_type_is_short_float(o->type)) {
        o->step->cost = 0;
        return extended(o, o->in[0]);
    }
    if (is_plain && o->type == WM_F32 && o->second_type == WM_BF16)
        return extended(o, wm_ptx_apply_number(o, WM_IR_SHL, WM_U32, o->in[0], 16));
    const wm_reg value = convert(o);
    if (o->type == WM_F32 && o->second_type != WM_F64)
        o->step->pipe = WM_CLASS_FLOAT;
    return value;
}

static wm_reg to_whole(wm_ptx_operation *o)
{
    if (o->type != o->second_type)
        return WM_NONE;
    o->step->pipe = WM_CLASS_SPECIAL;
    const uint32_t mode = wm_ptx_mode(o);
    if (mode == WM_ROUND_DOWN || mode == WM_ROUND_UP)
        return extended(o,
                        wm_build_unary(o->step->b, mode == WM_ROUND_UP ? WM_IR_CEIL : WM_IR_FLOOR,
                                       o->type, o->in[0]));
    return extended(o, wm_build_rounded(o->step->b, WM_IR_WHOLE, o->type, mode, o->in));
}

/* Of two sources, the first gives the upper element. */
static wm_reg convert_pair(wm_ptx_operation *o)
{
    wm_reg elements[2];
    for (uint32_t i = 0; i < 2; i++)
        elements[i] = recast(o, o->source_count == 2
                                    ? o->in[1 - i]
                                    : wm_ptx_element(o, o->in[0], wm_type_bits(o->second_type), i));
    return extended(o, wm_ptx_pack(o, elements, wm_type_bits(o->type), 2));
}

/* Saturates two integers and shifts them into the third source from below. */
static wm_reg pack_integers(wm_ptx_operation *o)
{
    const bool is_tiny = wm_ptx_with(o, WM_MOD_NIBBLES);
    const uint32_t tiny = wm_ptx_word(o, WM_MOD_NIBBLES);
    const uint32_t bits = is_tiny ? 4U >> tiny / 2 : wm_type_bits(o->type);
    const bool is_signed = is_tiny ? tiny % 2 : wm_type_is_signed(o->type);
    wm_reg elements[] = {o->in[1], o->in[0], o->in[2]};
    for (uint32_t i = 0; i < 2; i++)
        elements[i] = wm_ptx_saturate(o, WM_S32, elements[i], bits, is_signed);
    return wm_ptx_pack(o, elements, bits, WM_MIN(o->source_count, WM_ARRAY_LEN(elements)));
}

enum {
    BYTES = WM_ON_U8 | WM_ON_S8,
    WHOLE = WM_ON_INTEGERS | BYTES,
    SHORT = WM_ON_F16 | WM_ON_BF16,
    REAL = WM_ON_FLOATS | SHORT,
    FP8X2 = WM_ON_E4M3X2 | WM_ON_E5M2X2,
    SHORT_X2 = WM_ON_F16X2 | WM_ON_BF16X2,
    USUAL = WM_MOD_FTZ | WM_MOD_SAT,
    CLAMPS = WM_MOD_RELU | WM_MOD_SATFINITE,
    PACKS = WM_MOD_PACK | WM_MOD_SAT,
    TO_FP8 = WM_MOD_NEAREST | WM_MOD_SATFINITE
};

const wm_ptx_form wm_ptx_conversion_forms[] = {
    {"cvt", {WHOLE, WHOLE}, 0, WM_MOD_SAT, "2", between_integers, 0, {2, 4}},
    {"cvt", {WHOLE, REAL}, WM_MOD_TO_WHOLE, USUAL, "2", convert, 0, {1, 1}},
    {"cvt", {REAL, WHOLE}, WM_MOD_ROUNDING, USUAL, "2", convert, 0, {1, 1}},
    {"cvt", {REAL, REAL}, 0, WM_MOD_ROUNDING | USUAL, "2", between_floats, 0, {1, 1}},
    {"cvt", {REAL, REAL}, WM_MOD_TO_WHOLE, USUAL, "2", to_whole, 0, {1, 1}},
    {"cvt", {SHORT | WM_ON_TF32, WM_ON_F32}, WM_MOD_ROUNDING, CLAMPS, "2", convert, 0, {1}},
    {"cvt", {WM_ON_TF32, WM_ON_F32}, WM_MOD_AWAY, WM_MOD_SATFINITE, "2", convert, 0, {4}},
    {"cvt", {SHORT_X2, WM_ON_F32}, WM_MOD_ROUNDING, CLAMPS, "22", convert_pair, 0, {1}},
    {"cvt", {FP8X2, WM_ON_F32}, TO_FP8, WM_MOD_RELU, "22", convert_pair, 0, {1}},
    {"cvt", {FP8X2, SHORT_X2}, TO_FP8, WM_MOD_RELU, "2", convert_pair, 0, {1}},
    {"cvt", {WM_ON_F16X2, FP8X2}, WM_MOD_NEAREST, WM_MOD_RELU, "2", convert_pair, 0, {1}},
    {"cvt", {WM_ON_U16 | WM_ON_S16, WM_ON_S32}, PACKS, 0, "22", pack_integers, 0, {1}},
    {"cvt", {BYTES, WM_ON_S32, WM_ON_B32}, PACKS, 0, "223", pack_integers, 0, {1}},
    {"cvt", {WM_ON_S32, WM_ON_B32}, PACKS | WM_MOD_NIBBLES, 0, "112", pack_integers, 0, {1}},
    {0}};
