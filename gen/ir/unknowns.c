#include "gen/ir/unknowns.h"

#include "gen/ir/reach.h"

static wm_status track(wm_unknowns *u, wm_error *err)
{
    const wm_program *program = u->program;
    wm_reach reach;
    if (!wm_slice_find_anew(program, &u->arena, &u->slice) ||
        !wm_reach_start(&reach, program, u->slice.needed, &u->arena))
        return wm_fail_memory(err);
    for (size_t at = 0; at < program->instrs.count; at++)
        if (u->slice.needed[at] && program->instrs.items[at].op == WM_IR_OPAQUE)
            wm_reach_add(&reach, program->instrs.items[at].to);
    for (uint32_t memory = 0; memory < program->memories.count; memory++)
        if (u->slice.memory_read[memory] && !program->memories.items[memory].contents.read)
            wm_reach_add(&reach, wm_memory_thing(program, memory));
    if (reach.count == 0)
        return WM_OK;
    u->doubtful = reach.reached;
    WM_TRY(wm_flatten_harmless_branches(u, err));
    return wm_add_doubts(u, err);
}

wm_status wm_program_track_unknowns(wm_program *program, wm_error *err)
{
    wm_unknowns unknowns = {.program = program};
    const wm_status status = track(&unknowns, err);
    wm_arena_free(&unknowns.arena);
    return status;
}
