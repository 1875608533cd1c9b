/* Which regions each register may point into. That names a site's buffer, and keeps the contents of
 * all the others from being needed. Too large a set only costs time; too small a one ends in an
 * error about an access outside its region, never in a wrong count. */
#include "gen/ptx/lower/lowering.h"

enum { MOST_PASSES = 64, LONGEST_CHAIN = 8, POINTER_BYTES = 8 };

typedef struct {
    const wm_ptx_lowering *l;
    wm_ptx_regions *regions;
    /* The pointers that each region may hold. The far ones share the last entry. */
    wm_ptx_origins held[WM_PTX_NEAR_REGIONS + 1];
    bool guesses; /* an address with no origin yet may have any */
    bool changed;
} tracer;

static wm_ptx_origins scalar_origins(const wm_ptx_regions *regions, const wm_ptx_operand *operand)
{
    if (operand->kind == WM_PTX_REGISTER)
        return regions->origins[operand->index];
    if (wm_ptx_names_reserved_shared(operand))
        return wm_ptx_origin(regions->reserved);
    return operand->kind == WM_PTX_VARIABLE ? wm_ptx_origin(regions->of_variable[operand->index])
                                            : (wm_ptx_origins){0};
}

static wm_ptx_origins known_origins(const wm_ptx_regions *regions, const wm_ptx_operand *operand)
{
    if (operand->kind == WM_PTX_ADDRESS)
        return scalar_origins(regions, &operand->items[0]);
    wm_ptx_origins origins = {0};
    for (uint32_t i = 0; i < wm_ptx_part_count(operand); i++)
        (void)wm_ptx_origins_add(&origins, scalar_origins(regions, wm_ptx_part(operand, i)));
    return origins;
}

wm_ptx_origins wm_ptx_origins_in(const wm_ptx_regions *regions, wm_ptx_origins set,
                                 wm_ptx_space space)
{
    set.near &= regions->in_space[space].near;
    if (set.far == WM_PTX_ALL_FAR)
        set.far = regions->in_space[space].far;
    else if (set.far && space != WM_PTX_GENERIC && regions->list.items[set.far].space != space)
        set.far = 0;
    return set;
}

wm_ptx_origins wm_ptx_origins_of(const wm_ptx_regions *regions, const wm_ptx_operand *address,
                                 wm_ptx_space space)
{
    const wm_ptx_origins known = wm_ptx_origins_in(regions, known_origins(regions, address), space);
    return wm_ptx_origins_any(known) ? known : regions->in_space[space];
}

static void grow(tracer *t, wm_ptx_origins *set, wm_ptx_origins more)
{
    t->changed |= wm_ptx_origins_add(set, more);
}

static void give(tracer *t, const wm_ptx_operand *result, wm_ptx_origins origins)
{
    for (uint32_t i = 0; i < wm_ptx_part_count(result); i++) {
        const wm_ptx_operand *part = wm_ptx_part(result, i);
        if (part->kind == WM_PTX_REGISTER &&
            t->l->body->registers.items[part->index].type != WM_PTX_PRED)
            grow(t, &t->regions->origins[part->index], origins);
    }
}

/* The offset in parameter space, if the address is a parameter's plus a constant. */
static bool find_parameter(const tracer *t, const wm_ptx_operand *address, uint64_t *offset)
{
    const wm_ptx_body *body = t->l->body;
    const wm_ptx_operand *base = &address->items[0];
    *offset = address->bits;
    for (uint32_t i = 0; i < LONGEST_CHAIN && base->kind == WM_PTX_REGISTER; i++) {
        const wm_ptx_instr *made = body->registers.items[base->index].definition;
        if (made && wm_ptx_is(made, "add") && made->operand_count == 3 &&
            made->operands[2].kind == WM_PTX_INTEGER)
            *offset += made->operands[2].bits;
        else if (!made || made->operand_count != 2 ||
                 !(wm_ptx_is(made, "mov") || wm_ptx_is(made, "cvta")))
            return false;
        base = &made->operands[1];
    }
    if (base->kind != WM_PTX_VARIABLE ||
        t->regions->of_variable[base->index] != t->regions->parameters)
        return false;
    *offset += body->variables.items[base->index].offset + base->bits;
    return true;
}

static void load_parameter(tracer *t, const wm_ptx_instr *instr, uint64_t offset)
{
    const wm_ptx_binding *binding = t->l->binding;
    const uint64_t bytes = wm_ptx_element_bytes(instr);
    for (uint32_t part = 0; part < wm_ptx_part_count(&instr->operands[0]); part++)
        for (uint32_t i = 0; i < binding->pointer_count; i++)
            if (offset + part * bytes - binding->pointers[i].offset < POINTER_BYTES)
                give(t, wm_ptx_part(&instr->operands[0], part),
                     wm_ptx_origin(t->regions->of_pointer[i]));
}

static wm_ptx_origins held_by(const tracer *t, wm_ptx_origins holders)
{
    wm_ptx_origins held = holders.far ? t->held[WM_PTX_NEAR_REGIONS] : (wm_ptx_origins){0};
    for (uint64_t left = holders.near; left; left &= left - 1)
        (void)wm_ptx_origins_add(&held, t->held[wm_lowest_bit(left)]);
    return held;
}

static void hold(tracer *t, wm_ptx_origins holders, wm_ptx_origins pointers)
{
    if (holders.far)
        grow(t, &t->held[WM_PTX_NEAR_REGIONS], pointers);
    for (uint64_t left = holders.near; left; left &= left - 1)
        grow(t, &t->held[wm_lowest_bit(left)], pointers);
}

