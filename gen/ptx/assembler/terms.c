#include "gen/ptx/assembler/terms.h"

#include <stdlib.h>

enum { MOST_SOURCES = 3 };
/* How a term is made, unless by the instruction whose mnemonic is hashed in this place. */
enum { BY_ADDING, BY_SCALING, BY_MULTIPLYING, FROM_VARIABLE };

typedef struct wm_ptx_held {
    bool is_known;
    uint32_t block; /* where it came to be known */
    wm_ptx_sum value;
} held;

static wm_ptx_sum fresh(wm_ptx_numbering *n)
{
    if (WM_PUSH(n->terms, (wm_ptx_term){.variable = WM_NONE}))
        return (wm_ptx_sum){(uint32_t)n->terms.count - 1, 0};
    n->failed = true;
    return (wm_ptx_sum){0};
}

static uint32_t term_for(wm_ptx_numbering *n, wm_ptx_memo_key key)
{
    uint32_t *term = wm_ptx_memo_at(&n->memo, key);
    if (!*term)
        *term = fresh(n).term;
    return *term;
}

static void anchor(wm_ptx_numbering *n, wm_ptx_sum value, uint32_t zeros)
{
    wm_ptx_term *term = &n->terms.items[value.term];
    if (!term->is_held) {
        term->is_held = true;
        term->origin = value.offset;
        term->zeros = (uint8_t)zeros;
    }
}

static void hold(wm_ptx_numbering *n, uint32_t reg, wm_ptx_sum value)
{
    n->held[reg] = (held){true, n->block, value};
    anchor(n, value, n->zeros[reg]);
}

static wm_ptx_sum register_value(wm_ptx_numbering *n, uint32_t reg)
{
    const held *now = &n->held[reg];
    const bool lasts =
        n->body->registers.items[reg].definition ||
        (now->block >= n->latest_loop && wm_ptx_dominates(n->tree, now->block, n->block));
    if (!now->is_known || !lasts)
        hold(n, reg, fresh(n));
    return now->value;
}

static wm_ptx_sum variable_value(wm_ptx_numbering *n, const wm_ptx_operand *operand)
{
    const wm_ptx_sum start = {term_for(n, (wm_ptx_memo_key){{FROM_VARIABLE, operand->index}}), 0};
    const wm_ptx_operand bare = {.kind = WM_PTX_VARIABLE, .index = operand->index};
    if (n->failed)
        return start;
    n->terms.items[start.term].variable = operand->index;
    anchor(n, start, wm_ptx_low_zeros(n->body, n->zeros, &bare));
    return (wm_ptx_sum){start.term, operand->bits};
}

static bool is_launch_coordinate(const char *name)
{
    return strstr(name, "tid.") || strstr(name, "ctaid.") || strcmp(name, "%laneid") == 0;
}

static wm_ptx_sum value_of(wm_ptx_numbering *n, const wm_ptx_operand *operand)
{
    if (operand->kind == WM_PTX_REGISTER && !operand->name && !operand->negated)
        return register_value(n, operand->index);
    if (operand->kind == WM_PTX_INTEGER)
        return (wm_ptx_sum){WM_PTX_ZERO_TERM, operand->bits};
    if (operand->kind == WM_PTX_VARIABLE)
        return variable_value(n, operand);
    if (operand->kind == WM_PTX_SPECIAL && is_launch_coordinate(operand->name))
        return (wm_ptx_sum){term_for(n, (wm_ptx_memo_key){{wm_ptx_memo_text(0, operand->name)}}),
                            0};
    return fresh(n);
}

static wm_ptx_sum add(wm_ptx_numbering *n, wm_ptx_sum a, wm_ptx_sum b)
{
    const uint32_t low = WM_MIN(a.term, b.term);
    const uint32_t high = WM_MAX(a.term, b.term);
    return (wm_ptx_sum){low ? term_for(n, (wm_ptx_memo_key){{BY_ADDING, low, high}}) : high,
                        a.offset + b.offset};
}

static wm_ptx_sum multiply(wm_ptx_numbering *n, wm_ptx_sum a, wm_ptx_sum b)
{
    if (a.term < b.term)
        return multiply(n, b, a);
    if (b.term) {
        const wm_ptx_memo_key key = {{BY_MULTIPLYING, a.term, a.offset, b.term, b.offset}};
        return (wm_ptx_sum){term_for(n, key), 0};
    }
    return (wm_ptx_sum){a.term ? term_for(n, (wm_ptx_memo_key){{BY_SCALING, a.term, b.offset}}) : 0,
                        a.offset * b.offset};
}

static bool is_small_constant(wm_ptx_sum value)
{
    return !value.term && value.offset <= INT16_MAX;
}

