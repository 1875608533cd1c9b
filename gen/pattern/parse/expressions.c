/* The grammar of C's operators. */
#include "gen/pattern/parse/nodes.h"

static wm_node *step_by_one(wm_parser *p, const wm_token *sign, wm_node *target)
{
    return wm_assignment(p, sign->position, wm_find_operator((wm_span){sign->text.start, 1}),
                         target, wm_literal(p, sign->position, wm_basic_type(WM_C_INT), 1));
}

/* postfix = primary ("[" expression "]" | "." name | "->" name | "++" | "--")* */
static wm_node *parse_postfix(wm_parser *p)
{
    wm_node *node = wm_parse_primary(p);
    for (;;) {
        const wm_token op = p->token;
        if (wm_accept(p, "[")) {
            wm_node *index = wm_parse_expression(p);
            if (index->kind == WM_NODE_COMMA)
                WM_REFUSE(p, index->position,
                          "a comma in an index would drop what is before it\n"
                          "Write a[y][x] for a[y, x].");
            node = wm_subscript(p, op.position, node, index);
            wm_expect(p, "]");
        } else if (wm_accept(p, ".") || wm_accept(p, "->")) {
            const wm_token name = wm_expect_name(p);
            if (wm_token_is(&op, "->"))
                node = wm_dereference(p, node->position, node);
            node = wm_member_of(p, node, &name);
        } else if (wm_accept(p, "++") || wm_accept(p, "--")) {
            node = step_by_one(p, &op, node);
            node->is_postfix = true;
        } else {
            return node;
        }
    }
}

static bool at_parenthesized_type(wm_parser *p)
{
    if (!wm_at(p, "(") || p->ahead.kind != WM_TOKEN_WORD)
        return false;
    wm_lexer further = p->lexer;
    const wm_token after = wm_lexer_next(&further);
    return wm_starts_type(p, &p->ahead, &after);
}

const wm_ctype *wm_accept_parenthesized_type(wm_parser *p)
{
    if (!at_parenthesized_type(p))
        return NULL;
    wm_take(p);
    const wm_ctype *type = wm_parse_type_name(p);
    wm_expect(p, ")");
    return type;
}

static wm_node *prefixed(wm_parser *p, const wm_token *op, wm_node *operand)
{
    const wm_position position = op->position;
    if (op->text.length == 2)
        return step_by_one(p, op, operand);
    switch (op->text.start[0]) {
    case '&':
        return wm_address_of(p, position, operand);
    case '*':
        return wm_dereference(p, position, operand);
    case '-':
        operand = operand->type->kind == WM_TYPE_VECTOR ? operand : wm_number(p, operand);
        return wm_operation(p, position, WM_IR_NEG, operand, NULL);
    case '~':
        operand = wm_integer(p, operand);
        return wm_operation(p, position, WM_IR_XOR, operand,
                            wm_literal(p, position, operand->type, UINT64_MAX));
    case '!':
        operand = wm_condition(p, operand);
        return wm_operation(p, position, WM_IR_EQ, operand,
                            wm_literal(p, position, operand->type, 0));
    default:
        operand = wm_number(p, operand);
        return wm_conversion(p, operand, operand->type);
    }
}

/* unary = ("+" | "-" | "~" | "!" | "*" | "&" | "++" | "--" | "(" type-name ")") unary
 *       | "sizeof" ("(" type-name ")" | unary)
 *       | postfix */
wm_node *wm_parse_unary(wm_parser *p)
{
    static const char *const prefixes[] = {"+", "-", "~", "!", "*", "&", "++", "--"};
    const wm_token first = p->token;
    wm_nest(p);
    const bool is_sizeof = wm_accept(p, "sizeof");
    const wm_ctype *type = wm_accept_parenthesized_type(p);
    wm_node *node = NULL;
    if (is_sizeof) {
        node = wm_size_of(p, first.position, type ? type : wm_parse_unary(p)->type);
    } else if (type) {
        node = wm_cast(p, first.position, wm_parse_unary(p), type);
    } else if (wm_find_word(&first, prefixes, WM_ARRAY_LEN(prefixes)) < WM_ARRAY_LEN(prefixes)) {
        wm_take(p);
        node = prefixed(p, &first, wm_parse_unary(p));
    } else {
        node = parse_postfix(p);
    }
    wm_unnest(p);
    return node;
}

