/* Named kernels, and what may stand between them. */
#include "gen/pattern/parse/parser.h"

static bool is_shared_by_kernels(const wm_symbol *array)
{
    return array->space != WM_SPACE_SHARED && array->space != WM_SPACE_LOCAL;
}

static wm_kernel_tree *add_kernel(wm_parser *p, const wm_token *name)
{
    wm_pattern *pattern = p->pattern;
    for (uint32_t i = 0; i < pattern->kernel_count; i++)
        if (wm_token_is(name, pattern->kernels[i]->name))
            WM_REFUSE(p, name->position, "there is already a kernel '%s'\nChoose another name.",
                      pattern->kernels[i]->name);
    wm_check_count(p, name->position, pattern->kernel_count + 1, WM_PATTERN_MAX_KERNELS, "kernels");
    wm_kernel_tree *kernel = WM_NEW(p, wm_kernel_tree);
    kernel->name = wm_parser_text(p, name->text);
    return pattern->kernels[pattern->kernel_count++] = kernel;
}

/* kernel = "kernel" name ("(" ")")? block */
void wm_parse_kernel(wm_parser *p, wm_statement_list *outer)
{
    (void)outer;
    if (p->scope > 0)
        WM_REFUSE(p, p->previous.position,
                  "a kernel cannot stand inside braces, a branch or a loop\nIs a '}' missing "
                  "before?");
    const wm_token name = wm_expect_name(p);
    if ((wm_accept(p, "(") && !wm_accept(p, ")")) || !wm_accept(p, "{"))
        wm_expected(p, "'{'",
                    "A kernel takes no arguments: it sees the file's parameters and arrays. Write "
                    "`kernel copy { ... }`.");
    p->kernel = add_kernel(p, &name);
    const wm_requirement **outer_end = p->requirements_end;
    p->requirements_end = &p->kernel->requirements;
    wm_statement_list list = {&p->kernel->body};
    wm_parse_block(p, &list);
    p->requirements_end = outer_end;
    p->kernel = &p->pattern->outer;
}

static void check_array(wm_parser *p, const wm_symbol *array)
{
    const char *space = wm_space_names[array->space];
    if (!is_shared_by_kernels(array)) {
        if (array->owner == &p->pattern->outer)
            WM_REFUSE(p, array->position,
                      "each kernel has its own %s memory\nDeclare '%s' inside the kernel that uses "
                      "it.",
                      space, array->name);
        return;
    }
    if (array->owner != &p->pattern->outer)
        WM_REFUSE(p, array->position,
                  "%s arrays belong to all kernels\nDeclare '%s' before this kernel.", space,
                  array->name);
    const uint32_t traits = array->type->traits | (array->offset ? array->offset->traits : 0) |
                            (array->value ? array->value->traits : 0);
    if (traits & WM_USES_SHAPE)
        WM_REFUSE(p, array->position,
                  "'%s' is the same for all kernels, so it cannot depend on blockDim or gridDim\n"
                  "Use a parameter, and the largest size that any shape needs.",
                  array->name);
}

/* A kernel's own domain comes before the file's grid, as --domain does. */
static void inherit(wm_kernel_tree *kernel, const wm_kernel_tree *outer)
{
    if (!kernel->grid.sizes[0] && !kernel->domain.sizes[0])
        kernel->grid = outer->grid;
    if (!kernel->domain.sizes[0])
        kernel->domain = outer->domain;
    if (!kernel->block.sizes[0])
        kernel->block = outer->block;
    if (!kernel->registers)
        kernel->registers = outer->registers;
    if (!kernel->stream)
        kernel->stream = outer->stream;
}

void wm_settle_kernels(wm_parser *p)
{
    wm_pattern *pattern = p->pattern;
    if (!pattern->kernel_count) {
        pattern->outer.name = pattern->name;
        pattern->kernels[pattern->kernel_count++] = &pattern->outer;
        return;
    }
    for (const wm_statement *s = pattern->outer.body; s; s = s->next)
        if (s->kind != WM_STATEMENT_DECLARE || !wm_is_named_constant(s->variable))
            WM_REFUSE(p, s->position,
                      "this belongs to no kernel\nMove it into one. Between kernels stand only "
                      "parameters, arrays, types, constants and defaults for the launch.");
    for (const wm_symbol *array = pattern->arrays; array; array = array->next)
        check_array(p, array);
    for (uint32_t i = 0; i < pattern->kernel_count; i++)
        inherit(pattern->kernels[i], &pattern->outer);
}
