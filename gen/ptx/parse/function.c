/* Kernels and functions: their headers, and the statements of their bodies. */
#include "gen/ptx/parse/lines.h"
#include "gen/ptx/parse/scope.h"

/* After ".pragma": STRING ("," STRING)* ";" */
static void read_pragma(wm_ptx_parser *p)
{
    do {
        if (wm_span_is(p->token.text, "\"nounroll\""))
            p->next_flags |= WM_PTX_NO_UNROLL;
        wm_ptx_expect_kind(p, WM_PTX_TOKEN_STRING, "a string");
    } while (wm_ptx_accept(p, ","));
    wm_ptx_expect(p, ";");
}

bool wm_ptx_read_common_directive(wm_ptx_parser *p)
{
    if (wm_ptx_at(p, ".loc")) {
        wm_ptx_read_loc(p);
    } else if (wm_ptx_accept(p, ".file")) {
        wm_ptx_read_file(p);
    } else if (wm_ptx_accept(p, ".pragma")) {
        read_pragma(p);
    } else if (wm_ptx_accept(p, ".section")) {
        wm_ptx_advance(p);
        wm_ptx_skip_brackets(p, "{", "}");
    } else {
        return wm_ptx_accept(p, ";");
    }
    return true;
}

static wm_ptx_operand read_target(wm_ptx_parser *p)
{
    return wm_ptx_look_up(p, wm_ptx_expect_kind(p, WM_PTX_TOKEN_WORD, "a label or a function"));
}

/* label: NAME ":" ((".branchtargets" | ".calltargets") names ";" | ".callprototype" ... ";")? */
static void read_label(wm_ptx_parser *p)
{
    const wm_ptx_token name = wm_ptx_advance(p);
    wm_ptx_meaning meaning = {
        .operand = {.kind = WM_PTX_LABEL, .index = (uint32_t)p->instrs.count}};
    wm_ptx_expect(p, ":");
    if (wm_ptx_accept(p, ".branchtargets") || wm_ptx_accept(p, ".calltargets")) {
        meaning.operand = wm_ptx_read_list(p, WM_PTX_LIST, read_target);
        wm_ptx_expect(p, ";");
    } else if (wm_ptx_accept(p, ".callprototype")) {
        meaning.operand = (wm_ptx_operand){.kind = WM_PTX_LIST};
        while (p->token.kind != WM_PTX_TOKEN_END && !wm_ptx_at(p, ";"))
            wm_ptx_advance(p);
        wm_ptx_expect(p, ";");
    }
    wm_ptx_declare(p, name, &meaning);
}

/* block: "{" (block | label | declaration | directive | instruction)* "}" */
static void read_block(wm_ptx_parser *p)
{
    wm_ptx_expect(p, "{");
    wm_ptx_scope_open(p);
    while (!p->failed && !wm_ptx_accept(p, "}")) {
        const bool is_extern = wm_ptx_accept(p, ".extern");
        if (p->token.kind == WM_PTX_TOKEN_WORD && wm_ptx_followed_by(p, ":"))
            read_label(p);
        else if (wm_ptx_at(p, "{"))
            read_block(p);
        else if (p->token.kind == WM_PTX_TOKEN_DIRECTIVE && wm_ptx_at_declaration(p))
            wm_ptx_read_declaration(p, is_extern);
        else if (!wm_ptx_read_common_directive(p))
            wm_ptx_read_instruction(p);
    }
    wm_ptx_scope_close(p);
}

/* parameters: ("(" (parameter ("," parameter)*)? ")")? */
static wm_ptx_operand read_parameters(wm_ptx_parser *p)
{
    wm_ptx_operand list = {.kind = WM_PTX_LIST};
    if (!wm_ptx_accept(p, "("))
        return list;
    if (!wm_ptx_at(p, ")"))
        list = wm_ptx_read_list(p, WM_PTX_LIST, wm_ptx_read_parameter);
    if (!wm_ptx_accept(p, ")"))
        wm_ptx_expected(p, "',' or ')'");
    return list;
}

/* sizes: NUMBER ("," NUMBER ("," NUMBER)?)? */
static wm_dim3 read_sizes(wm_ptx_parser *p)
{
    uint32_t sizes[3] = {1, 1, 1};
    for (size_t i = 0; i < WM_ARRAY_LEN(sizes) && (!i || wm_ptx_accept(p, ",")); i++)
        if (!(sizes[i] = (uint32_t)wm_ptx_read_count(p, "a size", UINT32_MAX)))
            wm_ptx_reject(p, p->last_line, "expected a size of at least 1, found 0");
    return (wm_dim3){sizes[0], sizes[1], sizes[2]};
}

