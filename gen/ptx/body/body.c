#include <stdlib.h>

#include "gen/ptx/body/draft.h"

static void list_variables(wm_ptx_draft *draft)
{
    const wm_ptx_module *module = draft->body->module;
    const wm_ptx_function *entry = draft->body->entry;
    draft->variables.items = calloc(module->variables.count + 1, sizeof *draft->variables.items);
    if (!wm_ptx_draft_check(draft, draft->variables.items))
        return;
    draft->variables.count = draft->variables.capacity = module->variables.count;
    for (uint32_t i = 0; i < module->variables.count; i++)
        draft->variables.items[i] =
            (wm_ptx_draft_variable){i, module->variables.items[i].space == WM_PTX_PARAM};
    for (uint32_t i = 0; i < entry->param_count; i++)
        draft->variables.items[entry->params[i].index].is_passed = false;
    if (!entry->has_body)
        wm_ptx_draft_fail(draft, WM_ERR_INPUT,
                          "kernel %.100s is declared, but its code is elsewhere", entry->name);
}

static void find_definitions(wm_ptx_draft *draft)
{
    draft->status = wm_ptx_body_find_definitions(draft->body, draft->err);
}

wm_ptx_body *wm_ptx_body_make(const wm_ptx_module *module, const wm_ptx_function *entry,
                              wm_error *err)
{
    static void (*const steps[])(wm_ptx_draft *) = {
        list_variables,         wm_ptx_inline_calls, wm_ptx_order_blocks,
        wm_ptx_find_dominators, find_definitions,    wm_ptx_pass_in_registers,
        wm_ptx_split_registers, find_definitions,    wm_ptx_collect_variables};
    wm_ptx_body *body = calloc(1, sizeof *body);
    if (!body) {
        (void)wm_fail_memory(err);
        return NULL;
    }
    *body = (wm_ptx_body){.module = module, .entry = entry};
    wm_ptx_draft draft = {.body = body, .line = entry->line, .err = err};
    for (size_t i = 0; i < WM_ARRAY_LEN(steps) && draft.status == WM_OK; i++) {
        steps[i](&draft);
        wm_arena_free(&draft.scratch);
    }
    free(draft.variables.items);
    free(draft.pending.items);
    if (draft.status == WM_OK)
        return body;
    wm_ptx_body_free(body);
    return NULL;
}

wm_status wm_ptx_body_split_registers(wm_ptx_body *body, wm_error *err)
{
    wm_ptx_draft draft = {.body = body, .line = body->entry->line, .err = err};
    wm_ptx_split_registers(&draft);
    wm_arena_free(&draft.scratch);
    WM_TRY(draft.status);
    return wm_ptx_body_find_definitions(body, err);
}

void wm_ptx_body_free(wm_ptx_body *body)
{
    if (!body)
        return;
    free(body->blocks.items);
    free(body->registers.items);
    free(body->variables.items);
    wm_arena_free(&body->arena);
    free(body);
}
