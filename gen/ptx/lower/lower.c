/* A body and a binding become a program. */
#include <stdlib.h>

#include "gen/ir/compiler.h"
#include "gen/ir/unknowns.h"
#include "gen/ptx/lower/lowering.h"

static void survey(wm_ptx_lowering *l)
{
    WM_PTX_FOR_EACH_INSTR (instr, l->body) {
        l->has_cluster |= wm_ptx_is(instr, "mapa") || wm_ptx_has(instr, "multicast::cluster") ||
                          wm_ptx_has(instr, "cta_group::2");
        l->uses_reserved_shared |=
            instr->operand_count == 2 && wm_ptx_names_reserved_shared(&instr->operands[1]);
        l->has_tensor_copies |= wm_ptx_is(instr, "cp") && wm_ptx_has(instr, "tensor");
    }
}

/* A register that nothing writes holds anything on the GPU. Here it is read from a memory of zeros,
 * so that the report says so if that matters. */
static void assume_unwritten_registers(wm_ptx_lowering *l)
{
    const wm_ptx_body *body = l->body;
    bool *is_written = wm_ptx_scratch(l, body->registers.count, sizeof *is_written);
    if (!is_written)
        return;
    WM_PTX_FOR_EACH_INSTR (instr, body)
        WM_PTX_FOR_EACH_WRITE (reg, instr)
            is_written[reg->index] = true;
    wm_reg zero = WM_NONE;
    for (size_t reg = 0; reg < body->registers.count; reg++) {
        if (is_written[reg] || !body->registers.items[reg].use_count)
            continue;
        if (zero == WM_NONE) {
            const wm_array array = {.name = "a register that is never written",
                                    .bytes = sizeof(uint64_t),
                                    .space = WM_SPACE_CONSTANT};
            const uint32_t memory = wm_build_array(
                l->b, array, (wm_contents){.read = wm_read_zeros, .is_assumed = true});
            zero = wm_build_read(l->b, memory, WM_U64, (wm_place){0}, WM_REG_ZERO);
        }
        l->values[reg] = zero;
    }
}

static uint32_t *unset_table(wm_ptx_lowering *l, size_t count)
{
    uint32_t *table = wm_ptx_scratch(l, count, sizeof *table);
    if (table)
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
}

static void lower(wm_ptx_lowering *l)
{
    describe_launch(l);
    if (l->body->module->is_debug && l->status == WM_OK)
        l->status = wm_launch_note(l->launch, WM_NOTE_NOT_ANALYZED, l->err,
                                   "the registers that this debug build (-G) saves in local "
                                   "memory; -lineinfo gives lines without slowing the code");
    l->values = unset_table(l, l->body->registers.count);
    l->locations = unset_table(l, l->body->module->locations.count);
    l->carry = wm_build_variable(l->b);
    l->shared_matters = wm_build_variable(l->b);
    l->latest_copy = wm_build_variable(l->b);
    for (uint32_t i = 0; i < WM_PTX_COPY_GROUPS; i++)
        l->copy_groups[i] = wm_build_variable(l->b);
    wm_build_for_free(l->b, true);
    void (*const stages[])(wm_ptx_lowering *) = {survey,
                                                 wm_ptx_find_regions,
                                                 wm_ptx_find_origins,
                                                 wm_ptx_build_arrays,
                                                 assume_unwritten_registers,
                                                 wm_ptx_charge_prologue,
                                                 wm_ptx_lower_blocks,
                                                 wm_ptx_describe_shared_arrays};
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
    const wm_status status = body->module->is_debug || wm_compile_branches(program)
                                 ? wm_program_track_unknowns(program, err)
                                 : wm_fail_memory(err);
    if (status != WM_OK)
        wm_program_free(program);
    return status;
}
