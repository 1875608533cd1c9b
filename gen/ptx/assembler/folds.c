/* Finds the instructions that ptxas leaves none of its own for: it has the value already, or it
 * makes one instruction of two. They still run here, so this only changes what is counted. */
#include <stdlib.h>

#include "gen/ptx/assembler/passes.h"

typedef struct {
    uint32_t block;
    uint32_t uses;              /* by instructions that remain */
    bool is_value, is_unsummed; /* it is used otherwise than as an address; and than in a sum */
    bool is_full;               /* its instruction has taken in another */
} register_facts;

typedef struct {
    wm_ptx_body *body;
    wm_ptx_numbering numbering;
    wm_ptx_memo holders; /* for a value, or for a term with any offset: a register plus one */
    register_facts *facts;
} folder;

static bool has_one_result(const wm_ptx_body *body, const wm_ptx_instr *instr)
{
    return instr->has_result && (wm_ptx_only_computes(instr) || wm_ptx_reads_parameter(instr)) &&
           wm_ptx_is_settled(body, instr->operands);
}

static bool is_address_in(const wm_ptx_instr *instr, const wm_ptx_operand *reg)
{
    for (uint32_t i = 0; i < instr->operand_count; i++)
        if (instr->operands[i].kind == WM_PTX_ADDRESS && instr->operands[i].items == reg)
            return true;
    return false;
}

static void find_kinds_of_use(folder *f)
{
    WM_PTX_FOR_EACH_INSTR (instr, f->body)
        WM_PTX_FOR_EACH_READ (reg, instr) {
            f->facts[reg->index].is_value |= !is_address_in(instr, reg);
            f->facts[reg->index].is_unsummed |= !wm_ptx_is(instr, "add");
        }
}

/* Whether a register from an earlier instruction can stand in for `reg`. */
static bool is_held(folder *f, uint32_t reg, wm_ptx_memo_key key, bool may_stand_in)
{
    uint32_t *holder = wm_ptx_memo_at(&f->holders, key);
    const wm_ptx_numbering *n = &f->numbering;
    if (!*holder || !wm_ptx_dominates(n->tree, f->facts[*holder - 1].block, n->block)) {
        *holder = reg + 1;
        return false;
    }
    f->facts[*holder - 1].uses += may_stand_in;
    return may_stand_in;
}

/* Constants are operands, and so is the constant part of an address. */
static bool is_redundant(folder *f, const wm_ptx_instr *instr)
{
    const uint32_t reg = instr->operands[0].index;
    const wm_ptx_operand address = {.kind = WM_PTX_ADDRESS, .items = instr->operands};
    const wm_ptx_sum value = wm_ptx_number_address(&f->numbering, &address);
    f->facts[reg].block = f->numbering.block;
    if (value.term == WM_PTX_ZERO_TERM)
        return true;
    return is_held(f, reg, (wm_ptx_memo_key){{value.term}}, !f->facts[reg].is_value) ||
           is_held(f, reg, (wm_ptx_memo_key){{value.term, value.offset, 1}}, true);
}

static void fold_redundant(folder *f)
{
    wm_ptx_numbering *n = &f->numbering;
    for (n->block = 0; n->block < f->body->blocks.count; n->block++) {
        const wm_ptx_block *block = &f->body->blocks.items[n->block];
        if (block->loop == n->block)
            n->latest_loop = n->block;
        for (uint32_t i = 0; i < block->count; i++) {
            wm_ptx_instr *instr = &block->instrs[i];
            wm_ptx_number_results(n, instr);
            if (has_one_result(f->body, instr) && !n->failed && is_redundant(f, instr))
                instr->flags |= WM_PTX_FOLDED;
        }
    }
}

/* A settled register's uses all come after its definition. */
static void fold_unused(folder *f)
{
    for (size_t number = f->body->blocks.count; number-- > 0;) {
        const wm_ptx_block *block = &f->body->blocks.items[number];
        if (block->condition.kind == WM_PTX_REGISTER)
            f->facts[block->condition.index].uses++;
        for (uint32_t i = block->count; i-- > 0;) {
            wm_ptx_instr *instr = &block->instrs[i];
            if (has_one_result(f->body, instr) && !f->facts[instr->operands[0].index].uses)
                instr->flags |= WM_PTX_FOLDED;
            if (!(instr->flags & (WM_PTX_FOLDED | WM_PTX_UNUSED)))
                WM_PTX_FOR_EACH_READ (reg, instr)
                    f->facts[reg->index].uses++;
        }
    }
}

static bool has_number(const wm_ptx_body *body, const wm_ptx_instr *instr)
{
    uint64_t value = 0;
    return instr->operand_count == 3 && wm_ptx_is_literal(body, &instr->operands[2], &value);
}

