/* Replaces instructions of a body. Nothing changes until the end, so that a pass may look back. */
#ifndef WM_GEN_PTX_ASSEMBLER_EDITOR_H
#define WM_GEN_PTX_ASSEMBLER_EDITOR_H

#include "gen/ptx/assembler/kinds.h"

typedef struct {
    const wm_ptx_instr *replaced;
    size_t order;
    wm_ptx_instr instr; /* without a name, it is nothing */
} wm_ptx_edit;

/* Running out of memory is remembered, and reported at the end. */
typedef struct {
    wm_ptx_body *body;
    WM_VECTOR(wm_ptx_edit) edits;
    bool failed;
} wm_ptx_editor;

/* Each of these removes `old`, and adds to what takes its place. New instructions have its line. */
void wm_ptx_edit_drop(wm_ptx_editor *editor, const wm_ptx_instr *old);
void wm_ptx_edit_put(wm_ptx_editor *editor, const wm_ptx_instr *old, wm_ptx_instr instr);
/* A free instruction without a guard, whose result comes first. */
void wm_ptx_edit_compute(wm_ptx_editor *editor, const wm_ptx_instr *old, const char *mnemonic,
                         const wm_ptx_operand *operands, uint32_t count);
/* A free move with old's guard. If `to` is wider than `type`, it is filled as a load would. */
void wm_ptx_edit_move(wm_ptx_editor *editor, const wm_ptx_instr *old, wm_ptx_operand to,
                      wm_ptx_operand from, wm_ptx_type type);

/* A copy of `like` with another mnemonic and other operands. */
wm_ptx_instr wm_ptx_edit_make(wm_ptx_editor *editor, const wm_ptx_instr *like, const char *mnemonic,
                              const wm_ptx_operand *operands, uint32_t count);
/* An ld or an st like `old`, but of these parts, and `shift` bytes further on. */
wm_ptx_instr wm_ptx_edit_resized(wm_ptx_editor *editor, const wm_ptx_instr *old, uint64_t shift,
                                 const wm_ptx_operand *parts, uint32_t count, wm_ptx_type type);
wm_ptx_operand wm_ptx_edit_register(wm_ptx_editor *editor, wm_ptx_type type);
/* A vector or an address of copies of `items`. */
wm_ptx_operand wm_ptx_edit_group(wm_ptx_editor *editor, wm_ptx_operand_kind kind,
                                 const wm_ptx_operand *items, uint32_t count);

/* Makes the changes, after which the editor is empty and pointers to instructions are stale. */
wm_status wm_ptx_edit_finish(wm_ptx_editor *editor, wm_error *err);

#define WM_PTX_COMPUTE(editor, old, mnemonic, ...)                              \
    wm_ptx_edit_compute(editor, old, mnemonic, (wm_ptx_operand[]){__VA_ARGS__}, \
                        WM_ARRAY_LEN(((wm_ptx_operand[]){__VA_ARGS__})))

#endif
