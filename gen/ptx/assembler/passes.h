/* The passes of wm_ptx_assemble. docs/assembler.md has the rules that they follow. */
#ifndef WM_GEN_PTX_ASSEMBLER_PASSES_H
#define WM_GEN_PTX_ASSEMBLER_PASSES_H

#include "gen/ptx/assembler/accesses.h"
#include "gen/ptx/assembler/editor.h"

void wm_ptx_place_variables(wm_ptx_body *body);

/* The copies of a loop share its registers, until those are split again. */
void wm_ptx_unroll_loops(wm_ptx_editor *editor);
/* The same holds here. It replaces the blocks at once, and returns whether it has. */
bool wm_ptx_stage_loops(wm_ptx_editor *editor);
/* Sets `laps` for the loops that ptxas unrolls and those two have left. False if memory runs out.
 */
bool wm_ptx_mark_unrolled(wm_ptx_body *body);
/* Whether ptxas would run a loop by itself in stages. */
bool wm_ptx_has_stages(const wm_ptx_body *body, uint32_t number);
void wm_ptx_expand_fragments(wm_ptx_editor *editor);

/* For each register, whether its value can have any effect. NULL, or to be freed. */
bool *wm_ptx_find_needed(const wm_ptx_body *body);
bool wm_ptx_has_needed_result(const wm_ptx_instr *instr, const bool *needed);
bool wm_ptx_is_dead(const wm_ptx_instr *instr, const bool *needed);
void wm_ptx_mark_dead(wm_ptx_editor *editor, const bool *needed);
void wm_ptx_narrow_loads(wm_ptx_editor *editor, const bool *needed);

/* These three mark the accesses that they replace with `is_gone`. */
void wm_ptx_join_arms(wm_ptx_editor *editor, wm_ptx_accesses *accesses);
void wm_ptx_promote_locals(wm_ptx_editor *editor, wm_ptx_accesses *accesses);
void wm_ptx_reuse_values(wm_ptx_editor *editor, wm_ptx_accesses *accesses);
void wm_ptx_merge_accesses(wm_ptx_editor *editor, const wm_ptx_accesses *accesses);

void wm_ptx_sink_loads(wm_ptx_editor *editor);

/* For each register, whether ptxas takes it to differ between lanes. NULL, or to be freed. */
bool *wm_ptx_find_varying(const wm_ptx_body *body);
bool wm_ptx_is_varying(const wm_ptx_operand *operand, const bool *varying);
void wm_ptx_rewrite_atomics(wm_ptx_editor *editor, const bool *needed);

/* Sets WM_PTX_FOLDED and WM_PTX_MULTIPLIES. False if memory runs out. */
bool wm_ptx_fold(wm_ptx_body *body);
/* Likewise for `extra` and WM_PTX_HAS_RECIPROCAL. */
bool wm_ptx_place_numbers(wm_ptx_body *body);

#endif
