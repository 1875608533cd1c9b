/* A guard on a kernel's last instruction becomes an early exit, and ptxas moves what only that
 * instruction needs to after the exit, as long as no more registers have to be kept for it.
 * Triton's reductions end like this: all threads load the result, and one stores it. */
#include "gen/ptx/assembler/passes.h"

enum { LONGEST_CHAIN = 16 /* of arithmetic after a load */, WORD_BITS = 32 };

typedef struct {
    wm_ptx_editor *editor;
    const wm_ptx_block *block;
    const wm_ptx_instr *last;
    uint32_t free_from[WM_PTX_SPACE_COUNT]; /* past the latest instruction that writes there */
} ending;

/* The instruction of this block that makes a value which is used just once; or NULL. */
static const wm_ptx_instr *sole_maker(const ending *e, const wm_ptx_operand *value)
{
    if (!value || !wm_ptx_is_settled(e->editor->body, value))
        return NULL;
    const wm_ptx_register *reg = &e->editor->body->registers.items[value->index];
    return reg->use_count == 1 && wm_ptx_is_in_block(e->block, reg->definition) ? reg->definition
                                                                                : NULL;
}

static bool widens(const ending *e, const wm_ptx_operand *result, const wm_ptx_instr *maker)
{
    const uint32_t from = wm_ptx_type_bits(maker->types[wm_ptx_is(maker, "cvt")]);
    return wm_ptx_register_bits(e->editor->body, result) > WM_MAX(from, WORD_BITS);
}

/* A vector has to be stored as it was loaded. It moves when its first part is asked for. */
static bool gives_only(const ending *e, const wm_ptx_instr *maker, const wm_ptx_operand *value)
{
    const wm_ptx_operand *results = &maker->operands[0];
    if (results->kind == WM_PTX_REGISTER)
        return !widens(e, value, maker);
    const wm_ptx_operand *stored = &e->last->operands[e->last->operand_count - 1];
    bool is_passed_on =
        wm_ptx_is(maker, "ld") && value == stored->items && results->count == stored->count;
    for (uint32_t i = 0; is_passed_on && i < stored->count; i++)
        is_passed_on = sole_maker(e, &stored->items[i]) == maker;
    return is_passed_on;
}

static const wm_ptx_operand *sole_source(const wm_ptx_instr *instr)
{
    const wm_ptx_operand *source = NULL;
    WM_PTX_FOR_EACH_READ (reg, instr) {
        if (source)
            return NULL;
        source = reg;
    }
    return source;
}

static bool can_sink(const ending *e, const wm_ptx_instr *load)
{
    WM_PTX_FOR_EACH_READ (reg, load)
        if (!wm_ptx_is_settled(e->editor->body, reg))
            return false;
    return wm_ptx_is_plain_access(load) && load->spaces[0] <= WM_PTX_SHARED &&
           (wm_ptx_has(load, "nc") || load >= e->block->instrs + e->free_from[load->spaces[0]]);
}

static void sink(const ending *e, const wm_ptx_operand *value)
{
    const wm_ptx_instr *chain[LONGEST_CHAIN];
    uint32_t length = 0;
    const wm_ptx_instr *maker = sole_maker(e, value);
    while (maker && wm_ptx_only_computes(maker) && gives_only(e, maker, value) &&
           length < LONGEST_CHAIN) {
        chain[length++] = maker;
        value = sole_source(maker);
        maker = sole_maker(e, value);
    }
    if (!maker || !can_sink(e, maker) || !gives_only(e, maker, value))
        return;
    wm_ptx_instr load = *maker;
    load.guard = e->last->guard;
    wm_ptx_edit_drop(e->editor, maker);
    wm_ptx_edit_put(e->editor, e->last, load);
    while (length-- > 0) {
        wm_ptx_edit_drop(e->editor, chain[length]);
        wm_ptx_edit_put(e->editor, e->last, *chain[length]);
    }
}

static void sink_into_last(wm_ptx_editor *editor, const wm_ptx_block *block)
{
    ending e = {.editor = editor, .block = block, .last = &block->instrs[block->count - 1]};
    if (!wm_ptx_is_guarded(e.last) || e.last->operand_count < 2 ||
        !wm_ptx_is_any(e.last, "st atom red"))
        return;
    for (uint32_t i = 0; i + 1 < block->count; i++)
        WM_FOR_EACH_BIT (space, wm_ptx_spaces_written(&block->instrs[i]))
            e.free_from[space] = i + 1;
    WM_PTX_FOR_EACH_READ (reg, e.last)
        if (reg != &e.last->guard)
            sink(&e, reg);
    wm_ptx_edit_put(editor, e.last, *e.last);
}

void wm_ptx_sink_loads(wm_ptx_editor *editor)
{
    for (size_t i = 0; i < editor->body->blocks.count; i++) {
        const wm_ptx_block *block = &editor->body->blocks.items[i];
        if (block->count > 0 && block->next == WM_PTX_END && block->taken == WM_PTX_END)
            sink_into_last(editor, block);
    }
}
