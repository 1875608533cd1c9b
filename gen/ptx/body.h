/* One kernel as a flat graph of basic blocks: calls are inlined, and branches have become edges. It
 * knows nothing of a launch, just as the assembler does not, so threads may share it. */
#ifndef WM_GEN_PTX_BODY_H
#define WM_GEN_PTX_BODY_H

#include "gen/ptx/module.h"
#include "gen/ptx/uses.h"

#define WM_PTX_END WM_NONE /* as a successor: the thread exits */
enum { WM_PTX_BODY_LIMIT = 1 << 19 /* instructions */ };

/* No instruction here is a bra, brx, ret or exit, and no operand a label or a function: a
 * function's address has become an integer, and a call's parameters registers or local variables.
 * A `call` remains only where there is nothing to inline. Its results are operands[0], a vector,
 * then comes a special register whose `name` is the callee's, and then the arguments. It has the
 * modifier "extern", "recursive" (too deep) or "indirect" (to no known function); a struct goes in
 * words of up to 8 bytes. A `trap` has no guard, and its block goes to the end. A WM_PTX_FREE load
 * or store passes an argument that has to be in local memory: it works, but makes no request. */
typedef struct {
    wm_ptx_instr *instrs;
    uint32_t count;
    /* Threads go to `taken` where `condition`, a predicate register, holds; else, or if that is
     * WM_PTX_NOTHING, to `next`. It may be negated. Without one, `taken` is WM_PTX_END. */
    wm_ptx_operand condition;
    uint32_t taken, next;
    bool ends_in_branch; /* it has a branch or an exit of its own, which costs an instruction */
    bool is_uniform;     /* its condition is known to be the same in a whole warp */
    uint8_t laps; /* of a loop by itself: how many ptxas lays end to end, or 0; a power of two */
    uint32_t end_location; /* WM_NONE only in a kernel without instructions */
    uint32_t dominator;    /* the nearest; WM_NONE for the first block */
    uint32_t loop;         /* the first block of the innermost loop that it is in, or WM_NONE */
    /* Threads may get here for the first time by a backward edge, so it cannot be skipped just
     * because no earlier block leads here. It is the first block of a loop that has other ways in
     * too. */
    bool is_entered_backward;
} wm_ptx_block;

/* Uses of one PTX register that share no definition are different registers here, but in a body so
 * large that finding out would take long. */
typedef struct {
    wm_ptx_type type;
    /* Its only definition, if that has no guard and comes before every use on every path. */
    const wm_ptx_instr *definition;
    uint32_t use_count;
} wm_ptx_register;

typedef struct {
    wm_ptx_variable declared; /* its relocations name the body's variables, and integers */
    uint64_t offset;          /* in its space, but for a global one */
} wm_ptx_placed_variable;

typedef struct {
    const wm_ptx_module *module; /* has to outlive it */
    const wm_ptx_function *entry;
    /* All are reachable. Threads that part go on lowest block first, so the order decides where
     * they join: a block follows all that lead to it, but for a loop's first block. A loop's blocks
     * are together, and only the last of them jumps back. Nothing leads to block 0. All this holds
     * for a loop with several ways in as well, but its first block does not dominate the rest.
     * Every block comes after its dominator. */
    WM_VECTOR(wm_ptx_block) blocks;
    WM_VECTOR(wm_ptx_register) registers;
    /* The kernel's parameters, in order, and then the variables that it can reach, in the module's
     * order. A function's local variables come once for each place where it is inlined. */
    WM_VECTOR(wm_ptx_placed_variable) variables;
    /* By space, but for global: the bytes that its variables take. Dynamic shared memory, whose
     * variables have no size, starts at `dynamic_shared_offset`. */
    uint64_t space_bytes[WM_PTX_SPACE_COUNT];
    uint64_t dynamic_shared_offset;
    wm_arena arena;
} wm_ptx_body;

/* Runs the next statement with `instr` at each instruction in turn. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `instr` is a name that is being declared */
#define WM_PTX_FOR_EACH_INSTR(instr, body)                                                         \
    for (uint32_t instr##_block = 0; instr##_block < (body)->blocks.count; instr##_block++)        \
        for (uint32_t instr##_index = 0;                                                           \
             instr##_index < (body)->blocks.items[instr##_block].count; instr##_index++)           \
            for (wm_ptx_instr *instr = &(body)->blocks.items[instr##_block].instrs[instr##_index]; \
                 instr; instr = NULL)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline uint32_t wm_ptx_register_bits(const wm_ptx_body *body, const wm_ptx_operand *reg)
{
    return wm_ptx_type_bits(body->registers.items[reg->index].type);
}

/* The blocks, numbered so that those which one dominates follow it without a gap. */
typedef struct {
    uint32_t first, count;
} wm_ptx_subtree;

static inline bool wm_ptx_dominates(const wm_ptx_subtree *tree, uint32_t block, uint32_t other)
{
    return tree[other].first - tree[block].first < tree[block].count;
}

/* `tree` and the scratch `next_free` have an item for each block. */
void wm_ptx_number_subtrees(const wm_ptx_body *body, wm_ptx_subtree *tree, uint32_t *next_free);

/* Leaves the variables' offsets and the spaces' sizes to wm_ptx_assemble. */
wm_ptx_body *wm_ptx_body_make(const wm_ptx_module *module, const wm_ptx_function *entry,
                              wm_error *err);
void wm_ptx_body_free(wm_ptx_body *body);

/* Works out each register's definition and use count again, after instructions have changed. */
wm_status wm_ptx_body_find_definitions(wm_ptx_body *body, wm_error *err);
/* Tells registers apart again, and then does the same. No two instructions may share operands. */
wm_status wm_ptx_body_split_registers(wm_ptx_body *body, wm_error *err);

#endif
