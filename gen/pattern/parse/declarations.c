/* Declarations of variables, arrays and types. */
#include "gen/pattern/parse/nodes.h"

enum { MAX_ARRAYS = 1024 };

/* An array that was declared without its first size takes it from its list. */
static const wm_ctype *sized_by_list(wm_parser *p, const wm_declarator *declarator, wm_node *list)
{
    if (!wm_lacks_size(declarator->type))
        return declarator->type;
    if (!list || list->kind != WM_NODE_LIST || list->is_flat || list->number == 0)
        WM_REFUSE(p, declarator->name.position,
                  "'%.*s' needs a size\nGive one, as in `global float a[1024];`.",
                  WM_SPAN_ARGS(declarator->name.text));
    wm_ctype sized = *declarator->type;
    sized.extent = wm_literal(p, list->position, wm_basic_type(WM_C_LONG), list->number);
    list->type = wm_add_compound_type(p, list->position, sized);
    return list->type;
}

/* array = declarator ("offset" constant)? ("=" contents)? */
static void parse_array(wm_parser *p, const wm_specifiers *specifiers,
                        const wm_declarator *declarator)
{
    const wm_position position = declarator->name.position;
    const wm_ctype *type = declarator->type;
    if (!type || type->kind == WM_TYPE_POINTER)
        WM_REFUSE(p, position,
                  "'%.*s' needs an element type and a size\n"
                  "Declare it as in `global float a[1024];`.",
                  WM_SPAN_ARGS(declarator->name.text));
    const wm_node *offset =
        wm_accept(p, "offset") ? wm_parse_constant(p, WM_USES_LAUNCH, "an offset") : NULL;
    wm_node *contents = wm_accept(p, "=") ? wm_parse_contents(p, type) : NULL;
    if (contents && p->loops && !specifiers->is_const)
        WM_REFUSE(p, contents->position,
                  "contents are set once, before the kernel runs, and not on each turn of a loop\n"
                  "Declare the array before the loop, and store to it inside.");
    const bool is_extern = specifiers->is_extern && specifiers->space == WM_SPACE_SHARED;
    if (!is_extern || contents || offset)
        type = sized_by_list(p, declarator, contents);

    wm_symbol *array = wm_declare(p, &declarator->name, WM_SYMBOL_ARRAY, type);
    array->number = p->pattern->array_count++;
    wm_check_count(p, position, p->pattern->array_count, MAX_ARRAYS, "arrays");
    array->value = contents;
    array->offset = offset;
    array->space = specifiers->space;
    array->alignment = specifiers->alignment;
    array->is_const = specifiers->is_const;
    array->is_volatile = specifiers->is_volatile;
    array->is_extern = is_extern;
    array->owner = p->kernel;
    if (wm_is_texture(array))
        wm_check_texture(p, array);
    *p->arrays_end = array;
    p->arrays_end = &array->next;
}

/* variable = declarator ("=" initializer)? */
static void parse_variable(wm_parser *p, const wm_declarator *declarator, wm_statement_list *list)
{
    const wm_position position = declarator->name.position;
    const wm_ctype *type = declarator->type;
    wm_node *value = wm_accept(p, "=") ? wm_parse_initializer(p, type) : NULL;
    if (!type || type->kind == WM_TYPE_POINTER) {
        if (!value)
            WM_REFUSE(p, position,
                      "'%.*s' needs a value here\nGive it one, as in `float *p = a + i;`.",
                      WM_SPAN_ARGS(declarator->name.text));
        type = value->type;
    } else {
        type = sized_by_list(p, declarator, value);
    }
    wm_symbol *variable = wm_declare(p, &declarator->name, WM_SYMBOL_VARIABLE, type);
    variable->number = p->pattern->variable_count++;
    variable->value = value;
    variable->is_const = declarator->is_const;
    variable->uses_thread = value && (value->traits & WM_USES_THREAD);
    wm_add_statement(p, list, WM_STATEMENT_DECLARE, position)->variable = variable;
}

static void declare_type(wm_parser *p, const wm_declarator *declarator)
{
    if (!declarator->type || wm_lacks_size(declarator->type))
        WM_REFUSE(p, declarator->name.position,
                  "a typedef needs a whole type\nWrite one such as `typedef float real;`.");
    /* A struct's tag is a type's name already, and `typedef struct P {...} P;` repeats it. */
    const wm_symbol *known = wm_lookup(p, &declarator->name);
    if (!known || known->kind != WM_SYMBOL_TYPE || known->type != declarator->type)
        wm_declare(p, &declarator->name, WM_SYMBOL_TYPE, declarator->type);
}

/* declaration = specifiers (item ("," item)*)? ";"
 * item        = array | variable | declarator */
void wm_parse_declaration(wm_parser *p, wm_statement_list *list)
{
    const wm_specifiers specifiers = wm_parse_specifiers(p);
    if (wm_token_is(&p->previous, "}") && wm_accept(p, ";"))
        return;
    do {
        const wm_declarator declarator = wm_parse_declarator(p, &specifiers);
        if (specifiers.is_typedef)
            declare_type(p, &declarator);
        else if (specifiers.space != WM_SPACE_COUNT)
            parse_array(p, &specifiers, &declarator);
        else
            parse_variable(p, &declarator, list);
    } while (wm_accept(p, ","));
    wm_expect(p, ";");
}
