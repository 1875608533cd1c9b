/* Loads of values that are in registers already. */
#include "gen/ptx/assembler/passes.h"

enum { MOST_PARTS = 8 };

typedef struct {
    wm_ptx_editor *editor;
    wm_ptx_accesses *accesses;
    wm_ptx_memo holders; /* for each element in memory, the access that has it, from 1 */
} reuse;

void wm_ptx_promote_locals(wm_ptx_editor *editor, wm_ptx_accesses *accesses)
{
    for (size_t i = 0; !accesses->indexes_locals && i < accesses->list.count; i++) {
        wm_ptx_access *access = &accesses->list.items[i];
        wm_ptx_instr instr = *access->instr;
        if (instr.spaces[0] != WM_PTX_LOCAL)
            continue;
        instr.flags |= WM_PTX_FREE;
        wm_ptx_edit_put(editor, access->instr, instr);
        access->is_gone = true;
    }
}

static uint32_t bits_held(const reuse *r, const wm_ptx_instr *instr, const wm_ptx_operand *part)
{
    return part->kind == WM_PTX_REGISTER ? wm_ptx_register_bits(r->editor->body, part)
                                         : wm_ptx_type_bits(instr->types[0]);
}

static uint32_t *holder_of(reuse *r, const wm_ptx_access *access, uint32_t index)
{
    const wm_ptx_instr *instr = access->instr;
    const uint64_t bytes = wm_ptx_element_bytes(instr);
    const uint32_t bits = bits_held(r, instr, wm_ptx_part(wm_ptx_access_data(instr), index));
    const bool extends_sign = bits > 8 * bytes && wm_ptx_type_is_signed(instr->types[0]);
    const wm_ptx_memo_key key = {{access->address.term, access->address.offset + index * bytes,
                                  access->manner, access->contents, bytes, bits, extends_sign}};
    return wm_ptx_memo_at(&r->holders, key);
}

static bool find_value(reuse *r, const wm_ptx_access *load, uint32_t index, wm_ptx_operand *value)
{
    const uint32_t number = *holder_of(r, load, index);
    if (!number)
        return false;
    const wm_ptx_access *holder = &r->accesses->list.items[number - 1];
    const uint64_t distance = load->address.offset - holder->address.offset;
    const int64_t parts = (int64_t)distance / wm_ptx_element_bytes(load->instr);
    *value = *wm_ptx_part(wm_ptx_access_data(holder->instr), (uint32_t)(parts + index));
    return wm_ptx_dominates(r->accesses->tree, holder->block, load->block);
}

static bool replace_load(reuse *r, const wm_ptx_access *load)
{
    const wm_ptx_operand *data = wm_ptx_access_data(load->instr);
    wm_ptx_operand values[MOST_PARTS] = {0};
    for (uint32_t i = 0; i < load->instr->vector; i++)
        if (wm_ptx_part(data, i)->kind == WM_PTX_REGISTER && !find_value(r, load, i, &values[i]))
            return false;
    wm_ptx_edit_drop(r->editor, load->instr);
    for (uint32_t i = 0; i < load->instr->vector; i++) {
        const wm_ptx_operand *part = wm_ptx_part(data, i);
        if (part->kind == WM_PTX_REGISTER)
            wm_ptx_edit_move(r->editor, load->instr, *part, values[i],
                             r->editor->body->registers.items[part->index].type);
    }
    return true;
}

static bool can_hold(const reuse *r, const wm_ptx_instr *instr, const wm_ptx_operand *part)
{
    if (part->kind == WM_PTX_INTEGER || part->kind == WM_PTX_SINGLE)
        return part->bits == 0; /* the same in every type */
    return wm_ptx_is_settled(r->editor->body, part) &&
           (instr->has_result || bits_held(r, instr, part) == wm_ptx_type_bits(instr->types[0]));
}

void wm_ptx_reuse_values(wm_ptx_editor *editor, wm_ptx_accesses *accesses)
{
    reuse r = {.editor = editor, .accesses = accesses};
    for (uint32_t i = 0; i < accesses->list.count; i++) {
        wm_ptx_access *access = &accesses->list.items[i];
        const wm_ptx_instr *instr = access->instr;
        if (!access->is_gone && instr->has_result)
            access->is_gone = replace_load(&r, access);
        if (access->is_gone || wm_ptx_is_guarded(instr))
            continue;
        for (uint32_t part = 0; part < instr->vector; part++)
            if (can_hold(&r, instr, wm_ptx_part(wm_ptx_access_data(instr), part)))
                *holder_of(&r, access, part) = i + 1;
    }
    editor->failed |= !wm_ptx_memo_free(&r.holders);
}