/* tuning: (DIRECTIVE (NUMBER ("," NUMBER)*)?)* */
static void read_tuning(wm_ptx_parser *p, wm_ptx_function *function)
{
    while (p->token.kind == WM_PTX_TOKEN_DIRECTIVE) {
        if (wm_ptx_accept(p, ".reqntid")) {
            function->required_block = read_sizes(p);
        } else if (wm_ptx_accept(p, ".maxntid")) {
            function->largest_block = read_sizes(p);
        } else if (wm_ptx_accept(p, ".reqnctapercluster")) {
            function->cluster = read_sizes(p);
        } else if (wm_ptx_accept(p, ".maxnreg")) {
            function->most_registers = (uint32_t)wm_ptx_read_count(p, "a count", UINT32_MAX);
        } else if (wm_ptx_accept(p, ".minnctapersm")) {
            function->least_blocks = (uint32_t)wm_ptx_read_count(p, "a count", UINT32_MAX);
        } else if (!wm_ptx_read_common_directive(p)) {
            do /* .noreturn, .maxclusterrank 8 and others that change no access */
                wm_ptx_advance(p);
            while (p->token.kind == WM_PTX_TOKEN_NUMBER || wm_ptx_at(p, ","));
        }
    }
}

/* The results come before the name, but belong to the function that it names. */
static wm_ptx_token peek_name(wm_ptx_parser *p)
{
    const wm_ptx_lexer lexer = p->lexer;
    const wm_ptx_token token = p->token;
    if (wm_ptx_at(p, "("))
        wm_ptx_skip_brackets(p, "(", ")");
    const wm_ptx_token name = wm_ptx_expect_kind(p, WM_PTX_TOKEN_WORD, "the function's name");
    if (!p->failed) {
        p->lexer = lexer;
        p->token = token;
    }
    return name;
}

static uint32_t declare_function(wm_ptx_parser *p, wm_ptx_token name)
{
    const wm_ptx_meaning *earlier = wm_ptx_declared_here(p, name.text);
    if (earlier && earlier->operand.kind == WM_PTX_FUNCTION)
        return earlier->operand.index;
    const uint32_t index = (uint32_t)p->module->functions.count;
    wm_ptx_declare(p, name,
                   &(wm_ptx_meaning){.operand = {.kind = WM_PTX_FUNCTION, .index = index}});
    wm_ptx_allocated(p, WM_PUSH(p->module->functions, (wm_ptx_function){0}));
    return index;
}

static void keep(wm_ptx_parser *p, wm_ptx_function function)
{
    wm_ptx_function *kept = &p->module->functions.items[p->function];
    if (kept->has_body && function.has_body)
        wm_ptx_reject(p, function.line, "'%.60s' was already defined on line %u", function.name,
                      kept->line);
    if (kept->has_body || p->failed)
        return;
    wm_arena *arena = &p->module->arena;
    wm_ptx_instr *instrs = wm_arena_copy(arena, p->instrs.items, p->instrs.count, sizeof *instrs);
    function.instrs = instrs;
    function.instr_count = (uint32_t)p->instrs.count;
    function.registers =
        wm_arena_copy(arena, p->registers.items, p->registers.count, sizeof *function.registers);
    function.register_count = (uint32_t)p->registers.count;
    *kept = function;
    if (wm_ptx_allocated(p, instrs && function.registers) && function.has_body)
        wm_ptx_lines_end_function(p, instrs);
}

/* function: (".entry" | ".func" attribute? parameters) NAME parameters tuning (block | ";") */
void wm_ptx_read_function(wm_ptx_parser *p)
{
    wm_ptx_function function = {.is_entry = wm_ptx_at(p, ".entry"), .location = WM_NONE};
    function.line = wm_ptx_advance(p).line;
    if (wm_ptx_accept(p, ".attribute"))
        wm_ptx_skip_brackets(p, "(", ")");
    const wm_ptx_token name = peek_name(p);
    function.name = wm_ptx_keep_text(p, name.text);
    p->function = declare_function(p, name);
    p->registers.count = p->instrs.count = 0;
    wm_ptx_lines_start_function(p->lines);
    wm_ptx_scope_open(p);
    const wm_ptx_operand results = read_parameters(p);
    wm_ptx_advance(p);
    const wm_ptx_operand params = read_parameters(p);
    function.results = results.items;
    function.result_count = results.count;
    function.params = params.items;
    function.param_count = params.count;
    for (uint32_t i = 0; function.is_entry && i < params.count; i++)
        if (params.items[i].kind != WM_PTX_VARIABLE)
            wm_ptx_reject(p, function.line, "a kernel's parameters have to be in .param, not .reg");
    read_tuning(p, &function);
    function.has_body = !wm_ptx_accept(p, ";");
    if (function.has_body)
        read_block(p);
    wm_ptx_scope_close(p);
    if (!p->failed)
        keep(p, function);
    p->function = WM_NONE;
}
