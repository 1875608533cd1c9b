/* An operation's bases differ from block to block. The rules here move as much of them as they can
 * out of the operation, so that what is left recurs and is remembered. */
#include "gen/exec/compute.h"

#include <stdlib.h>

#include "gen/ir/arithmetic.h"

/* An instruction whose operands do not recur stops being remembered, but for a try now and then. */
enum { MEMO_BITS = 12, FREE_MISSES = 128, RETRY_EVERY = 64 };
/* A shift of more bits than this leaves too many remainders to remember each. */
enum { SHORT_SHIFT = 15 };

struct wm_memo {
    wm_operation operation;
    wm_value result;
};

typedef struct {
    wm_computer *computer;
    wm_operation operation; /* the rules rewrite it */
    uint32_t warps;
    wm_memo_history *history;
} task;

/* The ranks of a value's least and greatest thread. */
typedef struct {
    uint64_t low, high;
} range;

bool wm_computer_init(wm_computer *computer, uint32_t threads, wm_isa isa)
{
    *computer = (wm_computer){.memos = calloc(1 << MEMO_BITS, sizeof *computer->memos)};
    return wm_spread_pool_init(&computer->pool, threads, isa) && computer->memos;
}

void wm_computer_free(wm_computer *computer)
{
    wm_spread_pool_free(&computer->pool);
    wm_staircases_free(&computer->staircases);
    free(computer->memos);
}

static wm_value uniform(uint64_t bits)
{
    return (wm_value){bits, NULL};
}

