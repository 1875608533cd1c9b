/* Nodes, and the conversions between types. */
#include "gen/pattern/parse/nodes.h"

enum { MAX_DEPTH = 1024 };

static void inherit(wm_node *node, const wm_node *part)
{
    node->traits |= part->traits;
    node->depth = WM_MAX(node->depth, part->depth);
}

wm_node *wm_add_node(wm_parser *p, wm_position position, wm_node node)
{
    for (size_t i = 0; i < WM_ARRAY_LEN(node.in) && node.in[i]; i++)
        inherit(&node, node.in[i]);
    for (const wm_node *item = node.items; item; item = item->next)
        inherit(&node, item);
    if (!wm_is_number(node.type) || node.type->kind == WM_TYPE_HALF)
        node.traits |= node.kind == WM_NODE_LIST ? 0 : WM_USES_RUN;
    wm_check_count(p, position, ++node.depth, MAX_DEPTH, "operations in a row");
    node.position = position;
    wm_node *added = WM_NEW(p, wm_node);
    *added = node;
    return added;
}

wm_node *wm_literal(wm_parser *p, wm_position position, const wm_ctype *type, uint64_t bits)
{
    return wm_add_node(p, position, (wm_node){WM_NODE_LITERAL, .type = type, .bits = bits});
}

wm_node *wm_size_of(wm_parser *p, wm_position position, const wm_ctype *type)
{
    if (type->kind == WM_TYPE_VOID || wm_lacks_size(type))
        WM_REFUSE(p, position, "this has no size\nUse a type or an array that has one.");
    return wm_add_node(p, position,
                       (wm_node){WM_NODE_SIZEOF, .traits = type->traits, .depth = type->depth,
                                 .type = wm_basic_type(WM_C_ULONG), .measured = type});
}

void wm_refuse_type(wm_parser *p, const wm_node *node, const char *wanted)
{
    const wm_node *place = node->kind == WM_NODE_ADDRESS ? node->in[0] : node;
    if (place->type->kind == WM_TYPE_ARRAY && (place->array || place->symbol)) {
        uint32_t missing = 0;
        for (const wm_ctype *type = place->type; type->kind == WM_TYPE_ARRAY; type = type->element)
            missing++;
        WM_REFUSE(p, node->position,
                  "'%s' needs %u more %s here\nGive one [index] for each of its dimensions.",
                  place->array ? place->array->name : place->symbol->name, missing,
                  missing == 1 ? "index" : "indices");
    }
    const char *advice = node->type->kind == WM_TYPE_VOID ? "It gives no value: let it stand alone."
                         : node->type->kind == WM_TYPE_POINTER
                             ? "Use * or [] to reach what it points to."
                         : wm_is_compound(node->type) ? "Pick one of its members, as in v.x."
                                                      : "Cast it, or use a value of that type.";
    WM_REFUSE(p, node->position, "expected %s, found %s\n%s", wanted, node->type->name, advice);
}

wm_node *wm_conversion(wm_parser *p, wm_node *node, const wm_ctype *type)
{
    return wm_add_node(p, node->position, (wm_node){WM_NODE_CONVERT, .type = type, .in = {node}});
}

wm_node *wm_value(wm_parser *p, wm_node *node)
{
    if (node->type->kind == WM_TYPE_VOID || (node->type->kind == WM_TYPE_ARRAY && !node->array))
        wm_refuse_type(p, node, "a value");
    return node->type->kind == WM_TYPE_ARRAY ? wm_decay(p, node) : node;
}

wm_node *wm_statement_value(wm_parser *p, wm_node *node)
{
    if (node->type->kind == WM_TYPE_ARRAY)
        wm_refuse_type(p, node, "an element");
    return node;
}

wm_node *wm_number(wm_parser *p, wm_node *node)
{
    if (!wm_is_number(node->type))
        wm_refuse_type(p, node, "a number");
    const wm_ctype *least = wm_basic_type(p->in_declaration ? WM_C_LONG : WM_C_INT);
    return wm_convert(p, node, wm_promoted_type(node->type, least));
}

wm_node *wm_integer(wm_parser *p, wm_node *node)
{
    if (!wm_is_integer(node->type))
        wm_refuse_type(p, node, "an integer");
    return wm_number(p, node);
}

wm_node *wm_condition(wm_parser *p, wm_node *node)
{
    if (!wm_is_number(node->type))
        wm_refuse_type(p, node, "a condition");
    return wm_convert(p, node, wm_basic_type(WM_C_BOOL));
}

static wm_node *convert_pointer(wm_parser *p, wm_node *node, const wm_ctype *type)
{
    wm_symbol *array = node->type->array;
    array->is_reinterpreted |= node->type->element != type->element;
    if (type->array && type->array != array)
        WM_REFUSE(p, node->position,
                  "this points into '%s', where a pointer into '%s' is needed\n"
                  "A pointer stays in one array. Make both one array, with one more dimension.",
                  array->name, type->array->name);
    return wm_conversion(p, node, wm_pointer_type(p, type->element, array, type->is_volatile));
}

wm_node *wm_convert(wm_parser *p, wm_node *node, const wm_ctype *type)
{
    node = wm_value(p, node);
    if (node->type == type)
        return node;
    if (wm_is_number(node->type) && wm_is_number(type))
        return wm_conversion(p, node, type);
    if (node->type->kind != WM_TYPE_POINTER || type->kind != WM_TYPE_POINTER)
        wm_refuse_type(p, node, type->name);
    if (node->type->element != type->element && type->element->kind != WM_TYPE_VOID)
        WM_REFUSE(p, node->position,
                  "expected a pointer to %s, found one to %s\nCast it, as in (%s *)p.",
                  type->element->name, node->type->element->name, type->element->name);
    return convert_pointer(p, node, type);
}

wm_node *wm_cast(wm_parser *p, wm_position position, wm_node *node, const wm_ctype *type)
{
    if (type->kind == WM_TYPE_VOID)
        return wm_conversion(p, node->type == type ? node : wm_value(p, node), type);
    node = wm_value(p, node);
    if (node->type->kind == WM_TYPE_POINTER && type->kind == WM_TYPE_POINTER)
        return convert_pointer(p, node, type);
    if (wm_is_compound(type) && node->type != type)
        WM_REFUSE(p, position, "cannot cast %s to %s\nFor a wide access, write *(%s *)&a[i].",
                  node->type->name, type->name, type->name);
    /* The result is a value even where the type stays. */
    return node->type == type ? wm_conversion(p, node, type) : wm_convert(p, node, type);
}
