/* The body's blocks and their edges. */
#include "gen/ptx/lower/exits.h"
#include "gen/ptx/lower/lowering.h"

typedef struct {
    wm_label label;
    bool is_reached;
    bool is_target; /* of a jump, and not only of falling through */
    /* The loops whose laps end just before it, innermost first, as a list of their first blocks. No
     * loop starts at block 0, which ends the list. */
    uint32_t first_lap, next_lap;
    wm_label lap_label;
} block_entry;

typedef struct {
    wm_ptx_lowering *l;
    block_entry *entries; /* by block, and then one for the end */
} walker;

static block_entry *entry_of(const walker *w, uint32_t block)
{
    return &w->entries[block == WM_PTX_END ? w->l->body->blocks.count : block];
}

static wm_label jump_target(const walker *w, uint32_t from, uint32_t to)
{
    block_entry *entry = entry_of(w, to);
    entry->is_reached = entry->is_target = true;
    const uint32_t end = to <= from ? wm_ptx_end_of_lap(w->l->body, to, from) : from + 1;
    if (end == from + 1)
        return entry->label;
    if (w->entries[end].first_lap != to) {
        entry->lap_label = wm_build_label(w->l->b);
        entry->next_lap = w->entries[end].first_lap;
        w->entries[end].first_lap = to;
    }
    return entry->lap_label;
}

static void end_laps_before(const walker *w, uint32_t number)
{
    wm_builder *b = w->l->b;
    block_entry *entry = &w->entries[number];
    if (!entry->first_lap)
        return;
    entry->is_target = true;
    wm_build_jump(b, entry->label);
    for (uint32_t first = entry->first_lap; first; first = w->entries[first].next_lap) {
        wm_ptx_move_to(w->l, w->l->body->blocks.items[first].end_location);
        wm_build_place_label(b, w->entries[first].lap_label);
        wm_build_jump(b, w->entries[first].label);
    }
}

/* The GPU's threads exit on a condition at once, and do not go to another exit. */
static void branch(const walker *w, uint32_t number, wm_reg condition)
{
    wm_builder *b = w->l->b;
    const wm_ptx_block *blocks = w->l->body->blocks.items;
    const wm_ptx_block *block = &blocks[number];
    const wm_ptx_block *to = block->taken == WM_PTX_END ? NULL : &blocks[block->taken];
    const bool exits =
        to && !to->count && to->next == WM_PTX_END && to->condition.kind == WM_PTX_NOTHING;
    const uint32_t position = wm_build_position(b);
    wm_build_branch(b, condition, !block->condition.negated,
                    jump_target(w, number, exits ? WM_PTX_END : block->taken));
    const uint8_t flags =
        (block->is_uniform ? WM_INSTR_UNIFORM : 0) | (block->laps ? WM_INSTR_ONCE : 0);
    wm_build_recharge(b, position, (wm_charge){WM_CLASS_CONTROL, block->ends_in_branch, 0, flags},
                      block->laps);
}

/* A branch on a constant is followed here, so that code which the arguments rule out is neither
 * noted nor refused. */
static void leave_block(const walker *w, uint32_t number)
{
    wm_ptx_lowering *l = w->l;
    const wm_ptx_block *block = &l->body->blocks.items[number];
    uint32_t next = block->next;
    /* ptxas turns a branch over a lone jump into one branch. */
    bool costs = block->ends_in_branch &&
                 (block->count || block->condition.kind != WM_PTX_NOTHING || next == WM_PTX_END);
    uint64_t holds = 0;
    wm_ptx_move_to(l, block->end_location);
    if (block->condition.kind == WM_PTX_REGISTER) {
        const wm_reg condition = wm_ptx_register_value(l, block->condition.index);
        if (!wm_build_is_constant(l->b, condition, &holds)) {
            branch(w, number, condition);
            costs = false;
        } else if (((uint32_t)holds != 0) != block->condition.negated) {
            next = block->taken;
        }
    }
    wm_build_for_free(l->b, !costs);
    if (next == WM_PTX_END)
        wm_build_exit(l->b);
    else if (next != number + 1)
        wm_build_jump(l->b, jump_target(w, number, next));
    else if (block->condition.kind != WM_PTX_NOTHING)
        wm_build_charge(l->b, wm_build_position(l->b),
                        (wm_charge){.pipe = WM_CLASS_CONTROL, .cost = costs});
    entry_of(w, next)->is_reached = true;
    wm_build_for_free(l->b, true);
}

static void lower_block(const walker *w, uint32_t number)
{
    wm_ptx_lowering *l = w->l;
    const wm_ptx_block *block = &l->body->blocks.items[number];
    const block_entry *entry = &w->entries[number];
    end_laps_before(w, number);
    if (entry->is_target || block->loop == number)
        wm_build_place_label(l->b, entry->label);
    if (!entry->is_reached && number != 0 && !block->is_entered_backward)
        return;
    for (uint32_t i = 0; i < block->count && l->status == WM_OK; i++)
        wm_ptx_lower_instr(l, &block->instrs[i]);
    leave_block(w, number);
}

void wm_ptx_lower_blocks(wm_ptx_lowering *l)
{
    const uint32_t count = (uint32_t)l->body->blocks.count;
    const walker w = {l, wm_ptx_scratch(l, count + 1, sizeof *w.entries)};
    if (!w.entries)
        return;
    for (uint32_t i = 0; i <= count; i++)
        w.entries[i].label = wm_build_label(l->b);
    for (uint32_t number = 0; number < count && l->status == WM_OK; number++)
        lower_block(&w, number);
    wm_build_place_label(l->b, w.entries[count].label);
}