static wm_value plus(wm_value value, uint64_t bits)
{
    return (wm_value){value.base + bits, value.spread};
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

static wm_value lane_by_lane(const task *t, uint32_t warps)
{
    const wm_spread_pool *pool = &t->computer->pool;
    const wm_operation *o = &t->operation;
    const wm_lane_job job = {o->op,
                             o->type,
                             o->from,
                             {wm_value_lanes(pool, o->in[0]), wm_value_lanes(pool, o->in[1]),
                              wm_value_lanes(pool, o->in[2])}};
    pool->ops->apply(&job, warps, pool->scratch->lanes);
    return (wm_value){0, pool->scratch};
}

static bool same_operation(const wm_operation *a, const wm_operation *b)
{
    bool same = a->op == b->op && a->type == b->type && a->from == b->from;
    for (uint32_t i = 0; i < WM_ARRAY_LEN(a->in); i++)
        same &= a->in[i].base == b->in[i].base && a->in[i].spread == b->in[i].spread;
    return same;
}

static wm_value found(const task *t, wm_value value)
{
    t->history->hits += t->history->hits < UINT32_MAX;
    return value;
}

/* Works out what was not remembered. Unless the result is private, it can be from now on. */
static wm_value missed(const task *t)
{
    wm_memo_history *history = t->history;
    if (++history->misses > (uint64_t)history->hits + FREE_MISSES && history->misses % RETRY_EVERY)
        return lane_by_lane(t, t->warps);
    const wm_operation *o = &t->operation;
    wm_spread_pool *pool = &t->computer->pool;
    lane_by_lane(t, pool->all_warps);
    const bool wide = wm_opcode_compares(o->op) || o->op == WM_IR_SELECT;
    return wm_spread_intern_scratch(pool, wide ? 64 : wm_type_bits(o->type));
}

static wm_value remembered(const task *t)
{
    const wm_operation *o = &t->operation;
    uint64_t hash = wm_hash_add(0, (uint64_t)o->op << 16 | (uint64_t)o->type << 8 | o->from);
    for (uint32_t i = 0; i < WM_ARRAY_LEN(o->in); i++)
        hash = wm_hash_add(hash, o->in[i].base ^ (uint64_t)(uintptr_t)o->in[i].spread << 16);
    /* Two places each, or two hot operations would now and then keep evicting each other. */
    struct wm_memo *memo = &t->computer->memos[(hash >> (64 - MEMO_BITS)) & ~UINT64_C(1)];
    for (uint32_t way = 0; way < 2; way++)
        if (same_operation(&memo[way].operation, o))
            return found(t, memo[way].result);
    const wm_value result = missed(t);
    if (!wm_value_is_private(result)) {
        memo[1] = memo[0];
        memo[0] = (struct wm_memo){*o, result};
    }
    return result;
}

/* For an operation that drops the `mask` bits of a product, of an operand that does not wrap. */
static wm_value by_staircase(const task *t, wm_integer_form form, uint64_t multiplier,
                             uint64_t mask)
{
    const wm_operation *o = &t->operation;
    const wm_staircase_key key = {o->in[0].spread, multiplier, mask, o->type};
    wm_staircase *staircase = wm_staircase_for(&t->computer->staircases, key);
    if (!staircase)
        return remembered(t);
    const uint64_t lower_bits = o->in[0].base * multiplier & mask;
    const uint64_t base = wm_integer_op(o->op, form, o->in[0].base, o->in[1].base);
    const wm_stair *stair = wm_stair_find(staircase, lower_bits);
    if (stair)
        return found(t, plus(stair->rise, base));
    const wm_value result = missed(t);
    if (!wm_value_is_private(result))
        wm_stair_add(staircase, t->computer->pool.threads, lower_bits, plus(result, 0 - base));
    return result;
}

/* (base + spread) op x  is  (base op x) + (spread op x)  for these. */
static wm_value linear(task *t, wm_integer_form form)
{
    wm_operation *o = &t->operation;
    const bool adds = o->op == WM_IR_ADD || o->op == WM_IR_SUB;
    if (!o->in[0].spread && (o->op == WM_IR_ADD || o->op == WM_IR_MUL))
        *o = (wm_operation){o->op, o->type, o->from, {o->in[1], o->in[0]}};
    if (!adds && o->in[1].spread)
        return remembered(t);
    const uint64_t base = wm_integer_op(o->op, form, o->in[0].base, o->in[1].base);
    if (adds && !o->in[1].spread)
        return (wm_value){base, o->in[0].spread};
    o->in[0].base = 0;
    if (adds)
        o->in[1].base = 0;
    return plus(remembered(t), base);
}

/* Comparisons, MIN and MAX: the ranges often decide, and otherwise only their distance matters. */
static wm_value ordering(task *t, wm_integer_form form)
{
    wm_operation *o = &t->operation;
    range a;
    range b;
    if (!range_of(o->in[0], form, &a) || !range_of(o->in[1], form, &b))
        return remembered(t);
    const bool picks = o->op == WM_IR_MIN || o->op == WM_IR_MAX;
    if (picks && (a.high <= b.low || b.high <= a.low))
        return o->in[(a.high <= b.low) == (o->op == WM_IR_MAX)];
    if (a.high < b.low || b.high < a.low)
        return uniform(wm_integer_op(o->op, form, o->in[0].base, o->in[1].base));
    const uint64_t shift = WM_MIN(a.low, b.low);
    o->in[0].base = a.low - shift - form.sign;
    o->in[1].base = b.low - shift - form.sign;
    return plus(remembered(t), picks ? shift : 0);
}

/* Whole multiples of the divisor leave the base. */
static wm_value division(task *t, wm_integer_form form)
{
    wm_operation *o = &t->operation;
    const uint64_t divisor = o->in[1].base & form.mask;
    const bool wants_quotient = o->op == WM_IR_DIV;
    range a;
    if (o->in[1].spread || divisor == 0 || divisor > (form.mask ^ form.sign) ||
        !range_of(o->in[0], form, &a) || a.low < form.sign)
        return remembered(t);
    const uint64_t quotient = (a.low - form.sign) / divisor;
    o->in[0].base = a.low - form.sign - quotient * divisor;
    if (a.high - a.low < divisor - o->in[0].base)
        return wants_quotient ? uniform(quotient) : o->in[0];
    return plus(remembered(t), wants_quotient ? quotient : 0);
}

/* As a division, but it rounds down below zero too. */
static wm_value shift_right(task *t, wm_integer_form form)
{
    wm_operation *o = &t->operation;
    range a;
    if (o->in[1].spread || !range_of(o->in[0], form, &a))
        return remembered(t);
    const uint32_t count = (uint32_t)o->in[1].base;
    const uint64_t first = wm_integer_shift_right(form, o->in[0].base, count);
    if (first == wm_integer_shift_right(form, o->in[0].base + (a.high - a.low), count))
        return uniform(first);
    if (count >= form.bits)
        return remembered(t);
    if (count > SHORT_SHIFT)
        return by_staircase(t, form, 1, wm_low_bits(count));
    o->type = WM_U64;
    o->in[0].base &= wm_low_bits(count);
    return plus(remembered(t), first);
}

static wm_value high_product(task *t, wm_integer_form form)
{
    const wm_operation *o = &t->operation;
    range a;
    if (o->in[1].spread || !range_of(o->in[0], form, &a))
        return remembered(t);
    return by_staircase(t, form, o->in[1].base & form.mask, form.mask);
}

static wm_value magnitude(task *t, wm_integer_form form)
{
    wm_operation *o = &t->operation;
    range a;
    if (!range_of(o->in[0], form, &a) || (a.low < form.sign && a.high >= form.sign))
        return remembered(t);
    o->op = WM_IR_NEG;
    return a.low >= form.sign ? o->in[0] : linear(t, form);
}

/* Only the distance between the two choices matters. */
static wm_value selection(task *t)
{
    wm_operation *o = &t->operation;
    const uint64_t base = o->in[1].base;
    o->in[0].base -= base;
    o->in[1].base = 0;
    return plus(remembered(t), base);
}

static wm_value low_bits(task *t, uint64_t mask)
{
    wm_value *a = &t->operation.in[0];
    a->base &= mask;
    return a->spread->span <= mask - a->base ? *a : remembered(t);
}

/* Bits above the highest that differs between threads are worked out once. */
static wm_value bitwise(task *t, wm_integer_form form)
{
    wm_operation *o = &t->operation;
    const uint64_t mask = o->in[1].base & form.mask;
    if (o->op == WM_IR_AND && !o->in[1].spread && (mask & (mask + 1)) == 0)
        return low_bits(t, mask);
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
    return plus(remembered(t), high);
}

static wm_value widening(task *t)
{
    wm_operation *o = &t->operation;
    const wm_integer_form form = wm_integer_form_of(o->from);
    range a;
    if (wm_type_is_float(o->from))
        return remembered(t);
    o->in[0].base &= form.mask;
    if (!range_of(o->in[0], form, &a))
        return remembered(t);
    return (wm_value){a.low - form.sign, o->in[0].spread};
}

static wm_value by_rule(task *t)
{
    const wm_operation *o = &t->operation;
    const wm_integer_form form = wm_integer_form_of(o->type);
    switch (o->op) {
    case WM_IR_ADD:
    case WM_IR_SUB:
    case WM_IR_MUL:
    case WM_IR_SHL:
    case WM_IR_NEG:
        return linear(t, form);
    case WM_IR_MIN:
    case WM_IR_MAX:
    case WM_IR_EQ:
    case WM_IR_NE:
    case WM_IR_LT:
    case WM_IR_LE:
        return ordering(t, form);
    case WM_IR_DIV:
    case WM_IR_REM:
        return division(t, form);
    case WM_IR_SHR:
        return shift_right(t, form);
    case WM_IR_MUL_HIGH:
        return high_product(t, form);
    case WM_IR_ABS:
        return magnitude(t, form);
    case WM_IR_SELECT:
        return selection(t);
    case WM_IR_AND:
    case WM_IR_OR:
    case WM_IR_XOR:
        return bitwise(t, form);
    case WM_IR_CONVERT:
        return widening(t);
    default:
        return remembered(t);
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

    task t = {computer, *operation, warps, history};
    if (wm_value_is_private(in[0]) || wm_value_is_private(in[1]) || wm_value_is_private(in[2]))
        return lane_by_lane(&t, warps);
    return wm_type_is_float(operation->type) ? remembered(&t) : by_rule(&t);
}
