/* Finding the loads from parameters. */
#include <stdlib.h>

#include "gen/ptx/signature/reads.h"

/* A place in a parameter that a value points to. */
typedef struct {
    bool is_known, is_indexed;
    uint32_t parameter;
    uint64_t offset;
} origin;

typedef struct {
    const wm_ptx_body *body;
    wm_ptx_parameter *parameters;
    wm_ptx_reads *reads;
    origin *origins;               /* by register */
    const wm_ptx_operand **halves; /* by register: the { low, high } that it is split into */
} finder;

static origin origin_of(const finder *f, const wm_ptx_operand *operand)
{
    if (operand->kind == WM_PTX_VARIABLE && operand->index < f->body->entry->param_count)
        return (origin){true, false, operand->index, operand->bits};
    return operand->kind == WM_PTX_REGISTER ? f->origins[operand->index] : (origin){0};
}

/* A struct is often read through a register that holds its address. */
static void follow_address(finder *f, const wm_ptx_instr *instr)
{
    const wm_ptx_operand *operands = instr->operands;
    origin from = {0};
    if (instr->operand_count == 2 && (wm_ptx_is(instr, "mov") || wm_ptx_is(instr, "cvta"))) {
        from = origin_of(f, &operands[1]);
    } else if (instr->operand_count == 3 && wm_ptx_is(instr, "add")) {
        const bool is_first = origin_of(f, &operands[1]).is_known;
        const wm_ptx_operand *step = &operands[is_first ? 2 : 1];
        from = origin_of(f, &operands[is_first ? 1 : 2]);
        from.offset += step->kind == WM_PTX_INTEGER ? step->bits : 0;
        from.is_indexed |= step->kind != WM_PTX_INTEGER;
    } else if (instr->operand_count == 4 && wm_ptx_is(instr, "mad")) {
        from = origin_of(f, &operands[3]);
        from.is_indexed = true;
    }
    if (!from.is_known || operands->kind != WM_PTX_REGISTER)
        return;
    from.is_indexed |= !f->body->registers.items[operands->index].definition;
    f->origins[operands->index] = from;
}

static bool add_read(finder *f, origin at, wm_ptx_type type, const wm_ptx_operand *result)
{
    const uint32_t bytes = wm_ptx_type_bytes(type);
    const wm_ptx_parameter *parameter = &f->parameters[at.parameter];
    if (result->kind != WM_PTX_REGISTER || !bytes || bytes > 8 || bytes > parameter->bytes ||
        at.offset > parameter->bytes - bytes)
        return true;
    const wm_ptx_role role = wm_ptx_type_is_float(type) ? WM_PTX_ROLE_REAL : WM_PTX_ROLE_INTEGER;
    const wm_ptx_read read = {.parameter = at.parameter,
                              .field = {(uint32_t)at.offset, bytes, role, type},
                              .reg = result->index,
                              .is_indexed = at.is_indexed};
    if (!WM_PUSH(*f->reads, read))
        return false;
    /* LLVM loads two 32-bit members as one word. */
    const wm_ptx_operand *halves = bytes == 8 ? f->halves[result->index] : NULL;
    for (uint32_t i = 0; halves && i < 2; i++, at.offset += 4)
        if (!add_read(f, at, WM_PTX_B32, &halves[i]))
            return false;
    return true;
}

static bool add_load(finder *f, const wm_ptx_instr *load)
{
    const wm_ptx_operand *address = &load->operands[1];
    origin at = origin_of(f, address->items);
    at.offset += address->bits;
    for (uint32_t i = 0; at.is_known && i < wm_ptx_part_count(load->operands); i++) {
        if (!add_read(f, at, load->types[0], wm_ptx_part(load->operands, i)))
            return false;
        at.offset += wm_ptx_element_bytes(load);
    }
    return true;
}

static bool is_load(const wm_ptx_instr *instr)
{
    return wm_ptx_is(instr, "ld") && instr->operand_count >= 2 &&
           instr->operands[1].kind == WM_PTX_ADDRESS;
}

static void mark_used(finder *f, const wm_ptx_operand *operand)
{
    if (operand->kind == WM_PTX_VARIABLE && operand->index < f->body->entry->param_count)
        f->parameters[operand->index].is_used = true;
    for (uint32_t i = 0; i < operand->count; i++)
        mark_used(f, &operand->items[i]);
}

static void survey(finder *f, const wm_ptx_instr *instr)
{
    const wm_ptx_operand *operands = instr->operands;
    for (uint32_t i = 0; i < instr->operand_count; i++)
        mark_used(f, &operands[i]);
    follow_address(f, instr);
    if (wm_ptx_is(instr, "mov") && instr->operand_count == 2 && operands[0].kind == WM_PTX_VECTOR &&
        operands[0].count == 2 && operands[1].kind == WM_PTX_REGISTER)
        f->halves[operands[1].index] = operands[0].items;
}

static bool add_loads(finder *f)
{
    WM_PTX_FOR_EACH_INSTR (instr, f->body)
        survey(f, instr);
    WM_PTX_FOR_EACH_INSTR (instr, f->body)
        if (is_load(instr) && !add_load(f, instr))
            return false;
    return true;
}

bool wm_ptx_find_reads(const wm_ptx_body *body, wm_ptx_parameter *parameters, wm_ptx_reads *reads)
{
    finder f = {body, parameters, reads, calloc(body->registers.count + 1, sizeof *f.origins),
                calloc(body->registers.count + 1, sizeof *f.halves)};
    const bool ok = f.origins && f.halves && add_loads(&f);
    free(f.origins);
    free(f.halves);
    return ok;
}
