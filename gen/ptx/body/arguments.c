/* Turns the variables that calls pass into registers, as the calling convention has them. One whose
 * address is really needed goes to local memory, as it does on the GPU. */
#include <inttypes.h>
#include <stdlib.h>

#include "gen/ptx/body/cells.h"

typedef struct {
    wm_ptx_draft *draft;
    wm_ptx_operand *origins; /* by register: the passed variable and offset that it points to */
    bool *needs_address;     /* by variable */
    wm_ptx_cells cells;
} promoter;

typedef void instr_step(promoter *p, wm_ptx_instr *instr);

static void visit_block(promoter *p, const wm_ptx_block *block, instr_step *step)
{
    for (uint32_t i = 0; i < block->count && p->draft->status == WM_OK; i++) {
        p->draft->line = block->instrs[i].line;
        p->draft->location = block->instrs[i].location;
        step(p, &block->instrs[i]);
    }
}

static void visit_body(promoter *p, instr_step *step)
{
    for (size_t i = 0; i < p->draft->body->blocks.count; i++)
        visit_block(p, &p->draft->body->blocks.items[i], step);
}

static wm_ptx_operand origin_of(const promoter *p, const wm_ptx_operand *operand)
{
    if (operand->kind == WM_PTX_REGISTER)
        return p->origins[operand->index];
    return wm_ptx_draft_is_passed(p->draft, operand) ? *operand : (wm_ptx_operand){0};
}

static wm_ptx_operand *address_of(const wm_ptx_instr *instr)
{
    const bool may_be_passed = instr->spaces[0] == WM_PTX_PARAM || instr->spaces[0] == WM_PTX_LOCAL;
    return may_be_passed ? wm_ptx_draft_address(instr) : NULL;
}

/* The address of an access that names a passed variable; else NULL. */
static const wm_ptx_operand *passed_address(const promoter *p, const wm_ptx_instr *instr)
{
    const wm_ptx_operand *address = address_of(instr);
    return address && wm_ptx_draft_is_passed(p->draft, address->items) ? address : NULL;
}

/* Whether it is a `mov` or the `add` of a constant, and its register's only definition. */
static bool may_make_address(const promoter *p, const wm_ptx_instr *instr)
{
    const wm_ptx_operand *operands = instr->operands;
    const bool moves = instr->operand_count == 2 && wm_ptx_is(instr, "mov");
    const bool adds =
        instr->operand_count == 3 && wm_ptx_is(instr, "add") && operands[2].kind == WM_PTX_INTEGER;
    return (moves || adds) && operands->kind == WM_PTX_REGISTER &&
           p->draft->body->registers.items[operands->index].definition == instr;
}

/* mov %rd, param; ld.param [%rd+8] becomes ld.param [param+8]. */
static void fold_address(promoter *p, wm_ptx_instr *instr)
{
    wm_ptx_operand *address = address_of(instr);
    if (may_make_address(p, instr)) {
        wm_ptx_operand *origin = &p->origins[instr->operands[0].index];
        *origin = origin_of(p, &instr->operands[1]);
        origin->bits += instr->operand_count == 3 ? instr->operands[2].bits : 0;
    } else if (address && address->items->kind == WM_PTX_REGISTER) {
        const wm_ptx_operand origin = origin_of(p, address->items);
        if (origin.kind == WM_PTX_NOTHING)
            return;
        p->draft->body->registers.items[address->items->index].use_count--;
        *address->items = (wm_ptx_operand){.kind = WM_PTX_VARIABLE, .index = origin.index};
        address->bits += origin.bits;
    }
}

static bool makes_unused_address(const promoter *p, const wm_ptx_instr *instr)
{
    if (!instr->has_result || instr->operand_count == 0 || instr->operands->kind != WM_PTX_REGISTER)
        return false;
    const uint32_t reg = instr->operands->index;
    return p->origins[reg].kind != WM_PTX_NOTHING &&
           p->draft->body->registers.items[reg].use_count == 0;
}

