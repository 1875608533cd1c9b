/* What the parts of the translation from a body to a program share. A failure is remembered, so
 * that the parts need not check for one. */
#ifndef WM_GEN_PTX_LOWER_LOWERING_H
#define WM_GEN_PTX_LOWER_LOWERING_H

#include "gen/ptx/binding.h"
#include "gen/ptx/lower/operands.h"
#include "gen/ptx/lower/regions.h"

enum { WM_PTX_COPY_GROUPS = 8 };

typedef struct {
    uint32_t reg; /* the body's, or WM_NONE for the carry */
    wm_reg value;
} wm_ptx_pending;

struct wm_ptx_lowering {
    const wm_ptx_body *body;
    const wm_ptx_binding *binding;
    wm_builder *b;
    wm_launch *launch;
    wm_ptx_regions regions;
    wm_reg *values;                    /* by register of the body; WM_NONE until it is used */
    uint32_t *locations;               /* by the module's; WM_NONE until it is used */
    WM_VECTOR(wm_ptx_pending) results; /* of the instruction at hand */
    WM_VECTOR(const char *) noted;     /* what there is a note on */
    wm_reg carry;
    wm_reg latest_copy;                     /* variables with the tokens of cp.async: the latest, */
    wm_reg copy_groups[WM_PTX_COPY_GROUPS]; /* and the last of each group, newest first */
    wm_reg shared_matters;                  /* a zero that is needed if any shared contents are */
    int32_t integer_excess; /* of late, the integer pipe's instructions less all others */
    bool has_cluster;       /* blocks reach into each other's shared memory */
    bool has_tensor_copies;
    bool uses_reserved_shared;
    wm_status status;
    wm_error *err;
    wm_arena arena;
};

/* Translates one kind of instruction. */
typedef void wm_ptx_handler(wm_ptx_step *step);

/* ---- messages.c. Text lives in the launch's arena. ---- */

/* Returns `allocated`, and remembers if it is false. */
bool wm_ptx_kept(wm_ptx_lowering *l, bool allocated);
/* Zeroed items that last until the program is made; NULL on failure. */
void *wm_ptx_scratch(wm_ptx_lowering *l, size_t count, size_t size);
const char *wm_ptx_text(wm_ptx_lowering *l, const char *format, ...) WM_PRINTF(2, 3);
void wm_ptx_move_to(wm_ptx_lowering *l, uint32_t location);
void wm_ptx_malformed(wm_ptx_step *step, const char *expected);
/* A check that names the instruction's line and shows it, followed by `advice`. */
wm_check wm_ptx_check_here(wm_ptx_step *step, const char *before, const char *after,
                           const char *advice);
/* Stops the launch if a thread gets here. */
void wm_ptx_stop(wm_ptx_step *step, const char *what, const char *advice);
wm_ptx_handler wm_ptx_refuse;
/* Once for each `text`; the note also names the first instruction that it is about. */
void wm_ptx_note(wm_ptx_step *step, wm_note_kind kind, const char *text);
/* A value that is refused by `name` if it reaches an address or a branch. */
wm_reg wm_ptx_unknown(wm_ptx_step *step, const char *name, wm_reg waits_for);

/* ---- operands.c ---- */

wm_reg wm_ptx_register_value(wm_ptx_lowering *l, uint32_t reg);
wm_reg wm_ptx_integer(wm_ptx_step *step, const wm_ptx_operand *operand); /* of 32 bits */
/* A token that waits for `token` and all the registers in `operand`. */
wm_reg wm_ptx_await(wm_ptx_step *step, const wm_ptx_operand *operand, wm_reg token);
/* Makes the results take effect: where `guard` holds, unless it is WM_NONE. `in_branch` says that
 * other threads get theirs elsewhere. */
void wm_ptx_commit(wm_ptx_step *step, wm_reg guard, bool in_branch);

/* A 32-bit operation, or a 64-bit one, with a constant. */
wm_reg wm_ptx_narrow(wm_builder *b, wm_opcode op, wm_reg left, uint32_t right);
wm_reg wm_ptx_wide(wm_builder *b, wm_opcode op, wm_reg left, uint64_t right);

/* ---- charges.c ---- */

/* Gives the step's cost to what it has built since `position`. */
void wm_ptx_charge(const wm_ptx_step *step, uint32_t position);
void wm_ptx_charge_prologue(wm_ptx_lowering *l);
wm_ptx_handler wm_ptx_multiply_matrices;

/* ---- specials.c ---- */

wm_reg wm_ptx_special(wm_ptx_step *step, const char *name);
wm_reg wm_ptx_lane(wm_ptx_step *step);

/* ---- The handlers, by file ---- */

wm_ptx_handler wm_ptx_load, wm_ptx_store, wm_ptx_convert_address, wm_ptx_test_space,
    wm_ptx_map_address;                                 /* accesses.c */
wm_ptx_handler wm_ptx_atomic;                           /* atomics.c */
wm_ptx_handler wm_ptx_load_matrix, wm_ptx_store_matrix; /* matrices.c */
wm_ptx_handler wm_ptx_copy;                             /* copies.c */
wm_ptx_handler wm_ptx_barrier, wm_ptx_mbarrier;         /* barriers.c */
wm_ptx_handler wm_ptx_shuffle, wm_ptx_vote, wm_ptx_match, wm_ptx_reduce, wm_ptx_active_mask,
    wm_ptx_elect;                    /* warps.c */
wm_ptx_handler wm_ptx_fetch_texture; /* textures.c */

/* barriers.c: takes arrivals and bytes off what the mbarrier at `address` waits for. Returns its
 * state before. */
wm_reg wm_ptx_arrive(wm_ptx_step *step, const wm_ptx_operand *address, wm_reg arrivals,
                     wm_reg bytes);
/* warps.c: whether this is the lowest of the active lanes that have its 32-bit `team`. */
wm_reg wm_ptx_is_leader(wm_ptx_step *step, wm_reg team);

/* blocks.c and instructions.c */
void wm_ptx_lower_blocks(wm_ptx_lowering *l);
void wm_ptx_lower_instr(wm_ptx_lowering *l, const wm_ptx_instr *instr);

/* declarations.c: gives the shared arrays that sites use their elements and rows. */
void wm_ptx_describe_shared_arrays(wm_ptx_lowering *l);

#endif
