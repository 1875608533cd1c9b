/* Which argument is whose, and what the kernel's names mean in expressions. */
#include "gen/ptx/launch/binder.h"

#include <stdlib.h>

enum { SIGNATURE_ROOM = 700 };

static wm_status fail_twice(const wm_binder *b, uint32_t variable)
{
    return wm_fail(b->err, WM_ERR_USAGE, "%.60s is given twice; keep one --arg, --set or --vary",
                   b->kernel->names[variable]);
}

static wm_status assign_settings(wm_binder *b)
{
    const wm_config *config = b->scope.config;
    for (size_t i = 0; i < config->param_count; i++) {
        const uint32_t variable = wm_ptx_kernel_find(b->kernel, config->params[i].name);
        if (!wm_ptx_kernel_is_scalar(b->kernel, variable))
            continue;
        if (b->slots[variable].form)
            return fail_twice(b, variable);
        wm_expression *number = wm_arena_alloc(&b->scope.arena, 1, sizeof *number);
        wm_form *form = wm_arena_alloc(&b->scope.arena, 1, sizeof *form);
        if (!number || !form)
            return wm_fail_memory(b->err);
        *number =
            (wm_expression){.kind = WM_EXPRESSION_NUMBER, .number.whole = config->params[i].value};
        *form = (wm_form){.text = wm_span_of(config->params[i].name), .number = number};
        b->slots[variable].form = form;
    }
    return WM_OK;
}

static wm_status assign_named(wm_binder *b)
{
    for (size_t i = 0; i < b->request->argument_count; i++) {
        const wm_argument *argument = &b->request->arguments[i];
        const uint32_t variable =
            argument->name ? wm_ptx_kernel_find(b->kernel, argument->name) : WM_NONE;
        if (variable == WM_NONE)
            continue;
        if (b->slots[variable].form)
            return fail_twice(b, variable);
        b->slots[variable].form = &argument->form;
    }
    return WM_OK;
}

static wm_status fail_surplus(const wm_binder *b, const wm_form *form)
{
    wm_buffer signature = {0};
    wm_ptx_write_signature(b->kernel, SIGNATURE_ROOM, &signature);
    wm_error_set(b->err, WM_ERR_USAGE,
                 "too many arguments: no parameter is left for '%.*s' in\n  %s",
                 WM_SPAN_ARGS(form->text), wm_buffer_view(&signature));
    wm_buffer_free(&signature);
    return WM_ERR_USAGE;
}

static wm_status assign_in_order(wm_binder *b)
{
    uint32_t next = 0;
    for (size_t i = 0; i < b->request->argument_count; i++) {
        const wm_argument *argument = &b->request->arguments[i];
        if (argument->name)
            continue;
        while (next < b->kernel->signature.count && b->slots[next].form)
            next++;
        if (next == b->kernel->signature.count)
            return fail_surplus(b, &argument->form);
        b->slots[next].form = &argument->form;
    }
    return WM_OK;
}

wm_status wm_binder_number(wm_binder *b, uint32_t variable, wm_number *value)
{
    wm_slot *slot = &b->slots[variable];
    const char *name = b->kernel->names[variable];
    if (!slot->form && wm_ptx_kernel_is_scalar(b->kernel, variable))
        return wm_fail(b->err, WM_ERR_USAGE, "%.60s has no value; add --arg %.60s=VALUE", name,
                       name);
    if (!slot->form || slot->form->kind != WM_FORM_NUMBER || slot->form->is_huge)
        return wm_fail(b->err, WM_ERR_USAGE, "%.60s is not a number that expressions can use",
                       name);
    return wm_scope_remember(&b->scope, &slot->number, slot->form->number, "--arg", name, value,
                             b->err);
}

static wm_status find_parameter(wm_scope *scope, const char *name, wm_suggestion *near,
                                wm_number *value, bool *found, wm_error *err)
{
    (void)err; /* it is the binder's */
    wm_binder *b = (wm_binder *)scope;
    const uint32_t variable = wm_ptx_kernel_find(b->kernel, name);
    *found = variable != WM_NONE;
    if (*found)
        return wm_binder_number(b, variable, value);
    for (uint32_t i = 0; i < b->kernel->signature.count; i++)
        wm_suggestion_consider(near, b->kernel->names[i]);
    return WM_OK;
}

wm_status wm_binder_size(wm_binder *b, const wm_expression *expression, int64_t least, int64_t most,
                         uint64_t *value)
{
    const wm_name_source names = wm_scope_names(&b->scope);
    int64_t size = (int64_t)*value;
    if (expression)
        WM_TRY(wm_expression_within(expression, &names, least, most, &size, b->err));
    *value = (uint64_t)size;
    return WM_OK;
}

wm_status wm_binder_open(wm_binder *b, const wm_ptx_kernel *kernel, const wm_ptx_request *request,
                         const wm_config *config, wm_error *err)
{
    *b = (wm_binder){.scope = {.formulas = request->formulas,
                               .config = config,
                               .find = find_parameter,
                               .choose = wm_binder_choose_shape},
                     .kernel = kernel,
                     .request = request,
                     .err = err};
    b->slots = wm_arena_alloc(&b->scope.arena, kernel->body->variables.count + 1, sizeof *b->slots);
    if (!b->slots)
        return wm_fail_memory(err);
    WM_TRY(assign_settings(b));
    WM_TRY(assign_named(b));
    return assign_in_order(b);
}

void wm_binder_close(wm_binder *b)
{
    free(b->buffers.items);
    free(b->pointers.items);
    free(b->warnings.items);
    wm_arena_free(&b->scope.arena);
}
