/* Declarations of registers, variables and parameters. */
#include "gen/ptx/parse/scope.h"

#define LARGEST_VARIABLE (UINT64_C(1) << 40)
enum { LARGEST_ALIGNMENT = 1 << 30 };

static const char *const spaces[WM_PTX_SPACE_COUNT] = {
    [WM_PTX_GENERIC] = ".reg", [WM_PTX_GLOBAL] = ".global", [WM_PTX_SHARED] = ".shared",
    [WM_PTX_LOCAL] = ".local", [WM_PTX_CONST] = ".const",   [WM_PTX_PARAM] = ".param"};

/* WM_PTX_SPACE_COUNT if the next token names none. */
static wm_ptx_space space_at(const wm_ptx_parser *p)
{
    wm_ptx_space space = WM_PTX_GENERIC;
    while (space < WM_PTX_SPACE_COUNT && !wm_ptx_at(p, spaces[space]))
        space++;
    return wm_ptx_at(p, ".tex") ? WM_PTX_GLOBAL : space;
}

static wm_ptx_type type_at(const wm_ptx_parser *p)
{
#define AS_DIRECTIVE(id, suffix, bits) "." suffix,
    static const char *const directives[] = {"", WM_PTX_TYPES(AS_DIRECTIVE)};
    for (uint32_t type = 1; type < WM_PTX_TYPE_COUNT; type++)
        if (wm_ptx_at(p, directives[type]))
            return (wm_ptx_type)type;
    return WM_PTX_NO_TYPE;
}

bool wm_ptx_at_declaration(const wm_ptx_parser *p)
{
    return space_at(p) != WM_PTX_SPACE_COUNT;
}

static uint32_t read_alignment(wm_ptx_parser *p)
{
    const uint32_t alignment = (uint32_t)wm_ptx_read_count(p, "an alignment", LARGEST_ALIGNMENT);
    if (wm_count_bits(alignment) != 1)
        wm_ptx_reject(p, p->last_line, "expected a power of two after .align, found %u", alignment);
    return alignment;
}

/* After ".ptr": SPACE? (".align" NUMBER)?, which describe what it points to */
static void skip_pointee(wm_ptx_parser *p)
{
    if (wm_ptx_at_declaration(p))
        wm_ptx_advance(p);
    if (wm_ptx_accept(p, ".align"))
        read_alignment(p);
}

static uint32_t element_bytes(wm_ptx_type type)
{
    return (uint32_t)wm_divide_up(wm_ptx_type_bits(type), 8);
}

/* specifiers: SPACE (TYPE | ".v2" | ".v4" | ".align" NUMBER | ".ptr" ... | ".attribute" (...))* */
static wm_ptx_meaning read_specifiers(wm_ptx_parser *p)
{
    wm_ptx_meaning meaning = {.lanes = 1, .variable = {.name = "", .function = p->function}};
    wm_ptx_variable *variable = &meaning.variable;
    bool is_opaque = wm_ptx_at(p, ".tex");
    variable->space = space_at(p);
    meaning.is_register = variable->space == WM_PTX_GENERIC;
    wm_ptx_advance(p);
    while (p->token.kind == WM_PTX_TOKEN_DIRECTIVE) {
        if (type_at(p) != WM_PTX_NO_TYPE && variable->type == WM_PTX_NO_TYPE) {
            variable->type = type_at(p);
            wm_ptx_advance(p);
        } else if (wm_ptx_at(p, ".v2") || wm_ptx_at(p, ".v4") || wm_ptx_at(p, ".v8")) {
            meaning.lanes = (uint32_t)(p->token.text.start[2] - '0');
            wm_ptx_advance(p);
        } else if (wm_ptx_accept(p, ".align")) {
            variable->alignment = read_alignment(p);
        } else if (wm_ptx_accept(p, ".ptr")) {
            variable->is_pointer = true;
            skip_pointee(p);
        } else if (wm_ptx_accept(p, ".attribute")) {
            wm_ptx_skip_brackets(p, "(", ")");
        } else if (wm_ptx_accept(p, ".texref") || wm_ptx_accept(p, ".samplerref") ||
                   wm_ptx_accept(p, ".surfref")) {
            is_opaque = true;
        } else {
            break;
        }
    }
    if (variable->type == WM_PTX_NO_TYPE && (!is_opaque || meaning.is_register))
        wm_ptx_expected(p, "a type, such as .b32");
    if (is_opaque) /* as a parameter it is a handle */
        variable->type = variable->space == WM_PTX_PARAM ? WM_PTX_B64 : WM_PTX_NO_TYPE;
    if (!variable->alignment)
        variable->alignment = WM_MAX(1, element_bytes(variable->type) * meaning.lanes);
    return meaning;
}

/* dimensions: ("[" constant? "]")* */
static wm_ptx_dimensions read_dimensions(wm_ptx_parser *p)
{
    wm_ptx_dimensions dimensions = {0};
    while (wm_ptx_accept(p, "[")) {
        const bool is_open = !dimensions.count && wm_ptx_at(p, "]");
        if (dimensions.count == WM_PTX_MOST_DIMENSIONS)
            wm_ptx_reject(p, p->last_line, "an array can have at most %d dimensions",
                          WM_PTX_MOST_DIMENSIONS);
        else
            dimensions.sizes[dimensions.count++] = is_open ? 0 : wm_ptx_read_integer(p);
        wm_ptx_expect(p, "]");
    }
    return dimensions;
}

