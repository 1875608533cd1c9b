/* What follows the "=" of a declaration. */
#include "gen/pattern/parse/nodes.h"

/* The type of the list's next item, or NULL if there can be no more. */
static const wm_ctype *item_type(const wm_node *list)
{
    const wm_ctype *type = list->type;
    if (list->is_flat)
        return wm_innermost_type(type);
    if (type->kind == WM_TYPE_ARRAY)
        return type->element;
    return list->number < type->member_count ? type->members[list->number].type : NULL;
}

static bool at_zero_before(const wm_parser *p, const char *after)
{
    return p->token.kind == WM_TOKEN_NUMBER && p->token.bits == 0 && wm_token_is(&p->ahead, after);
}

/* list = "{" (initializer ("," initializer)* ","?)? "}" */
static wm_node *parse_list(wm_parser *p, const wm_ctype *type)
{
    const wm_position position = wm_take(p).position;
    wm_node list = {WM_NODE_LIST, .type = type};
    if (at_zero_before(p, "}") && (type->kind != WM_TYPE_ARRAY || type->extent))
        wm_take(p); /* {0} clears any type */
    const wm_node **end = &list.items;
    wm_nest(p);
    while (!wm_at(p, "}")) {
        const wm_ctype *wanted = item_type(&list);
        if (!wanted)
            WM_REFUSE(p, p->token.position, "%s has only %u member%s\nRemove this value.",
                      type->name, type->member_count, type->member_count == 1 ? "" : "s");
        wm_node *item = wm_at(p, "{") ? wm_parse_initializer(p, wanted) : wm_parse_assignment(p);
        /* As in C, the numbers of an array can be listed without its inner braces. */
        if (list.number == 0 && type->kind == WM_TYPE_ARRAY && wm_is_compound(wanted) &&
            wm_is_number(item->type) && wm_is_number(wm_innermost_type(type)))
            list.is_flat = true;
        if (item->kind != WM_NODE_LIST || item->type != wanted)
            item = wm_convert(p, item, item_type(&list));
        *end = item;
        end = &item->next;
        list.number++;
        if (!wm_accept(p, ","))
            break;
    }
    wm_unnest(p);
    wm_expect(p, "}");
    return wm_add_node(p, position, list);
}

/* initializer = list | assignment */
wm_node *wm_parse_initializer(wm_parser *p, const wm_ctype *type)
{
    if (wm_at(p, "{") && type && wm_is_compound(type))
        return parse_list(p, type);
    if (type && type->kind == WM_TYPE_ARRAY)
        wm_expected(p, "'{'",
                    "List the elements in braces, or give the array a space, as in "
                    "`global int a[n] = 0;`.");
    wm_node *value = wm_value(p, wm_parse_assignment(p));
    return type ? wm_convert(p, value, type) : value;
}

/* formula = "each" "(" name "," assignment ")" | assignment */
static wm_node *parse_formula(wm_parser *p)
{
    if (!wm_at(p, "each") || !wm_token_is(&p->ahead, "("))
        return wm_parse_assignment(p);
    wm_take(p);
    wm_take(p);
    const wm_token name = wm_expect_name(p);
    wm_expect(p, ",");
    wm_open_scope(p);
    wm_declare(p, &name, WM_SYMBOL_ELEMENT, wm_basic_type(WM_C_LONG));
    wm_node *formula = wm_parse_assignment(p);
    wm_close_scope(p);
    wm_expect(p, ")");
    return formula;
}

/* contents = list | formula */
wm_node *wm_parse_contents(wm_parser *p, const wm_ctype *type)
{
    const wm_ctype *number = wm_innermost_type(type);
    p->in_declaration = true;
    wm_node *contents = NULL;
    if (wm_at(p, "{") && wm_is_compound(type)) {
        contents = parse_list(p, type);
    } else {
        p->in_formula = true;
        contents = parse_formula(p);
        p->in_formula = false;
        const bool is_zero = contents->kind == WM_NODE_LITERAL && contents->bits == 0;
        if (is_zero) {
            contents = wm_add_node(p, contents->position, (wm_node){WM_NODE_LIST, .type = type});
        } else if (number->kind == WM_TYPE_STRUCT) {
            WM_REFUSE(p, contents->position,
                      "a formula cannot fill structs\n"
                      "Give `= 0` or a list, or put this member in an array of its own.");
        } else {
            contents = wm_convert(p, contents, number);
        }
    }
    p->in_declaration = false;
    if (number->kind == WM_TYPE_HALF && (contents->traits & WM_USES_RUN))
        WM_REFUSE(p, contents->position,
                  "values of type %s are not computed\n"
                  "Leave the contents out, or use float.",
                  number->name);
    wm_require_constant(p, contents, WM_USES_LAUNCH | WM_USES_ELEMENT, "an array's contents");
    return contents;
}
