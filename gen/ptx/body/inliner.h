/* Copying functions into a body, one whole copy after another, so that nothing recurses. */
#ifndef WM_GEN_PTX_BODY_INLINER_H
#define WM_GEN_PTX_BODY_INLINER_H

#include "gen/ptx/body/draft.h"

/* The kernel, or one place where a function is called. */
typedef struct wm_ptx_copy {
    const wm_ptx_function *function; /* NULL if an indirect call goes to none that we know */
    const struct wm_ptx_copy *caller;
    wm_ptx_operand results, arguments; /* vectors of the caller's operands, as the body has them */
    wm_ptx_operand pointer;            /* that an indirect call goes through */
    uint32_t first_block, return_block;
    uint32_t line, location; /* of the call */
    bool has_source_line;    /* that location is not just a line of the PTX */
    bool is_under_indirect;  /* this call or one around it is indirect */
    uint32_t depth, repeats; /* the calls around it, and those of them that may go on for ever */
    struct wm_ptx_copy *next;
} wm_ptx_copy;

typedef struct {
    wm_ptx_copy *first, *last;
} wm_ptx_copy_queue;

/* What a variable of the module is in the latest copy that named it. */
typedef struct {
    const wm_ptx_copy *copy;
    uint32_t variable;
} wm_ptx_renaming;

typedef struct {
    wm_ptx_draft *draft;
    const wm_ptx_module *module;
    wm_ptx_copy_queue needed, repeated;
    WM_VECTOR(uint32_t) following; /* by block: the next in source order */
    wm_ptx_renaming *renamings;
    wm_ptx_operand pointed_to; /* a list of the functions whose address is taken, once needed */
    /* The copy at hand. */
    const wm_ptx_copy *copy;
    uint32_t first_register;
    uint32_t block; /* the latest that was started */
    bool is_open;   /* it has not ended */
} wm_ptx_inliner;

/* A block is made, may be branched to, and gets its place in source order when it is started. An
 * open block falls into the one that is started next. */
uint32_t wm_ptx_inliner_block(wm_ptx_inliner *in);
void wm_ptx_inliner_start(wm_ptx_inliner *in, uint32_t block);
/* Ends the open block: to `taken` where `guard` holds or if that is nothing, and else to `next`. */
void wm_ptx_inliner_branch(wm_ptx_inliner *in, wm_ptx_operand guard, uint32_t taken, uint32_t next);
void wm_ptx_inliner_fall(wm_ptx_inliner *in, uint32_t next);
/* Ends it for free: to `taken` if the two are equal, and else to a new block, which it returns. */
uint32_t wm_ptx_inliner_compare(wm_ptx_inliner *in, wm_ptx_operand value, wm_ptx_operand constant,
                                uint32_t taken);

/* A deep copy that names the body's registers and variables. */
wm_ptx_operand wm_ptx_inliner_operand(wm_ptx_inliner *in, const wm_ptx_operand *operand);

/* Ends the open block with a call that returns to `next`, and queues the callees. */
void wm_ptx_inliner_call(wm_ptx_inliner *in, const wm_ptx_instr *instr, wm_ptx_operand guard,
                         uint32_t next);
/* For the start and the end of the copy at hand. */
void wm_ptx_inliner_pass_arguments(wm_ptx_inliner *in);
void wm_ptx_inliner_pass_results(wm_ptx_inliner *in);
/* Emits a `call` in place of the copy at hand. */
void wm_ptx_inliner_keep_call(wm_ptx_inliner *in);

#endif
