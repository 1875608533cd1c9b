/* Numbers, names and what else stands between the operators. */
#include "gen/pattern/parse/nodes.h"

static const struct {
    const char *name;
    wm_basic type;
    uint64_t bits;
} named_constants[] = {
    {"warpSize", WM_C_INT, WM_WARP_LANES},
    {"true", WM_C_BOOL, 1},
    {"false", WM_C_BOOL, 0},
    {"INT_MAX", WM_C_INT, INT32_MAX},
    {"INT_MIN", WM_C_INT, 0x80000000},
    {"UINT_MAX", WM_C_UINT, UINT32_MAX},
    {"FLT_MAX", WM_C_FLOAT, 0x7f7fffff},
    {"INFINITY", WM_C_FLOAT, 0x7f800000},
};

static const struct {
    const char *name;
    wm_node_kind kind;
    uint32_t x, traits;
} coordinates[] = {
    {"threadIdx", WM_NODE_INDEX_REG, WM_REG_THREAD_X, WM_USES_RUN | WM_USES_THREAD},
    {"blockIdx", WM_NODE_INDEX_REG, WM_REG_BLOCK_X, WM_USES_RUN | WM_USES_THREAD},
    {"blockDim", WM_NODE_BLOCK_DIM, 0, WM_USES_BLOCK_DIM},
    {"gridDim", WM_NODE_GRID_DIM, 0, WM_USES_GRID_DIM},
};

/* coordinate = ("threadIdx" | "blockIdx" | "blockDim" | "gridDim") "." ("x" | "y" | "z") */
static wm_node *parse_coordinate(wm_parser *p, size_t which)
{
    static const char *const axes[] = {"x", "y", "z"};
    const wm_position position = wm_take(p).position;
    const size_t axis = wm_accept(p, ".") ? wm_find_word(&p->token, axes, 3) : 3;
    if (axis == 3)
        wm_expected(p, ".x, .y or .z", "Pick one dimension, as in threadIdx.x.");
    wm_take(p);
    return wm_add_node(p, position,
                       (wm_node){coordinates[which].kind, .traits = coordinates[which].traits,
                                 .number = coordinates[which].x + (uint32_t)axis,
                                 .type = wm_basic_type(WM_C_UINT)});
}

static wm_node variable_node(wm_symbol *variable)
{
    wm_node node = {WM_NODE_VARIABLE, .type = variable->type, .symbol = variable};
    if (wm_is_named_constant(variable) && wm_is_number(variable->type)) {
        node.traits = variable->value->traits & WM_USES_LAUNCH;
        node.depth = variable->value->depth;
    } else {
        node.traits = WM_USES_RUN | (variable->uses_thread ? WM_USES_THREAD : 0);
    }
    return node;
}

static wm_node symbol_node(const wm_parser *p, wm_symbol *symbol)
{
    switch (symbol->kind) {
    case WM_SYMBOL_PARAM:
        return (wm_node){WM_NODE_PARAM, .traits = WM_USES_PARAM, .symbol = symbol,
                         .type = p->in_declaration ? wm_basic_type(WM_C_LONG) : symbol->type};
    case WM_SYMBOL_ARRAY:
        return (wm_node){WM_NODE_ARRAY, .traits = WM_USES_RUN | WM_USES_THREAD | WM_ACCESSES,
                         .type = symbol->type, .array = symbol,
                         .hint = symbol->is_volatile ? WM_HINT_BYPASS_L1 : WM_HINT_NONE};
    case WM_SYMBOL_ELEMENT:
        return (wm_node){WM_NODE_ELEMENT, .traits = WM_USES_ELEMENT, .type = symbol->type};
    default:
        return variable_node(symbol);
    }
}

static _Noreturn void refuse_name(wm_parser *p)
{
    wm_suggestion suggestion = {.typed = p->token.text};
    wm_suggest_symbols(p, &suggestion, false);
    for (size_t i = 0; i < WM_ARRAY_LEN(coordinates); i++)
        wm_suggestion_consider(&suggestion, coordinates[i].name);
    for (size_t i = 0; i < WM_ARRAY_LEN(named_constants); i++)
        wm_suggestion_consider(&suggestion, named_constants[i].name);
    wm_refuse_unknown(p, &p->token, "name", &suggestion,
                      wm_token_is(&p->ahead, "[")
                          ? "Declare the array before this, as in `global float a[1024];`."
                          : "Declare it before this, as in `param n = 1024;` or `int i = 0;`.");
}

static wm_node *parse_name(wm_parser *p)
{
    wm_symbol *symbol = wm_lookup(p, &p->token);
    if (symbol && wm_is_texture(symbol))
        return wm_parse_texel(p, symbol);
    if (symbol)
        return wm_add_node(p, wm_take(p).position, symbol_node(p, symbol));
    for (size_t i = 0; i < WM_ARRAY_LEN(coordinates); i++)
        if (wm_at(p, coordinates[i].name))
            return parse_coordinate(p, i);
    for (size_t i = 0; i < WM_ARRAY_LEN(named_constants); i++)
        if (wm_accept(p, named_constants[i].name))
            return wm_literal(p, p->previous.position, wm_basic_type(named_constants[i].type),
                              named_constants[i].bits);
    if (wm_is_keyword(&p->token))
        wm_expected(p, "a value", "Look for a missing operand, ';' or brace just before.");
    refuse_name(p);
}

/* parenthesized = "(" expression ")" */
static wm_node *parse_parenthesized(wm_parser *p)
{
    wm_expect(p, "(");
    wm_node *node = wm_parse_expression(p);
    wm_expect(p, ")");
    return node;
}

/* primary = number | name | coordinate | call | fetch | texel | parenthesized
 *         | type-name parenthesized
 *         | ("static_cast" | "reinterpret_cast") "<" type-name ">" parenthesized */
wm_node *wm_parse_primary(wm_parser *p)
{
    const wm_token first = p->token;
    if (first.kind == WM_TOKEN_NUMBER)
        return wm_literal(p, wm_take(p).position, wm_type_held_as(first.type), first.bits);
    if (wm_at(p, "("))
        return parse_parenthesized(p);
    if (wm_accept(p, "static_cast") || wm_accept(p, "reinterpret_cast")) {
        wm_expect(p, "<");
        const wm_ctype *type = wm_parse_type_name(p);
        wm_expect(p, ">");
        return wm_cast(p, first.position, parse_parenthesized(p), type);
    }
    wm_node *fetch = wm_accept_fetch(p);
    if (fetch)
        return fetch;
    const wm_ctype *type = wm_named_type(p, &first);
    const bool is_call = wm_token_is(&p->ahead, "(");
    if (first.kind != WM_TOKEN_WORD || (type && !is_call))
        wm_expected(p, "a value", "Write a number, a name or an expression in parentheses.");
    if (type) {
        wm_take(p);
        return wm_cast(p, first.position, parse_parenthesized(p), type);
    }
    return is_call && !wm_is_keyword(&first) ? wm_parse_call(p) : parse_name(p);
}
