/* Copies the kernel and all that it calls into blocks. */
#include <stdlib.h>

#include "gen/ptx/body/inliner.h"

/* Calls that may go on for ever are inlined level by level, until one of these is used up. */
enum { MOST_REPEATS = 64, REPEATED_INSTRS = WM_PTX_BODY_LIMIT / 8 };

/* The blocks that start at a function's instructions, or just after the last. */
typedef struct {
    uint32_t *starts;
    uint32_t exit; /* where `ret` goes */
} function_blocks;

static uint32_t block_at(wm_ptx_inliner *in, const function_blocks *blocks, uint32_t position)
{
    if (blocks->starts[position] == WM_NONE)
        blocks->starts[position] = wm_ptx_inliner_block(in);
    return blocks->starts[position];
}

static bool lists_labels(const wm_ptx_operand *list)
{
    for (uint32_t i = 0; i < list->count; i++)
        if (list->items[i].kind != WM_PTX_LABEL)
            return false;
    return list->kind == WM_PTX_LIST && list->count > 0;
}

/* How many labels a well-formed bra or brx has, and where; 0 for any other instruction. */
static uint32_t find_labels(const wm_ptx_instr *instr, const wm_ptx_operand **labels)
{
    *labels = instr->operands;
    if (wm_ptx_is(instr, "bra"))
        return instr->operand_count == 1 && instr->operands[0].kind == WM_PTX_LABEL;
    if (!wm_ptx_is(instr, "brx") || instr->operand_count != 2 || !lists_labels(&instr->operands[1]))
        return 0;
    *labels = instr->operands[1].items;
    return instr->operands[1].count;
}

static void end_in_trap(wm_ptx_inliner *in)
{
    wm_ptx_instr *trap = wm_ptx_draft_emit(in->draft, NULL, 0, "trap");
    if (trap)
        trap->flags = 0;
    wm_ptx_inliner_fall(in, WM_PTX_END);
}

/* Threads whose guard holds go on in a new block, and the others at `next`. */
static void branch_aside(wm_ptx_inliner *in, wm_ptx_operand guard, uint32_t next)
{
    const uint32_t aside = wm_ptx_inliner_block(in);
    wm_ptx_inliner_branch(in, guard, aside, next);
    wm_ptx_inliner_start(in, aside);
}

static void copy_branch(wm_ptx_inliner *in, const function_blocks *blocks,
                        const wm_ptx_instr *instr, wm_ptx_operand guard, uint32_t next)
{
    const wm_ptx_operand *labels = NULL;
    const uint32_t count = find_labels(instr, &labels);
    const bool is_indexed = wm_ptx_is(instr, "brx");
    if (count == 0) {
        wm_ptx_draft_fail(in->draft, WM_ERR_INPUT, "%.60s needs %s", instr->mnemonic,
                          is_indexed ? "an index and a .branchtargets list of labels"
                                     : "one label to go to");
    } else if (is_indexed) {
        const wm_ptx_operand index = wm_ptx_inliner_operand(in, &instr->operands[0]);
        if (index.count > 0)
            wm_ptx_draft_fail(in->draft, WM_ERR_INPUT, "the index of brx has to be one value");
        branch_aside(in, guard, next);
        for (uint32_t i = 0; i < count && in->draft->status == WM_OK; i++) {
            const uint32_t taken = blocks->starts[labels[i].index];
            wm_ptx_inliner_start(in, wm_ptx_inliner_compare(in, index, wm_ptx_literal(i), taken));
        }
        end_in_trap(in);
    } else {
        wm_ptx_inliner_branch(in, guard, blocks->starts[labels->index], next);
    }
}

/* The address of a device function's parameter is a local one. */
static void check_parameter_access(wm_ptx_inliner *in, wm_ptx_instr *access)
{
    const wm_ptx_operand *address = wm_ptx_draft_address(access);
    if (!address)
        wm_ptx_draft_fail(in->draft, WM_ERR_INPUT,
                          "%.60s needs a type, an [address] and %u value%s", access->mnemonic,
                          access->vector, access->vector == 1 ? "" : "s");
    else if (in->copy->caller && address->items->kind == WM_PTX_REGISTER)
        wm_ptx_draft_make_local(in->draft, access);
}

