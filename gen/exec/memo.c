#include "gen/exec/memo.h"

#include <stdlib.h>

/* An instruction whose operands do not recur stops being remembered, but for a try now and then. */
enum { MEMO_BITS = 12, FREE_MISSES = 128, RETRY_EVERY = 64 };

struct wm_memo {
    wm_operation operation;
    wm_value result;
};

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

wm_value wm_compute_by_lanes(const wm_computation *c, uint32_t warps)
{
    const wm_spread_pool *pool = &c->computer->pool;
    const wm_operation *o = &c->operation;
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

static wm_value found(const wm_computation *c, wm_value value)
{
    c->history->hits += c->history->hits < UINT32_MAX;
    return value;
}

/* Works out what was not remembered. Unless the result is private, it can be from now on. */
static wm_value missed(const wm_computation *c)
{
    wm_memo_history *history = c->history;
    if (++history->misses > (uint64_t)history->hits + FREE_MISSES && history->misses % RETRY_EVERY)
        return wm_compute_by_lanes(c, c->warps);
    const wm_operation *o = &c->operation;
    wm_spread_pool *pool = &c->computer->pool;
    wm_compute_by_lanes(c, pool->all_warps);
    const bool wide = wm_opcode_compares(o->op) || o->op == WM_IR_SELECT;
    return wm_spread_intern_scratch(pool, wide ? 64 : wm_type_bits(o->type));
}

wm_value wm_compute_by_memo(const wm_computation *c)
{
    const wm_operation *o = &c->operation;
    uint64_t hash = wm_hash_add(0, (uint64_t)o->op << 16 | (uint64_t)o->type << 8 | o->from);
    for (uint32_t i = 0; i < WM_ARRAY_LEN(o->in); i++)
        hash = wm_hash_add(hash, o->in[i].base ^ (uint64_t)(uintptr_t)o->in[i].spread << 16);
    /* Two places each, or two hot operations would now and then keep evicting each other. */
    struct wm_memo *memo = &c->computer->memos[(hash >> (64 - MEMO_BITS)) & ~UINT64_C(1)];
    for (uint32_t way = 0; way < 2; way++)
        if (same_operation(&memo[way].operation, o))
            return found(c, memo[way].result);
    const wm_value result = missed(c);
    if (!wm_value_is_private(result)) {
        memo[1] = memo[0];
        memo[0] = (struct wm_memo){*o, result};
    }
    return result;
}

wm_value wm_compute_by_staircase(const wm_computation *c, wm_integer_form form, uint64_t multiplier,
                                 uint64_t mask)
{
    const wm_operation *o = &c->operation;
    const wm_staircase_key key = {o->in[0].spread, multiplier, mask, o->type};
    wm_staircase *staircase = wm_staircase_for(&c->computer->staircases, key);
    if (!staircase)
        return wm_compute_by_memo(c);
    const uint64_t lower_bits = o->in[0].base * multiplier & mask;
    const uint64_t base = wm_integer_op(o->op, form, o->in[0].base, o->in[1].base);
    const wm_stair *stair = wm_stair_find(staircase, lower_bits);
    if (stair)
        return found(c, wm_value_plus(stair->rise, base));
    const wm_value result = missed(c);
    if (!wm_value_is_private(result))
        wm_stair_add(staircase, c->computer->pool.threads, lower_bits,
                     wm_value_plus(result, 0 - base));
    return result;
}
