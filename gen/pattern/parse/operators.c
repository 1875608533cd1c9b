/* The types of C's operators. */
#include "gen/pattern/parse/nodes.h"

static const wm_operator operators[] = {
    {"*", 10, WM_ARITHMETIC, WM_IR_MUL, false}, {"/", 10, WM_ARITHMETIC, WM_IR_DIV, false},
    {"%", 10, WM_BITWISE, WM_IR_REM, false},    {"+", 9, WM_ARITHMETIC, WM_IR_ADD, false},
    {"-", 9, WM_ARITHMETIC, WM_IR_SUB, false},  {"<<", 8, WM_SHIFT, WM_IR_SHL, false},
    {">>", 8, WM_SHIFT, WM_IR_SHR, false},      {"<", 7, WM_COMPARISON, WM_IR_LT, false},
    {"<=", 7, WM_COMPARISON, WM_IR_LE, false},  {">", 7, WM_COMPARISON, WM_IR_LT, true},
    {">=", 7, WM_COMPARISON, WM_IR_LE, true},   {"==", 6, WM_COMPARISON, WM_IR_EQ, false},
    {"!=", 6, WM_COMPARISON, WM_IR_NE, false},  {"&", 5, WM_BITWISE, WM_IR_AND, false},
    {"^", 4, WM_BITWISE, WM_IR_XOR, false},     {"|", 3, WM_BITWISE, WM_IR_OR, false},
    {"&&", 2, WM_LOGICAL, WM_IR_AND, false},    {"||", 1, WM_LOGICAL, WM_IR_OR, false},
};

const wm_operator *wm_find_operator(wm_span text)
{
    for (size_t i = 0; i < WM_ARRAY_LEN(operators); i++)
        if (wm_span_is(text, operators[i].text))
            return &operators[i];
    return NULL;
}

static bool is_never_zero(const wm_node *node)
{
    if (node->kind == WM_NODE_CONVERT && wm_is_integer(node->in[0]->type) &&
        node->in[0]->type->bytes <= node->type->bytes)
        return is_never_zero(node->in[0]);
    return node->kind == WM_NODE_BLOCK_DIM || node->kind == WM_NODE_GRID_DIM ||
           (node->kind == WM_NODE_LITERAL && node->bits != 0);
}

wm_node *wm_operation(wm_parser *p, wm_position position, wm_opcode opcode, const wm_node *left,
                      const wm_node *right)
{
    const wm_ctype *type = wm_opcode_compares(opcode) ? wm_basic_type(WM_C_BOOL) : left->type;
    wm_node node = {WM_NODE_OPERATION, .type = type, .in = {left, right},
                    .opcode = (uint8_t)opcode};
    if (right && wm_divides_integers(&node) && !is_never_zero(right)) {
        node.traits = WM_CHECKS;
        if (right->traits & WM_USES_ELEMENT)
            WM_REFUSE(p, right->position,
                      "in a formula, an integer divisor cannot depend on the element\n"
                      "Divide as double, or do the division in the kernel.");
    }
    return wm_add_node(p, position, node);
}

static bool is_pointer(const wm_node *node)
{
    return node->type->kind == WM_TYPE_POINTER;
}

/* Gives two numbers their common type. */
static void balance(wm_parser *p, wm_node **left, wm_node **right)
{
    *left = wm_number(p, *left);
    *right = wm_number(p, *right);
    const wm_ctype *type = wm_common_type((*left)->type, (*right)->type);
    *left = wm_convert(p, *left, type);
    *right = wm_convert(p, *right, type);
}

/* A number goes with every member of a vector. */
static wm_node *spread(wm_parser *p, wm_node *node, const wm_ctype *vector)
{
    return wm_is_number(node->type) ? wm_conversion(p, wm_convert(p, node, vector->element), vector)
                                    : wm_convert(p, node, vector);
}