/* LEA and IMAD.WIDE cost no more than the sum alone, so each sum gets its own. */
static bool scales_index(const wm_ptx_body *body, const wm_ptx_instr *instr)
{
    return wm_ptx_is(instr, "shl") ? has_number(body, instr)
                                   : wm_ptx_is(instr, "mul") && wm_ptx_has(instr, "wide");
}

static bool is_logic(const wm_ptx_instr *instr)
{
    return wm_ptx_is_any(instr, "and or xor not");
}

/* The pairs that make an FFMA, IMAD, LEA, IADD3, VIADDMNMX or LOP3. */
static bool fuses(const wm_ptx_body *body, const wm_ptx_instr *first, const wm_ptx_instr *second)
{
    const bool sums = wm_ptx_is_any(second, "add sub");
    const bool is_narrow = wm_ptx_type_bits(second->types[0]) == 32;
    const bool two_numbers = has_number(body, first) && has_number(body, second);
    if (wm_ptx_type_is_float(first->types[0]) || wm_ptx_type_is_float(second->types[0]))
        return sums && wm_ptx_is(first, "mul") && first->types[0] == second->types[0] &&
               !wm_ptx_has(first, "rn") && !wm_ptx_has(second, "rn");
    if (wm_ptx_is(second, "or") && wm_ptx_is(first, "shl")) /* which fills the bits that it frees */
        return is_narrow && has_number(body, first) && !two_numbers;
    if (sums && wm_ptx_is_any(first, "add sub neg"))
        return true;
    if (sums && wm_ptx_is(first, "cvt"))
        return wm_ptx_is_long_integer(first->types[1]) && !is_narrow;
    if (sums && wm_ptx_is(first, "shr"))
        return is_narrow && has_number(body, first);
    if (sums)
        return !two_numbers &&
               (scales_index(body, first) || (wm_ptx_is(first, "mul") && is_narrow));
    if (wm_ptx_is_any(second, "min max"))
        return is_narrow && wm_ptx_is(first, "add");
    return is_logic(first) && !two_numbers &&
           (is_logic(second) ||
            (wm_ptx_is(second, "setp") && wm_ptx_among(second->modifiers[0], "eq ne")));
}

static void fuse(folder *f, const wm_ptx_block *block, wm_ptx_instr *second)
{
    for (uint32_t i = 1; i < WM_MIN(second->operand_count, 3); i++) {
        const wm_ptx_operand *source = &second->operands[i];
        if (!wm_ptx_is_settled(f->body, source))
            continue;
        wm_ptx_instr *first = (wm_ptx_instr *)f->body->registers.items[source->index].definition;
        const register_facts *facts = &f->facts[source->index];
        const bool is_spare = (facts->uses == 1 && wm_ptx_is_in_block(block, first) &&
                               !(first->flags & WM_PTX_FOLDED)) ||
                              (!facts->is_unsummed && scales_index(f->body, first));
        if (!is_spare || facts->is_full || !has_one_result(f->body, first) ||
            !fuses(f->body, first, second))
            continue;
        first->flags |= WM_PTX_FOLDED;
        if (wm_ptx_is(first, "mul"))
            second->flags |= WM_PTX_MULTIPLIES;
        f->facts[second->operands[0].index].is_full = true;
        return;
    }
}

static void fuse_pairs(folder *f)
{
    WM_PTX_FOR_EACH_INSTR (instr, f->body)
        if (wm_ptx_only_computes(instr) && instr->operands[0].kind == WM_PTX_REGISTER &&
            instr->modifier_count && !(instr->flags & (WM_PTX_FOLDED | WM_PTX_FREE)))
            fuse(f, &f->body->blocks.items[instr_block], instr);
}

bool wm_ptx_fold(wm_ptx_body *body)
{
    wm_ptx_subtree *tree = calloc(body->blocks.count + 1, sizeof *tree);
    uint32_t *scratch = calloc(body->blocks.count + 1, sizeof *scratch);
    folder f = {.body = body,
                .numbering = {.body = body, .tree = tree},
                .facts = calloc(body->registers.count + 1, sizeof *f.facts)};
    bool kept = tree && scratch && f.facts && wm_ptx_numbering_start(&f.numbering);
    if (kept) {
        wm_ptx_number_subtrees(body, tree, scratch);
        find_kinds_of_use(&f);
        fold_redundant(&f);
        fold_unused(&f);
        fuse_pairs(&f);
    }
    kept &= wm_ptx_numbering_free(&f.numbering);
    kept &= wm_ptx_memo_free(&f.holders);
    free(f.facts);
    free(scratch);
    free(tree);
    return kept;
}