/* binary = unary (operator unary)*, grouped by C's precedence */
static wm_node *parse_binary(wm_parser *p, uint32_t least_precedence)
{
    wm_node *node = wm_parse_unary(p);
    for (;;) {
        const wm_operator *op = wm_find_operator(p->token.text);
        if (!op || op->precedence < least_precedence)
            return node;
        const wm_position position = wm_take(p).position;
        node = wm_binary(p, position, op, node, parse_binary(p, op->precedence + 1));
    }
}

static wm_node *parse_nested_assignment(wm_parser *p)
{
    wm_nest(p);
    wm_node *node = wm_parse_assignment(p);
    wm_unnest(p);
    return node;
}

/* conditional = binary ("?" expression ":" assignment)? */
static wm_node *parse_conditional(wm_parser *p)
{
    wm_node *condition = parse_binary(p, 1);
    if (!wm_at(p, "?"))
        return condition;
    const wm_position position = wm_take(p).position;
    wm_nest(p);
    wm_node *if_true = wm_parse_expression(p);
    wm_unnest(p);
    wm_expect(p, ":");
    return wm_conditional(p, position, condition, if_true, parse_nested_assignment(p));
}

/* assignment = conditional (("=" | "+=" | "<<=" | ...) assignment)? */
wm_node *wm_parse_assignment(wm_parser *p)
{
    wm_node *target = parse_conditional(p);
    const wm_span sign = p->token.text;
    /* Comparisons end in '=' too, but parse_binary has taken them. */
    if (p->token.kind != WM_TOKEN_PUNCTUATOR || sign.start[sign.length - 1] != '=')
        return target;
    const wm_position position = wm_take(p).position;
    const wm_operator *op = wm_find_operator((wm_span){sign.start, sign.length - 1});
    return wm_assignment(p, position, op, target, parse_nested_assignment(p));
}

/* expression = assignment ("," assignment)* */
wm_node *wm_parse_expression(wm_parser *p)
{
    wm_node *node = wm_parse_assignment(p);
    while (wm_at(p, ",")) {
        const wm_position position = wm_take(p).position;
        node = wm_statement_value(p, node);
        const wm_node *right = wm_statement_value(p, wm_parse_assignment(p));
        node = wm_add_node(p, position,
                           (wm_node){WM_NODE_COMMA, .traits = WM_USES_RUN, .type = right->type,
                                     .in = {node, right}});
    }
    return node;
}

void wm_require_constant(wm_parser *p, const wm_node *node, uint32_t allowed, const char *what)
{
    const uint32_t wrong =
        node->traits & (WM_USES_LAUNCH | WM_USES_ELEMENT | WM_USES_RUN) & ~allowed;
    if (!wrong)
        return;
    for (size_t i = 0; i < WM_ARRAY_LEN(node->in) && node->in[i]; i++)
        wm_require_constant(p, node->in[i], allowed, what);
    for (const wm_node *item = node->items; item; item = item->next)
        wm_require_constant(p, item, allowed, what);
    WM_REFUSE(p, node->position, "%s cannot depend on this\nUse numbers, parameters%s.", what,
              allowed & WM_USES_GRID_DIM    ? ", const variables, blockDim and gridDim"
              : allowed & WM_USES_BLOCK_DIM ? ", const variables and blockDim"
                                            : " and const variables");
}

/* constant = conditional */
wm_node *wm_parse_constant(wm_parser *p, uint32_t allowed, const char *what)
{
    const bool was_in_declaration = p->in_declaration;
    p->in_declaration = true;
    wm_node *node = wm_convert(p, wm_integer(p, parse_conditional(p)), wm_basic_type(WM_C_LONG));
    p->in_declaration = was_in_declaration;
    wm_require_constant(p, node, allowed, what);
    return node;
}
