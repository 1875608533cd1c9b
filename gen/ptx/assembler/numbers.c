/* What an instruction's operands add to its cost, or take from it. */
#include "gen/ptx/assembler/memo.h"
#include "gen/ptx/assembler/passes.h"

enum { A_NUMBER, A_DIVISOR };

typedef struct {
    const wm_ptx_body *body;
    wm_ptx_memo seen;
    uint32_t block;
} finder;

/* Registers keep such things for a block, or for a lap of the loop around it. */
static bool is_first(finder *f, uint64_t kind, uint64_t value)
{
    const uint32_t loop = f->body->blocks.items[f->block].loop;
    const wm_ptx_memo_key key = {{kind, value, loop == WM_NONE ? f->block : loop}};
    return (*wm_ptx_memo_at(&f->seen, key))++ == 0;
}

static const wm_ptx_operand *real_number(const wm_ptx_body *body, const wm_ptx_operand *operand)
{
    if (wm_ptx_is_settled(body, operand)) {
        const wm_ptx_instr *definition = body->registers.items[operand->index].definition;
        if (wm_ptx_is(definition, "mov") && definition->operand_count == 2)
            operand = &definition->operands[1];
    }
    return operand->kind == WM_PTX_SINGLE || operand->kind == WM_PTX_DOUBLE ? operand : NULL;
}

/* An instruction has room for 32 bits of one number: a float, or a double's upper half. The words
 * of any other are moved to registers first. */
static void count_moves(finder *f, wm_ptx_instr *instr)
{
    bool has_room = true;
    for (uint32_t i = 1; i < instr->operand_count; i++) {
        const wm_ptx_operand *number = real_number(f->body, &instr->operands[i]);
        if (!number || !number->bits)
            continue;
        const bool is_double = number->kind == WM_PTX_DOUBLE;
        if (has_room && !(is_double && (uint32_t)number->bits))
            has_room = false;
        else if (is_first(f, A_NUMBER, number->bits))
            instr->extra = (uint8_t)(instr->extra + 1 + is_double);
    }
}

static bool clears_register(const wm_ptx_instr *instr)
{
    return wm_ptx_is(instr, "mov") && instr->operand_count == 2 && !instr->operands[1].bits &&
           wm_ptx_type_bits(instr->types[0]) == 32 && !(instr->flags & WM_PTX_FOLDED) &&
           (instr->operands[1].kind == WM_PTX_INTEGER || instr->operands[1].kind == WM_PTX_SINGLE);
}

static void visit(finder *f, const wm_ptx_block *block, wm_ptx_instr *instr)
{
    if (!wm_ptx_only_computes(instr) || instr->flags & (WM_PTX_FOLDED | WM_PTX_FREE))
        return;
    /* CS2R clears two registers. */
    if (instr > block->instrs && clears_register(instr) && clears_register(instr - 1))
        instr->flags |= WM_PTX_FOLDED;
    /* A loop by itself keeps its numbers in registers. */
    if (!wm_ptx_is(instr, "mov") && block->taken != f->block && block->next != f->block)
        count_moves(f, instr);
    if (wm_ptx_is_any(instr, "div rem") && instr->operand_count == 3 &&
        wm_ptx_is_settled(f->body, &instr->operands[2]) &&
        !is_first(f, A_DIVISOR, instr->operands[2].index))
        instr->flags |= WM_PTX_HAS_RECIPROCAL;
}

bool wm_ptx_place_numbers(wm_ptx_body *body)
{
    finder f = {.body = body};
    WM_PTX_FOR_EACH_INSTR (instr, body) {
        f.block = instr_block;
        visit(&f, &body->blocks.items[instr_block], instr);
    }
    return wm_ptx_memo_free(&f.seen);
}
