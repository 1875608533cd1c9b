#include "gen/ptx/assembler/loops.h"

#include <stdlib.h>

#include "gen/ptx/assembler/shifts.h"

enum { MOST_LAPS = 1024, LARGEST_NUMBER = 1 << 20 };

uint32_t *wm_ptx_find_lone_loops(const wm_ptx_body *body)
{
    const size_t count = body->blocks.count;
    uint32_t *outer = calloc(2 * count + 1, sizeof *outer);
    if (!outer)
        return NULL;
    uint32_t *around = outer + count; /* loops, innermost last */
    uint32_t depth = 0;
    for (uint32_t number = (uint32_t)count; number-- > 0;) {
        const wm_ptx_block *block = &body->blocks.items[number];
        const uint32_t earliest = WM_MIN(block->taken, block->next);
        while (depth > 0 && around[depth - 1] > number)
            depth--;
        outer[number] = WM_NONE;
        if (earliest < number)
            around[depth++] = earliest;
        else if (earliest == number && block->taken != block->next)
            outer[number] = depth ? around[depth - 1] : 0;
    }
    return outer;
}

static bool is_step(const wm_ptx_instr *instr)
{
    const wm_ptx_operand *operands = instr->operands;
    return wm_ptx_is(instr, "add") && instr->operand_count == 3 &&
           operands[1].kind == WM_PTX_REGISTER && operands[1].index == operands[0].index &&
           operands[2].kind == WM_PTX_INTEGER;
}

wm_ptx_loop_summary wm_ptx_summarize_loop(const wm_ptx_block *loop)
{
    wm_ptx_loop_summary s = {.is_simple = true};
    for (uint32_t i = 0; i < loop->count; i++) {
        const wm_ptx_instr *instr = &loop->instrs[i];
        const bool is_access = wm_ptx_is_plain_access(instr);
        const wm_ptx_space space = is_access ? instr->spaces[0] : WM_PTX_SPACE_COUNT;
        s.size += is_access ? 2 : !wm_ptx_is_any(instr, "mov setp");
        s.tests += wm_ptx_is(instr, "setp");
        s.folded += is_step(instr) || (wm_ptx_is(instr, "mul") && wm_ptx_has(instr, "wide"));
        s.shared_loads += instr->has_result && space == WM_PTX_SHARED;
        s.spaces_loaded |= (uint32_t)(is_access && instr->has_result) << space;
        s.uses_shared |= space == WM_PTX_SHARED;
        s.uses_local |= space == WM_PTX_LOCAL;
        s.is_forbidden |= instr->flags & WM_PTX_NO_UNROLL || wm_ptx_is(instr, "call");
        s.is_simple &= (wm_ptx_only_computes(instr) || wm_ptx_is_any(instr, "ld st")) &&
                       wm_ptx_spaces_written(instr) != WM_PTX_ALL_SPACES &&
                       !wm_ptx_is_guarded(instr);
    }
    return s;
}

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

static const wm_ptx_instr *find_test(const wm_ptx_body *body, const wm_ptx_block *loop)
{
    if (!wm_ptx_is_settled(body, &loop->condition))
        return NULL;
    const wm_ptx_instr *test = body->registers.items[loop->condition.index].definition;
    if (!wm_ptx_is(test, "setp") || !wm_ptx_is_in_block(loop, test) || test->operand_count != 3 ||
        test->modifier_count != 2 || test->operands[0].kind != WM_PTX_REGISTER ||
        !wm_ptx_is_long_integer(test->types[0]))
        return NULL;
    const wm_ptx_operand *limit = &test->operands[2];
    uint64_t value = 0;
    uint32_t writes = 0;
    const bool stays = wm_ptx_is_literal(body, limit, &value) ||
                       (limit->kind == WM_PTX_REGISTER && !last_write(loop, limit->index, &writes));
    return stays ? test : NULL;
}

bool wm_ptx_find_counter(const wm_ptx_body *body, uint32_t number, wm_ptx_counter *counter)
{
    const wm_ptx_block *loop = &body->blocks.items[number];
    const wm_ptx_instr *test = find_test(body, loop);
    if (!test)
        return false;
    const wm_ptx_shifted tested = wm_ptx_trace_source(body, test, 1);
    uint32_t writes = 0;
    if (tested.base->kind != WM_PTX_REGISTER || !wm_ptx_is_in_block(loop, tested.reader))
        return false;
    const wm_ptx_instr *write = last_write(loop, tested.base->index, &writes);
    if (writes != 1)
        return false;
    const wm_ptx_shifted next = wm_ptx_trace_result(body, write);
    *counter = (wm_ptx_counter){.test = test,
                                .reg = *tested.base,
                                .lead = tested.shift + (tested.reader > write ? next.shift : 0),
                                .step = next.shift,
                                .repeats_if = (loop->taken == number) != loop->condition.negated};
    return next.base && next.base->kind == WM_PTX_REGISTER &&
           next.base->index == tested.base->index && wm_ptx_is_in_block(loop, next.reader);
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

uint32_t wm_ptx_count_laps(const wm_ptx_body *body, uint32_t number)
{
    wm_ptx_counter c;
    uint64_t literal = 0;
    int64_t value = 0;
    int64_t step = 0;
    int64_t limit = 0;
    if (!wm_ptx_find_counter(body, number, &c) ||
        !wm_ptx_is_literal(body, &c.test->operands[2], &literal) || !is_small(literal, &limit) ||
        !find_start(body, &body->blocks.items[number], c.reg.index, &value) ||
        !is_small((uint64_t)value + c.lead, &value) || !is_small(c.step, &step))
        return 0;
    for (uint32_t laps = 1; laps <= MOST_LAPS; laps++, value += step)
        if (holds(c.test, value, limit) != c.repeats_if)
            return laps;
    return 0;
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

bool wm_ptx_is_overhead(const wm_ptx_body *body, const wm_ptx_block *loop,
                        const wm_ptx_instr *instr)
{
    if (!instr->has_result || instr->operands[0].kind != WM_PTX_REGISTER)
        return false;
    if (wm_ptx_is(instr, "setp"))
        return instr->operands[0].index == loop->condition.index;
    const wm_ptx_operand *base = wm_ptx_trace_result(body, instr).base;
    return base && base->kind == WM_PTX_REGISTER && base->index == instr->operands[0].index;
}

wm_ptx_instr wm_ptx_copy_lap(wm_ptx_editor *editor, const wm_ptx_block *loop, uint32_t index,
                             uint32_t laps)
{
    const wm_ptx_instr *instr = &loop->instrs[index % loop->count];
    wm_ptx_instr copy = *instr;
    copy.flags |= WM_PTX_NO_UNROLL;
    if (index / loop->count + 1 < laps && wm_ptx_is_overhead(editor->body, loop, instr))
        copy.flags |= WM_PTX_FOLDED;
    if (copy.operand_count > 0)
        copy.operands = copy_operands(editor, copy.operands, copy.operand_count);
    return copy;
}

void wm_ptx_leave_loop(wm_ptx_block *loop, uint32_t number, uint32_t outer)
{
    loop->next = loop->taken == number ? loop->next : loop->taken;
    loop->taken = WM_PTX_END;
    loop->condition = (wm_ptx_operand){0};
    loop->ends_in_branch = false;
    loop->loop = outer ? outer : WM_NONE;
}