static void measure(wm_ptx_parser *p, wm_ptx_variable *variable,
                    const wm_ptx_dimensions *dimensions)
{
    variable->bytes = element_bytes(variable->type);
    for (uint32_t i = dimensions->count; i--;)
        if (__builtin_mul_overflow(variable->bytes, dimensions->sizes[i], &variable->bytes) ||
            variable->bytes > LARGEST_VARIABLE)
            wm_ptx_reject(p, p->last_line, "'%.60s' has a size that is negative or above 1 TiB",
                          variable->name);
}

/* What follows a variable's name: dimensions ("=" initializer)? */
static void read_contents(wm_ptx_parser *p, wm_ptx_variable *variable, uint32_t lanes)
{
    wm_ptx_dimensions dimensions = read_dimensions(p);
    variable->is_array = dimensions.count != 0;
    if (lanes > 1)
        dimensions.sizes[dimensions.count++] = lanes;
    measure(p, variable, &dimensions);
    if (!wm_ptx_accept(p, "="))
        return;
    if (variable->space != WM_PTX_GLOBAL && variable->space != WM_PTX_CONST)
        wm_ptx_reject(p, p->last_line, "only .global and .const variables can have an initializer");
    else if (variable->type == WM_PTX_NO_TYPE) /* a sampler's settings */
        wm_ptx_skip_brackets(p, "{", "}");
    else
        wm_ptx_read_initializer(p, variable, &dimensions);
    measure(p, variable, &dimensions);
}

/* A variable may be declared .extern any number of times, before or after its definition. */
static wm_ptx_operand declare_variable(wm_ptx_parser *p, wm_ptx_token name, wm_ptx_meaning meaning)
{
    wm_ptx_meaning *earlier = wm_ptx_declared_here(p, name.text);
    meaning.variable.name = wm_ptx_keep_text(p, name.text);
    const bool repeats = earlier && earlier->operand.kind == WM_PTX_VARIABLE &&
                         (earlier->is_extern || meaning.is_extern);
    meaning.operand = repeats ? earlier->operand : wm_ptx_add_variable(p, &meaning.variable);
    if (!repeats) /* before its initializer, which may point to it */
        wm_ptx_declare(p, name, &meaning);
    read_contents(p, &meaning.variable, meaning.lanes);
    if (!p->failed && !(repeats && meaning.is_extern))
        p->module->variables.items[meaning.operand.index] = meaning.variable;
    if (repeats)
        earlier->is_extern &= meaning.is_extern;
    return meaning.operand;
}

static wm_ptx_token read_new_name(wm_ptx_parser *p)
{
    if (memchr(p->token.text.start, '.', p->token.text.length))
        wm_ptx_expected(p, "a name");
    return wm_ptx_expect_kind(p, WM_PTX_TOKEN_WORD, "a name");
}

/* declarator: NAME ("<" NUMBER ">" | contents) */
static void read_declarator(wm_ptx_parser *p, wm_ptx_meaning meaning)
{
    const wm_ptx_token name = read_new_name(p);
    if (wm_ptx_accept(p, "<")) {
        meaning.range = wm_ptx_read_count(p, "a count", INT64_MAX);
        meaning.variable.bytes = element_bytes(meaning.variable.type) * meaning.lanes;
        wm_ptx_expect(p, ">");
        if (meaning.range)
            wm_ptx_declare(p, name, &meaning);
    } else if (meaning.is_register) {
        wm_ptx_declare(p, name, &meaning);
    } else {
        declare_variable(p, name, meaning);
    }
}

/* declaration: specifiers declarator ("," declarator)* ";" */
void wm_ptx_read_declaration(wm_ptx_parser *p, bool is_extern)
{
    if (p->function == WM_NONE && wm_ptx_at(p, ".reg"))
        wm_ptx_reject(p, p->token.line, "a register has to be declared inside a function");
    wm_ptx_meaning meaning = read_specifiers(p);
    meaning.is_extern = is_extern;
    do
        read_declarator(p, meaning);
    while (wm_ptx_accept(p, ","));
    wm_ptx_expect(p, ";");
}

/* parameter: specifiers NAME dimensions */
wm_ptx_operand wm_ptx_read_parameter(wm_ptx_parser *p)
{
    if (!wm_ptx_at(p, ".param") && !wm_ptx_at(p, ".reg"))
        wm_ptx_expected(p, "a parameter, which starts with .param or .reg");
    const wm_ptx_meaning meaning = read_specifiers(p);
    const wm_ptx_token name = read_new_name(p);
    if (!meaning.is_register)
        return declare_variable(p, name, meaning);
    wm_ptx_declare(p, name, &meaning);
    return wm_ptx_spells(name.text, "_") ? (wm_ptx_operand){0} : wm_ptx_look_up(p, name);
}
