#include "gen/exec/slots.h"

typedef struct {
    wm_plan *plan;
    const wm_program *program;
    wm_reg *slot_of;    /* by register; 0 until it has one */
    uint32_t *last_use; /* by register: a step */
    wm_reg *spare;
    uint32_t spare_count;
    bool failed;
} assigner;

static bool is_temporary(const assigner *a, wm_reg reg)
{
    return reg >= WM_REG_FIRST_FREE && a->plan->liveness.bit_of[reg] == WM_NONE &&
           !a->program->registers.items[reg].is_constant;
}

static wm_reg slot_of(assigner *a, wm_reg reg)
{
    if (reg < WM_REG_FIRST_FREE)
        return reg;
    if (!a->slot_of[reg] && is_temporary(a, reg) && a->spare_count) {
        a->slot_of[reg] = a->spare[--a->spare_count];
    } else if (!a->slot_of[reg]) {
        a->slot_of[reg] = (wm_reg)a->plan->initial.count;
        a->failed |= !WM_PUSH(a->plan->initial, a->program->registers.items[reg].value);
    }
    return a->slot_of[reg];
}

/* The result is placed before the operands' slots are given up, so it never shares with one. */
static void assign_step(assigner *a, uint32_t at)
{
    wm_step *step = &a->plan->steps.items[at];
    wm_reg *const places[] = {&step->in[0], &step->in[1], &step->in[2], &step->to};
    wm_reg named[WM_ARRAY_LEN(places)];
    for (uint32_t i = 0; i < WM_ARRAY_LEN(places); i++) {
        named[i] = *places[i];
        *places[i] = slot_of(a, named[i]);
    }
    for (uint32_t i = 0; i < WM_ARRAY_LEN(places); i++)
        if (is_temporary(a, named[i]) && a->last_use[named[i]] == at) {
            a->spare[a->spare_count++] = *places[i];
            a->last_use[named[i]] = WM_NONE;
        }
}

bool wm_plan_assign_slots(wm_plan *plan, const wm_program *program)
{
    const size_t registers = program->registers.count;
    assigner a = {.plan = plan,
                  .program = program,
                  .slot_of = wm_arena_alloc(&plan->arena, registers, sizeof *a.slot_of),
                  .last_use = wm_arena_alloc(&plan->arena, registers, sizeof *a.last_use),
                  .spare = wm_arena_alloc(&plan->arena, registers, sizeof *a.spare)};
    if (!a.slot_of || !a.last_use || !a.spare)
        return false;
    for (wm_reg reg = 0; reg < WM_REG_FIRST_FREE; reg++)
        a.failed |= !WM_PUSH(plan->initial, 0);
    for (uint32_t at = 0; at < plan->steps.count; at++) {
        const wm_step *step = &plan->steps.items[at];
        a.last_use[step->to] = a.last_use[step->in[0]] = at;
        a.last_use[step->in[1]] = a.last_use[step->in[2]] = at;
    }
    for (uint32_t at = 0; at < plan->steps.count; at++)
        assign_step(&a, at);
    return !a.failed;
}
