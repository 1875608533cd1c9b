/* What a value is, told by where it goes. Copies and sums link registers; marks spread along those
 * links, each at most once to a register. */
#include <stdlib.h>

#include "gen/ptx/signature/reads.h"

enum {
    /* These go from a source to what is made of it. */
    MAY_POINT = 1, /* it holds 64 bits that came from memory or a parameter */
    POINTS = 2,
    /* These go back to the sources. */
    IS_BASE = 4, /* of an address */
    IS_TEXTURE = 8,
    IS_SCALED = 16, /* multiplied or the like, which a pointer is not */
    IS_REAL = 32,
    IS_BFLOAT = 64
};

typedef struct {
    uint32_t from, to;
    uint32_t addend; /* the other register of a sum, or WM_NONE */
    bool is_copy;
    uint32_t next_from, next_to; /* the next link, from 1, with the same end */
} edge;

typedef struct {
    uint32_t first_from, first_to; /* links, from 1 */
    uint8_t marks;
    bool is_read; /* from a parameter */
} node;

typedef WM_VECTOR(uint32_t) numbers;

typedef struct {
    node *nodes; /* by register */
    size_t node_count;
    WM_VECTOR(edge) links;
    numbers undecided; /* links of sums whose sides might both be the pointer */
    bool failed;
} graph;

static uint32_t register_of(const wm_ptx_operand *operand)
{
    return operand->kind == WM_PTX_REGISTER ? operand->index : WM_NONE;
}

static bool has(const graph *g, uint32_t reg, uint32_t mark)
{
    return reg != WM_NONE && (g->nodes[reg].marks & mark);
}

static void seed(graph *g, const wm_ptx_operand *operand, uint8_t marks)
{
    for (uint32_t i = 0; i < wm_ptx_part_count(operand); i++)
        if (wm_ptx_part(operand, i)->kind == WM_PTX_REGISTER)
            g->nodes[wm_ptx_part(operand, i)->index].marks |= marks;
}

static void add_link(graph *g, const wm_ptx_operand *to, const wm_ptx_operand *from, edge made)
{
    if (from->kind == WM_PTX_VARIABLE)
        seed(g, to, POINTS);
    for (uint32_t i = 0; to->kind == WM_PTX_REGISTER && i < wm_ptx_part_count(from); i++) {
        made.from = register_of(wm_ptx_part(from, i));
        made.to = to->index;
        if (made.from == WM_NONE)
            continue;
        made.next_from = g->nodes[made.from].first_from;
        made.next_to = g->nodes[made.to].first_to;
        if (WM_PUSH(g->links, made))
            g->nodes[made.from].first_from = g->nodes[made.to].first_to = (uint32_t)g->links.count;
        else
            g->failed = true;
    }
}

static void add_links(graph *g, const wm_ptx_instr *instr)
{
    const wm_ptx_operand *operands = instr->operands;
    const uint32_t count = instr->operand_count;
    if ((wm_ptx_is(instr, "mov") && count == 2) || (wm_ptx_is(instr, "selp") && count == 4)) {
        for (uint32_t i = 1; i < WM_MIN(count, 3); i++)
            add_link(g, operands, &operands[i], (edge){.addend = WM_NONE, .is_copy = true});
        return;
    }
    if (wm_ptx_type_is_float(instr->types[0]) || count < 3)
        return;
    if (wm_ptx_is(instr, "add") || wm_ptx_is(instr, "or")) {
        /* The first side is linked last, and so looked at first. */
        add_link(g, operands, &operands[2], (edge){.addend = register_of(&operands[1])});
        add_link(g, operands, &operands[1], (edge){.addend = register_of(&operands[2])});
    } else if (wm_ptx_is(instr, "sub") || wm_ptx_is(instr, "and")) {
        add_link(g, operands, &operands[1], (edge){.addend = WM_NONE});
    } else if (wm_ptx_is(instr, "mad")) {
        add_link(g, operands, &operands[count - 1], (edge){.addend = WM_NONE});
    }
}

static void seed_address(graph *g, const wm_ptx_instr *instr, const wm_ptx_operand *address)
{
    const bool may_be_global =
        instr->spaces[0] <= WM_PTX_GLOBAL || instr->spaces[1] == WM_PTX_GLOBAL;
    if (wm_ptx_is_any(instr, "tex tld4 txq"))
        seed(g, address->items, IS_TEXTURE);
    else if (may_be_global && !wm_ptx_is_any(instr, "suld sust sured suq"))
        seed(g, address->items, IS_BASE);
}

static void survey(graph *g, const wm_ptx_instr *instr)
{
    const bool converts = wm_ptx_is(instr, "cvt") || wm_ptx_is(instr, "set");
    const wm_ptx_type source = instr->types[converts];
    const bool is_cvta = wm_ptx_is(instr, "cvta");
    if (!instr->operand_count)
        return;
    add_links(g, instr);
    if (instr->has_result && is_cvta)
        seed(g, instr->operands, POINTS);
    if (instr->has_result && wm_ptx_is(instr, "ld") && instr->spaces[0] != WM_PTX_PARAM &&
        wm_ptx_type_bits(source) == 64)
        seed(g, instr->operands, MAY_POINT);
    for (uint32_t i = instr->has_result; i < instr->operand_count; i++) {
        const wm_ptx_operand *operand = &instr->operands[i];
        if (operand->kind == WM_PTX_ADDRESS)
            seed_address(g, instr, operand);
        else if (is_cvta && instr->spaces[0] == WM_PTX_GLOBAL)
            seed(g, operand, IS_BASE);
        else if (wm_ptx_type_is_float(source))
            seed(g, operand,
                 source == WM_PTX_BF16 || source == WM_PTX_BF16X2 ? IS_REAL | IS_BFLOAT : IS_REAL);
        else if (wm_ptx_is_any(instr, "mul div rem shl shr") || (wm_ptx_is(instr, "mad") && i < 3))
            seed(g, operand, IS_SCALED);
    }
}

