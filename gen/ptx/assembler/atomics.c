/* Atomics that ptxas rewrites. */
#include <stdlib.h>

#include "gen/ptx/assembler/passes.h"

typedef struct {
    const wm_ptx_instr *instr;
    wm_ptx_space space;
    uint32_t bits;
    bool is_float;
    bool has_result; /* that is needed */
    bool adds, adds_one;
    bool one_address, one_value; /* for the whole warp */
} atomic;

static atomic describe(const wm_ptx_body *body, const wm_ptx_instr *instr, const bool *needed,
                       const bool *varying)
{
    const wm_ptx_operand *address = wm_ptx_access_address(instr);
    const wm_ptx_operand *value = address + 1;
    uint64_t literal = 0;
    const bool is_literal = wm_ptx_is_literal(body, value, &literal);
    const bool never_wraps =
        wm_ptx_has(instr, "inc") && is_literal && (uint32_t)literal == UINT32_MAX;
    const bool adds = wm_ptx_has(instr, "add");
    return (atomic){.instr = instr,
                    .space = instr->spaces[0],
                    .bits = wm_ptx_type_bits(instr->types[0]),
                    .is_float = wm_ptx_type_is_float(instr->types[0]),
                    .has_result = wm_ptx_has_needed_result(instr, needed),
                    .adds = adds || never_wraps,
                    .adds_one = never_wraps || (adds && is_literal && literal == 1),
                    .one_address = !wm_ptx_is_varying(address, varying),
                    .one_value = !wm_ptx_is_varying(value, varying)};
}

static bool exchanges(const atomic *a)
{
    return wm_ptx_has(a->instr, "exch") || wm_ptx_has(a->instr, "cas");
}

static bool counts_lanes(const atomic *a)
{
    return a->space == WM_PTX_SHARED && a->instr->types[0] == WM_PTX_U32 && a->adds_one &&
           !a->has_result;
}

/* The warp works out the total first: by counting its lanes, or with a 32-bit reduction. */
static bool needs_one_lane(const atomic *a)
{
    if (!a->one_address || a->is_float || exchanges(a))
        return false;
    if (a->adds && a->one_value)
        return true;
    const bool wraps = !a->adds && (wm_ptx_has(a->instr, "inc") || wm_ptx_has(a->instr, "dec"));
    return a->bits == 32 && !a->has_result && !wraps;
}

static bool needs_scan(const atomic *a)
{
    return a->one_address && a->adds && !a->is_float && a->bits == 32;
}

/* Shared memory has atomics for 32-bit integers, and exchanges. Nothing has any for 16 bits. */
static bool needs_loop(const atomic *a)
{
    if (a->bits == 16)
        return a->instr->vector == 1;
    return a->space != WM_PTX_GLOBAL && (a->is_float || a->bits > 32) && !exchanges(a);
}

static bool is_reduction(const atomic *a)
{
    if (!a->instr->has_result)
        return true;
    return !a->has_result && a->space != WM_PTX_GENERIC && !exchanges(a) &&
           !wm_ptx_has(a->instr, "acquire") && !wm_ptx_has(a->instr, "acq_rel");
}

/* A whole warp shares out one lane's result with a scan. Part of a warp goes lane by lane. */
static void put_scan(wm_ptx_editor *editor, const wm_ptx_instr *old)
{
    const wm_ptx_operand lanes = wm_ptx_edit_register(editor, WM_PTX_B32);
    const wm_ptx_operand all = wm_ptx_literal(UINT32_MAX);
    wm_ptx_instr whole = *old;
    wm_ptx_instr part = *old;
    whole.flags |= WM_PTX_ONE_LANE;
    whole.guard = wm_ptx_edit_register(editor, WM_PTX_PRED);
    part.guard = wm_ptx_edit_register(editor, WM_PTX_PRED);
    WM_PTX_COMPUTE(editor, old, "activemask.b32", lanes);
    if (wm_ptx_is_guarded(old)) {
        WM_PTX_COMPUTE(editor, old, "vote.sync.ballot.b32", lanes, old->guard, lanes);
        WM_PTX_COMPUTE(editor, old, "setp.ne.and.b32", part.guard, lanes, all, old->guard);
    } else {
        WM_PTX_COMPUTE(editor, old, "setp.ne.b32", part.guard, lanes, all);
    }
    WM_PTX_COMPUTE(editor, old, "setp.eq.b32", whole.guard, lanes, all);
    wm_ptx_edit_put(editor, old, whole);
    wm_ptx_edit_put(editor, old, part);
}

static void rewrite(wm_ptx_editor *editor, wm_ptx_instr *instr, const atomic *a)
{
    if (needs_loop(a))
        instr->flags |= WM_PTX_SWAP_LOOP;
    if (editor->body->module->is_debug)
        return;
    if (is_reduction(a))
        instr->flags |= WM_PTX_NO_RESULT;
    if (counts_lanes(a))
        instr->flags |= WM_PTX_MERGES_LANES;
    else if (needs_one_lane(a))
        instr->flags |= WM_PTX_ONE_LANE;
    else if (needs_scan(a))
        put_scan(editor, instr);
}

void wm_ptx_rewrite_atomics(wm_ptx_editor *editor, const bool *needed)
{
    bool *varying = NULL;
    WM_PTX_FOR_EACH_INSTR (instr, editor->body) {
        if (!wm_ptx_is_atomic(instr) || instr->operand_count < 2U + instr->has_result)
            continue;
        varying = varying ? varying : wm_ptx_find_varying(editor->body);
        if (!varying) {
            editor->failed = true;
            return;
        }
        const atomic a = describe(editor->body, instr, needed, varying);
        rewrite(editor, instr, &a);
    }
    free(varying);
}
