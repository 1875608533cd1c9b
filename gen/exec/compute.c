/* An operation's bases differ from block to block. The rules here move as much of them as they can
 * out of the operation, so that what is left recurs and is remembered. */
#include "gen/exec/compute.h"

/* A shift of more bits than this leaves too many remainders to remember each. */
enum { SHORT_SHIFT = 15 };

/* The ranks of a value's least and greatest thread. */
typedef struct {
    uint64_t low, high;
} range;

static wm_value uniform(uint64_t bits)
{
    return (wm_value){bits, NULL};
}

/* False if the threads' values wrap around the end of the type. */
static bool range_of(wm_value value, wm_integer_form form, range *out)
{
    const uint64_t span = value.spread ? value.spread->span : 0;
    out->low = wm_integer_rank(form, value.base);
    out->high = out->low + span;
    return span <= form.mask - out->low;
}

bool wm_value_is_below(wm_value value, wm_type type, uint64_t limit)
{
    const wm_integer_form form = wm_integer_form_of(type);
    range r;
    return !wm_value_is_private(value) && range_of(value, form, &r) && r.low >= form.sign &&
           r.high - form.sign < limit;
}

/* (base + spread) op x  is  (base op x) + (spread op x)  for these. */
static wm_value linear(wm_computation *c, wm_integer_form form)
{
    wm_operation *o = &c->operation;
    const bool adds = o->op == WM_IR_ADD || o->op == WM_IR_SUB;
    if (!o->in[0].spread && (o->op == WM_IR_ADD || o->op == WM_IR_MUL))
        *o = (wm_operation){o->op, o->type, o->from, {o->in[1], o->in[0]}};
    if (!adds && o->in[1].spread)
        return wm_compute_by_memo(c);
    const uint64_t base = wm_integer_op(o->op, form, o->in[0].base, o->in[1].base);
    if (adds && !o->in[1].spread)
        return (wm_value){base, o->in[0].spread};
    o->in[0].base = 0;
    if (adds)
        o->in[1].base = 0;
    return wm_value_plus(wm_compute_by_memo(c), base);
}

/* Comparisons, MIN and MAX: the ranges often decide, and otherwise only their distance matters. */
static wm_value ordering(wm_computation *c, wm_integer_form form)
{
    wm_operation *o = &c->operation;
    range a;
    range b;
    if (!range_of(o->in[0], form, &a) || !range_of(o->in[1], form, &b))
        return wm_compute_by_memo(c);
    const bool picks = o->op == WM_IR_MIN || o->op == WM_IR_MAX;
    if (picks && (a.high <= b.low || b.high <= a.low))
        return o->in[(a.high <= b.low) == (o->op == WM_IR_MAX)];
    if (a.high < b.low || b.high < a.low)
        return uniform(wm_integer_op(o->op, form, o->in[0].base, o->in[1].base));
    const uint64_t shift = WM_MIN(a.low, b.low);
    o->in[0].base = a.low - shift - form.sign;
    o->in[1].base = b.low - shift - form.sign;
    return wm_value_plus(wm_compute_by_memo(c), picks ? shift : 0);
}

/* Whole multiples of the divisor leave the base. */
static wm_value division(wm_computation *c, wm_integer_form form)
{
    wm_operation *o = &c->operation;
    const uint64_t divisor = o->in[1].base & form.mask;
    const bool wants_quotient = o->op == WM_IR_DIV;
    range a;
    if (o->in[1].spread || divisor == 0 || divisor > (form.mask ^ form.sign) ||
        !range_of(o->in[0], form, &a) || a.low < form.sign)
        return wm_compute_by_memo(c);
    const uint64_t quotient = (a.low - form.sign) / divisor;
    o->in[0].base = a.low - form.sign - quotient * divisor;
    if (a.high - a.low < divisor - o->in[0].base)
        return wants_quotient ? uniform(quotient) : o->in[0];
    return wm_value_plus(wm_compute_by_memo(c), wants_quotient ? quotient : 0);
}

/* As a division, but it rounds down below zero too. */
static wm_value shift_right(wm_computation *c, wm_integer_form form)
{
    wm_operation *o = &c->operation;
    range a;
    if (o->in[1].spread || !range_of(o->in[0], form, &a))
        return wm_compute_by_memo(c);
    const uint32_t count = (uint32_t)o->in[1].base;
    const uint64_t first = wm_integer_shift_right(form, o->in[0].base, count);
    if (first == wm_integer_shift_right(form, o->in[0].base + (a.high - a.low), count))
        return uniform(first);
    if (count >= form.bits)
        return wm_compute_by_memo(c);
    if (count > SHORT_SHIFT)
        return wm_compute_by_staircase(c, form, 1, wm_low_bits(count));
    o->type = WM_U64;
    o->in[0].base &= wm_low_bits(count);
    return wm_value_plus(wm_compute_by_memo(c), first);
}

