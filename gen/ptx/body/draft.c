#include "gen/ptx/body/draft.h"

#include <stdio.h>

enum {
    OPERAND_LIMIT = 8 * WM_PTX_BODY_LIMIT,
    LONGEST_MNEMONIC = 32,
    /* An odd pointer to a member function would mean a virtual one. */
    FUNCTION_ALIGNMENT = 16,
    FUNCTION_LIMIT = (1 << 24) / FUNCTION_ALIGNMENT - 1
};

void wm_ptx_draft_fail(wm_ptx_draft *draft, wm_status status, const char *format, ...)
{
    if (draft->status != WM_OK)
        return;
    char problem[sizeof draft->err->message];
    va_list args;
    va_start(args, format);
    vsnprintf(problem, sizeof problem, format, args);
    va_end(args);
    draft->status =
        wm_fail(draft->err, status, "%s:%u: %s", draft->body->module->file, draft->line, problem);
}

uint32_t *wm_ptx_draft_table(wm_ptx_draft *draft, size_t count)
{
    uint32_t *table = wm_arena_alloc(&draft->scratch, count, sizeof *table);
    if (!wm_ptx_draft_check(draft, table))
        return NULL;
    return memset(table, 0xff, count * sizeof *table);
}

bool wm_ptx_draft_spend(wm_ptx_draft *draft, uint64_t instrs, uint64_t operands)
{
    draft->instr_count += instrs;
    draft->operand_count += operands;
    const bool is_long = draft->instr_count > WM_PTX_BODY_LIMIT;
    if (is_long || draft->operand_count > OPERAND_LIMIT)
        wm_ptx_draft_fail(draft, WM_ERR_LIMIT,
                          "with its calls inlined, kernel %.100s has more than %d %s; "
                          "unroll less, or analyze a part of it",
                          draft->body->entry->name, is_long ? WM_PTX_BODY_LIMIT : OPERAND_LIMIT,
                          is_long ? "instructions" : "operands");
    return draft->status == WM_OK;
}

wm_ptx_operand wm_ptx_draft_register(wm_ptx_draft *draft, wm_ptx_type type)
{
    wm_ptx_body *body = draft->body;
    if (!wm_ptx_draft_check(draft, WM_PUSH(body->registers, (wm_ptx_register){.type = type})))
        return (wm_ptx_operand){0};
    return (wm_ptx_operand){.kind = WM_PTX_REGISTER, .index = (uint32_t)body->registers.count - 1};
}

uint32_t wm_ptx_draft_bits(const wm_ptx_draft *draft, const wm_ptx_operand *operand)
{
    if (operand->kind != WM_PTX_REGISTER)
        return 0;
    return wm_ptx_register_bits(draft->body, operand);
}

wm_ptx_operand wm_ptx_draft_function_address(wm_ptx_draft *draft, uint32_t function)
{
    if (function >= FUNCTION_LIMIT)
        wm_ptx_draft_fail(draft, WM_ERR_LIMIT,
                          "function pointers work in files of up to %d functions", FUNCTION_LIMIT);
    return wm_ptx_literal((function + UINT64_C(1)) * FUNCTION_ALIGNMENT);
}

wm_ptx_instr *wm_ptx_draft_emit(wm_ptx_draft *draft, const wm_ptx_operand *operands, uint32_t count,
                                const char *format, ...)
{
    if (!wm_ptx_draft_spend(draft, 1, count))
        return NULL;
    char mnemonic[LONGEST_MNEMONIC];
    va_list args;
    va_start(args, format);
    vsnprintf(mnemonic, sizeof mnemonic, format, args);
    va_end(args);
    wm_arena *arena = &draft->body->arena;
    wm_ptx_instr instr = {.operands = wm_arena_copy(arena, operands, count, sizeof *operands),
                          .operand_count = count,
                          .has_result = count > 0,
                          .flags = WM_PTX_FREE,
                          .line = draft->line,
                          .location = draft->location};
    const bool made = instr.operands && wm_ptx_name_instr(&instr, wm_span_of(mnemonic), arena) &&
                      WM_PUSH(draft->pending, instr);
    return wm_ptx_draft_check(draft, made) ? &draft->pending.items[draft->pending.count - 1] : NULL;
}

void wm_ptx_draft_make_local(wm_ptx_draft *draft, wm_ptx_instr *access)
{
    char mnemonic[LONGEST_MNEMONIC];
    const char *type = wm_ptx_type_suffix(access->types[0]);
    if (access->vector > 1)
        snprintf(mnemonic, sizeof mnemonic, "%s.local.v%u.%s", access->name, access->vector, type);
    else
        snprintf(mnemonic, sizeof mnemonic, "%s.local.%s", access->name, type);
    wm_ptx_draft_check(draft, wm_ptx_name_instr(access, wm_span_of(mnemonic), &draft->body->arena));
}

void wm_ptx_draft_flush(wm_ptx_draft *draft, wm_ptx_block *block)
{
    block->instrs = wm_arena_copy(&draft->body->arena, draft->pending.items, draft->pending.count,
                                  sizeof *block->instrs);
    block->count = wm_ptx_draft_check(draft, block->instrs) ? (uint32_t)draft->pending.count : 0;
    draft->pending.count = 0;
}

void wm_ptx_draft_reorder(wm_ptx_draft *draft, const uint32_t *order, uint32_t count)
{
    wm_ptx_body *body = draft->body;
    uint32_t *place = wm_ptx_draft_table(draft, body->blocks.count);
    const wm_ptx_block *old =
        wm_arena_copy(&draft->scratch, body->blocks.items, body->blocks.count, sizeof *old);
    if (!wm_ptx_draft_check(draft, old))
        return;
    for (uint32_t i = 0; i < count; i++)
        place[order[i]] = i;
    for (uint32_t i = 0; i < count; i++) {
        wm_ptx_block *block = &body->blocks.items[i];
        *block = old[order[i]];
        uint32_t *const links[] = {&block->taken, &block->next, &block->loop};
        for (size_t j = 0; j < WM_ARRAY_LEN(links); j++)
            if (*links[j] != WM_NONE)
                *links[j] = place[*links[j]];
    }
    body->blocks.count = count;
}

wm_ptx_operand *wm_ptx_draft_address(const wm_ptx_instr *instr)
{
    if (instr->operand_count != 2 || wm_ptx_type_bits(instr->types[0]) < 8)
        return NULL;
    const bool loads = wm_ptx_is(instr, "ld");
    wm_ptx_operand *address = &instr->operands[loads];
    const bool fits = (loads || wm_ptx_is(instr, "st")) && address->kind == WM_PTX_ADDRESS &&
                      address->count == 1 &&
                      wm_ptx_part_count(&instr->operands[!loads]) == instr->vector;
    return fits ? address : NULL;
}

void wm_ptx_visit_variables(wm_ptx_operand *operands, uint32_t count,
                            wm_ptx_variable_visitor *visit, void *context)
{
    for (uint32_t i = 0; i < count; i++) {
        if (operands[i].kind == WM_PTX_VARIABLE)
            visit(context, &operands[i]);
        wm_ptx_visit_variables(operands[i].items, operands[i].count, visit, context);
    }
}
