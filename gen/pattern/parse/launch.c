/* The statements that describe the launch, and the file as a whole. */
#include "gen/pattern/parse/parser.h"

/* params = "param" name "=" constant ("," name "=" constant)* */
static void parse_params(wm_parser *p)
{
    wm_pattern *pattern = p->pattern;
    do {
        const wm_token name = wm_expect_name(p);
        if (!wm_accept(p, "="))
            wm_expected(p, "'='", "Give each parameter a default, as in `param n = 1024;`.");
        const wm_node *value = wm_parse_constant(p, WM_USES_PARAM, "a parameter's default");
        const uint32_t number = pattern->param_count++;
        wm_check_count(p, name.position, number + 1, WM_PATTERN_MAX_PARAMS, "parameters");
        const wm_basic type = pattern->long_params >> number & 1 ? WM_C_LONG : WM_C_INT;
        wm_symbol *param = wm_declare(p, &name, WM_SYMBOL_PARAM, wm_basic_type(type));
        param->number = number;
        param->value = value;
        *p->params_end = param;
        p->params_end = &param->next;
    } while (wm_accept(p, ","));
}

static void refuse_repeat(wm_parser *p, const wm_node *earlier)
{
    if (earlier)
        WM_REFUSE(p, p->previous.position, "'%.*s' is already given on line %u\nKeep one of them.",
                  WM_SPAN_ARGS(p->previous.text), earlier->position.line);
}

/* sizes = constant ("," constant ("," constant)?)? */
static void parse_sizes(wm_parser *p, wm_size_statement *statement, uint32_t allowed,
                        const char *what)
{
    refuse_repeat(p, statement->sizes[0]);
    size_t axis = 0;
    do {
        if (axis == WM_ARRAY_LEN(statement->sizes))
            WM_REFUSE(p, p->token.position, "%s has at most three dimensions\nRemove this one.",
                      what);
        statement->sizes[axis++] = wm_parse_constant(p, allowed, what);
    } while (wm_accept(p, ","));
}

/* domain = "domain" sizes */
static void parse_domain(wm_parser *p)
{
    parse_sizes(p, &p->kernel->domain, WM_USES_PARAM, "the domain");
}

/* block = "block" sizes */
static void parse_block(wm_parser *p)
{
    parse_sizes(p, &p->kernel->block, WM_USES_PARAM, "the block");
}

/* grid = "grid" sizes */
static void parse_grid(wm_parser *p)
{
    parse_sizes(p, &p->kernel->grid, WM_USES_PARAM | WM_USES_BLOCK_DIM, "the grid");
}

/* regs = "regs" constant */
static void parse_registers(wm_parser *p)
{
    refuse_repeat(p, p->kernel->registers);
    p->kernel->registers = wm_parse_constant(p, WM_USES_LAUNCH, "the number of registers");
}

/* stream = "stream" constant */
static void parse_stream(wm_parser *p)
{
    refuse_repeat(p, p->kernel->stream);
    p->kernel->stream = wm_parse_constant(p, WM_USES_PARAM, "the stream");
}

/* requirement = "require" constant "," string */
static void parse_requirement(wm_parser *p)
{
    wm_requirement *requirement = WM_NEW(p, wm_requirement);
    requirement->position = p->previous.position;
    requirement->condition = wm_parse_constant(p, WM_USES_LAUNCH, "a requirement");
    if (!wm_accept(p, ",") || p->token.kind != WM_TOKEN_STRING)
        wm_expected(p, "a message",
                    "Write it as in `require n % 4 == 0, \"n must be a multiple of 4\";`.");
    const wm_span quoted = wm_take(p).text;
    requirement->message = wm_parser_text(p, (wm_span){quoted.start + 1, quoted.length - 2});
    *p->requirements_end = requirement;
    p->requirements_end = &requirement->next;
}

static const struct {
    const char *word;
    void (*parse)(wm_parser *p);
} launch_statements[] = {
    {"param", parse_params},  {"domain", parse_domain},  {"block", parse_block},
    {"grid", parse_grid},     {"regs", parse_registers}, {"require", parse_requirement},
    {"stream", parse_stream},
};

/* launch-statement = (params | domain | block | grid | regs | stream | requirement) ";" */
bool wm_parse_launch_statement(wm_parser *p)
{
    for (size_t i = 0; i < WM_ARRAY_LEN(launch_statements); i++) {
        if (!wm_at_statement_word(p, launch_statements[i].word))
            continue;
        const bool in_kernel = p->kernel != &p->pattern->outer;
        if (in_kernel && launch_statements[i].parse == parse_params)
            WM_REFUSE(p, p->token.position,
                      "parameters belong to all kernels\nMove this before the kernel.");
        if (p->scope > (in_kernel ? 1 : 0))
            WM_REFUSE(p, p->token.position,
                      "'%s' holds for the whole launch\nMove it out of the braces, branch or loop.",
                      launch_statements[i].word);
        wm_take(p);
        launch_statements[i].parse(p);
        wm_expect(p, ";");
        return true;
    }
    return false;
}

void wm_suggest_launch_statements(wm_suggestion *suggestion)
{
    for (size_t i = 0; i < WM_ARRAY_LEN(launch_statements); i++)
        wm_suggestion_consider(suggestion, launch_statements[i].word);
}

/* pattern = statement+ */
static wm_status parse_pattern(wm_parser *p)
{
    if (setjmp(p->reporter.escape))
        return p->reporter.err->status;
    p->lexer = wm_lexer_start(&p->reporter, p->pattern->text);
    p->token = wm_lexer_next(&p->lexer);
    p->ahead = wm_lexer_next(&p->lexer);
    wm_statement_list list = {&p->kernel->body};
    if (p->token.kind == WM_TOKEN_END)
        WM_REFUSE(p, p->token.position,
                  "the pattern is empty\nDeclare an array and access it, as in "
                  "`global float a[32]; load a[threadIdx.x];`.");
    while (p->token.kind != WM_TOKEN_END)
        wm_parse_statement(p, &list);
    wm_settle_kernels(p);
    p->pattern->line_count = p->token.position.line;
    return WM_OK;
}

wm_status wm_parse_tree(wm_pattern *pattern, wm_error *err)
{
    wm_parser parser = {.reporter = {.file = pattern->file, .err = err},
                        .pattern = pattern,
                        .kernel = &pattern->outer,
                        .params_end = &pattern->params,
                        .arrays_end = &pattern->arrays,
                        .requirements_end = &pattern->outer.requirements};
    const wm_status status = parse_pattern(&parser);
    wm_free_scopes(&parser);
    return status;
}