/* Pointers move in vectors of words too, and one into shared memory needs only a single word. */
static wm_ptx_origins loadable(const tracer *t, const wm_ptx_instr *instr, wm_ptx_origins held)
{
    const uint32_t bytes = wm_ptx_element_bytes(instr);
    if (bytes < POINTER_BYTES / 2)
        return (wm_ptx_origins){0};
    return bytes * instr->vector >= POINTER_BYTES
               ? held
               : wm_ptx_origins_in(t->regions, held, WM_PTX_SHARED);
}

static void follow_access(tracer *t, const wm_ptx_instr *instr, uint32_t at)
{
    const wm_ptx_operand *address = &instr->operands[at];
    uint64_t offset = 0;
    if (instr->has_result && find_parameter(t, address, &offset)) {
        load_parameter(t, instr, offset);
        return;
    }
    if (!t->guesses && !wm_ptx_origins_any(known_origins(t->regions, address)))
        return;
    const wm_ptx_origins targets = wm_ptx_origins_of(t->regions, address, instr->spaces[0]);
    const bool writes = !wm_ptx_is(instr, "ld") && !wm_ptx_is(instr, "ldu");
    if (writes)
        (void)wm_ptx_origins_add(&t->regions->written, targets);
    for (uint32_t i = at + 1; writes && i < instr->operand_count; i++) {
        const wm_ptx_origins source = known_origins(t->regions, &instr->operands[i]);
        hold(t, targets, instr->operands[i].kind == WM_PTX_ADDRESS ? held_by(t, source) : source);
    }
    if (instr->has_result)
        give(t, &instr->operands[0], loadable(t, instr, held_by(t, targets)));
}

/* By instruction, a mask of the operands whose origins the result has. */
static uint32_t passed_operands(const wm_ptx_instr *instr)
{
    static const struct {
        const char *name;
        uint32_t operands;
    } rules[] = {{"mov", 2},  {"cvta", 2}, {"cvt", 2},  {"add", 6},  {"addc", 6},
                 {"sub", 2},  {"subc", 2}, {"mad", 8},  {"madc", 8}, {"selp", 6},
                 {"slct", 6}, {"and", 6},  {"or", 6},   {"xor", 6},  {"lop3", 14},
                 {"min", 6},  {"max", 6},  {"shfl", 2}, {"bfi", 4}};
    for (size_t i = 0; i < WM_ARRAY_LEN(rules); i++)
        if (wm_ptx_is(instr, rules[i].name))
            return rules[i].operands;
    return 0;
}

static void follow(tracer *t, const wm_ptx_instr *instr)
{
    const uint32_t first = instr->has_result;
    if (instr->operand_count <= first)
        return;
    if (instr->operands[first].kind == WM_PTX_ADDRESS) {
        follow_access(t, instr, first);
    } else if (instr->has_result && wm_ptx_is(instr, "mapa")) {
        give(t, &instr->operands[0], wm_ptx_origin(t->regions->remote));
    } else if (instr->has_result && !wm_ptx_type_is_float(instr->types[0])) {
        WM_FOR_EACH_BIT (i, passed_operands(instr) & (uint32_t)wm_low_bits(instr->operand_count))
            give(t, &instr->operands[0], known_origins(t->regions, &instr->operands[i]));
    }
}

static void hold_first_pointers(tracer *t)
{
    const wm_ptx_regions *regions = t->regions;
    const wm_ptx_binding *binding = t->l->binding;
    const wm_ptx_origins buffers = regions->in_space[WM_PTX_GLOBAL];
    for (uint32_t i = 0; i < binding->pointer_count; i++)
        hold(t, wm_ptx_origin(regions->parameters), wm_ptx_origin(regions->of_pointer[i]));
    /* A buffer that no parameter leads to is in a table of pointers, which may be anywhere. */
    for (uint32_t i = 0; i < regions->list.count; i++)
        if (regions->list.items[i].buffer &&
            !wm_ptx_origins_have(t->held[regions->parameters], i)) {
            hold(t, buffers, buffers);
            hold(t, regions->in_space[WM_PTX_CONST], buffers);
        }
    for (size_t i = 0; i < t->l->body->variables.count; i++) {
        const wm_ptx_variable *declared = &t->l->body->variables.items[i].declared;
        for (uint32_t r = 0; r < declared->relocation_count; r++)
            hold(t, wm_ptx_origin(regions->of_variable[i]),
                 scalar_origins(regions, &declared->relocations[r].target));
    }
}

static bool settle(tracer *t)
{
    const wm_ptx_body *body = t->l->body;
    t->changed = true;
    for (uint32_t pass = 0; t->changed && pass < MOST_PASSES; pass++) {
        t->changed = false;
        WM_PTX_FOR_EACH_INSTR (instr, body)
            follow(t, instr);
    }
    return !t->changed;
}

void wm_ptx_find_origins(wm_ptx_lowering *l)
{
    const size_t count = l->body->registers.count;
    l->regions.origins = wm_ptx_scratch(l, count, sizeof(wm_ptx_origins));
    if (!l->regions.origins)
        return;
    tracer t = {.l = l, .regions = &l->regions};
    hold_first_pointers(&t);
    (void)settle(&t);
    t.guesses = true;
    if (!settle(&t))
        memset(l->regions.origins, 0, count * sizeof(wm_ptx_origins));
}
