/* ptxas unrolls small loops that run a known number of times, and then merges the accesses of
 * different laps. Only loops where that can change a request are unrolled here. */
#include <stdlib.h>

#include "gen/ptx/assembler/passes.h"
#include "gen/ptx/assembler/shifts.h"

/* Fitted to the largest loops that ptxas unrolls, from 2 to 256 laps. A loop goes altogether if its
 * size times its laps is at most SMALL, or its size times their square root at most LONG. */
enum { SMALL = 392, LONG = 160, LARGEST_IN_PART = 75, COPIES_IN_PART = 4 };
enum { MOST_LAPS = 1024, FEW_LAPS = 16, LARGEST_NUMBER = 1 << 20 };

/* In the first lap the loop's test compares `value` with `limit`. */
typedef struct {
    int64_t value, step, limit;
} counter;

static const wm_ptx_instr *last_write(const wm_ptx_block *block, uint32_t index, uint32_t *count)
{
    const wm_ptx_instr *last = NULL;
    *count = 0;
    for (uint32_t i = 0; i < block->count; i++)
        WM_PTX_FOR_EACH_WRITE (reg, &block->instrs[i])
            if (reg->index == index) {
                last = &block->instrs[i];
                ++*count;
            }
    return last;
}

static bool is_in(const wm_ptx_block *block, const wm_ptx_instr *instr)
{
    return (uintptr_t)instr - (uintptr_t)block->instrs < block->count * sizeof *instr;
}

static bool is_small(uint64_t number, int64_t *value)
{
    *value = (int64_t)number;
    return number + LARGEST_NUMBER < UINT64_C(2) * LARGEST_NUMBER;
}

static bool find_start(const wm_ptx_body *body, const wm_ptx_block *loop, uint32_t reg,
                       int64_t *start)
{
    const wm_ptx_block *before = &body->blocks.items[loop->dominator];
    uint32_t writes = 0;
    const wm_ptx_instr *write = last_write(before, reg, &writes);
    if (!write || before->taken != WM_PTX_END)
        return false;
    const wm_ptx_shifted from = wm_ptx_trace_result(body, write);
    return from.base && from.base->kind == WM_PTX_INTEGER &&
           is_small(from.base->bits + from.shift, start);
}

static bool find_counter(const wm_ptx_body *body, const wm_ptx_block *loop,
                         const wm_ptx_instr *test, counter *c)
{
    const wm_ptx_shifted tested = wm_ptx_trace_source(body, test, 1);
    uint64_t limit = 0;
    uint32_t writes = 0;
    if (tested.base->kind != WM_PTX_REGISTER || !is_in(loop, tested.reader) ||
        !wm_ptx_is_literal(body, &test->operands[2], &limit))
        return false;
    const wm_ptx_instr *write = last_write(loop, tested.base->index, &writes);
    if (writes != 1)
        return false;
    const wm_ptx_shifted next = wm_ptx_trace_result(body, write);
    int64_t start = 0;
    if (!next.base || next.base->kind != WM_PTX_REGISTER ||
        next.base->index != tested.base->index || !is_in(loop, next.reader) ||
        !find_start(body, loop, next.base->index, &start))
        return false;
    const uint64_t first =
        (uint64_t)start + tested.shift + (tested.reader > write ? next.shift : 0);
    return is_small(first, &c->value) && is_small(next.shift, &c->step) &&
           is_small(limit, &c->limit);
}

static bool holds(const wm_ptx_instr *test, int64_t value, int64_t limit)
{
    const char *relation = test->modifiers[0];
    if (value == limit)
        return wm_ptx_among(relation, "eq le ge ls hs");
    const bool is_less =
        wm_ptx_type_is_signed(test->types[0]) ? value < limit : (uint64_t)value < (uint64_t)limit;
    return wm_ptx_among(relation, is_less ? "ne lt le lo ls" : "ne gt ge hi hs");
}

/* 0 if that is not known. */
static uint32_t count_laps(const wm_ptx_body *body, uint32_t number)
{
    const wm_ptx_block *loop = &body->blocks.items[number];
    if (!wm_ptx_is_settled(body, &loop->condition))
        return 0;
    const wm_ptx_instr *test = body->registers.items[loop->condition.index].definition;
    counter c;
    if (!wm_ptx_is(test, "setp") || !is_in(loop, test) || test->operand_count != 3 ||
        test->modifier_count != 2 || test->operands[0].kind != WM_PTX_REGISTER ||
        !wm_ptx_is_long_integer(test->types[0]) || !find_counter(body, loop, test, &c))
        return 0;
    const bool repeats_if = (loop->taken == number) != loop->condition.negated;
    for (uint32_t laps = 1; laps <= MOST_LAPS; laps++, c.value += c.step)
        if (holds(test, c.value, c.limit) != repeats_if)
            return laps;
    return 0;
}

