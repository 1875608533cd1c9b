#include "gen/ir/slice.h"

/* Registers and arrays are both "things" that can be needed. Each has a list of the instructions
 * that are needed when it is. */
typedef struct {
    uint32_t instr;
    uint32_t next; /* a link's number; 0 ends a list */
} link;

typedef struct {
    const wm_program *program;
    wm_slice *slice;
    uint32_t *lists; /* by thing; emptied once it is needed */
    link *links;
    uint32_t link_count;
    uint32_t *work; /* needed instructions whose operands are yet to be followed */
    uint32_t work_count;
} search;

static uint32_t array_thing(const search *s, uint32_t array)
{
    return (uint32_t)s->program->registers.count + array;
}

static void attach(search *s, uint32_t thing, uint32_t instr)
{
    s->links[++s->link_count] = (link){instr, s->lists[thing]};
    s->lists[thing] = s->link_count;
}

static void need_instr(search *s, uint32_t instr)
{
    if (!s->slice->needed[instr])
        s->work[s->work_count++] = instr;
    s->slice->needed[instr] = true;
}

static void need_thing(search *s, uint32_t thing)
{
    for (uint32_t at = s->lists[thing]; at; at = s->links[at].next)
        need_instr(s, s->links[at].instr);
    s->lists[thing] = 0;
}

static void register_instr(search *s, uint32_t at)
{
    const wm_instr *instr = &s->program->instrs.items[at];
    if (instr->op == WM_IR_CHECK && instr->in[1] != WM_REG_ZERO)
        attach(s, instr->in[1], at);
    else if (instr->op == WM_IR_ACCESS || instr->op >= WM_IR_CHECK)
        need_instr(s, at);
    else if (instr->to != WM_REG_ZERO)
        attach(s, instr->to, at);
    if (instr->op == WM_IR_WRITE || instr->op == WM_IR_UPDATE)
        attach(s, array_thing(s, instr->detail), at);
}

static void follow(search *s, const wm_instr *instr)
{
    for (uint32_t i = 0; i < wm_opcode_operands(instr->op); i++)
        need_thing(s, instr->in[i]);
    if (instr->op == WM_IR_WRITE || instr->op == WM_IR_UPDATE)
        s->slice->array_written[instr->detail] = true;
    if (instr->op == WM_IR_READ || instr->op == WM_IR_UPDATE) {
        s->slice->array_read[instr->detail] = true;
        need_thing(s, array_thing(s, instr->detail));
    }
}

static wm_status refuse_guesses(const wm_program *program, const wm_slice *slice, wm_error *err)
{
    for (size_t at = 0; at < program->instrs.count; at++) {
        const wm_instr *instr = &program->instrs.items[at];
        if (slice->needed[at] && instr->op == WM_IR_OPAQUE)
            return wm_fail(err, WM_ERR_INPUT, "%s", program->refusals.items[instr->detail]);
    }
    for (size_t array = 0; array < program->contents.count; array++) {
        const wm_contents *contents = &program->contents.items[array];
        if (slice->array_read[array] && !slice->array_written[array] && !contents->read)
            return wm_fail(err, WM_ERR_INPUT, "%s", contents->missing);
    }
    return WM_OK;
}

wm_status wm_slice_find(const wm_program *program, const wm_flow *flow, wm_arena *arena,
                        wm_slice *slice, wm_error *err)
{
    const size_t length = program->instrs.count;
    const size_t arrays = program->contents.count;
    *slice = (wm_slice){.needed = wm_arena_alloc(arena, length, sizeof(bool)),
                        .array_read = wm_arena_alloc(arena, arrays, sizeof(bool)),
                        .array_written = wm_arena_alloc(arena, arrays, sizeof(bool))};
    search s = {.program = program,
                .slice = slice,
                .lists = wm_arena_alloc(arena, program->registers.count + arrays, sizeof *s.lists),
                .links = wm_arena_alloc(arena, 2 * length + 1, sizeof *s.links),
                .work = wm_arena_alloc(arena, length, sizeof *s.work)};
    if (!slice->needed || !slice->array_read || !slice->array_written || !s.lists || !s.links ||
        !s.work)
        return wm_fail_memory(err);
    for (uint32_t at = 0; at < length; at++)
        if (flow->blocks[flow->block_of[at]].reachable)
            register_instr(&s, at);
    while (s.work_count)
        follow(&s, &program->instrs.items[s.work[--s.work_count]]);
    return refuse_guesses(program, slice, err);
}
