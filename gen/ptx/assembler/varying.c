/* Which registers ptxas cannot prove to be the same in all active lanes of a warp. */
#include <stdlib.h>

#include "base/terms.h"
#include "gen/ptx/assembler/passes.h"

/* The blocks after `branch` and before `until` are run by only some of the lanes that came to it.
 */
typedef struct {
    uint32_t branch, until;
} parting;

typedef struct {
    const wm_ptx_body *body;
    bool *varying;
    uint32_t *first_set; /* for each register, the first block that sets it, from 1 */
    uint32_t *loop_ends; /* for the first block of a loop that lanes leave apart, past its last */
    parting *partings;   /* those still open, with the latest last */
    uint32_t depth;
    bool changed;
} analysis;

bool wm_ptx_is_varying(const wm_ptx_operand *operand, const bool *varying)
{
    if (operand->kind == WM_PTX_REGISTER)
        return varying[operand->index];
    if (operand->kind == WM_PTX_SPECIAL)
        return strncmp(operand->name, "%tid", 4) == 0 || strncmp(operand->name, "%lane", 5) == 0;
    for (uint32_t i = 0; i < operand->count; i++)
        if (wm_ptx_is_varying(&operand->items[i], varying))
            return true;
    return false;
}

static bool any_varying(const analysis *a, const wm_ptx_instr *instr, uint32_t first)
{
    for (uint32_t i = first; i < instr->operand_count; i++)
        if (wm_ptx_is_varying(&instr->operands[i], a->varying))
            return true;
    return false;
}

static bool makes_varying(const analysis *a, const wm_ptx_instr *instr)
{
    if (wm_ptx_is_varying(&instr->guard, a->varying))
        return true;
    if (wm_ptx_is_any(instr, "vote redux activemask"))
        return false;
    if (wm_ptx_is(instr, "shfl") && wm_ptx_has(instr, "idx") && instr->operand_count > 3) {
        uint64_t clamp = 0;
        const bool spans_warp =
            wm_ptx_is_literal(a->body, &instr->operands[3], &clamp) && clamp == WM_WARP_LANES - 1;
        return any_varying(a, instr, spans_warp ? 2 : 1);
    }
    const bool follows_operands =
        wm_ptx_only_computes(instr) || (wm_ptx_is(instr, "ld") && instr->spaces[0] != WM_PTX_LOCAL);
    return !follows_operands || any_varying(a, instr, 1);
}

/* Whether lanes may have taken different ones of a register's definitions. Those that all come
 * after one parting, and the first of which dominates the rest, do not tell lanes apart. */
static bool depends_on_path(const analysis *a, uint32_t reg, uint32_t block)
{
    const uint32_t first = a->first_set[reg] - 1;
    if (a->depth == 0 || first == block)
        return false;
    return first <= a->partings[a->depth - 1].branch ||
           first > a->body->blocks.items[block].dominator;
}

static void visit(analysis *a, const wm_ptx_instr *instr, uint32_t block)
{
    WM_PTX_FOR_EACH_WRITE (reg, instr) {
        if (!a->first_set[reg->index])
            a->first_set[reg->index] = block + 1;
        if (!a->varying[reg->index] &&
            (depends_on_path(a, reg->index, block) || makes_varying(a, instr)))
            a->changed = a->varying[reg->index] = true;
    }
}

static void follow_edge(analysis *a, uint32_t from, uint32_t to)
{
    if (a->depth == 0 || to == WM_PTX_END)
        return;
    parting *latest = &a->partings[a->depth - 1];
    if (to > from)
        latest->until = WM_MAX(latest->until, to);
    else if (latest->branch >= to && !a->loop_ends[to]) {
        a->loop_ends[to] = from + 1;
        a->changed = true;
    }
}

static void sweep(analysis *a)
{
    a->depth = 0;
    a->changed = false;
    for (uint32_t b = 0; b < a->body->blocks.count; b++) {
        const wm_ptx_block *block = &a->body->blocks.items[b];
        while (a->depth > 0 && a->partings[a->depth - 1].until <= b)
            a->depth--;
        if (a->loop_ends[b] && b > 0)
            a->partings[a->depth++] = (parting){b - 1, a->loop_ends[b]};
        for (uint32_t i = 0; i < block->count; i++)
            visit(a, &block->instrs[i], b);
        if (wm_ptx_is_varying(&block->condition, a->varying))
            a->partings[a->depth++] = (parting){b, b + 1};
        follow_edge(a, b, block->next);
        follow_edge(a, b, block->taken);
    }
}

bool *wm_ptx_find_varying(const wm_ptx_body *body)
{
    const size_t registers = body->registers.count + 1;
    const size_t blocks = body->blocks.count + 1;
    analysis a = {.body = body,
                  .varying = calloc(registers, sizeof *a.varying),
                  .first_set = calloc(registers, sizeof *a.first_set),
                  .loop_ends = calloc(blocks, sizeof *a.loop_ends),
                  .partings = calloc(2 * blocks, sizeof *a.partings),
                  .changed = true};
    const bool ok = a.varying && a.first_set && a.loop_ends && a.partings;
    for (uint32_t i = 0; ok && a.changed && i < WM_PTX_MOST_SWEEPS; i++)
        sweep(&a);
    for (size_t i = 0; ok && a.changed && i < registers; i++)
        a.varying[i] = true;
    free(a.first_set);
    free(a.loop_ends);
    free(a.partings);
    if (ok)
        return a.varying;
    free(a.varying);
    return NULL;
}