static void release_unused_addresses(promoter *p)
{
    wm_ptx_body *body = p->draft->body;
    for (size_t i = body->blocks.count; i-- > 0;)
        for (uint32_t j = body->blocks.items[i].count; j-- > 0;) {
            const wm_ptx_instr *instr = &body->blocks.items[i].instrs[j];
            if (makes_unused_address(p, instr) && instr->operands[1].kind == WM_PTX_REGISTER)
                body->registers.items[instr->operands[1].index].use_count--;
        }
}

static void need_address(void *context, wm_ptx_operand *variable)
{
    const promoter *p = context;
    p->needs_address[variable->index] = true;
}

static bool fits_in_cells(promoter *p, const wm_ptx_instr *access, const wm_ptx_operand *address)
{
    const wm_ptx_variable *variable = wm_ptx_draft_declaration(p->draft, address->items->index);
    const uint32_t bits = wm_ptx_type_bits(access->types[0]), bytes = access->vector * bits / 8;
    const bool is_inside =
        address->bits <= variable->bytes && bytes <= variable->bytes - address->bits;
    if (!is_inside && access->spaces[0] == WM_PTX_PARAM)
        wm_ptx_draft_fail(p->draft, WM_ERR_INPUT,
                          "%.60s at offset %" PRId64 " is outside the %" PRIu64
                          " bytes that the call passes in %.100s",
                          access->mnemonic, (int64_t)address->bits, variable->bytes,
                          variable->name);
    return is_inside && bits <= 64;
}

static void find_needed_addresses(promoter *p, wm_ptx_instr *instr)
{
    const wm_ptx_operand *address = passed_address(p, instr);
    if (address && fits_in_cells(p, instr, address))
        wm_ptx_visit_variables(&instr->operands[address == instr->operands], 1, need_address, p);
    else if (!makes_unused_address(p, instr))
        wm_ptx_visit_variables(instr->operands, instr->operand_count, need_address, p);
}

static bool stores_to_cells(const promoter *p, const wm_ptx_instr *instr)
{
    const wm_ptx_operand *address = passed_address(p, instr);
    return address && address == instr->operands && !p->needs_address[address->items->index];
}

static void cut(promoter *p, wm_ptx_instr *instr)
{
    if (stores_to_cells(p, instr))
        wm_ptx_cells_cut(&p->cells, instr);
}

static void cover(promoter *p, wm_ptx_instr *instr)
{
    if (stores_to_cells(p, instr))
        wm_ptx_cells_cover(&p->cells, instr);
}

static void rewrite(promoter *p, wm_ptx_instr *instr)
{
    const wm_ptx_operand *address = passed_address(p, instr);
    if (address && !p->needs_address[address->items->index]) {
        p->draft->instr_count--;
        wm_ptx_cells_replace(&p->cells, instr);
        return;
    }
    if (address && instr->spaces[0] == WM_PTX_PARAM) {
        wm_ptx_draft_make_local(p->draft, instr);
        instr->flags |= WM_PTX_FREE;
    }
    if (!makes_unused_address(p, instr))
        wm_ptx_draft_check(p->draft, WM_PUSH(p->draft->pending, *instr));
}

static void rewrite_block(promoter *p, wm_ptx_block *block)
{
    bool changes = false;
    for (uint32_t i = 0; i < block->count && !changes; i++)
        changes =
            passed_address(p, &block->instrs[i]) || makes_unused_address(p, &block->instrs[i]);
    if (changes) {
        visit_block(p, block, rewrite);
        wm_ptx_draft_flush(p->draft, block);
    }
}

void wm_ptx_pass_in_registers(wm_ptx_draft *draft)
{
    wm_ptx_body *body = draft->body;
    promoter p = {
        .draft = draft,
        .origins = wm_arena_alloc(&draft->scratch, body->registers.count, sizeof *p.origins),
        .needs_address = wm_arena_alloc(&draft->scratch, draft->variables.count, sizeof(bool)),
        .cells = {.draft = draft}};
    if (!wm_ptx_draft_check(draft, p.origins && p.needs_address))
        return;
    visit_body(&p, fold_address);
    release_unused_addresses(&p);
    visit_body(&p, find_needed_addresses);
    visit_body(&p, cut);
    wm_ptx_cells_sort(&p.cells);
    visit_body(&p, cover);
    for (size_t i = 0; i < body->blocks.count; i++)
        rewrite_block(&p, &body->blocks.items[i]);
    free(p.cells.list.items);
}