static void visit(graph *g, numbers *stack, uint32_t reg, uint8_t mark)
{
    if (has(g, reg, mark))
        return;
    g->nodes[reg].marks |= mark;
    g->failed |= !WM_PUSH(*stack, reg);
}

static void spread(graph *g, numbers *stack, uint8_t mark);

static void spread_from(graph *g, uint32_t reg, uint8_t mark)
{
    numbers stack = {0};
    visit(g, &stack, reg, mark);
    spread(g, &stack, mark);
}

/* Of a sum, only one side is the pointer. */
static bool leads_to_base(graph *g, uint32_t position)
{
    const edge *l = &g->links.items[position - 1];
    if (has(g, l->from, POINTS) || has(g, l->addend, POINTS) || !has(g, l->from, MAY_POINT))
        return has(g, l->from, POINTS);
    if (!has(g, l->addend, MAY_POINT))
        return true;
    g->failed |= !WM_PUSH(g->undecided, position);
    return false;
}

/* From the registers on `stack`, which it frees. */
static void spread(graph *g, numbers *stack, uint8_t mark)
{
    while (stack->count) {
        const uint32_t reg = stack->items[--stack->count];
        const bool forward = mark <= POINTS;
        if (mark == IS_BASE && g->nodes[reg].is_read)
            spread_from(g, reg, POINTS);
        for (uint32_t at = forward ? g->nodes[reg].first_from : g->nodes[reg].first_to; at;) {
            const edge *l = &g->links.items[at - 1];
            if (forward || l->is_copy || (mark == IS_BASE && leads_to_base(g, at)))
                visit(g, stack, forward ? l->to : l->from, mark);
            at = forward ? l->next_from : l->next_to;
        }
    }
    free(stack->items);
}

static void spread_seeds(graph *g, uint8_t mark)
{
    numbers stack = {0};
    for (uint32_t reg = 0; reg < g->node_count; reg++)
        if (has(g, reg, mark))
            g->failed |= !WM_PUSH(stack, reg);
    spread(g, &stack, mark);
}

/* Other uses may have told by now. If not, compilers put the pointer first. */
static void decide_sums(graph *g)
{
    for (size_t i = 0; i < g->undecided.count; i++) {
        const edge *l = &g->links.items[g->undecided.items[i] - 1];
        const bool other_is_likelier =
            has(g, l->addend, POINTS | IS_BASE) ||
            (has(g, l->from, IS_SCALED) && !has(g, l->addend, IS_SCALED));
        if (has(g, l->from, POINTS) || !other_is_likelier)
            spread_from(g, l->from, IS_BASE);
    }
}

static bool is_word(const wm_ptx_read *read)
{
    return read->field.bytes == 8 && read->field.offset % 8 == 0 &&
           read->field.role != WM_PTX_ROLE_REAL;
}

static void seed_read(graph *g, const wm_ptx_read *read)
{
    node *loaded = &g->nodes[read->reg];
    if (read->field.role == WM_PTX_ROLE_POINTER) {
        loaded->marks |= POINTS;
    } else if (is_word(read) && !read->is_declared) {
        loaded->marks |= MAY_POINT;
        loaded->is_read = true;
    }
}

static void give_role(const graph *g, wm_ptx_read *read)
{
    wm_ptx_field *field = &read->field;
    const uint8_t marks = g->nodes[read->reg].marks;
    if (is_word(read) && (marks & IS_TEXTURE)) {
        field->role = WM_PTX_ROLE_TEXTURE;
    } else if (read->is_declared || field->role == WM_PTX_ROLE_REAL) {
        return;
    } else if (is_word(read) && (marks & IS_BASE)) {
        field->role = WM_PTX_ROLE_POINTER;
    } else if ((marks & IS_REAL) && !(marks & IS_SCALED) && field->bytes > 1) {
        const wm_ptx_type narrow = marks & IS_BFLOAT ? WM_PTX_BF16 : WM_PTX_F16;
        field->role = WM_PTX_ROLE_REAL;
        field->type = field->bytes == 8 ? WM_PTX_F64 : field->bytes == 4 ? WM_PTX_F32 : narrow;
    }
}

bool wm_ptx_find_roles(const wm_ptx_body *body, wm_ptx_reads *reads)
{
    graph g = {.nodes = calloc(body->registers.count + 1, sizeof *g.nodes),
               .node_count = body->registers.count};
    if (!g.nodes)
        return false;
    WM_PTX_FOR_EACH_INSTR (instr, body)
        survey(&g, instr);
    for (size_t i = 0; i < reads->count; i++)
        seed_read(&g, &reads->items[i]);
    for (uint32_t mark = MAY_POINT; mark <= IS_BFLOAT; mark *= 2)
        spread_seeds(&g, (uint8_t)mark);
    decide_sums(&g);
    for (size_t i = 0; i < reads->count; i++)
        give_role(&g, &reads->items[i]);
    free(g.nodes);
    free(g.links.items);
    free(g.undecided.items);
    return !g.failed;
}
