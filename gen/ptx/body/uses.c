#include "gen/ptx/uses.h"

bool wm_ptx_reads_results(const wm_ptx_instr *instr)
{
    return instr->has_result && (wm_ptx_is_guarded(instr) || wm_ptx_is(instr, "wgmma"));
}

/* An operand without items is its own only one. NULL past the last. */
static const wm_ptx_operand *item_of(const wm_ptx_operand *operand, uint32_t index)
{
    if (operand->count == 0)
        return index == 0 ? operand : NULL;
    return index < operand->count ? &operand->items[index] : NULL;
}

static const wm_ptx_operand *next_register(const wm_ptx_instr *instr, uint32_t end,
                                           wm_ptx_cursor *at)
{
    while (at->operand < end) {
        const wm_ptx_operand *item = item_of(&instr->operands[at->operand], at->item);
        const wm_ptx_operand *part = item ? item_of(item, at->part++) : NULL;
        if (part && part->kind == WM_PTX_REGISTER)
            return part;
        if (part)
            continue;
        at->part = 0;
        at->item = item ? at->item + 1 : 0;
        at->operand += !item;
    }
    return NULL;
}

const wm_ptx_operand *wm_ptx_next_read(const wm_ptx_instr *instr, wm_ptx_cursor *at)
{
    if (!at->started) {
        at->started = true;
        at->operand = instr->has_result && !wm_ptx_reads_results(instr);
        if (instr->guard.kind == WM_PTX_REGISTER)
            return &instr->guard;
    }
    return next_register(instr, instr->operand_count, at);
}

const wm_ptx_operand *wm_ptx_next_write(const wm_ptx_instr *instr, wm_ptx_cursor *at)
{
    return next_register(instr, instr->has_result && instr->operand_count > 0, at);
}
