/* Joins a callee's parameters to the caller's operands. Two .param variables become one, which a
 * later step turns into registers. */
#include <stdlib.h>

#include "gen/ptx/body/inliner.h"

static wm_ptx_type type_of(const wm_ptx_draft *draft, const wm_ptx_operand *reg)
{
    return draft->body->registers.items[reg->index].type;
}

static void emit_access(wm_ptx_draft *draft, bool loads, wm_ptx_operand value, wm_ptx_type type,
                        const wm_ptx_operand *variable, uint64_t offset)
{
    const wm_ptx_operand address = {
        .kind = WM_PTX_ADDRESS,
        .count = 1,
        .bits = offset,
        .items = wm_arena_copy(&draft->body->arena, variable, 1, sizeof *variable)};
    if (!wm_ptx_draft_check(draft, address.items))
        return;
    wm_ptx_instr *instr =
        wm_ptx_draft_emit(draft, WM_PTX_OPERANDS(loads ? value : address, loads ? address : value),
                          "%s.param.%s", loads ? "ld" : "st", wm_ptx_type_suffix(type));
    if (instr)
        instr->has_result = loads;
}

/* Between a variable and a literal, a register or a vector of them. */
static void access_whole(wm_ptx_inliner *in, bool loads, const wm_ptx_operand *value,
                         const wm_ptx_operand *variable)
{
    const wm_ptx_variable *declared = wm_ptx_draft_declaration(in->draft, variable->index);
    uint64_t offset = 0;
    for (uint32_t i = 0; i < wm_ptx_part_count(value); i++) {
        const wm_ptx_operand *part = wm_ptx_part(value, i);
        const bool has_type = declared->is_array && part->kind == WM_PTX_REGISTER;
        const wm_ptx_type type = has_type ? type_of(in->draft, part) : declared->type;
        emit_access(in->draft, loads, *part, type, variable, offset);
        offset += wm_ptx_type_bytes(type);
    }
}

static void move(wm_ptx_inliner *in, const wm_ptx_operand *to, const wm_ptx_operand *from)
{
    wm_ptx_draft *draft = in->draft;
    if (wm_ptx_draft_is_passed(draft, to) || wm_ptx_draft_is_passed(draft, from)) {
        const bool loads = wm_ptx_draft_is_passed(draft, from);
        access_whole(in, loads, loads ? to : from, loads ? from : to);
    } else if (wm_ptx_part_count(to) != wm_ptx_part_count(from)) {
        wm_ptx_draft_fail(draft, WM_ERR_INPUT,
                          "the call passes a vector of another length than %.100s has",
                          in->copy->function->name);
    } else {
        for (uint32_t i = 0; i < wm_ptx_part_count(to); i++) {
            const wm_ptx_operand *part = wm_ptx_part(to, i);
            if (part->kind == WM_PTX_REGISTER)
                wm_ptx_draft_emit(draft, WM_PTX_OPERANDS(*part, *wm_ptx_part(from, i)), "mov.%s",
                                  wm_ptx_type_suffix(type_of(draft, part)));
        }
    }
}

static bool is_scalar(const wm_ptx_inliner *in, const wm_ptx_operand *operand, bool is_result)
{
    if (operand->kind == WM_PTX_REGISTER || operand->kind == WM_PTX_NOTHING)
        return is_result || operand->kind == WM_PTX_REGISTER;
    if (operand->kind == WM_PTX_VARIABLE &&
        wm_ptx_draft_declaration(in->draft, operand->index)->space == WM_PTX_PARAM)
        return false;
    return !is_result && operand->count == 0;
}

static void check_operands(wm_ptx_inliner *in, const wm_ptx_operand *list, bool are_results)
{
    for (uint32_t i = 0; i < list->count; i++) {
        const wm_ptx_operand *operand = &list->items[i];
        for (uint32_t j = 0;
             j < wm_ptx_part_count(operand) && !wm_ptx_draft_is_passed(in->draft, operand); j++)
            if (!is_scalar(in, wm_ptx_part(operand, j), are_results))
                wm_ptx_draft_fail(in->draft, WM_ERR_INPUT,
                                  "%s %u of the call has to be a register%s or a .param variable "
                                  "that is declared for the call",
                                  are_results ? "result" : "argument", i + 1,
                                  are_results ? "" : ", a number");
    }
}

/* The callee would see its arguments change as it writes its results. */
static void check_overlap(wm_ptx_inliner *in)
{
    const wm_ptx_operand *results = &in->copy->results, *arguments = &in->copy->arguments;
    for (uint32_t i = 0; i < results->count; i++) {
        const wm_ptx_operand *result = &results->items[i];
        if (!wm_ptx_draft_is_passed(in->draft, result) ||
            !wm_ptx_draft_spend(in->draft, 0, arguments->count))
            continue;
        for (uint32_t j = 0; j < arguments->count; j++)
            if (wm_ptx_draft_is_passed(in->draft, &arguments->items[j]) &&
                arguments->items[j].index == result->index)
                wm_ptx_draft_fail(in->draft, WM_ERR_INPUT,
                                  "%.100s is both an argument and a result; declare another .param",
                                  wm_ptx_draft_declaration(in->draft, result->index)->name);
    }
}

