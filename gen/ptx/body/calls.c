/* Finds the functions that a call can go to, and queues a copy of each. */
#include "gen/ptx/body/inliner.h"

enum { DEEPEST_CALL = 512 };

/* call [(results),] callee [, (arguments)] [, targets or prototype] */
typedef struct {
    wm_ptx_operand results, callee, arguments, targets;
} call_parts;

static bool split_call(const wm_ptx_instr *instr, call_parts *parts)
{
    const wm_ptx_operand *operands = instr->operands;
    uint32_t at = 0, end = instr->operand_count;
    *parts = (call_parts){0};
    if (at < end && operands[at].kind == WM_PTX_LIST)
        parts->results = operands[at++];
    if (at < end)
        parts->callee = operands[at++];
    if (parts->callee.kind == WM_PTX_REGISTER && at < end)
        parts->targets = operands[--end];
    if (at < end && operands[at].kind == WM_PTX_LIST)
        parts->arguments = operands[at++];
    return at == end &&
           (parts->callee.kind == WM_PTX_FUNCTION || parts->targets.kind == WM_PTX_LIST ||
            parts->targets.kind == WM_PTX_VARIABLE);
}

static wm_ptx_operand copy_list(wm_ptx_inliner *in, wm_ptx_operand list)
{
    list.kind = WM_PTX_VECTOR;
    return wm_ptx_inliner_operand(in, &list);
}

static void enqueue(wm_ptx_copy_queue *queue, wm_ptx_copy *copy)
{
    if (queue->first)
        queue->last->next = copy;
    else
        queue->first = copy;
    queue->last = copy;
}

/* Virtual functions that call others could each reach all the rest, so that counts as recursion. */
static bool may_repeat(const wm_ptx_copy *copy)
{
    if (copy->pointer.kind != WM_PTX_NOTHING && copy->caller->is_under_indirect)
        return true;
    for (const wm_ptx_copy *around = copy->caller; around; around = around->caller)
        if (around->function == copy->function)
            return true;
    return false;
}

/* The copy's first block gets its place now and its code later. */
static void queue_copy(wm_ptx_inliner *in, wm_ptx_copy call, const wm_ptx_function *function,
                       uint32_t first_block)
{
    wm_ptx_copy *copy = wm_arena_copy(&in->draft->scratch, &call, 1, sizeof call);
    if (!wm_ptx_draft_check(in->draft, copy))
        return;
    wm_ptx_inliner_start(in, first_block);
    in->is_open = false;
    copy->function = function;
    copy->first_block = first_block;
    const bool repeats = may_repeat(copy);
    copy->repeats += repeats;
    if (copy->depth - copy->repeats > DEEPEST_CALL)
        wm_ptx_draft_fail(in->draft, WM_ERR_LIMIT, "calls are nested more than %d deep",
                          DEEPEST_CALL);
    enqueue(repeats ? &in->repeated : &in->needed, copy);
}

static void note_address(const wm_ptx_operand *operand, bool *is_taken)
{
    if (operand->kind == WM_PTX_FUNCTION)
        is_taken[operand->index] = true;
}

static void note_addresses(const wm_ptx_instr *instr, bool *is_taken)
{
    for (uint32_t i = 0; i < instr->operand_count; i++) {
        const wm_ptx_operand *operand = &instr->operands[i];
        if (!wm_ptx_is(instr, "call"))
            note_address(operand, is_taken);
        for (uint32_t j = 0; j < operand->count; j++)
            note_address(&operand->items[j], is_taken);
    }
}

/* Anywhere in the module, since a pointer may have been stored by another kernel. */
static void list_pointed_to(wm_ptx_inliner *in)
{
    const wm_ptx_module *module = in->module;
    const size_t count = module->functions.count;
    bool *is_taken = wm_arena_alloc(&in->draft->scratch, count, sizeof *is_taken);
    wm_ptx_operand *items = wm_arena_alloc(&in->draft->scratch, count, sizeof *items);
    if (!wm_ptx_draft_check(in->draft, is_taken && items))
        return;
    for (size_t i = 0; i < module->variables.count; i++)
        for (uint32_t j = 0; j < module->variables.items[i].relocation_count; j++)
            note_address(&module->variables.items[i].relocations[j].target, is_taken);
    for (size_t i = 0; i < count; i++)
        for (uint32_t j = 0; j < module->functions.items[i].instr_count; j++)
            note_addresses(&module->functions.items[i].instrs[j], is_taken);
    in->pointed_to = (wm_ptx_operand){.kind = WM_PTX_LIST, .items = items};
    for (uint32_t i = 0; i < count; i++)
        if (is_taken[i])
            items[in->pointed_to.count++] = (wm_ptx_operand){.kind = WM_PTX_FUNCTION, .index = i};
}

/* Of a parameter of `function`, or of what it passes; 0 for a literal, which fits any. */
static uint64_t bits_of(const wm_ptx_module *module, const wm_ptx_function *function,
                        const wm_ptx_operand *operand)
{
    if (operand->kind == WM_PTX_REGISTER)
        return wm_ptx_type_bits(function->registers[operand->index]);
    const wm_ptx_variable *variable =
        operand->kind == WM_PTX_VARIABLE ? &module->variables.items[operand->index] : NULL;
    return variable && variable->space == WM_PTX_PARAM ? 8 * variable->bytes : 0;
}

