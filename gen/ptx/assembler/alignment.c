/* Every register starts as all zeros and loses them until nothing changes, so that a loop's
 * counter keeps what its start and its step have in common. */
#include "gen/ptx/assembler/alignment.h"

#include <stdlib.h>

#include "gen/ptx/assembler/shifts.h"

enum { ALL_ZEROS = 16 /* more would never matter */ };

typedef struct {
    const wm_ptx_body *body;
    const uint8_t *zeros;
    const wm_ptx_instr *instr;
} question;

static uint32_t zeros_of(uint64_t value)
{
    return wm_lowest_bit(value | 1U << ALL_ZEROS);
}

/* The assembler chooses a shared variable's place, and so knows more than its .align says. */
static uint32_t variable_zeros(const wm_ptx_placed_variable *variable)
{
    return zeros_of(variable->declared.space == WM_PTX_SHARED
                        ? variable->offset
                        : WM_MAX(variable->declared.alignment, 1));
}

uint32_t wm_ptx_low_zeros(const wm_ptx_body *body, const uint8_t *zeros,
                          const wm_ptx_operand *operand)
{
    if (operand->kind == WM_PTX_REGISTER)
        return operand->name ? 0 : zeros[operand->index];
    if (operand->kind == WM_PTX_VARIABLE)
        return WM_MIN(variable_zeros(&body->variables.items[operand->index]),
                      zeros_of(operand->bits));
    return operand->kind == WM_PTX_INTEGER ? zeros_of(operand->bits) : 0;
}

static uint32_t source(const question *q, uint32_t index)
{
    if (index >= q->instr->operand_count)
        return 0;
    return wm_ptx_low_zeros(q->body, q->zeros, &q->instr->operands[index]);
}

static bool literal(const question *q, uint32_t index, uint64_t *value)
{
    return index < q->instr->operand_count &&
           wm_ptx_is_literal(q->body, &q->instr->operands[index], value);
}

static bool is_address_or_literal(const question *q, uint32_t index)
{
    const wm_ptx_operand_kind kind = wm_ptx_trace_source(q->body, q->instr, index).base->kind;
    return kind == WM_PTX_VARIABLE || kind == WM_PTX_INTEGER;
}

static uint32_t integer_zeros(const question *q)
{
    const char *name = q->instr->name;
    const uint32_t a = source(q, 1);
    const uint32_t b = source(q, 2);
    uint64_t value = 0;
    if (wm_ptx_among(name, "mov cvt cvta neg"))
        return a;
    if (q->instr->operand_count < 3)
        return 0;
    if (wm_ptx_among(name, "add or xor selp"))
        return WM_MIN(a, b);
    if (wm_ptx_is(q->instr, "and"))
        return WM_MAX(a, b);
    if (wm_ptx_among(name, "mul mul24"))
        return a + b;
    if (wm_ptx_among(name, "mad mad24"))
        return WM_MIN(a + b, source(q, 3));
    if (wm_ptx_is(q->instr, "shl"))
        return a + (literal(q, 2, &value) ? (uint32_t)WM_MIN(value, ALL_ZEROS) : 0);
    if (wm_ptx_is(q->instr, "bfi") && literal(q, 3, &value))
        return WM_MIN(b, a + (uint32_t)(value & UINT8_MAX));
    /* ptxas gives up on the difference of two variables, as it does on any shift to the right. */
    if (wm_ptx_is(q->instr, "sub") && (is_address_or_literal(q, 1) || is_address_or_literal(q, 2)))
        return WM_MIN(a, b);
    if (wm_ptx_is(q->instr, "rem") && !wm_ptx_type_is_signed(q->instr->types[0]) &&
        literal(q, 2, &value))
        return WM_MIN(a, b);
    return 0;
}

static uint32_t result_zeros(const question *q)
{
    const wm_ptx_instr *instr = q->instr;
    if (instr->operands[0].kind != WM_PTX_REGISTER || wm_ptx_type_is_float(instr->types[0]) ||
        wm_ptx_type_is_float(instr->types[1]) || wm_ptx_has(instr, "hi") ||
        wm_ptx_has(instr, "sat"))
        return 0;
    const wm_ptx_shifted sum = wm_ptx_trace_result(q->body, instr);
    if (!sum.base)
        return integer_zeros(q);
    const uint32_t base_zeros = wm_ptx_low_zeros(q->body, q->zeros, sum.base);
    return WM_MIN(base_zeros, zeros_of(sum.shift));
}

/* Returns whether anything changed. */
static bool sweep(const wm_ptx_body *body, uint8_t *zeros)
{
    bool changed = false;
    WM_PTX_FOR_EACH_INSTR (instr, body)
        WM_PTX_FOR_EACH_WRITE (reg, instr) {
            const uint32_t known = zeros[reg->index];
            const uint32_t found = known ? result_zeros(&(question){body, zeros, instr}) : 0;
            changed |= found < known;
            zeros[reg->index] = (uint8_t)WM_MIN(found, known);
        }
    return changed;
}

uint8_t *wm_ptx_find_low_zeros(const wm_ptx_body *body)
{
    const size_t count = body->registers.count + 1;
    uint8_t *zeros = malloc(count);
    if (!zeros)
        return NULL;
    memset(zeros, ALL_ZEROS, count);
    for (uint32_t i = 0; i < WM_PTX_MOST_SWEEPS; i++)
        if (!sweep(body, zeros))
            return zeros;
    return memset(zeros, 0, count);
}
