/* Keeps the variables that the kernel can reach, and numbers them as the body has them. */
#include "gen/ptx/body/graph.h"

#define REACHED (WM_NONE - 1)

typedef struct {
    wm_ptx_draft *draft;
    uint32_t *numbers; /* by variable of the draft: WM_NONE, REACHED, and at last the body's */
    uint32_t *stack;   /* those whose initializers are still to be followed */
    uint32_t stacked;
} collector;

static void reach(void *context, wm_ptx_operand *variable)
{
    collector *c = context;
    if (c->numbers[variable->index] == WM_NONE) {
        c->numbers[variable->index] = REACHED;
        c->stack[c->stacked++] = variable->index;
    }
}

static void renumber(void *context, wm_ptx_operand *variable)
{
    const collector *c = context;
    variable->index = c->numbers[variable->index];
}

static void visit_body(collector *c, wm_ptx_variable_visitor *visit)
{
    WM_PTX_FOR_EACH_INSTR (instr, c->draft->body)
        wm_ptx_visit_variables(instr->operands, instr->operand_count, visit, c);
}

static void follow_initializers(collector *c)
{
    while (c->stacked > 0) {
        const wm_ptx_variable *variable =
            wm_ptx_draft_declaration(c->draft, c->stack[--c->stacked]);
        for (uint32_t i = 0; i < variable->relocation_count; i++) {
            wm_ptx_operand target = variable->relocations[i].target;
            wm_ptx_visit_variables(&target, 1, reach, c);
        }
    }
}

static void add_variable(collector *c, uint32_t variable)
{
    wm_ptx_body *body = c->draft->body;
    wm_ptx_placed_variable placed = {.declared = *wm_ptx_draft_declaration(c->draft, variable)};
    if (c->draft->variables.items[variable].is_passed)
        placed.declared.space = WM_PTX_LOCAL;
    c->numbers[variable] = (uint32_t)body->variables.count;
    wm_ptx_draft_check(c->draft, WM_PUSH(body->variables, placed));
}

static void add_in_order(collector *c)
{
    wm_ptx_draft *draft = c->draft;
    const size_t declared = draft->body->module->variables.count;
    const wm_ptx_lists copies = wm_ptx_lists_make(draft, declared, draft->variables.count);
    if (draft->status != WM_OK)
        return;
    for (uint32_t i = 0; i < draft->body->entry->param_count; i++)
        add_variable(c, draft->body->entry->params[i].index);
    for (uint32_t i = (uint32_t)draft->variables.count; i-- > 0;)
        if (c->numbers[i] == REACHED)
            wm_ptx_lists_add(&copies, draft->variables.items[i].declared, i);
    for (size_t i = 0; i < declared; i++)
        for (uint32_t copy = copies.first[i]; copy != WM_NONE; copy = copies.next[copy])
            add_variable(c, copy);
}

static void relocate(collector *c, wm_ptx_variable *variable)
{
    wm_ptx_relocation *relocations = wm_arena_copy(&c->draft->body->arena, variable->relocations,
                                                   variable->relocation_count, sizeof *relocations);
    if (!wm_ptx_draft_check(c->draft, relocations))
        return;
    for (uint32_t i = 0; i < variable->relocation_count; i++) {
        wm_ptx_operand *target = &relocations[i].target;
        if (target->kind == WM_PTX_FUNCTION)
            *target = wm_ptx_draft_function_address(c->draft, target->index);
        wm_ptx_visit_variables(target, 1, renumber, c);
    }
    variable->relocations = relocations;
}

void wm_ptx_collect_variables(wm_ptx_draft *draft)
{
    collector c = {.draft = draft,
                   .numbers = wm_ptx_draft_table(draft, draft->variables.count),
                   .stack = wm_ptx_draft_table(draft, draft->variables.count)};
    if (draft->status != WM_OK)
        return;
    visit_body(&c, reach);
    follow_initializers(&c);
    add_in_order(&c);
    visit_body(&c, renumber);
    for (size_t i = 0; i < draft->body->variables.count; i++)
        relocate(&c, &draft->body->variables.items[i].declared);
}
