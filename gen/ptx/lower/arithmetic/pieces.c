/* What several kinds of instruction are made of. */
#include "gen/ptx/lower/arithmetic/forms.h"

wm_type wm_ptx_element_type(wm_ptx_type type)
{
    static const wm_type types[WM_PTX_TYPE_COUNT] = {
        [WM_PTX_PRED] = WM_U32,    [WM_PTX_B8] = WM_U8,       [WM_PTX_B16] = WM_U16,
        [WM_PTX_B32] = WM_U32,     [WM_PTX_B64] = WM_U64,     [WM_PTX_B128] = WM_U64,
        [WM_PTX_U8] = WM_U8,       [WM_PTX_U16] = WM_U16,     [WM_PTX_U32] = WM_U32,
        [WM_PTX_U64] = WM_U64,     [WM_PTX_S8] = WM_S8,       [WM_PTX_S16] = WM_S16,
        [WM_PTX_S32] = WM_S32,     [WM_PTX_S64] = WM_S64,     [WM_PTX_U16X2] = WM_U16,
        [WM_PTX_S16X2] = WM_S16,   [WM_PTX_F16] = WM_F16,     [WM_PTX_BF16] = WM_BF16,
        [WM_PTX_TF32] = WM_TF32,   [WM_PTX_F32] = WM_F32,     [WM_PTX_F64] = WM_F64,
        [WM_PTX_F16X2] = WM_F16,   [WM_PTX_BF16X2] = WM_BF16, [WM_PTX_F32X2] = WM_F32,
        [WM_PTX_E4M3X2] = WM_E4M3, [WM_PTX_E5M2X2] = WM_E5M2};
    return types[type];
}

uint32_t wm_ptx_element_count(wm_ptx_type type)
{
    return wm_ptx_type_bits(type) > wm_type_bits(wm_ptx_element_type(type)) ? 2 : 1;
}

/* Only the bits up to the element's top are looked at: what is above may differ between threads. */
wm_reg wm_ptx_element(const wm_ptx_operation *o, wm_reg packed, uint32_t bits, uint32_t index)
{
    const uint32_t end = bits * (index + 1);
    const wm_type whole = end > 32 ? WM_U64 : end > 16 ? WM_U32 : WM_U16;
    return wm_ptx_apply_number(o, WM_IR_SHR, whole, packed, (uint64_t)bits * index);
}

wm_reg wm_ptx_whole_element(const wm_ptx_operation *o, wm_ptx_type packed_type, wm_reg packed,
                            uint32_t bits, uint32_t index)
{
    const wm_type type = bits == 8 ? WM_S8 : bits == 16 ? WM_S16 : WM_S32;
    return wm_ptx_widen(o, wm_ptx_type_is_signed(packed_type) ? type : wm_type_unsigned(type),
                        wm_ptx_element(o, packed, bits, index));
}

/* Here and elsewhere, bits that do not overlap are added: the executor's cheapest operation. */
wm_reg wm_ptx_pack(const wm_ptx_operation *o, const wm_reg *elements, uint32_t bits, uint32_t count)
{
    const wm_type whole = bits * count > 32 ? WM_U64 : WM_U32;
    wm_reg packed = elements[count - 1];
    for (uint32_t i = count - 1; i-- > 0;) {
        const wm_reg low =
            wm_ptx_apply_number(o, WM_IR_AND, WM_U64, elements[i], wm_low_bits(bits));
        packed = wm_ptx_apply(o, WM_IR_ADD, whole,
                              wm_ptx_apply_number(o, WM_IR_SHL, whole, packed, bits), low);
    }
    return packed;
}

wm_reg wm_ptx_saturate(const wm_ptx_operation *o, wm_type type, wm_reg a, uint32_t bits,
                       bool is_signed)
{
    const uint32_t digits = bits - is_signed;
    const uint32_t own_digits = wm_type_bits(type) - wm_type_is_signed(type);
    if (digits < own_digits)
        a = wm_ptx_apply_number(o, WM_IR_MIN, type, a, wm_low_bits(digits));
    if (wm_type_is_signed(type) && (!is_signed || digits < own_digits))
        a = wm_ptx_apply_number(o, WM_IR_MAX, type, a, is_signed ? ~wm_low_bits(digits) : 0);
    return a;
}

wm_reg wm_ptx_limited_count(const wm_ptx_operation *o, wm_reg count)
{
    const bool wraps = wm_ptx_word(o, WM_MOD_LIMIT);
    return wm_ptx_apply_number(o, wraps ? WM_IR_AND : WM_IR_MIN, WM_U32, count, wraps ? 31 : 32);
}

/* A side that is known can settle it, and then the other need not be known. */
wm_reg wm_ptx_logic(const wm_ptx_operation *o, wm_opcode op, wm_reg p, wm_reg q)
{
    const wm_reg sides[] = {p, q};
    for (uint32_t i = 0; i < 2 && op != WM_IR_XOR; i++) {
        uint64_t known = 0;
        if (wm_build_is_constant(o->step->b, sides[i], &known))
            return ((uint32_t)known != 0) == (op == WM_IR_OR) ? sides[i] : sides[1 - i];
    }
    return wm_ptx_apply(o, op, WM_U64, p, q);
}

wm_reg wm_ptx_join_predicate(const wm_ptx_operation *o, wm_reg p)
{
    if (!wm_ptx_with(o, WM_MOD_LOGIC))
        return p;
    return wm_ptx_logic(o, WM_IR_AND + wm_ptx_word(o, WM_MOD_LOGIC), p, o->in[o->source_count - 1]);
}

uint32_t wm_ptx_mode(const wm_ptx_operation *o)
{
    return wm_ptx_word(o, WM_MOD_ROUNDING) | wm_ptx_word(o, WM_MOD_TO_WHOLE) |
           (wm_ptx_with(o, WM_MOD_AWAY) ? WM_ROUND_TIES_AWAY : 0) |
           (wm_ptx_with(o, WM_MOD_FTZ) ? WM_MODE_FLUSH : 0) |
           (wm_ptx_with(o, WM_MOD_SAT) ? WM_MODE_UNIT : 0) |
           (wm_ptx_with(o, WM_MOD_RELU) ? WM_MODE_NOT_NEGATIVE : 0) |
           (wm_ptx_with(o, WM_MOD_SATFINITE) ? WM_MODE_FINITE : 0);
}

wm_reg wm_ptx_flushed(const wm_ptx_operation *o, wm_type type, wm_reg a)
{
    if (!wm_ptx_with(o, WM_MOD_FTZ))
        return a;
    const wm_reg in[3] = {a, wm_ptx_number(o, UINT64_C(1) << (wm_type_bits(type) - 1))};
    return wm_build_rounded(o->step->b, WM_IR_SUM, type, WM_MODE_FLUSH, in);
}

wm_reg wm_ptx_plain(wm_ptx_operation *o)
{
    return wm_ptx_apply(o, o->form->opcode, o->type, o->in[0], o->in[1]);
}
