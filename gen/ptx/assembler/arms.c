/* The short arms of a branch become guarded instructions. A global load that both make is then made
 * once, before them, if it is read-only or nothing can have written there yet. */
#include <stdlib.h>

#include "gen/ptx/assembler/passes.h"

enum { LONGEST_ARM = 19 /* instructions other than moves and conversions */ };

/* Whether threads run straight through the block, and get there only from `from`. */
static bool is_straight(const wm_ptx_body *body, uint32_t number, uint32_t from)
{
    if (number == WM_PTX_END)
        return false;
    const wm_ptx_block *block = &body->blocks.items[number];
    return block->dominator == from && block->loop != number && !block->is_entered_backward &&
           block->condition.kind == WM_PTX_NOTHING && block->next > number;
}

/* The short arm that an edge of `fork` leads to, perhaps by a lone jump; or WM_NONE. */
static uint32_t arm_at(const wm_ptx_body *body, uint32_t fork, uint32_t number)
{
    const wm_ptx_block *blocks = body->blocks.items;
    if (!is_straight(body, number, fork))
        return WM_NONE;
    if (blocks[number].count == 0 && is_straight(body, blocks[number].next, number))
        number = blocks[number].next;
    uint32_t size = 0;
    for (uint32_t i = 0; i < blocks[number].count; i++)
        size += !wm_ptx_is_any(&blocks[number].instrs[i], "mov cvt");
    return size <= LONGEST_ARM ? number : WM_NONE;
}

static bool meet_before_the_end(const wm_ptx_body *body, uint32_t a, uint32_t b)
{
    const wm_ptx_block *blocks = body->blocks.items;
    if (a == WM_NONE || b == WM_NONE || a == b || blocks[a].next != blocks[b].next ||
        blocks[a].next == WM_PTX_END)
        return false;
    const wm_ptx_block *join = &blocks[blocks[a].next];
    return join->count > 0 || join->next != WM_PTX_END;
}

static bool is_constant_load(const wm_ptx_access *access)
{
    const wm_ptx_instr *instr = access->instr;
    return !access->is_gone && access->contents == 0 && instr->spaces[0] == WM_PTX_GLOBAL &&
           instr->has_result && instr->operands[0].kind == WM_PTX_REGISTER &&
           instr->operand_count == 2 && !wm_ptx_is_guarded(instr);
}

static bool are_alike(const wm_ptx_body *body, const wm_ptx_access *a, const wm_ptx_access *b)
{
    return is_constant_load(a) && is_constant_load(b) && a->address.term == b->address.term &&
           a->address.offset == b->address.offset &&
           strcmp(a->instr->mnemonic, b->instr->mnemonic) == 0 &&
           wm_ptx_register_bits(body, a->instr->operands) ==
               wm_ptx_register_bits(body, b->instr->operands);
}

static bool has_address_before_arm(const wm_ptx_body *body, const wm_ptx_access *load)
{
    const wm_ptx_operand *base = wm_ptx_access_address(load->instr)->items;
    return wm_ptx_is_settled(body, base) &&
           !wm_ptx_is_in_block(&body->blocks.items[load->block],
                               body->registers.items[base->index].definition);
}

/* Returns the load that takes their place. */
static wm_ptx_instr replace_pair(wm_ptx_editor *editor, wm_ptx_access *a, wm_ptx_access *b)
{
    const wm_ptx_instr *load = has_address_before_arm(editor->body, a) ? a->instr : b->instr;
    const wm_ptx_type type = editor->body->registers.items[load->operands[0].index].type;
    const wm_ptx_operand value = wm_ptx_edit_register(editor, type);
    wm_ptx_edit_move(editor, a->instr, a->instr->operands[0], value, type);
    wm_ptx_edit_move(editor, b->instr, b->instr->operands[0], value, type);
    a->is_gone = b->is_gone = true;
    return wm_ptx_edit_resized(editor, load, 0, &value, 1, load->types[0]);
}

/* `starts` has the first access of each block. */
static void join_arms(wm_ptx_editor *editor, wm_ptx_access *list, const uint32_t *starts,
                      uint32_t number)
{
    const wm_ptx_body *body = editor->body;
    const wm_ptx_block *fork = &body->blocks.items[number];
    if (fork->count == 0 || fork->condition.kind == WM_PTX_NOTHING)
        return;
    const uint32_t one = arm_at(body, number, fork->taken);
    const uint32_t other = arm_at(body, number, fork->next);
    if (!meet_before_the_end(body, one, other))
        return;
    const wm_ptx_instr *last = &fork->instrs[fork->count - 1];
    wm_ptx_edit_put(editor, last, *last);
    for (wm_ptx_access *a = &list[starts[one]]; a < &list[starts[one + 1]]; a++)
        for (wm_ptx_access *b = &list[starts[other]]; b < &list[starts[other + 1]]; b++)
            if (are_alike(body, a, b) &&
                (has_address_before_arm(body, a) || has_address_before_arm(body, b)))
                wm_ptx_edit_put(editor, last, replace_pair(editor, a, b));
}

void wm_ptx_join_arms(wm_ptx_editor *editor, wm_ptx_accesses *accesses)
{
    const size_t blocks = editor->body->blocks.count;
    uint32_t *starts = calloc(blocks + 1, sizeof *starts);
    editor->failed |= !starts;
    if (!starts)
        return;
    for (size_t i = 0; i < accesses->list.count; i++)
        starts[accesses->list.items[i].block + 1]++;
    for (size_t i = 0; i < blocks; i++)
        starts[i + 1] += starts[i];
    for (uint32_t i = 0; accesses->list.items && i < blocks; i++)
        join_arms(editor, accesses->list.items, starts, i);
    free(starts);
}
