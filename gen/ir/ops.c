#include "gen/ir/ops.h"

#include "gen/ir/reals.h"
#include "gen/ir/rounding.h"

uint32_t wm_opcode_operands(wm_opcode op)
{
#define AS_OPERANDS(name, operands) operands,
    static const uint8_t operands[] = {WM_VALUE_OPS(AS_OPERANDS) WM_EFFECT_OPS(AS_OPERANDS)};
    return operands[op];
}

static uint64_t convert(wm_type type, wm_type from, uint64_t bits)
{
    if (wm_type_is_float(type))
        return wm_real_convert(type, from, WM_ROUND_TO_EVEN, bits);
    return wm_type_is_float(from) ? wm_real_convert(type, from, WM_ROUND_TO_ZERO, bits)
                                  : wm_extend(from, bits);
}

/* A double has more than twice their digits, so rounding its result again is exact. */
static uint64_t short_real_op(wm_opcode op, wm_type type, uint64_t a, uint64_t b)
{
    const uint64_t result =
        wm_real_op(op, WM_F64, convert(WM_F64, type, a), convert(WM_F64, type, b));
    if (wm_opcode_compares(op))
        return result;
    return wm_float_encode(type, WM_ROUND_TO_EVEN, wm_real_from_bits(WM_F64, result));
}

static uint64_t reverse(uint64_t bits, uint32_t count)
{
    uint64_t reversed = 0;
    for (uint32_t i = 0; i < count; i++)
        reversed = reversed << 1 | (bits >> i & 1);
    return reversed;
}

/* Each four bits of `selector` name a byte, and say whether to take just its sign. */
static uint64_t permute(uint64_t bytes, uint64_t selector)
{
    uint64_t result = 0;
    for (uint32_t i = 0; i < 4; i++, selector >>= 4) {
        const uint64_t byte = bytes >> (selector & 7) * 8 & UINT8_MAX;
        result |= (selector & 8 ? (byte >> 7) * UINT8_MAX : byte) << i * 8;
    }
    return result;
}

static uint64_t nth_bit(uint32_t bits, uint32_t place, uint32_t nth)
{
    if (nth == 0)
        return place < 32 && bits >> place & 1 ? place : UINT32_MAX;
    const uint32_t direction = nth >> 31 ? UINT32_MAX : 1;
    for (; place < 32; place += direction) {
        nth -= (bits >> place & 1) * direction;
        if (nth == 0)
            return place;
    }
    return UINT32_MAX;
}

static uint64_t rare_op(wm_opcode op, wm_type type, uint32_t mode, uint64_t a, uint64_t b,
                        uint64_t c)
{
    switch (op) {
    case WM_IR_REVERSE:
        return reverse(a, wm_type_bits(type));
    case WM_IR_PERMUTE:
        return permute(b << 32 | (uint32_t)a, c);
    case WM_IR_NTH_BIT:
        return nth_bit((uint32_t)a, (uint32_t)b, (uint32_t)c);
    case WM_IR_RECAST:
        return wm_real_convert(type, (wm_type)(b % WM_TYPE_COUNT), mode, a);
    default:
        return wm_type_is_float(type) ? wm_real_rounded(op, type, mode, a, b, c) : a;
    }
}

uint64_t wm_evaluate(wm_opcode op, wm_type type, wm_type from, uint64_t a, uint64_t b, uint64_t c)
{
    if (op == WM_IR_CONVERT)
        return convert(type, from, a);
    if (op >= WM_IR_SELECT)
        return op > WM_IR_SELECT ? rare_op(op, type, from, a, b, c) : (uint32_t)c ? a : b;
    if (!wm_type_is_float(type) || op == WM_IR_MOV)
        return wm_integer_op(op, wm_integer_form_of(type), a, b);
    return wm_type_is_short_float(type) ? short_real_op(op, type, a, b)
                                        : wm_real_op(op, type, a, b);
}
