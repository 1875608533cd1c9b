#include "gen/ir/reach.h"

bool wm_reach_start(wm_reach *reach, const wm_program *program, const bool *needed, wm_arena *arena)
{
    *reach = (wm_reach){.program = program,
                        .reached = wm_arena_alloc(arena, wm_thing_count(program), sizeof(bool)),
                        .order = wm_arena_alloc(arena, wm_thing_count(program), sizeof(uint32_t))};
    if (!reach->reached || !reach->order || !wm_links_start(&reach->readers, program, 4, arena))
        return false;
    for (uint32_t at = 0; at < program->instrs.count; at++) {
        const wm_instr *instr = &program->instrs.items[at];
        if (!needed[at] || instr->op >= WM_IR_CHECK)
            continue;
        for (uint32_t i = 0; i < wm_opcode_operands(instr->op); i++)
            wm_links_add(&reach->readers, instr->in[i], at);
        if (wm_opcode_reads_memory(instr->op))
            wm_links_add(&reach->readers, wm_memory_thing(program, instr->detail), at);
    }
    return true;
}

static void mark(wm_reach *reach, uint32_t thing)
{
    if (thing == WM_REG_ZERO || reach->reached[thing])
        return;
    reach->reached[thing] = true;
    reach->order[reach->count++] = thing;
}

static void mark_results(wm_reach *reach, const wm_instr *instr)
{
    mark(reach, instr->to);
    if (wm_opcode_writes_memory(instr->op))
        mark(reach, wm_memory_thing(reach->program, instr->detail));
}

static void spread_from(wm_reach *reach, uint32_t next)
{
    const wm_links *readers = &reach->readers;
    for (; next < reach->count; next++)
        for (uint32_t at = readers->first[reach->order[next]]; at; at = readers->links[at].next)
            mark_results(reach, &reach->program->instrs.items[readers->links[at].instr]);
}

void wm_reach_add(wm_reach *reach, uint32_t thing)
{
    const uint32_t before = reach->count;
    mark(reach, thing);
    spread_from(reach, before);
}

void wm_reach_add_results(wm_reach *reach, const wm_instr *instr)
{
    const uint32_t before = reach->count;
    mark_results(reach, instr);
    spread_from(reach, before);
}