static wm_node *pointer_difference(wm_parser *p, wm_position position, wm_node *left,
                                   wm_node *right)
{
    const wm_ctype *offset = wm_basic_type(WM_C_LONG);
    const wm_node *bytes = wm_operation(p, position, WM_IR_SUB, wm_conversion(p, left, offset),
                                        wm_conversion(p, wm_convert(p, right, left->type), offset));
    wm_node *size = wm_size_of(p, position, left->type->element);
    return wm_operation(p, position, WM_IR_DIV, bytes, wm_convert(p, size, offset));
}

static wm_node *arithmetic(wm_parser *p, wm_position position, wm_opcode opcode, wm_node *left,
                           wm_node *right)
{
    if (opcode == WM_IR_SUB && is_pointer(left) && is_pointer(right))
        return pointer_difference(p, position, left, right);
    if ((opcode == WM_IR_ADD || opcode == WM_IR_SUB) && is_pointer(left))
        return wm_pointer_add(p, position, left, right, opcode == WM_IR_SUB);
    if (opcode == WM_IR_ADD && is_pointer(right))
        return wm_pointer_add(p, position, right, left, false);
    const wm_ctype *vector = left->type->kind == WM_TYPE_VECTOR ? left->type : right->type;
    if (vector->kind == WM_TYPE_VECTOR) {
        left = spread(p, left, vector);
        right = spread(p, right, vector);
    } else {
        balance(p, &left, &right);
    }
    return wm_operation(p, position, opcode, left, right);
}

wm_node *wm_binary(wm_parser *p, wm_position position, const wm_operator *op, wm_node *left,
                   wm_node *right)
{
    left = wm_value(p, left);
    right = wm_value(p, right);
    if (op->family == WM_ARITHMETIC)
        return arithmetic(p, position, op->opcode, left, right);
    if (op->family == WM_LOGICAL) {
        left = wm_condition(p, left);
        right = wm_condition(p, right);
        return wm_add_node(p, position,
                           (wm_node){op->opcode == WM_IR_AND ? WM_NODE_AND : WM_NODE_OR,
                                     .type = left->type, .in = {left, right}});
    }
    if (op->family != WM_COMPARISON) {
        left = wm_integer(p, left);
        right = wm_integer(p, right);
    }
    if (is_pointer(left) && is_pointer(right))
        right = wm_convert(p, right, left->type);
    else if (op->family != WM_SHIFT)
        balance(p, &left, &right);
    wm_node *node = wm_operation(p, position, op->opcode, left, right);
    node->is_reversed = op->is_reversed;
    return node;
}

wm_node *wm_conditional(wm_parser *p, wm_position position, wm_node *condition, wm_node *if_true,
                        wm_node *if_false)
{
    condition = wm_condition(p, condition);
    if_true = wm_value(p, if_true);
    if (wm_is_number(if_true->type))
        balance(p, &if_true, &if_false);
    else
        if_false = wm_convert(p, if_false, if_true->type);
    return wm_add_node(p, position,
                       (wm_node){WM_NODE_CONDITIONAL, .type = if_true->type,
                                 .in = {condition, if_true, if_false}});
}

wm_node *wm_assignment(wm_parser *p, wm_position position, const wm_operator *op, wm_node *target,
                       wm_node *value)
{
    wm_require_writable(p, target);
    wm_node *update = NULL;
    if (op) {
        value = wm_value(p, value);
        wm_node *old =
            wm_add_node(p, target->position, (wm_node){WM_NODE_OLD_VALUE, .type = target->type});
        wm_node *operand =
            wm_add_node(p, value->position, (wm_node){WM_NODE_OPERAND, .type = value->type});
        update = wm_convert(p, wm_binary(p, position, op, old, operand), target->type);
    } else {
        value = wm_convert(p, value, target->type);
    }
    if (target->symbol) {
        target->symbol->is_assigned = true;
        target->symbol->uses_thread |= (value->traits & WM_USES_THREAD) != 0;
    }
    return wm_add_node(p, position,
                       (wm_node){WM_NODE_ASSIGN, .traits = WM_USES_RUN | WM_ASSIGNS,
                                 .type = target->type, .in = {target, value, update}});
}
