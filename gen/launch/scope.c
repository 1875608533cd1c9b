#include "gen/launch/scope.h"

#include <string.h>

enum { LONGEST_CHAIN = 32 }; /* of values that wait for each other */

static const char *const size_names[][3] = {
    [WM_EXTENT_BLOCK] = {"blockDim.x", "blockDim.y", "blockDim.z"},
    [WM_EXTENT_GRID] = {"gridDim.x", "gridDim.y", "gridDim.z"}};

static wm_status begin(wm_scope *scope, wm_lazy_number *memory, wm_error *err)
{
    if (memory->state == WM_LAZY_BUSY)
        return wm_fail(err, WM_ERR_USAGE, "this depends on itself");
    if (scope->depth == LONGEST_CHAIN)
        return wm_fail(err, WM_ERR_USAGE, "more than %d values wait for each other", LONGEST_CHAIN);
    memory->state = WM_LAZY_BUSY;
    scope->depth++;
    return WM_OK;
}

static void end(wm_scope *scope, wm_lazy_number *memory)
{
    memory->state = WM_LAZY_KNOWN;
    scope->depth--;
}

wm_status wm_scope_remember(wm_scope *scope, wm_lazy_number *memory,
                            const wm_expression *expression, const char *flag, const char *name,
                            wm_number *value, wm_error *err)
{
    const wm_name_source names = wm_scope_names(scope);
    if (memory->state != WM_LAZY_KNOWN) {
        if (begin(scope, memory, err) != WM_OK ||
            wm_expression_value(expression, &names, &memory->value, err) != WM_OK)
            return wm_error_prefix(err, "%s %.60s: ", flag, name);
        end(scope, memory);
    }
    *value = memory->value;
    return WM_OK;
}

static wm_dim3 fixed_shape(const wm_config *config, wm_extent which)
{
    const wm_dim3 shapes[WM_EXTENT_COUNT] = {config->block, config->grid, config->domain};
    return shapes[which];
}

static bool has_formula(const wm_scope *scope, wm_extent which)
{
    return wm_formulas_give(scope->formulas, which) &&
           !wm_dim3_given(fixed_shape(scope->config, which));
}

static wm_status formula_size(wm_scope *scope, wm_extent which, size_t axis, int64_t *size,
                              wm_error *err)
{
    const wm_expression *formula = scope->formulas->extents[which].sizes[axis];
    const wm_name_source names = wm_scope_names(scope);
    wm_lazy_number *memory = &scope->sizes[which][axis];
    if (formula && memory->state != WM_LAZY_KNOWN) {
        if (begin(scope, memory, err) != WM_OK ||
            wm_expression_within(formula, &names, 1, UINT32_MAX, &memory->value.whole, err) !=
                WM_OK)
            return wm_error_prefix(err, "%s: ", wm_extent_flags[which]);
        end(scope, memory);
    }
    *size = formula ? memory->value.whole : 1;
    return WM_OK;
}

bool wm_scope_is_given(const wm_scope *scope, wm_extent which)
{
    return wm_dim3_given(fixed_shape(scope->config, which)) ||
           wm_formulas_give(scope->formulas, which);
}

wm_status wm_scope_given(wm_scope *scope, wm_extent which, wm_dim3 *shape, wm_error *err)
{
    *shape = fixed_shape(scope->config, which);
    if (!has_formula(scope, which))
        return WM_OK;
    int64_t sizes[3] = {0};
    for (size_t axis = 0; axis < WM_ARRAY_LEN(sizes); axis++)
        WM_TRY(formula_size(scope, which, axis, &sizes[axis], err));
    *shape = (wm_dim3){(uint32_t)sizes[0], (uint32_t)sizes[1], (uint32_t)sizes[2]};
    return WM_OK;
}

wm_status wm_scope_shape(wm_scope *scope, wm_extent which, wm_dim3 *shape, wm_error *err)
{
    WM_TRY(wm_scope_given(scope, which, shape, err));
    return wm_dim3_given(*shape) ? WM_OK : scope->choose(scope, which, shape, err);
}