static void copy_plain(wm_ptx_inliner *in, const wm_ptx_instr *instr, wm_ptx_operand guard)
{
    wm_ptx_draft *draft = in->draft;
    wm_ptx_instr copy = *instr;
    copy.guard = guard;
    copy.location = draft->location;
    copy.operands = wm_arena_alloc(&draft->body->arena, copy.operand_count, sizeof *copy.operands);
    if (!wm_ptx_draft_check(draft, copy.operands))
        return;
    for (uint32_t i = 0; i < copy.operand_count; i++)
        copy.operands[i] = wm_ptx_inliner_operand(in, &instr->operands[i]);
    if (copy.spaces[0] == WM_PTX_PARAM && (wm_ptx_is(instr, "ld") || wm_ptx_is(instr, "st")))
        check_parameter_access(in, &copy);
    wm_ptx_draft_check(draft, WM_PUSH(draft->pending, copy));
}

/* A library's code is charged to the line of the user's that calls it. */
static void locate(wm_ptx_inliner *in, const wm_ptx_instr *instr)
{
    const bool inherits = in->copy->function->location == WM_NONE && in->copy->has_source_line;
    in->draft->line = instr->line;
    in->draft->location = inherits ? in->copy->location : instr->location;
}

static void copy_instr(wm_ptx_inliner *in, const function_blocks *blocks, uint32_t position)
{
    const wm_ptx_instr *instr = &in->copy->function->instrs[position];
    locate(in, instr);
    wm_ptx_operand guard = instr->guard;
    if (guard.kind != WM_PTX_NOTHING) {
        guard = wm_ptx_inliner_operand(in, &instr->guard);
        if (wm_ptx_draft_bits(in->draft, &guard) != 1)
            wm_ptx_draft_fail(in->draft, WM_ERR_INPUT, "the guard of %.60s is not a .pred register",
                              instr->mnemonic);
    }
    if (wm_ptx_is(instr, "bra") || wm_ptx_is(instr, "brx")) {
        copy_branch(in, blocks, instr, guard, block_at(in, blocks, position + 1));
    } else if (wm_ptx_is(instr, "ret") || wm_ptx_is(instr, "exit")) {
        wm_ptx_inliner_branch(in, guard, wm_ptx_is(instr, "ret") ? blocks->exit : WM_PTX_END,
                              block_at(in, blocks, position + 1));
    } else if (wm_ptx_is(instr, "call")) {
        wm_ptx_inliner_call(in, instr, guard, block_at(in, blocks, position + 1));
    } else if (wm_ptx_is(instr, "trap")) {
        const uint32_t next = block_at(in, blocks, position + 1);
        if (guard.kind != WM_PTX_NOTHING)
            branch_aside(in, guard, next);
        end_in_trap(in);
    } else {
        copy_plain(in, instr, guard);
    }
}

static void copy_function(wm_ptx_inliner *in)
{
    wm_ptx_draft *draft = in->draft;
    const wm_ptx_function *function = in->copy->function;
    if (!wm_ptx_draft_spend(draft, function->instr_count, function->register_count))
        return;
    const function_blocks blocks = {
        .starts = wm_ptx_draft_table(draft, function->instr_count + (size_t)1),
        .exit = in->copy->caller ? wm_ptx_inliner_block(in) : WM_PTX_END};
    if (!blocks.starts)
        return;
    for (uint32_t at = 0; at < function->instr_count; at++) {
        const wm_ptx_operand *labels = NULL;
        const uint32_t count = find_labels(&function->instrs[at], &labels);
        for (uint32_t i = 0; i < count && wm_ptx_draft_spend(draft, 0, 1); i++)
            block_at(in, &blocks, labels[i].index);
    }
    in->first_register = (uint32_t)draft->body->registers.count;
    for (uint32_t i = 0; i < function->register_count; i++)
        wm_ptx_draft_register(draft, function->registers[i]);
    if (in->copy->caller)
        wm_ptx_inliner_pass_arguments(in);
    for (uint32_t at = 0; at <= function->instr_count && draft->status == WM_OK; at++) {
        if (blocks.starts[at] != WM_NONE)
            wm_ptx_inliner_start(in, blocks.starts[at]);
        if (at < function->instr_count)
            copy_instr(in, &blocks, at);
    }
    if (in->copy->caller) {
        wm_ptx_inliner_start(in, blocks.exit);
        wm_ptx_inliner_pass_results(in);
    }
}

