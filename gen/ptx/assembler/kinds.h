/* What the assembler's passes ask about any instruction. */
#ifndef WM_GEN_PTX_ASSEMBLER_KINDS_H
#define WM_GEN_PTX_ASSEMBLER_KINDS_H

#include "gen/ptx/body.h"

/* An analysis that has not settled after this many sweeps over the body assumes the worst. */
enum { WM_PTX_MOST_SWEEPS = 32 };

/* It makes values from its operands' values, and does nothing else. */
bool wm_ptx_only_computes(const wm_ptx_instr *instr);
/* It can go if nothing needs its results. */
bool wm_ptx_is_removable(const wm_ptx_instr *instr);
/* It has a slow path, which is a subroutine. */
bool wm_ptx_hides_a_call(const wm_ptx_instr *instr);
bool wm_ptx_is_atomic(const wm_ptx_instr *instr);
/* A well-formed ld or st that is not volatile or ordered, and that makes a request. */
bool wm_ptx_is_plain_access(const wm_ptx_instr *instr);
bool wm_ptx_reads_parameter(const wm_ptx_instr *instr);

/* Sets of spaces, with a bit for each. A generic access may be in any, and so meets all others. */
enum { WM_PTX_ALL_SPACES = (1 << WM_PTX_SPACE_COUNT) - 1 };
uint32_t wm_ptx_spaces_read(const wm_ptx_instr *instr);
/* With all of them for a barrier, a fence, a call and anything unknown. */
uint32_t wm_ptx_spaces_written(const wm_ptx_instr *instr);

/* Of an ld or an st. */
static inline const wm_ptx_operand *wm_ptx_access_address(const wm_ptx_instr *instr)
{
    return &instr->operands[instr->has_result ? 1 : 0];
}

static inline const wm_ptx_operand *wm_ptx_access_data(const wm_ptx_instr *instr)
{
    return &instr->operands[instr->has_result ? 0 : 1];
}

/* Of 32 or 64 bits. */
static inline bool wm_ptx_is_long_integer(wm_ptx_type type)
{
    return type <= WM_PTX_S64 && (wm_ptx_type_bits(type) == 32 || wm_ptx_type_bits(type) == 64);
}

static inline bool wm_ptx_is_in_block(const wm_ptx_block *block, const wm_ptx_instr *instr)
{
    return (uintptr_t)instr - (uintptr_t)block->instrs < block->count * sizeof *instr;
}

/* A register that has one value wherever it is used. */
static inline bool wm_ptx_is_settled(const wm_ptx_body *body, const wm_ptx_operand *operand)
{
    return operand->kind == WM_PTX_REGISTER && body->registers.items[operand->index].definition;
}

/* An integer literal, or a register that is only ever set to one. */
bool wm_ptx_is_literal(const wm_ptx_body *body, const wm_ptx_operand *operand, uint64_t *value);

/* Whether a modifier of an ld or an st is its type or its vector length. */
bool wm_ptx_tells_size(const wm_ptx_instr *instr, const char *modifier);

#endif