/* One axis at a time, so that "TILE,256/blockDim.x" is no cycle. */
static wm_status size_of(wm_scope *scope, wm_extent which, size_t axis, int64_t *size,
                         wm_error *err)
{
    if (has_formula(scope, which))
        return formula_size(scope, which, axis, size, err);
    wm_dim3 shape;
    WM_TRY(wm_scope_shape(scope, which, &shape, err));
    *size = wm_dim3_along(shape, (uint32_t)axis);
    return WM_OK;
}

static wm_status macro_value(wm_scope *scope, const wm_macro *macro, wm_number *value,
                             wm_error *err)
{
    const wm_formulas *formulas = scope->formulas;
    if (!macro->value)
        return wm_fail(err, WM_ERR_USAGE, "the macro %.80s is not a number", macro->text);
    if (!scope->macros)
        scope->macros =
            wm_arena_alloc(&scope->arena, formulas->macros.count, sizeof *scope->macros);
    if (!scope->macros)
        return wm_fail_memory(err);
    return wm_scope_remember(scope, &scope->macros[macro - formulas->macros.items], macro->value,
                             "-D", macro->name, value, err);
}

static bool is_meant(const char *candidate, const char *name, wm_suggestion *near)
{
    if (strcmp(candidate, name) == 0)
        return true;
    wm_suggestion_consider(near, candidate);
    return false;
}

static wm_status fail_unknown(const wm_scope *scope, wm_suggestion *near, wm_error *err)
{
    for (size_t i = 0; i < scope->formulas->macros.count; i++)
        wm_suggestion_consider(near, scope->formulas->macros.items[i].name);
    if (near->best)
        return wm_fail(err, WM_ERR_USAGE, "unknown name '%.*s'; did you mean '%s'?",
                       WM_SPAN_ARGS(near->typed), near->best);
    return wm_fail(err, WM_ERR_USAGE,
                   "unknown name '%.*s'; it is no parameter, and neither --set nor -D gives it%s",
                   WM_SPAN_ARGS(near->typed),
                   memchr(near->typed.start, 'x', near->typed.length)
                       ? ". Between expressions, put commas in place of x"
                       : "");
}

static wm_status look_up(void *context, const char *name, wm_number *value, wm_error *err)
{
    wm_scope *scope = context;
    wm_suggestion near = {.typed = wm_span_of(name)};
    *value = (wm_number){0};
    for (size_t i = 0; i < scope->config->param_count; i++)
        if (is_meant(scope->config->params[i].name, name, &near)) {
            value->whole = scope->config->params[i].value;
            return WM_OK;
        }
    for (wm_extent which = 0; which < WM_ARRAY_LEN(size_names); which++)
        for (size_t axis = 0; axis < WM_ARRAY_LEN(size_names[0]); axis++)
            if (is_meant(size_names[which][axis], name, &near))
                return size_of(scope, which, axis, &value->whole, err);
    bool found = false;
    WM_TRY(scope->find(scope, name, &near, value, &found, err));
    if (found)
        return WM_OK;
    const wm_macro *macro = wm_formulas_macro(scope->formulas, name);
    return macro ? macro_value(scope, macro, value, err) : fail_unknown(scope, &near, err);
}

wm_name_source wm_scope_names(wm_scope *scope)
{
    return (wm_name_source){look_up, scope};
}

wm_status wm_scope_config(wm_scope *scope, wm_config *config, wm_error *err)
{
    *config = *scope->config;
    WM_TRY(wm_scope_given(scope, WM_EXTENT_BLOCK, &config->block, err));
    WM_TRY(wm_scope_given(scope, WM_EXTENT_DOMAIN, &config->domain, err));
    WM_TRY(wm_scope_given(scope, WM_EXTENT_GRID, &config->grid, err));
    const wm_name_source names = wm_scope_names(scope);
    int64_t bytes = config->dynamic_shared;
    if (scope->formulas->shared &&
        wm_expression_within(scope->formulas->shared, &names, 0, INT32_MAX, &bytes, err) != WM_OK)
        return wm_error_prefix(err, "--smem: ");
    config->dynamic_shared = (uint32_t)bytes;
    return WM_OK;
}
