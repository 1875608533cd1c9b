/* Branches that decide nothing but how many arithmetic instructions run. */
#include <string.h>

#include "gen/ir/unknowns.h"

enum { LONGEST_STRETCH = 4096, MOST_ROUNDS = 8 };

/* Where all the ways from the branch at `first` meet, or 0 if one of them loops or has an effect.
 */
static uint32_t end_of_stretch(const wm_instr *instrs, uint32_t first)
{
    uint32_t end = first + 1;
    for (uint32_t at = first; at < end; at++) {
        const wm_instr *instr = &instrs[at];
        if (wm_opcode_jumps(instr->op) && instr->detail > at)
            end = WM_MAX(end, instr->detail);
        else if (instr->op > WM_IR_IDLE)
            return 0;
        if (end - first > LONGEST_STRETCH)
            return 0;
    }
    return end;
}

static bool is_on_doubt(const wm_unknowns *u, const wm_instr *instr)
{
    return wm_opcode_jumps(instr->op) && instr->op != WM_IR_JUMP && u->doubtful[instr->in[0]];
}

/* `ends` is by branch: the end of its stretch, or 0 if it has to stay. */
static void flatten(wm_program *program, const wm_instr *original, const uint32_t *ends)
{
    uint32_t end = 0;
    for (uint32_t at = 0; at < program->instrs.count; at++) {
        wm_instr *instr = &program->instrs.items[at];
        end = WM_MAX(end, ends[at]);
        *instr = original[at];
        if (at < end && wm_opcode_jumps(instr->op))
            instr->op = WM_IR_IDLE;
    }
}

/* Keeps the branches whose stretches make something that is needed. Returns whether it found any.
 */
static bool keep_those_that_matter(const wm_unknowns *u, uint32_t *ends)
{
    bool found = false;
    uint32_t next_needed = UINT32_MAX;
    for (uint32_t at = (uint32_t)u->program->instrs.count; at-- > 0;) {
        if (ends[at] > next_needed) {
            ends[at] = 0;
            found = true;
        }
        if (u->slice.needed[at])
            next_needed = at;
    }
    return found;
}

static wm_status note_first(wm_program *program, const uint32_t *ends, wm_error *err)
{
    for (uint32_t at = 0; at < program->instrs.count; at++) {
        const wm_instr *instr = &program->instrs.items[at];
        if (!ends[at] || instr->location == WM_NONE)
            continue;
        const wm_location *where = &program->launch.locations.items[instr->location];
        return wm_launch_note(&program->launch, WM_NOTE_ASSUMED, err,
                              "warps go both ways where unknown data only chooses between "
                              "calculations, as at %s:%u; no request depends on that",
                              where->file, where->line);
    }
    return WM_OK;
}

wm_status wm_flatten_harmless_branches(wm_unknowns *u, wm_error *err)
{
    wm_program *program = u->program;
    const size_t length = program->instrs.count;
    const wm_instr *original =
        wm_arena_copy(&u->arena, program->instrs.items, length, sizeof *original);
    uint32_t *ends = wm_arena_alloc(&u->arena, length, sizeof *ends);
    if (!original || !ends)
        return wm_fail_memory(err);
    for (uint32_t at = 0; at < length; at++)
        if (u->slice.needed[at] && is_on_doubt(u, &original[at]))
            ends[at] = end_of_stretch(original, at);

    /* A branch that stays needs its condition, which another stretch may make. */
    uint32_t round = 0;
    do {
        if (++round == MOST_ROUNDS)
            memset(ends, 0, length * sizeof *ends);
        flatten(program, original, ends);
        if (!wm_slice_find_anew(program, &u->arena, &u->slice))
            return wm_fail_memory(err);
    } while (keep_those_that_matter(u, ends));
    return note_first(program, ends, err);
}
