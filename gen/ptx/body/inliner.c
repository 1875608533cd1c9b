/* The blocks and operands of the copy at hand. */
#include "gen/ptx/body/inliner.h"

enum { DEEPEST_OPERAND = 2 };

uint32_t wm_ptx_inliner_block(wm_ptx_inliner *in)
{
    wm_ptx_body *body = in->draft->body;
    const wm_ptx_block block = {.taken = WM_PTX_END, .next = WM_PTX_END};
    wm_ptx_draft_check(in->draft, WM_PUSH(in->following, WM_NONE) && WM_PUSH(body->blocks, block));
    return (uint32_t)body->blocks.count - 1;
}

void wm_ptx_inliner_start(wm_ptx_inliner *in, uint32_t block)
{
    wm_ptx_inliner_fall(in, block);
    if (in->draft->status != WM_OK)
        return;
    in->following.items[block] = in->following.items[in->block];
    in->following.items[in->block] = block;
    in->block = block;
    in->is_open = true;
}

static void end_block(wm_ptx_inliner *in, wm_ptx_block end)
{
    if (!in->is_open || in->draft->status != WM_OK)
        return;
    end.loop = WM_NONE;
    end.end_location = in->draft->location;
    wm_ptx_draft_flush(in->draft, &end);
    in->draft->body->blocks.items[in->block] = end;
    in->is_open = false;
}

void wm_ptx_inliner_branch(wm_ptx_inliner *in, wm_ptx_operand guard, uint32_t taken, uint32_t next)
{
    const bool always = guard.kind == WM_PTX_NOTHING;
    end_block(in, (wm_ptx_block){.condition = guard,
                                 .taken = always ? WM_PTX_END : taken,
                                 .next = always ? taken : next,
                                 .ends_in_branch = true});
}

void wm_ptx_inliner_fall(wm_ptx_inliner *in, uint32_t next)
{
    end_block(in, (wm_ptx_block){.taken = WM_PTX_END, .next = next});
}

uint32_t wm_ptx_inliner_compare(wm_ptx_inliner *in, wm_ptx_operand value, wm_ptx_operand constant,
                                uint32_t taken)
{
    const wm_ptx_operand equal = wm_ptx_draft_register(in->draft, WM_PTX_PRED);
    wm_ptx_draft_emit(in->draft, WM_PTX_OPERANDS(equal, value, constant), "setp.eq.u%u",
                      WM_MAX(wm_ptx_draft_bits(in->draft, &value), 32));
    const uint32_t next = wm_ptx_inliner_block(in);
    end_block(in, (wm_ptx_block){.condition = equal, .taken = taken, .next = next});
    return next;
}

/* What lives on a function's stack is new in each copy. Its shared variables are static. */
static uint32_t rename_variable(wm_ptx_inliner *in, uint32_t index)
{
    wm_ptx_draft *draft = in->draft;
    const wm_ptx_variable *variable = &in->module->variables.items[index];
    const bool is_on_stack = variable->function != WM_NONE &&
                             (variable->space == WM_PTX_LOCAL || variable->space == WM_PTX_PARAM);
    if (!is_on_stack || !in->copy->caller)
        return index;
    wm_ptx_renaming *renaming = &in->renamings[index];
    if (renaming->copy != in->copy) {
        const wm_ptx_draft_variable copy = draft->variables.items[index];
        if (!wm_ptx_draft_check(draft, WM_PUSH(draft->variables, copy)))
            return index;
        *renaming = (wm_ptx_renaming){in->copy, (uint32_t)draft->variables.count - 1};
    }
    return renaming->variable;
}

static wm_ptx_operand copy_operand(wm_ptx_inliner *in, const wm_ptx_operand *operand,
                                   uint32_t depth)
{
    wm_ptx_draft *draft = in->draft;
    wm_ptx_operand copy = *operand;
    if (operand->kind == WM_PTX_LABEL || operand->kind == WM_PTX_LIST)
        wm_ptx_draft_fail(draft, WM_ERR_INPUT, "a label or a list stands where a value is needed");
    if (depth > DEEPEST_OPERAND)
        wm_ptx_draft_fail(draft, WM_ERR_INPUT, "an operand's brackets are nested too deeply");
    if (!wm_ptx_draft_spend(draft, 0, 1))
        return (wm_ptx_operand){0};
    if (operand->kind == WM_PTX_FUNCTION)
        return wm_ptx_draft_function_address(draft, operand->index);
    if (operand->kind == WM_PTX_REGISTER)
        copy.index += in->first_register;
    if (operand->kind == WM_PTX_VARIABLE)
        copy.index = rename_variable(in, operand->index);
    if (operand->count == 0)
        return copy;
    copy.items = wm_arena_alloc(&draft->body->arena, operand->count, sizeof *copy.items);
    if (!wm_ptx_draft_check(draft, copy.items))
        return (wm_ptx_operand){0};
    for (uint32_t i = 0; i < operand->count; i++)
        copy.items[i] = copy_operand(in, &operand->items[i], depth + 1);
    return copy;
}

wm_ptx_operand wm_ptx_inliner_operand(wm_ptx_inliner *in, const wm_ptx_operand *operand)
{
    return copy_operand(in, operand, 0);
}