typedef struct {
    uint64_t size; /* with two for an access */
    bool uses_shared, uses_local, is_forbidden;
} summary;

static summary summarize(const wm_ptx_block *loop)
{
    summary s = {0};
    for (uint32_t i = 0; i < loop->count; i++) {
        const wm_ptx_instr *instr = &loop->instrs[i];
        const bool is_access = wm_ptx_is_plain_access(instr);
        s.size += is_access ? 2 : !wm_ptx_among(instr->name, "mov setp");
        s.uses_shared |= is_access && instr->spaces[0] == WM_PTX_SHARED;
        s.uses_local |= is_access && instr->spaces[0] == WM_PTX_LOCAL;
        s.is_forbidden |= instr->flags & WM_PTX_NO_UNROLL || wm_ptx_is(instr, "call");
    }
    return s;
}

/* Four copies of a long loop merge as well as all of them would, and make fewer sites. */
static uint32_t choose_copies(summary s, uint32_t laps)
{
    const bool goes = s.size * laps <= SMALL || s.size * s.size * laps <= (uint64_t)LONG * LONG;
    const bool divides = laps % COPIES_IN_PART == 0;
    if (goes && (laps <= FEW_LAPS || !divides || s.uses_local))
        return laps;
    return divides && s.size <= LARGEST_IN_PART ? COPIES_IN_PART : 1;
}

static wm_ptx_operand *copy_operands(wm_ptx_editor *editor, const wm_ptx_operand *operands,
                                     uint32_t count)
{
    wm_ptx_operand *copies = wm_arena_copy(&editor->body->arena, operands, count, sizeof *copies);
    editor->failed |= !copies;
    for (uint32_t i = 0; copies && i < count; i++)
        if (copies[i].count > 0)
            copies[i].items = copy_operands(editor, copies[i].items, copies[i].count);
    return copies;
}

static void repeat(wm_ptx_editor *editor, const wm_ptx_block *loop, uint32_t copies)
{
    const wm_ptx_instr *last = &loop->instrs[loop->count - 1];
    wm_ptx_edit_put(editor, last, *last);
    for (uint32_t i = loop->count; i < copies * loop->count; i++) {
        wm_ptx_instr copy = loop->instrs[i % loop->count];
        if (copy.operand_count > 0)
            copy.operands = copy_operands(editor, copy.operands, copy.operand_count);
        wm_ptx_edit_put(editor, last, copy);
    }
}

static void unroll(wm_ptx_editor *editor, uint32_t number, uint32_t outer_loop)
{
    wm_ptx_block *loop = &editor->body->blocks.items[number];
    const summary s = summarize(loop);
    if (s.is_forbidden || !(s.uses_shared || s.uses_local))
        return;
    const uint32_t laps = count_laps(editor->body, number);
    const uint32_t copies = laps ? choose_copies(s, laps) : 1;
    if (copies <= 1 || editor->edits.count + (size_t)copies * loop->count > WM_PTX_BODY_LIMIT / 8)
        return;
    repeat(editor, loop, copies);
    if (copies < laps)
        return;
    loop->next = loop->taken == number ? loop->next : loop->taken;
    loop->taken = WM_PTX_END;
    loop->condition = (wm_ptx_operand){0};
    loop->ends_in_branch = false;
    loop->loop = outer_loop;
}

void wm_ptx_unroll_loops(wm_ptx_editor *editor)
{
    const wm_ptx_body *body = editor->body;
    uint32_t *around = calloc(body->blocks.count + 1, sizeof *around); /* loops, innermost last */
    uint32_t depth = 0;
    editor->failed |= !around;
    for (uint32_t number = (uint32_t)body->blocks.count; around && number-- > 0;) {
        const wm_ptx_block *block = &body->blocks.items[number];
        const uint32_t earliest = WM_MIN(block->taken, block->next);
        while (depth > 0 && around[depth - 1] > number)
            depth--;
        if (earliest < number)
            around[depth++] = earliest;
        else if (earliest == number && block->taken != block->next)
            unroll(editor, number, depth ? around[depth - 1] : WM_NONE);
    }
    free(around);
}
