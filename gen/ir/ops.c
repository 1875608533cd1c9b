#include "gen/ir/ops.h"

#include "gen/ir/arithmetic.h"

uint32_t wm_opcode_operands(wm_opcode op)
{
#define AS_OPERANDS(name, operands) operands,
    static const uint8_t operands[] = {WM_VALUE_OPS(AS_OPERANDS) WM_EFFECT_OPS(AS_OPERANDS)};
    return operands[op];
}

static uint64_t real_to_integer(wm_type type, double value)
{
    const wm_integer_form form = wm_integer_form_of(type);
    const uint64_t largest = form.mask ^ form.sign;
    if (isnan(value))
        return 0;
    if (value >= (double)largest)
        return largest;
    if (value <= -(double)form.sign)
        return 0 - form.sign;
    return value < 0 ? 0 - (uint64_t)-value : (uint64_t)value;
}

/* Straight to the target type: going through a double would round a 64-bit integer twice. */
static uint64_t integer_to_real(wm_type type, wm_type from, uint64_t bits)
{
    const wm_integer_form form = wm_integer_form_of(from);
    const uint64_t magnitude = wm_integer_magnitude(form, bits);
    const double value = type == WM_F32 ? (double)(float)magnitude : (double)magnitude;
    return wm_real_to_bits(type, bits & form.sign ? -value : value);
}

static uint64_t convert(wm_type type, wm_type from, uint64_t bits)
{
    if (!wm_type_is_float(from))
        return wm_type_is_float(type) ? integer_to_real(type, from, bits) : wm_extend(from, bits);
    const double value = wm_real_from_bits(from, bits);
    return wm_type_is_float(type) ? wm_real_to_bits(type, value) : real_to_integer(type, value);
}

uint64_t wm_evaluate(wm_opcode op, wm_type type, wm_type from, uint64_t a, uint64_t b, uint64_t c)
{
    if (op == WM_IR_CONVERT)
        return convert(type, from, a);
    if (op == WM_IR_SELECT)
        return (uint32_t)c ? a : b;
    return wm_type_is_float(type) ? wm_real_op(op, type, a, b)
                                  : wm_integer_op(op, wm_integer_form_of(type), a, b);
}