static bool sizes_fit(const wm_ptx_inliner *in, const wm_ptx_operand *given,
                      const wm_ptx_function *callee, const wm_ptx_operand *wanted, uint32_t count)
{
    for (uint32_t i = 0; i < count && count == given->count; i++) {
        const uint64_t has = bits_of(in->module, in->copy->function, &given->items[i]);
        const uint64_t wants = bits_of(in->module, callee, &wanted[i]);
        if (has && wants && has != wants)
            return false;
    }
    return count == given->count;
}

static bool fits(const wm_ptx_inliner *in, const call_parts *parts, const wm_ptx_function *callee)
{
    return !callee->is_entry &&
           sizes_fit(in, &parts->arguments, callee, callee->params, callee->param_count) &&
           sizes_fit(in, &parts->results, callee, callee->results, callee->result_count);
}

static void call_indirectly(wm_ptx_inliner *in, const call_parts *parts, wm_ptx_copy call,
                            uint32_t first_block)
{
    wm_ptx_draft *draft = in->draft;
    const bool is_listed = parts->targets.kind == WM_PTX_LIST && parts->targets.count > 0;
    if (!is_listed && in->pointed_to.kind == WM_PTX_NOTHING)
        list_pointed_to(in);
    const wm_ptx_operand *targets = is_listed ? &parts->targets : &in->pointed_to;
    call.pointer = wm_ptx_inliner_operand(in, &parts->callee);
    call.is_under_indirect = true;
    for (uint32_t i = 0; i < targets->count && wm_ptx_draft_spend(draft, 0, 1); i++) {
        const wm_ptx_operand *target = &targets->items[i];
        if (target->kind != WM_PTX_FUNCTION) {
            wm_ptx_draft_fail(draft, WM_ERR_INPUT,
                              "an indirect call has to end in a .callprototype or .calltargets");
            return;
        }
        const wm_ptx_function *callee = &in->module->functions.items[target->index];
        if (!fits(in, parts, callee))
            continue;
        const uint32_t taken = wm_ptx_inliner_block(in);
        wm_ptx_inliner_start(in, first_block);
        first_block = wm_ptx_inliner_compare(
            in, call.pointer, wm_ptx_draft_function_address(draft, target->index), taken);
        queue_copy(in, call, callee, taken);
    }
    queue_copy(in, call, NULL, first_block);
}

/* The last parameter may be left out if it is an array without a size, as for `...`. */
static void check_direct_call(wm_ptx_inliner *in, const call_parts *parts,
                              const wm_ptx_function *callee)
{
    const uint32_t given = parts->arguments.count, wanted = callee->param_count;
    const wm_ptx_operand *last = given + 1 == wanted ? &callee->params[given] : NULL;
    const bool omits =
        last && last->kind == WM_PTX_VARIABLE && bits_of(in->module, callee, last) == 0;
    if (callee->is_entry)
        wm_ptx_draft_fail(in->draft, WM_ERR_INPUT, "%.100s is a kernel, which cannot be called",
                          callee->name);
    if (given != wanted && !omits)
        wm_ptx_draft_fail(in->draft, WM_ERR_INPUT,
                          "%.100s takes %u argument%s, but the call gives %u", callee->name, wanted,
                          wanted == 1 ? "" : "s", given);
    if (parts->results.count != callee->result_count)
        wm_ptx_draft_fail(in->draft, WM_ERR_INPUT, "%.100s has %u result%s, but the call takes %u",
                          callee->name, callee->result_count, callee->result_count == 1 ? "" : "s",
                          parts->results.count);
}

void wm_ptx_inliner_call(wm_ptx_inliner *in, const wm_ptx_instr *instr, wm_ptx_operand guard,
                         uint32_t next)
{
    call_parts parts;
    if (!split_call(instr, &parts)) {
        wm_ptx_draft_fail(in->draft, WM_ERR_INPUT,
                          "expected call (results), function, (arguments); "
                          "a call through a register ends in a .callprototype or .calltargets");
        return;
    }
    const wm_ptx_copy call = {.caller = in->copy,
                              .results = copy_list(in, parts.results),
                              .arguments = copy_list(in, parts.arguments),
                              .return_block = next,
                              .line = instr->line,
                              .location = in->draft->location,
                              .has_source_line = in->copy->has_source_line ||
                                                 in->copy->function->location != WM_NONE,
                              .is_under_indirect = in->copy->is_under_indirect,
                              .depth = in->copy->depth + 1,
                              .repeats = in->copy->repeats};
    const uint32_t first_block = wm_ptx_inliner_block(in);
    wm_ptx_inliner_branch(in, guard, first_block, next);
    if (parts.callee.kind == WM_PTX_REGISTER) {
        call_indirectly(in, &parts, call, first_block);
    } else {
        const wm_ptx_function *callee = &in->module->functions.items[parts.callee.index];
        check_direct_call(in, &parts, callee);
        queue_copy(in, call, callee, first_block);
    }
}
