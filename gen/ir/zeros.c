#include "gen/ir/zeros.h"

#include "gen/ir/reach.h"

enum { MOST_PASSES = 16 };

typedef struct {
    wm_program *program;
    const bool *needed;
    wm_reach reach;
    bool *steered; /* by instruction: a branch on zeros decides who runs it */
} marker;

typedef struct {
    uint32_t first, end;
} stretch;

static void take_in(marker *m, uint32_t at, stretch *s)
{
    const wm_instr *instr = &m->program->instrs.items[at];
    if (!m->needed[at])
        return;
    m->steered[at] = true;
    wm_reach_add_results(&m->reach, instr);
    /* Threads that leave never join the others. */
    if (instr->op == WM_IR_EXIT)
        s->end = (uint32_t)m->program->instrs.count;
    if (wm_opcode_jumps(instr->op)) {
        s->first = WM_MIN(s->first, instr->detail);
        s->end = WM_MAX(s->end, instr->detail);
    }
}

/* Code is laid out so that all the ways from a branch stay in one stretch until they meet. */
static void steer_from(marker *m, uint32_t branch)
{
    stretch wanted = {branch, branch + 1};
    stretch done = {branch, branch};
    while (done.end < wanted.end || done.first > wanted.first)
        take_in(m, done.end < wanted.end ? done.end++ : --done.first, &wanted);
}

static bool follow_branches(marker *m)
{
    bool found = false;
    for (uint32_t at = 0; at < m->program->instrs.count; at++) {
        const wm_instr *instr = &m->program->instrs.items[at];
        if (m->needed[at] && wm_opcode_jumps(instr->op) && m->reach.reached[instr->in[0]] &&
            !m->steered[at]) {
            steer_from(m, at);
            found = true;
        }
    }
    return found;
}

static bool flag_sites(const marker *m)
{
    bool any = false;
    for (uint32_t at = 0; at < m->program->instrs.count; at++) {
        const wm_instr *instr = &m->program->instrs.items[at];
        if (!m->needed[at] || !wm_opcode_requests(instr->op))
            continue;
        if (m->steered[at] || m->reach.reached[instr->in[0]] ||
            (instr->op == WM_IR_BULK && m->reach.reached[instr->in[1]])) {
            m->program->launch.sites.items[instr->detail].flags |= WM_SITE_ASSUMES_ZEROS;
            any = true;
        }
    }
    return any;
}

static bool is_assumed(const wm_program *program, const wm_slice *slice, uint32_t memory)
{
    return slice->memory_read[memory] && program->memories.items[memory].contents.is_assumed;
}

wm_status wm_mark_assumed_zeros(wm_program *program, const wm_slice *slice, wm_arena *arena,
                                wm_error *err)
{
    uint32_t first = 0;
    while (first < program->memories.count && !is_assumed(program, slice, first))
        first++;
    if (first == program->memories.count)
        return WM_OK;
    marker m = {.program = program,
                .needed = slice->needed,
                .steered = wm_arena_alloc(arena, program->instrs.count, sizeof(bool))};
    if (!m.steered || !wm_reach_start(&m.reach, program, slice->needed, arena))
        return wm_fail_memory(err);
    for (uint32_t memory = first; memory < program->memories.count; memory++)
        if (is_assumed(program, slice, memory))
            wm_reach_add(&m.reach, wm_memory_thing(program, memory));
    for (uint32_t pass = 0; pass < MOST_PASSES && follow_branches(&m); pass++)
        continue;
    const bool steers_sites = flag_sites(&m);
    for (uint32_t memory = first; memory < program->memories.count; memory++)
        if (is_assumed(program, slice, memory))
            WM_TRY(wm_launch_note(&program->launch, WM_NOTE_ASSUMED, err,
                                  "%s starts as zeros, and %s",
                                  program->memories.items[memory].name,
                                  steers_sites ? "addresses or branches depend on it: real data "
                                                 "can cost far more at the marked sites"
                                               : "branches depend on it, though no request does"));
    return WM_OK;
}