static void make_copy(wm_ptx_inliner *in, const wm_ptx_copy *copy, bool has_room)
{
    in->copy = copy;
    in->block = copy->first_block;
    in->is_open = true;
    in->draft->line = copy->line;
    in->draft->location = copy->location;
    if (has_room && copy->function && copy->function->has_body)
        copy_function(in);
    else
        wm_ptx_inliner_keep_call(in);
    wm_ptx_inliner_fall(in, copy->return_block);
}

static const wm_ptx_copy *dequeue(wm_ptx_copy_queue *queue)
{
    const wm_ptx_copy *copy = queue->first;
    queue->first = copy->next;
    return copy;
}

static void make_needed_copies(wm_ptx_inliner *in)
{
    while (in->needed.first && in->draft->status == WM_OK)
        make_copy(in, dequeue(&in->needed), true);
}

static void make_repeated_copies(wm_ptx_inliner *in)
{
    const wm_ptx_draft *draft = in->draft;
    /* One more copy of what is there already at most doubles the body. */
    const uint64_t most = WM_MIN(draft->instr_count + REPEATED_INSTRS, WM_PTX_BODY_LIMIT / 3);
    while (in->repeated.first && draft->status == WM_OK) {
        const wm_ptx_copy *copy = dequeue(&in->repeated);
        make_copy(in, copy, copy->repeats <= MOST_REPEATS && draft->instr_count < most);
        make_needed_copies(in);
    }
}

/* Past the blocks that do nothing. They form no cycle, since that takes a branch. */
static uint32_t skip_empty(wm_ptx_block *blocks, uint32_t first)
{
    uint32_t last = first;
    while (last != WM_PTX_END && blocks[last].count == 0 && !blocks[last].ends_in_branch)
        last = blocks[last].next;
    while (first != last) {
        const uint32_t next = blocks[first].next;
        blocks[first].next = last;
        first = next;
    }
    return last;
}

static void put_in_source_order(wm_ptx_inliner *in)
{
    wm_ptx_body *body = in->draft->body;
    uint32_t *order = wm_ptx_draft_table(in->draft, body->blocks.count);
    if (!order)
        return;
    uint32_t count = 0;
    for (uint32_t at = 0; at != WM_NONE; at = in->following.items[at]) {
        wm_ptx_block *block = &body->blocks.items[at];
        block->taken = skip_empty(body->blocks.items, block->taken);
        block->next = skip_empty(body->blocks.items, block->next);
        order[count++] = at;
    }
    wm_ptx_draft_reorder(in->draft, order, count);
}

void wm_ptx_inline_calls(wm_ptx_draft *draft)
{
    const wm_ptx_function *entry = draft->body->entry;
    wm_ptx_inliner in = {.draft = draft, .module = draft->body->module};
    in.renamings = wm_arena_alloc(&draft->scratch, draft->variables.count, sizeof *in.renamings);
    const wm_ptx_copy kernel = {.function = entry,
                                .first_block = wm_ptx_inliner_block(&in),
                                .return_block = WM_PTX_END,
                                .line = entry->line,
                                .location =
                                    entry->instr_count ? entry->instrs->location : entry->location};
    if (wm_ptx_draft_check(draft, in.renamings))
        make_copy(&in, &kernel, true);
    make_needed_copies(&in);
    make_repeated_copies(&in);
    put_in_source_order(&in);
    free(in.following.items);
}
