/* A body while it is being made, and the steps that make it. */
#ifndef WM_GEN_PTX_BODY_DRAFT_H
#define WM_GEN_PTX_BODY_DRAFT_H

#include "gen/ptx/body.h"

typedef struct {
    uint32_t declared; /* among the module's */
    bool is_passed;    /* a call's argument or result, which caller and callee share */
} wm_ptx_draft_variable;

/* The first failure is remembered, and nothing is emitted after it, so a step goes on freely and
 * looks at `status` in its loops. */
typedef struct {
    wm_ptx_body *body;
    WM_VECTOR(wm_ptx_draft_variable) variables; /* the module's, and then inlined copies */
    WM_VECTOR(wm_ptx_instr) pending;            /* of the block at hand */
    uint64_t instr_count, operand_count;
    uint32_t line, location; /* for new instructions and for errors */
    wm_arena scratch;
    wm_status status;
    wm_error *err;
} wm_ptx_draft;

/* The steps, in order. */
void wm_ptx_inline_calls(wm_ptx_draft *draft); /* makes the blocks, in source order */
void wm_ptx_order_blocks(wm_ptx_draft *draft);
void wm_ptx_find_dominators(wm_ptx_draft *draft);
void wm_ptx_pass_in_registers(wm_ptx_draft *draft);
void wm_ptx_split_registers(wm_ptx_draft *draft);
void wm_ptx_collect_variables(wm_ptx_draft *draft);

void wm_ptx_draft_fail(wm_ptx_draft *draft, wm_status status, const char *format, ...)
    WM_PRINTF(3, 4);

/* Notes whether memory was found. Returns whether all is still well. */
static inline bool wm_ptx_draft_check(wm_ptx_draft *draft, bool allocated)
{
    if (!allocated && draft->status == WM_OK)
        draft->status = wm_fail_memory(draft->err);
    return allocated && draft->status == WM_OK;
}

/* Scratch numbers that all start as WM_NONE; NULL after a failure. */
uint32_t *wm_ptx_draft_table(wm_ptx_draft *draft, size_t count);
/* Counts against the body's limit. Returns whether all is still well. */
bool wm_ptx_draft_spend(wm_ptx_draft *draft, uint64_t instrs, uint64_t operands);

wm_ptx_operand wm_ptx_draft_register(wm_ptx_draft *draft, wm_ptx_type type);
/* Of a register; 0 for any other operand. */
uint32_t wm_ptx_draft_bits(const wm_ptx_draft *draft, const wm_ptx_operand *operand);
wm_ptx_operand wm_ptx_draft_function_address(wm_ptx_draft *draft, uint32_t function);

/* Adds a free instruction, whose first operand is its result, to the block at hand, and returns it
 * for the moment; NULL after a failure. */
wm_ptx_instr *wm_ptx_draft_emit(wm_ptx_draft *draft, const wm_ptx_operand *operands, uint32_t count,
                                const char *format, ...) WM_PRINTF(4, 5);
/* For wm_ptx_draft_emit's `operands` and `count`. */
#define WM_PTX_OPERANDS(...) \
    (const wm_ptx_operand[]){__VA_ARGS__}, WM_ARRAY_LEN(((const wm_ptx_operand[]){__VA_ARGS__}))

/* Turns an ld.param or st.param into the same access to local memory. */
void wm_ptx_draft_make_local(wm_ptx_draft *draft, wm_ptx_instr *access);
/* Makes the pending instructions those of `block`. */
void wm_ptx_draft_flush(wm_ptx_draft *draft, wm_ptx_block *block);
/* Keeps just the blocks that `order` lists, which have to lead to no others. */
void wm_ptx_draft_reorder(wm_ptx_draft *draft, const uint32_t *order, uint32_t count);

/* The address of a well-formed ld or st; NULL for any other instruction. */
wm_ptx_operand *wm_ptx_draft_address(const wm_ptx_instr *instr);

typedef void wm_ptx_variable_visitor(void *context, wm_ptx_operand *variable);
void wm_ptx_visit_variables(wm_ptx_operand *operands, uint32_t count,
                            wm_ptx_variable_visitor *visit, void *context);

static inline const wm_ptx_variable *wm_ptx_draft_declaration(const wm_ptx_draft *draft,
                                                              uint32_t variable)
{
    return &draft->body->module->variables.items[draft->variables.items[variable].declared];
}

static inline bool wm_ptx_draft_is_passed(const wm_ptx_draft *draft, const wm_ptx_operand *operand)
{
    return operand->kind == WM_PTX_VARIABLE && draft->variables.items[operand->index].is_passed;
}

/* The narrowest register that holds up to 8 bytes. */
static inline wm_ptx_type wm_ptx_draft_type_for(uint64_t bytes)
{
    return bytes > 4 ? WM_PTX_B64 : bytes > 2 ? WM_PTX_B32 : WM_PTX_B16;
}

#endif
