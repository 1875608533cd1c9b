/* The types of subscripts, members and pointers. */
#include "gen/pattern/parse/nodes.h"

/* A part of `base`, so in the same array or variable. */
static wm_node *add_part(wm_parser *p, const wm_node *base, wm_node part)
{
    part.in[0] = base;
    part.traits |= WM_USES_RUN;
    part.array = base->array;
    part.symbol = base->symbol;
    part.hint = base->hint;
    return wm_add_node(p, base->position, part);
}

wm_node *wm_subscript(wm_parser *p, wm_position position, wm_node *base, wm_node *index)
{
    if (base->type->kind == WM_TYPE_POINTER)
        return wm_dereference(p, base->position, wm_pointer_add(p, position, base, index, false));
    if (base->type->kind != WM_TYPE_ARRAY)
        WM_REFUSE(p, position,
                  "this is one index too many: what comes before it is %s\n"
                  "Remove it, or declare one more dimension.",
                  base->type->name);
    index = wm_integer(p, index);
    if (!base->array && (index->traits & WM_USES_THREAD))
        WM_REFUSE(p, index->position,
                  "this array is in registers, so its index cannot depend on the thread or on "
                  "memory\nDeclare it global or shared; or local, which is where a compiler would "
                  "put it.");
    return add_part(p, base,
                    (wm_node){WM_NODE_SUBSCRIPT, .traits = WM_CHECKS, .type = base->type->element,
                              .in = {NULL, index}});
}

wm_node *wm_member_of(wm_parser *p, wm_node *base, const wm_token *name)
{
    const wm_ctype *type = base->type;
    if (type->kind == WM_TYPE_POINTER)
        WM_REFUSE(p, name->position, "a pointer has no members\nWrite -> in place of the dot.");
    if (!type->members)
        wm_refuse_type(p, base, "a vector or a struct");
    wm_suggestion suggestion = {.typed = name->text};
    for (uint32_t i = 0; i < type->member_count; i++)
        if (wm_token_is(name, type->members[i].name))
            return add_part(p, base,
                            (wm_node){WM_NODE_MEMBER, .number = i, .type = type->members[i].type});
    for (uint32_t i = 0; i < type->member_count; i++)
        wm_suggestion_consider(&suggestion, type->members[i].name);
    if (suggestion.best)
        wm_refuse_unknown(p, name, "member", &suggestion, "");
    WM_REFUSE(p, name->position, "%s has no member '%.*s'\nIts members go from '%s' to '%s'.",
              type->name, WM_SPAN_ARGS(name->text), type->members[0].name,
              type->members[type->member_count - 1].name);
}

static wm_node *typed_pointer(wm_parser *p, wm_node *node)
{
    node = wm_value(p, node);
    if (node->type->kind != WM_TYPE_POINTER)
        WM_REFUSE(p, node->position, "expected a pointer, found %s\nTake an address, as in &a[i].",
                  node->type->name);
    const wm_ctype *element = node->type->element;
    if (element->kind == WM_TYPE_VOID || wm_lacks_size(element))
        WM_REFUSE(p, node->position, "what this points to has no size\nCast it, as in (float *)p.");
    return node;
}

wm_node *wm_dereference(wm_parser *p, wm_position position, wm_node *pointer)
{
    pointer = typed_pointer(p, pointer);
    const wm_ctype *type = pointer->type;
    return wm_add_node(p, position,
                       (wm_node){WM_NODE_DEREFERENCE,
                                 .traits = WM_USES_RUN | WM_USES_THREAD | WM_ACCESSES,
                                 .type = type->element, .in = {pointer}, .array = type->array,
                                 .hint = type->is_volatile ? WM_HINT_BYPASS_L1 : WM_HINT_NONE});
}

void wm_refuse_texture(wm_parser *p, const wm_node *place)
{
    if (place->symbol && wm_is_texture(place->symbol))
        WM_REFUSE(
            p, place->position,
            "'%s' is a texture, so a kernel can only fetch its whole texels\nDeclare it global.",
            place->symbol->name);
}

static wm_node *add_address(wm_parser *p, wm_position position, const wm_node *place,
                            const wm_ctype *element)
{
    wm_refuse_texture(p, place);
    if (!place->array)
        WM_REFUSE(p, position,
                  "only what is in global, shared, local or constant memory has an "
                  "address\nFor a wide value in registers, use a vector such as float4.");
    const wm_ctype *type =
        wm_pointer_type(p, element, place->array, place->hint == WM_HINT_BYPASS_L1);
    return wm_add_node(p, position, (wm_node){WM_NODE_ADDRESS, .type = type, .in = {place}});
}

wm_node *wm_address_of(wm_parser *p, wm_position position, wm_node *place)
{
    return add_address(p, position, place, place->type);
}

wm_node *wm_decay(wm_parser *p, wm_node *array)
{
    return add_address(p, array->position, array, array->type->element);
}

wm_node *wm_pointer_add(wm_parser *p, wm_position position, wm_node *pointer, wm_node *count,
                        bool backwards)
{
    pointer = typed_pointer(p, pointer);
    return wm_add_node(p, position,
                       (wm_node){WM_NODE_POINTER_ADD, .type = pointer->type,
                                 .in = {pointer, wm_integer(p, count)}, .is_reversed = backwards});
}

void wm_require_writable(wm_parser *p, const wm_node *place)
{
    wm_refuse_texture(p, place);
    const wm_symbol *root = place->array ? place->array : place->symbol;
    if (!root || root->kind == WM_SYMBOL_PARAM)
        WM_REFUSE(p, place->position,
                  "only a variable or an array's element can be written\n"
                  "Copy the value to a variable first.");
    if (place->type->kind == WM_TYPE_ARRAY)
        wm_refuse_type(p, place, "an element");
    if (place->array && root->space == WM_SPACE_CONSTANT)
        WM_REFUSE(p, place->position,
                  "'%s' is in constant memory, which a kernel cannot write\nDeclare it global.",
                  root->name);
    if (root->is_const)
        WM_REFUSE(p, place->position,
                  "'%s' is const\nRemove const from its declaration on line %u.", root->name,
                  root->position.line);
}
