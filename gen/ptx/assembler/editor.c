#include "gen/ptx/assembler/editor.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOVE_MNEMONIC_SIZE = 32 };

void wm_ptx_edit_put(wm_ptx_editor *editor, const wm_ptx_instr *old, wm_ptx_instr instr)
{
    const wm_ptx_edit edit = {old, editor->edits.count, instr};
    editor->failed |= !WM_PUSH(editor->edits, edit);
}

void wm_ptx_edit_drop(wm_ptx_editor *editor, const wm_ptx_instr *old)
{
    wm_ptx_edit_put(editor, old, (wm_ptx_instr){0});
}

wm_ptx_instr wm_ptx_edit_make(wm_ptx_editor *editor, const wm_ptx_instr *like, const char *mnemonic,
                              const wm_ptx_operand *operands, uint32_t count)
{
    wm_arena *arena = &editor->body->arena;
    wm_ptx_instr instr = *like;
    instr.operands = wm_arena_copy(arena, operands, count, sizeof *operands);
    instr.operand_count = count;
    editor->failed |=
        !instr.operands || !mnemonic || !wm_ptx_name_instr(&instr, wm_span_of(mnemonic), arena);
    return instr;
}

wm_ptx_operand wm_ptx_edit_register(wm_ptx_editor *editor, wm_ptx_type type)
{
    wm_ptx_body *body = editor->body;
    if (WM_PUSH(body->registers, (wm_ptx_register){.type = type}))
        return (wm_ptx_operand){.kind = WM_PTX_REGISTER,
                                .index = (uint32_t)body->registers.count - 1};
    editor->failed = true;
    return (wm_ptx_operand){0};
}

wm_ptx_operand wm_ptx_edit_group(wm_ptx_editor *editor, wm_ptx_operand_kind kind,
                                 const wm_ptx_operand *items, uint32_t count)
{
    wm_ptx_operand *copies = wm_arena_copy(&editor->body->arena, items, count, sizeof *items);
    editor->failed |= !copies;
    return (wm_ptx_operand){.kind = kind, .count = count, .items = copies};
}

static wm_ptx_instr make_free(wm_ptx_editor *editor, const wm_ptx_instr *old, const char *mnemonic,
                              const wm_ptx_operand *operands, uint32_t count)
{
    wm_ptx_instr instr = wm_ptx_edit_make(editor, old, mnemonic, operands, count);
    instr.has_result = true;
    instr.flags = WM_PTX_FREE;
    return instr;
}

void wm_ptx_edit_compute(wm_ptx_editor *editor, const wm_ptx_instr *old, const char *mnemonic,
                         const wm_ptx_operand *operands, uint32_t count)
{
    wm_ptx_instr instr = make_free(editor, old, mnemonic, operands, count);
    instr.guard = (wm_ptx_operand){0};
    wm_ptx_edit_put(editor, old, instr);
}

void wm_ptx_edit_move(wm_ptx_editor *editor, const wm_ptx_instr *old, wm_ptx_operand to,
                      wm_ptx_operand from, wm_ptx_type type)
{
    if (editor->failed)
        return;
    char mnemonic[MOVE_MNEMONIC_SIZE];
    const uint32_t bits = wm_ptx_type_bits(type);
    const uint32_t to_bits = wm_ptx_register_bits(editor->body, &to);
    const char sign = wm_ptx_type_is_signed(type) ? 's' : 'u';
    if (to_bits > bits)
        snprintf(mnemonic, sizeof mnemonic, "cvt.%c%u.%c%u", sign, to_bits, sign, bits);
    else if (from.kind == WM_PTX_REGISTER)
        snprintf(mnemonic, sizeof mnemonic, "mov.b%u", bits);
    else
        snprintf(mnemonic, sizeof mnemonic, "mov.%s", wm_ptx_type_suffix(type));
    const wm_ptx_operand operands[] = {to, from};
    wm_ptx_edit_put(editor, old, make_free(editor, old, mnemonic, operands, 2));
}

static const char *resized_mnemonic(wm_arena *arena, const wm_ptx_instr *old, uint32_t count,
                                    wm_ptx_type type)
{
    const char *text = old->name;
    for (uint32_t i = 0; text && i < old->modifier_count; i++)
        if (!wm_ptx_tells_size(old, old->modifiers[i]))
            text = wm_arena_printf(arena, "%s.%s", text, old->modifiers[i]);
    if (text && count > 1)
        text = wm_arena_printf(arena, "%s.v%u", text, count);
    return text ? wm_arena_printf(arena, "%s.%s", text, wm_ptx_type_suffix(type)) : NULL;
}

wm_ptx_instr wm_ptx_edit_resized(wm_ptx_editor *editor, const wm_ptx_instr *old, uint64_t shift,
                                 const wm_ptx_operand *parts, uint32_t count, wm_ptx_type type)
{
    const char *mnemonic = resized_mnemonic(&editor->body->arena, old, count, type);
    wm_ptx_instr instr = wm_ptx_edit_make(editor, old, mnemonic, old->operands, old->operand_count);
    if (editor->failed)
        return instr;
    instr.operands[old->has_result ? 1 : 0].bits += shift;
    instr.operands[old->has_result ? 0 : 1] =
        count == 1 ? parts[0] : wm_ptx_edit_group(editor, WM_PTX_VECTOR, parts, count);
    return instr;
}

static int compare_edits(const void *left, const void *right)
{
    const wm_ptx_edit *a = left;
    const wm_ptx_edit *b = right;
    if (a->replaced != b->replaced)
        return WM_COMPARE((uintptr_t)a->replaced, (uintptr_t)b->replaced);
    return WM_COMPARE(a->order, b->order);
}

/* Of the sorted edits, the first for `instr` or for a later address. */
static size_t first_edit(const wm_ptx_editor *editor, const wm_ptx_instr *instr)
{
    size_t low = 0;
    size_t high = editor->edits.count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if ((uintptr_t)editor->edits.items[middle].replaced < (uintptr_t)instr)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool rebuild(wm_ptx_editor *editor, wm_ptx_block *block)
{
    if (block->count == 0)
        return true;
    size_t next = first_edit(editor, block->instrs);
    const size_t end = first_edit(editor, block->instrs + block->count);
    if (next == end)
        return true;
    wm_ptx_instr *instrs =
        wm_arena_alloc(&editor->body->arena, block->count + end - next, sizeof *instrs);
    if (!instrs)
        return false;
    const wm_ptx_edit *edits = editor->edits.items;
    uint32_t count = 0;
    for (const wm_ptx_instr *old = block->instrs; old < block->instrs + block->count; old++) {
        if (next == end || edits[next].replaced != old)
            instrs[count++] = *old;
        for (; next < end && edits[next].replaced == old; next++)
            if (edits[next].instr.name)
                instrs[count++] = edits[next].instr;
    }
    block->instrs = instrs;
    block->count = count;
    return true;
}

wm_status wm_ptx_edit_finish(wm_ptx_editor *editor, wm_error *err)
{
    wm_ptx_body *body = editor->body;
    const bool has_edits = editor->edits.count > 0;
    bool ok = !editor->failed;
    if (has_edits)
        qsort(editor->edits.items, editor->edits.count, sizeof(wm_ptx_edit), compare_edits);
    for (size_t i = 0; ok && i < body->blocks.count; i++)
        ok = rebuild(editor, &body->blocks.items[i]);
    free(editor->edits.items);
    *editor = (wm_ptx_editor){.body = body};
    if (!ok)
        return wm_fail_memory(err);
    return has_edits ? wm_ptx_body_find_definitions(body, err) : WM_OK;
}
