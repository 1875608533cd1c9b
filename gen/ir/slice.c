#include "gen/ir/slice.h"

#include "gen/ir/links.h"

typedef struct {
    const wm_program *program;
    wm_slice *slice;
    wm_links makers; /* the instructions that are needed when a thing is; emptied once it is */
    uint32_t *work;  /* needed instructions whose operands are yet to be followed */
    uint32_t work_count;
} search;

static void need_instr(search *s, uint32_t instr)
{
    if (!s->slice->needed[instr])
        s->work[s->work_count++] = instr;
    s->slice->needed[instr] = true;
}

static void need_thing(search *s, uint32_t thing)
{
    for (uint32_t at = s->makers.first[thing]; at; at = s->makers.links[at].next)
        need_instr(s, s->makers.links[at].instr);
    s->makers.first[thing] = 0;
}

static void register_instr(search *s, uint32_t at)
{
    const wm_instr *instr = &s->program->instrs.items[at];
    const bool may_serve = instr->op == WM_IR_CHECK || wm_opcode_jumps(instr->op);
    if (may_serve && instr->in[1] != WM_REG_ZERO)
        wm_links_add(&s->makers, instr->in[1], at);
    else if (instr->op >= WM_IR_CHECK)
        need_instr(s, at);
    else if (instr->to != WM_REG_ZERO && instr->op != WM_IR_IDLE)
        wm_links_add(&s->makers, instr->to, at);
    if (wm_opcode_writes_memory(instr->op))
        wm_links_add(&s->makers, wm_memory_thing(s->program, instr->detail), at);
}

static void follow(search *s, const wm_instr *instr)
{
    for (uint32_t i = 0; i < wm_opcode_operands(instr->op); i++)
        need_thing(s, instr->in[i]);
    if (wm_opcode_writes_memory(instr->op))
        s->slice->memory_written[instr->detail] = true;
    if (wm_opcode_reads_memory(instr->op)) {
        s->slice->memory_read[instr->detail] = true;
        need_thing(s, wm_memory_thing(s->program, instr->detail));
    }
}

wm_status wm_slice_refuse_guesses(const wm_program *program, const wm_slice *slice, wm_error *err)
{
    for (size_t at = 0; at < program->instrs.count; at++) {
        const wm_instr *instr = &program->instrs.items[at];
        if (slice->needed[at] && instr->op == WM_IR_OPAQUE)
            return wm_fail(err, WM_ERR_INPUT, "%s", program->refusals.items[instr->detail]);
    }
    for (size_t memory = 0; memory < program->memories.count; memory++) {
        const wm_contents *contents = &program->memories.items[memory].contents;
        if (slice->memory_read[memory] && !slice->memory_written[memory] && !contents->read)
            return wm_fail(err, WM_ERR_INPUT, "%s", contents->missing);
    }
    return WM_OK;
}

bool wm_slice_find(const wm_program *program, const wm_flow *flow, wm_arena *arena, wm_slice *slice)
{
    const size_t length = program->instrs.count;
    const size_t memories = program->memories.count;
    *slice = (wm_slice){.needed = wm_arena_alloc(arena, length, sizeof(bool)),
                        .memory_read = wm_arena_alloc(arena, memories, sizeof(bool)),
                        .memory_written = wm_arena_alloc(arena, memories, sizeof(bool))};
    search s = {
        .program = program, .slice = slice, .work = wm_arena_alloc(arena, length, sizeof *s.work)};
    if (!slice->needed || !slice->memory_read || !slice->memory_written || !s.work ||
        !wm_links_start(&s.makers, program, 2, arena))
        return false;
    for (uint32_t at = 0; at < length; at++)
        if (flow->blocks[flow->block_of[at]].reachable)
            register_instr(&s, at);
    while (s.work_count)
        follow(&s, &program->instrs.items[s.work[--s.work_count]]);
    return true;
}

bool wm_slice_find_anew(const wm_program *program, wm_arena *arena, wm_slice *slice)
{
    wm_flow flow;
    return wm_flow_find(program, arena, &flow) && wm_slice_find(program, &flow, arena, slice);
}
