/* The builder's life, its tables, and what instructions are charged. */
#include <stdlib.h>

#include "gen/ir/builder_state.h"
#include "gen/ir/compiler.h"

/* An instruction names at most four registers. */
enum { REGISTER_LIMIT = 4 * WM_PROGRAM_LIMIT };

bool wm_builder_kept(wm_builder *b, bool allocated)
{
    if (!allocated && b->status == WM_OK)
        b->status = WM_ERR_MEMORY;
    return b->status == WM_OK;
}

wm_reg wm_builder_register(wm_builder *b, wm_register initial)
{
    if (b->facts.count == REGISTER_LIMIT)
        b->status = WM_ERR_LIMIT;
    (void)WM_ADD_ROW(b, b->facts, (wm_register_facts){0});
    return WM_ADD_ROW(b, b->program.registers, initial);
}

void wm_builder_append(wm_builder *b, wm_instr instr)
{
    if (b->program.instrs.count == WM_PROGRAM_LIMIT)
        b->status = WM_ERR_LIMIT;
    instr.location = b->location;
    (void)WM_ADD_ROW(b, b->program.instrs, instr);
}

wm_reg wm_builder_append_with_result(wm_builder *b, wm_instr instr)
{
    instr.to = wm_builder_register(b, (wm_register){0});
    wm_builder_append(b, instr);
    return instr.to;
}

wm_builder *wm_builder_new(wm_error *err)
{
    wm_builder *b = calloc(1, sizeof *b);
    for (wm_reg reg = 0; b && reg < WM_REG_FIRST_FREE; reg++)
        wm_builder_register(b, (wm_register){.is_constant = reg == WM_REG_ZERO});
    if (!b || b->status != WM_OK) {
        wm_builder_free(b);
        (void)wm_fail_memory(err);
        return NULL;
    }
    b->location = WM_NONE;
    return b;
}

void wm_builder_free(wm_builder *b)
{
    if (!b)
        return;
    wm_program_free(&b->program);
    free(b->facts.items);
    free(b->labels.items);
    free(b);
}

static void resolve_labels(wm_builder *b)
{
    const uint32_t last = (uint32_t)b->program.instrs.count - 1;
    for (uint32_t at = 0; at < last; at++) {
        wm_instr *instr = &b->program.instrs.items[at];
        if (wm_opcode_jumps(instr->op))
            instr->detail = WM_MIN(b->labels.items[instr->detail], last);
    }
}

wm_status wm_builder_finish(wm_builder *b, wm_program *program, wm_error *err)
{
    wm_build_at(b, WM_NONE);
    /* It costs nothing, or every warp would need one more event just to count it. */
    wm_builder_append(b, (wm_instr){.op = WM_IR_EXIT});
    if (b->status == WM_OK)
        resolve_labels(b);
    if (b->status == WM_OK && b->program.is_as_written)
        (void)wm_builder_kept(b, wm_compile_prologue(&b->program) &&
                                     wm_compile_loops(&b->program) &&
                                     wm_compile_branches(&b->program));
    wm_status status = b->status;
    if (status == WM_OK) {
        *program = b->program;
        b->program = (wm_program){0};
    } else if (status == WM_ERR_LIMIT) {
        wm_error_set(err, status,
                     "%s: the kernel has more than %d instructions; write repeated code as a loop",
                     b->program.launch.name ? b->program.launch.name : "kernel", WM_PROGRAM_LIMIT);
    } else {
        status = wm_fail_memory(err);
    }
    wm_builder_free(b);
    return status;
}

wm_launch *wm_builder_launch(wm_builder *b)
{
    return &b->program.launch;
}

void wm_build_as_written(wm_builder *b)
{
    b->program.is_as_written = true;
    wm_builder_append(b, (wm_instr){.op = WM_IR_IDLE, .pipe = WM_CLASS_FLOAT, .chain = 1});
    wm_builder_append(b, (wm_instr){.op = WM_IR_IDLE, .pipe = WM_CLASS_INTEGER, .chain = 1});
    wm_builder_append(b, (wm_instr){.op = WM_IR_IDLE, .pipe = WM_CLASS_SHUFFLE, .chain = 1});
}

uint32_t wm_build_location(wm_builder *b, wm_location location)
{
    return WM_ADD_ROW(b, b->program.launch.locations, location);
}

uint32_t wm_build_array(wm_builder *b, wm_array array, wm_contents contents)
{
    const wm_memory memory = {array.name, array.space, array.bytes, contents};
    (void)WM_ADD_ROW(b, b->program.memories, memory);
    return WM_ADD_ROW(b, b->program.launch.arrays, array);
}

void wm_build_forget(wm_builder *b, uint32_t array, const char *missing)
{
    if (b->status == WM_OK)
        b->program.memories.items[array].contents = (wm_contents){.missing = missing};
}

uint32_t wm_builder_site(wm_builder *b, wm_site site)
{
    wm_launch *launch = &b->program.launch;
    site.location = b->location;
    if (!site.id)
        site.id = wm_arena_printf(&launch->arena, "%zu", launch->sites.count);
    return wm_builder_kept(b, site.id != NULL) ? WM_ADD_ROW(b, launch->sites, site) : 0;
}

void wm_build_at(wm_builder *b, uint32_t location)
{
    b->location = location;
}

wm_reg wm_build_opaque(wm_builder *b, wm_class pipe, uint16_t cost, const wm_reg in[3],
                       const char *refusal)
{
    return wm_builder_append_with_result(
        b, (wm_instr){.op = WM_IR_OPAQUE,
                      .pipe = (uint8_t)pipe,
                      .cost = cost,
                      .in = {in[0], in[1], in[2]},
                      .detail = WM_ADD_ROW(b, b->program.refusals, refusal)});
}

wm_reg wm_build_idle(wm_builder *b, const wm_reg in[3])
{
    return wm_builder_append_with_result(b,
                                         (wm_instr){.op = WM_IR_IDLE, .in = {in[0], in[1], in[2]}});
}

uint32_t wm_build_position(const wm_builder *b)
{
    return (uint32_t)b->program.instrs.count;
}

static void set_charge(wm_builder *b, wm_charge charge)
{
    wm_instr *last = &b->program.instrs.items[b->program.instrs.count - 1];
    last->pipe = (uint8_t)charge.pipe;
    last->cost = charge.cost;
    last->chain = charge.chain;
    last->flags = charge.flags;
}

void wm_build_charge(wm_builder *b, uint32_t position, wm_charge charge)
{
    if (charge.cost == 0 || b->status != WM_OK)
        return;
    const uint32_t end = wm_build_position(b);
    const wm_instr *instrs = b->program.instrs.items;
    if (position == end || instrs[end - 1].cost || wm_opcode_ends_run(instrs[end - 1].op))
        wm_builder_append(b, (wm_instr){.op = WM_IR_IDLE});
    if (b->status == WM_OK)
        set_charge(b, charge);
}

void wm_build_recharge(wm_builder *b, uint32_t position, wm_charge charge, uint8_t laps)
{
    const uint32_t end = wm_build_position(b);
    if (b->status != WM_OK || position == end)
        return;
    set_charge(b, charge);
    b->program.instrs.items[end - 1].from = laps;
}