static wm_value high_product(wm_computation *c, wm_integer_form form)
{
    const wm_operation *o = &c->operation;
    range a;
    if (o->in[1].spread || !range_of(o->in[0], form, &a))
        return wm_compute_by_memo(c);
    return wm_compute_by_staircase(c, form, o->in[1].base & form.mask, form.mask);
}

static wm_value magnitude(wm_computation *c, wm_integer_form form)
{
    wm_operation *o = &c->operation;
    range a;
    if (!range_of(o->in[0], form, &a) || (a.low < form.sign && a.high >= form.sign))
        return wm_compute_by_memo(c);
    o->op = WM_IR_NEG;
    return a.low >= form.sign ? o->in[0] : linear(c, form);
}

/* Only the distance between the two choices matters. */
static wm_value selection(wm_computation *c)
{
    wm_operation *o = &c->operation;
    const uint64_t base = o->in[1].base;
    o->in[0].base -= base;
    o->in[1].base = 0;
    return wm_value_plus(wm_compute_by_memo(c), base);
}

static wm_value low_bits(wm_computation *c, uint64_t mask)
{
    wm_value *a = &c->operation.in[0];
    a->base &= mask;
    return a->spread->span <= mask - a->base ? *a : wm_compute_by_memo(c);
}

/* Bits above the highest that differs between threads are worked out once. */
static wm_value bitwise(wm_computation *c, wm_integer_form form)
{
    wm_operation *o = &c->operation;
    const uint64_t mask = o->in[1].base & form.mask;
    if (o->op == WM_IR_AND && !o->in[1].spread && (mask & (mask + 1)) == 0)
        return low_bits(c, mask);
    uint64_t differing = 1;
    for (uint32_t i = 0; i < 2; i++) {
        const wm_value in = o->in[i];
        if (in.spread)
            differing |= (in.base ^ (in.base + in.spread->span)) | in.spread->span;
    }
    const uint64_t low = UINT64_MAX >> __builtin_clzll(differing);
    const uint64_t high = wm_integer_op(o->op, form, o->in[0].base & ~low, o->in[1].base & ~low);
    o->in[0].base &= low;
    o->in[1].base &= low;
    return wm_value_plus(wm_compute_by_memo(c), high);
}

static wm_value widening(wm_computation *c)
{
    wm_operation *o = &c->operation;
    const wm_integer_form form = wm_integer_form_of(o->from);
    range a;
    if (wm_type_is_float(o->from))
        return wm_compute_by_memo(c);
    o->in[0].base &= form.mask;
    if (!range_of(o->in[0], form, &a))
        return wm_compute_by_memo(c);
    return (wm_value){a.low - form.sign, o->in[0].spread};
}

static wm_value by_rule(wm_computation *c)
{
    const wm_operation *o = &c->operation;
    const wm_integer_form form = wm_integer_form_of(o->type);
    switch (o->op) {
    case WM_IR_ADD:
    case WM_IR_SUB:
    case WM_IR_MUL:
    case WM_IR_SHL:
    case WM_IR_NEG:
        return linear(c, form);
    case WM_IR_MIN:
    case WM_IR_MAX:
    case WM_IR_EQ:
    case WM_IR_NE:
    case WM_IR_LT:
    case WM_IR_LE:
        return ordering(c, form);
    case WM_IR_DIV:
    case WM_IR_REM:
        return division(c, form);
    case WM_IR_SHR:
        return shift_right(c, form);
    case WM_IR_MUL_HIGH:
        return high_product(c, form);
    case WM_IR_ABS:
        return magnitude(c, form);
    case WM_IR_SELECT:
        return selection(c);
    case WM_IR_AND:
    case WM_IR_OR:
    case WM_IR_XOR:
        return bitwise(c, form);
    case WM_IR_CONVERT:
        return widening(c);
    default:
        return wm_compute_by_memo(c);
    }
}

wm_value wm_compute(wm_computer *computer, const wm_operation *operation, uint32_t warps,
                    wm_memo_history *history)
{
    const wm_value *in = operation->in;
    if (operation->op == WM_IR_MOV)
        return in[0];
    if (operation->op == WM_IR_SELECT && !in[2].spread)
        return in[(uint32_t)in[2].base == 0];

    wm_computation c = {computer, *operation, warps, history};
    if (wm_value_is_private(in[0]) || wm_value_is_private(in[1]) || wm_value_is_private(in[2]))
        return wm_compute_by_lanes(&c, warps);
    return wm_type_is_float(operation->type) ? wm_compute_by_memo(&c) : by_rule(&c);
}