/* Constants are not carried through a change of width, as the narrow sum may have wrapped. */
static bool keeps_constants(const wm_ptx_instr *instr, const wm_ptx_sum *sources)
{
    if (!wm_ptx_is_long_integer(instr->types[0]))
        return false;
    if (wm_ptx_has(instr, "wide") || wm_ptx_is_long_integer(instr->types[1]))
        return is_small_constant(sources[0]) && is_small_constant(sources[1]) && !sources[2].offset;
    return instr->modifier_count == 1U + wm_ptx_has(instr, "lo");
}

static bool is_linear(wm_ptx_numbering *n, const wm_ptx_instr *instr, const wm_ptx_sum *sources,
                      wm_ptx_sum *result)
{
    const wm_ptx_sum a = sources[0];
    const wm_ptx_sum b = sources[1];
    const uint32_t room =
        instr->operand_count > 1 ? wm_ptx_low_zeros(n->body, n->zeros, &instr->operands[1]) : 0;
    if (wm_ptx_is_any(instr, "mov cvt"))
        *result = a;
    else if (wm_ptx_is(instr, "add") || (wm_ptx_is(instr, "or") && !b.term && !(b.offset >> room)))
        *result = add(n, a, b);
    else if (wm_ptx_is(instr, "sub") && !b.term)
        *result = (wm_ptx_sum){a.term, a.offset - b.offset};
    else if (wm_ptx_is(instr, "shl") && !b.term && b.offset < wm_ptx_type_bits(instr->types[0]))
        *result = multiply(n, a, (wm_ptx_sum){WM_PTX_ZERO_TERM, UINT64_C(1) << b.offset});
    else if (wm_ptx_is_any(instr, "mul mad"))
        *result = add(n, multiply(n, a, b), sources[2]);
    else
        return false;
    if (wm_ptx_type_bits(instr->types[0]) == 32)
        result->offset = (uint64_t)(int32_t)result->offset;
    return true;
}

static wm_ptx_sum result_of(wm_ptx_numbering *n, const wm_ptx_instr *instr)
{
    wm_ptx_sum sources[MOST_SOURCES] = {0};
    if (instr->operands[0].kind != WM_PTX_REGISTER || wm_ptx_is_guarded(instr) ||
        instr->operand_count > MOST_SOURCES + 1 || wm_ptx_type_is_float(instr->types[0]))
        return fresh(n);
    /* Compilers load a parameter again rather than keep it. */
    if (wm_ptx_reads_parameter(instr))
        sources[0] = wm_ptx_number_address(n, &instr->operands[1]);
    else if (wm_ptx_only_computes(instr))
        for (uint32_t i = 1; i < instr->operand_count; i++)
            sources[i - 1] = value_of(n, &instr->operands[i]);
    else
        return fresh(n);
    wm_ptx_sum result;
    if (keeps_constants(instr, sources) && is_linear(n, instr, sources, &result))
        return result;
    const uint64_t width = wm_ptx_register_bits(n->body, &instr->operands[0]);
    wm_ptx_memo_key key = {{wm_ptx_memo_text(width, instr->mnemonic)}};
    for (uint32_t i = 0; i < MOST_SOURCES; i++) {
        key.words[1 + 2 * i] = sources[i].term;
        key.words[2 + 2 * i] = sources[i].offset;
    }
    return (wm_ptx_sum){term_for(n, key), 0};
}

void wm_ptx_number_results(wm_ptx_numbering *n, const wm_ptx_instr *instr)
{
    WM_PTX_FOR_EACH_WRITE (reg, instr)
        hold(n, reg->index, result_of(n, instr));
}

wm_ptx_sum wm_ptx_number_address(wm_ptx_numbering *n, const wm_ptx_operand *address)
{
    wm_ptx_sum value = value_of(n, address->items);
    value.offset += address->bits;
    const uint32_t index = n->terms.items[value.term].variable;
    if (index == WM_NONE || n->body->variables.items[index].declared.space != WM_PTX_SHARED)
        return value;
    return (wm_ptx_sum){WM_PTX_SHARED_TERM, n->body->variables.items[index].offset + value.offset};
}

bool wm_ptx_numbering_start(wm_ptx_numbering *n)
{
    const wm_ptx_operand zero = {.kind = WM_PTX_INTEGER};
    n->zeros = wm_ptx_find_low_zeros(n->body);
    n->held = calloc(n->body->registers.count + 1, sizeof *n->held);
    n->failed = !n->zeros || !n->held;
    for (uint32_t term = 0; term <= WM_PTX_SHARED_TERM; term++) {
        const wm_ptx_sum start = fresh(n);
        if (!n->failed)
            anchor(n, start, wm_ptx_low_zeros(n->body, n->zeros, &zero));
    }
    return !n->failed;
}

bool wm_ptx_numbering_free(wm_ptx_numbering *n)
{
    free(n->zeros);
    free(n->held);
    free(n->terms.items);
    return wm_ptx_memo_free(&n->memo) && !n->failed;
}
