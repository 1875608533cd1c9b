/* A body and a binding become a program: the set-up, and the blocks with their edges. */
#include <stdlib.h>

#include "gen/ir/unknowns.h"
#include "gen/ptx/lower/lowering.h"

typedef struct {
    wm_label label;
    bool is_reached;
    bool is_target; /* of a jump, and not only of falling through */
} block_entry;

typedef struct {
    wm_ptx_lowering *l;
    block_entry *entries; /* by block, and then one for the end */
} walker;

static block_entry *entry_of(const walker *w, uint32_t block)
{
    return &w->entries[block == WM_PTX_END ? w->l->body->blocks.count : block];
}

static wm_label jump_target(const walker *w, uint32_t block)
{
    block_entry *entry = entry_of(w, block);
    entry->is_reached = entry->is_target = true;
    return entry->label;
}

/* A branch on a constant is followed here, so that code which the arguments rule out is neither
 * noted nor refused. */
static void leave_block(const walker *w, uint32_t number)
{
    wm_ptx_lowering *l = w->l;
    const wm_ptx_block *block = &l->body->blocks.items[number];
    uint32_t next = block->next;
    bool costs = block->ends_in_branch;
    uint64_t holds = 0;
    wm_ptx_move_to(l, block->end_location);
    if (block->condition.kind == WM_PTX_REGISTER) {
        const wm_reg condition = wm_ptx_register_value(l, block->condition.index);
        if (!wm_build_is_constant(l->b, condition, &holds)) {
            wm_build_for_free(l->b, !costs);
            wm_build_branch(l->b, condition, !block->condition.negated,
                            jump_target(w, block->taken));
            costs = false;
        } else if (((uint32_t)holds != 0) != block->condition.negated) {
            next = block->taken;
        }
    }
    wm_build_for_free(l->b, !costs);
    if (next == WM_PTX_END)
        wm_build_exit(l->b);
    else if (next != number + 1)
        wm_build_jump(l->b, jump_target(w, next));
    else
        wm_build_charge(l->b, wm_build_position(l->b), WM_CLASS_CONTROL, costs);
    entry_of(w, next)->is_reached = true;
    wm_build_for_free(l->b, true);
}

static void mark_backward_targets(const walker *w)
{
    const wm_ptx_body *body = w->l->body;
    for (uint32_t i = 0; i < body->blocks.count; i++) {
        const wm_ptx_block *block = &body->blocks.items[i];
        w->entries[i].is_reached = i == 0 || block->is_entered_backward;
        if (block->next <= i)
            w->entries[block->next].is_target = true;
        if (block->condition.kind == WM_PTX_REGISTER && block->taken <= i)
            w->entries[block->taken].is_target = true;
    }
}

static void lower_blocks(wm_ptx_lowering *l)
{
    const uint32_t count = (uint32_t)l->body->blocks.count;
    const walker w = {l, wm_arena_alloc(&l->arena, count + 1, sizeof *w.entries)};
    if (!wm_ptx_kept(l, w.entries != NULL) || !w.entries)
        return;
    for (uint32_t i = 0; i <= count; i++)
        w.entries[i].label = wm_build_label(l->b);
    mark_backward_targets(&w);
    for (uint32_t number = 0; number < count && l->status == WM_OK; number++) {
        const wm_ptx_block *block = &l->body->blocks.items[number];
        if (!w.entries[number].is_reached)
            continue;
        if (w.entries[number].is_target)
            wm_build_place_label(l->b, w.entries[number].label);
        for (uint32_t i = 0; i < block->count && l->status == WM_OK; i++)
            wm_ptx_lower_instr(l, &block->instrs[i]);
        leave_block(&w, number);
    }
    wm_build_place_label(l->b, w.entries[count].label);
}

static void survey(wm_ptx_lowering *l)
{
    for (size_t block = 0; block < l->body->blocks.count; block++)
        for (uint32_t i = 0; i < l->body->blocks.items[block].count; i++) {
            const wm_ptx_instr *instr = &l->body->blocks.items[block].instrs[i];
            l->has_cluster |= wm_ptx_is(instr, "mapa") || wm_ptx_has(instr, "multicast::cluster") ||
                              wm_ptx_has(instr, "cta_group::2");
            l->has_tensor_copies |= wm_ptx_is(instr, "cp") && wm_ptx_has(instr, "tensor");
        }
}

static uint32_t *unset_table(wm_ptx_lowering *l, size_t count)
{
    uint32_t *table = wm_arena_alloc(&l->arena, count, sizeof *table);
    if (wm_ptx_kept(l, table != NULL) && table)
        memset(table, 0xff, count * sizeof *table);
    return table;
}

static void describe_launch(wm_ptx_lowering *l)
{
    wm_launch *launch = l->launch;
    launch->name = wm_ptx_text(l, "%s", l->binding->name);
    launch->grid = l->binding->grid;
    launch->block = l->binding->block;
    launch->static_shared = (uint32_t)WM_MIN(l->body->space_bytes[WM_PTX_SHARED], INT32_MAX);
    launch->dynamic_shared = l->binding->dynamic_shared;
    launch->architecture = l->body->module->architecture;
}

static void lower(wm_ptx_lowering *l)
{
    describe_launch(l);
    l->values = unset_table(l, l->body->registers.count);
    l->locations = unset_table(l, l->body->module->locations.count);
    l->carry = wm_build_variable(l->b);
    l->latest_copy = wm_build_variable(l->b);
    for (uint32_t i = 0; i < WM_PTX_COPY_GROUPS; i++)
        l->copy_groups[i] = wm_build_variable(l->b);
    wm_build_for_free(l->b, true);
    void (*const stages[])(wm_ptx_lowering *) = {survey, wm_ptx_find_regions, wm_ptx_find_origins,
                                                 wm_ptx_build_arrays, lower_blocks};
    for (size_t i = 0; i < WM_ARRAY_LEN(stages) && l->status == WM_OK; i++)
        stages[i](l);
}

wm_status wm_ptx_lower(const wm_ptx_body *body, const wm_ptx_binding *binding, wm_program *program,
                       wm_error *err)
{
    WM_TRY(wm_launch_check_size(binding->grid, binding->block, err));
    wm_ptx_lowering l = {.body = body, .binding = binding, .b = wm_builder_new(err), .err = err};
    if (!l.b)
        return err->status;
    l.launch = wm_builder_launch(l.b);
    lower(&l);
    free(l.regions.list.items);
    free(l.regions.aliases.items);
    free(l.results.items);
    free(l.noted.items);
    wm_arena_free(&l.arena);
    if (l.status != WM_OK) {
        wm_builder_free(l.b);
        return l.status;
    }
    WM_TRY(wm_builder_finish(l.b, program, err));
    const wm_status status = wm_program_track_unknowns(program, err);
    if (status != WM_OK)
        wm_program_free(program);
    return status;
}
