/* Works out expressions without running the kernel: constants, and formulas for arrays' contents.
 */
#include <inttypes.h>

#include "gen/pattern/lower/setup.h"
#include "gen/random.h"

struct wm_known_constant {
    uint64_t value;
    bool is_known;
};

struct wm_formula {
    const wm_node *root; /* with each constant part folded to a literal */
    wm_random *random;   /* NULL unless it needs one */
};

/* A constant has a setup. A formula has the other two, and cannot fail. */
typedef struct {
    wm_setup *setup;
    const wm_random *random;
    uint64_t element;
} inputs;

static uint64_t evaluate(const inputs *in, const wm_node *node);

static uint64_t launch_value(wm_setup *s, const wm_node *node)
{
    switch (node->kind) {
    case WM_NODE_PARAM:
        return (uint64_t)s->params[node->symbol->number];
    case WM_NODE_BLOCK_DIM:
        return wm_dim3_along(s->block, node->number);
    case WM_NODE_GRID_DIM:
        return wm_dim3_along(s->grid, node->number);
    case WM_NODE_SIZEOF:
        return wm_layout_of(s, node->measured).size.bytes;
    default:
        if (!s->constants)
            s->constants = wm_scratch(s, s->pattern->variable_count, sizeof *s->constants);
        struct wm_known_constant *known = &s->constants[node->symbol->number];
        if (!known->is_known)
            *known = (struct wm_known_constant){wm_constant_value(s, node->symbol->value), true};
        return known->value;
    }
}

static bool overflows(wm_opcode op, int64_t a, int64_t b)
{
    int64_t result = 0;
    switch (op) {
    case WM_IR_ADD:
        return __builtin_add_overflow(a, b, &result);
    case WM_IR_SUB:
        return __builtin_sub_overflow(a, b, &result);
    case WM_IR_MUL:
        return __builtin_mul_overflow(a, b, &result);
    case WM_IR_SHL:
        return b < 0 || b > 63 || __builtin_mul_overflow(a, UINT64_C(1) << b, &result);
    default:
        return false;
    }
}

static void check_divisor(wm_setup *s, const wm_node *node)
{
    if (wm_divides_integers(node) && wm_constant_value(s, node->in[1]) == 0)
        WM_REFUSE_VALUE(s, node->in[1], "division by zero\nThis must not be 0.");
}

static uint64_t operation(const inputs *in, const wm_node *node)
{
    const wm_type type = node->in[0]->type->held_as;
    const uint64_t a = evaluate(in, node->in[0]);
    const uint64_t b = node->in[1] ? evaluate(in, node->in[1]) : 0;
    if (in->setup && node->in[1] && b == 0)
        check_divisor(in->setup, node);
    if (in->setup && type == WM_S64 && overflows(node->opcode, (int64_t)a, (int64_t)b))
        WM_REFUSE_VALUE(in->setup, node,
                        "the result does not fit in 64 bits\nUse smaller numbers.");
    return node->is_reversed ? wm_evaluate(node->opcode, type, type, b, a, 0)
                             : wm_evaluate(node->opcode, type, type, a, b, 0);
}

static uint64_t unextended(const inputs *in, const wm_node *node)
{
    const wm_node *first = node->in[0];
    switch (node->kind) {
    case WM_NODE_LITERAL:
        return node->bits;
    case WM_NODE_ELEMENT:
        return in->element;
    case WM_NODE_RANDOM:
        return wm_random_at(in->random, node->in[1]->bits, in->element, first->bits);
    case WM_NODE_CONVERT:
        if (node->type->kind == WM_TYPE_BOOL)
            return wm_evaluate(WM_IR_NE, first->type->held_as, WM_U64, evaluate(in, first), 0, 0);
        return wm_evaluate(WM_IR_CONVERT, node->type->held_as, first->type->held_as,
                           evaluate(in, first), 0, 0);
    case WM_NODE_OPERATION:
        return operation(in, node);
    case WM_NODE_FIRST_BIT: {
        const uint64_t bits = evaluate(in, first);
        return bits ? wm_lowest_bit(bits) + 1 : 0;
    }
    case WM_NODE_AND:
        return evaluate(in, first) && evaluate(in, node->in[1]);
    case WM_NODE_OR:
        return evaluate(in, first) || evaluate(in, node->in[1]);
    case WM_NODE_CONDITIONAL:
        return evaluate(in, node->in[evaluate(in, first) ? 1 : 2]);
    default:
        return in->setup ? launch_value(in->setup, node) : 0;
    }
}

static uint64_t evaluate(const inputs *in, const wm_node *node)
{
    return wm_extend(node->type->held_as, unextended(in, node));
}

uint64_t wm_constant_value(wm_setup *s, const wm_node *node)
{
    return evaluate(&(inputs){.setup = s}, node);
}

uint64_t wm_constant_within(wm_setup *s, const wm_node *node, uint64_t least, uint64_t most,
                            const char *what)
{
    const int64_t value = (int64_t)wm_constant_value(s, node);
    const bool too_small = value < (int64_t)least;
    if (too_small || (uint64_t)value > most)
        WM_REFUSE_VALUE(s, node, "%s is %" PRId64 "\nIt must be at %s %" PRIu64 ".", what, value,
                        too_small ? "least" : "most", too_small ? least : most);
    return (uint64_t)value;
}

static const wm_node *fold(wm_setup *s, const wm_node *node, wm_formula *formula, wm_arena *arena)
{
    const bool is_constant = !(node->traits & WM_USES_ELEMENT);
    if (node->kind == WM_NODE_CONDITIONAL && !(node->in[0]->traits & WM_USES_ELEMENT))
        return fold(s, node->in[wm_constant_value(s, node->in[0]) ? 1 : 2], formula, arena);
    wm_node *copy = wm_need(&s->reporter, wm_arena_copy(arena, node, 1, sizeof *node));
    if (is_constant) {
        *copy = (wm_node){WM_NODE_LITERAL, .type = node->type, .bits = wm_constant_value(s, node)};
        return copy;
    }
    check_divisor(s, node);
    if (node->kind == WM_NODE_RANDOM) {
        wm_constant_within(s, node->in[0], 1, INT64_MAX, "the modulus of rand");
        if (!formula->random) {
            formula->random = wm_need(&s->reporter, wm_arena_alloc(arena, 1, sizeof(wm_random)));
            wm_random_init(formula->random);
        }
    }
    for (size_t i = 0; i < WM_ARRAY_LEN(node->in) && node->in[i]; i++)
        copy->in[i] = fold(s, node->in[i], formula, arena);
    return copy;
}

const wm_formula *wm_formula_new(wm_setup *s, const wm_node *node, wm_arena *arena)
{
    wm_formula *formula = wm_need(&s->reporter, wm_arena_alloc(arena, 1, sizeof *formula));
    formula->root = fold(s, node, formula, arena);
    return formula;
}

uint64_t wm_formula_value(const wm_formula *formula, uint64_t element)
{
    /* Plain `rand` is the usual formula, and walking the tree would double its cost. */
    const wm_node *root = formula->root;
    const bool keeps_bits = root->kind == WM_NODE_CONVERT && root->type->kind != WM_TYPE_BOOL &&
                            !wm_type_is_float(root->type->held_as);
    const wm_node *draw = keeps_bits ? root->in[0] : root;
    if (draw->kind == WM_NODE_RANDOM)
        return wm_extend(root->type->held_as, wm_random_at(formula->random, draw->in[1]->bits,
                                                           element, draw->in[0]->bits));
    return evaluate(&(inputs){.random = formula->random, .element = element}, formula->root);
}