static bool are_shared(const wm_ptx_inliner *in, const wm_ptx_operand *parameter,
                       const wm_ptx_operand *given)
{
    return parameter->kind == WM_PTX_VARIABLE && wm_ptx_draft_is_passed(in->draft, given);
}

static void share(wm_ptx_inliner *in, const wm_ptx_operand *parameters, const wm_ptx_operand *list)
{
    for (uint32_t i = 0; i < list->count; i++)
        if (are_shared(in, &parameters[i], &list->items[i]))
            in->renamings[parameters[i].index] = (wm_ptx_renaming){in->copy, list->items[i].index};
}

static void move_unshared(wm_ptx_inliner *in, const wm_ptx_operand *parameters,
                          const wm_ptx_operand *list, bool are_results)
{
    for (uint32_t i = 0; i < list->count && in->draft->status == WM_OK; i++) {
        const wm_ptx_operand *given = &list->items[i];
        if (are_shared(in, &parameters[i], given))
            continue;
        const wm_ptx_operand own = wm_ptx_inliner_operand(in, &parameters[i]);
        move(in, are_results ? given : &own, are_results ? &own : given);
    }
}

void wm_ptx_inliner_pass_arguments(wm_ptx_inliner *in)
{
    const wm_ptx_copy *copy = in->copy;
    check_operands(in, &copy->results, true);
    check_operands(in, &copy->arguments, false);
    check_overlap(in);
    share(in, copy->function->results, &copy->results);
    share(in, copy->function->params, &copy->arguments);
    move_unshared(in, copy->function->params, &copy->arguments, false);
}

void wm_ptx_inliner_pass_results(wm_ptx_inliner *in)
{
    in->draft->line = in->copy->line;
    in->draft->location = in->copy->location;
    move_unshared(in, in->copy->function->results, &in->copy->results, true);
}

typedef WM_VECTOR(wm_ptx_operand) operand_list;

/* A variable goes in words of up to 8 bytes. */
static uint32_t word_bytes(uint64_t left)
{
    return left >= 8 ? 8 : left >= 4 ? 4 : left >= 2 ? 2 : 1;
}

static void access_words(wm_ptx_inliner *in, bool loads, const wm_ptx_operand *variable,
                         operand_list *values)
{
    wm_ptx_draft *draft = in->draft;
    const uint64_t bytes = wm_ptx_draft_declaration(in->draft, variable->index)->bytes;
    for (uint64_t at = 0; at < bytes && draft->status == WM_OK; at += word_bytes(bytes - at)) {
        const wm_ptx_type type = wm_ptx_draft_type_for(word_bytes(bytes - at));
        const wm_ptx_operand word = wm_ptx_draft_register(draft, type);
        emit_access(draft, loads, word, bytes - at == 1 ? WM_PTX_B8 : type, variable, at);
        wm_ptx_draft_check(draft, WM_PUSH(*values, word));
    }
}

static void list_values(wm_ptx_inliner *in, bool loads, const wm_ptx_operand *list,
                        operand_list *values)
{
    check_operands(in, list, !loads);
    for (uint32_t i = 0; i < list->count; i++) {
        const wm_ptx_operand *operand = &list->items[i];
        if (wm_ptx_draft_is_passed(in->draft, operand))
            access_words(in, loads, operand, values);
        else
            for (uint32_t j = 0; j < wm_ptx_part_count(operand); j++)
                wm_ptx_draft_check(in->draft, WM_PUSH(*values, *wm_ptx_part(operand, j)));
    }
}

static void emit_call(wm_ptx_inliner *in, const operand_list *operands)
{
    const wm_ptx_function *callee = in->copy->function;
    const char *reason = !callee ? "indirect" : callee->has_body ? "recursive" : "extern";
    wm_ptx_instr *call =
        wm_ptx_draft_emit(in->draft, operands->items, (uint32_t)operands->count, "call.%s", reason);
    if (call)
        call->flags = 0;
}

void wm_ptx_inliner_keep_call(wm_ptx_inliner *in)
{
    wm_ptx_draft *draft = in->draft;
    const wm_ptx_copy *copy = in->copy;
    const wm_ptx_operand name = {.kind = WM_PTX_SPECIAL,
                                 .name =
                                     copy->function ? copy->function->name : "a function pointer"};
    operand_list operands = {0}, results = {0};
    wm_ptx_draft_check(draft, WM_PUSH(operands, (wm_ptx_operand){.kind = WM_PTX_VECTOR}) &&
                                  WM_PUSH(operands, name));
    list_values(in, true, &copy->arguments, &operands);
    const size_t position = draft->pending.count;
    emit_call(in, &operands);
    list_values(in, false, &copy->results, &results);
    wm_ptx_operand *items =
        wm_arena_copy(&draft->body->arena, results.items, results.count, sizeof *items);
    if (wm_ptx_draft_check(draft, items))
        draft->pending.items[position].operands[0] = (wm_ptx_operand){
            .kind = WM_PTX_VECTOR, .count = (uint32_t)results.count, .items = items};
    free(operands.items);
    free(results.items);
}
