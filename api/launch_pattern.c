/* A pattern as a launchable. */
#include <stdlib.h>
#include <string.h>

#include "api/workload.h"
#include "gen/launch/scope.h"

_Static_assert((int)WM_PATTERN_MAX_KERNELS <= (int)WM_REPLAY_LAUNCHES, "all have to overlap");

typedef struct {
    wm_launchable launchable;
    const wm_formulas *formulas;
    size_t first, end; /* the kernels that run */
    size_t chosen;     /* the one that was named, or else the first */
    wm_kernel_role role;
} pattern_launchable;

typedef struct {
    wm_scope scope;
    const wm_pattern *pattern;
    wm_config config;
    wm_pattern_launch own; /* with only those parameters that the pattern has */
} pattern_scope;

static bool has_param(const wm_pattern *pattern, const char *name)
{
    const char *known = NULL;
    for (size_t i = 0; (known = wm_pattern_param_name(pattern, i)) && strcmp(known, name) != 0;)
        i++;
    return known != NULL;
}

static wm_status find_param(wm_scope *scope, const char *name, wm_suggestion *near,
                            wm_number *value, bool *found, wm_error *err)
{
    const pattern_scope *s = (pattern_scope *)scope;
    const char *known = NULL;
    for (size_t i = 0; (known = wm_pattern_param_name(s->pattern, i)); i++) {
        *found = strcmp(known, name) == 0;
        if (*found)
            return wm_pattern_param_value(s->pattern, &s->own.config, i, &value->whole, err);
        wm_suggestion_consider(near, known);
    }
    return WM_OK;
}

static wm_status choose_shape(wm_scope *scope, wm_extent which, wm_dim3 *shape, wm_error *err)
{
    const pattern_scope *s = (pattern_scope *)scope;
    wm_pattern_launch launch = s->own;
    wm_dim3 block, grid;
    WM_TRY(wm_scope_given(scope, WM_EXTENT_DOMAIN, &launch.config.domain, err));
    if (which == WM_EXTENT_GRID)
        WM_TRY(wm_scope_shape(scope, WM_EXTENT_BLOCK, &launch.config.block, err));
    WM_TRY(wm_pattern_shapes(s->pattern, &launch, &block, &grid, err));
    *shape = which == WM_EXTENT_GRID ? grid : block;
    return WM_OK;
}

/* The config as it is for one kernel. Free the scope's arena also on failure. */
static wm_status open_scope(pattern_scope *s, const pattern_launchable *self, size_t kernel,
                            const wm_config *config, wm_error *err)
{
    static const wm_formulas no_formulas = {0};
    const bool is_other = self->role != WM_KERNEL_ALONE && kernel != self->chosen;
    const bool is_as_written = is_other && self->role == WM_KERNEL_TUNED;
    *s = (pattern_scope){.scope = {.formulas = is_as_written ? &no_formulas : self->formulas,
                                   .config = &s->config,
                                   .find = find_param,
                                   .choose = choose_shape},
                         .pattern = self->launchable.workload->pattern,
                         .config = *config};
    if (is_other)
        s->config.block = (wm_dim3){0};
    if (is_as_written)
        s->config.registers = s->config.dynamic_shared = 0;
    s->own = (wm_pattern_launch){kernel, s->config};
    wm_param *params = wm_arena_alloc(&s->scope.arena, config->param_count + 1, sizeof *params);
    if (!params)
        return wm_fail_memory(err);
    s->own.config.params = params;
    s->own.config.param_count = 0;
    for (size_t i = 0; i < config->param_count; i++)
        if (has_param(s->pattern, config->params[i].name))
            params[s->own.config.param_count++] = config->params[i];
    return WM_OK;
}

/* Without a domain there is nothing to choose shapes by. Several kernels have no one shape. */
static wm_status find_shapes(pattern_scope *s, bool is_one_kernel, wm_shape_list *shapes,
                             wm_error *err)
{
    WM_TRY(wm_scope_given(&s->scope, WM_EXTENT_BLOCK, &shapes->own, err));
    shapes->own_is_stated = wm_dim3_given(shapes->own);
    if (shapes->own_is_stated && !shapes->wants_sensible)
        return WM_OK;
    s->config.block = WM_STAND_IN_BLOCK;
    wm_dim3 domain = {0}, grid;
    WM_TRY(wm_scope_given(&s->scope, WM_EXTENT_DOMAIN, &s->own.config.domain, err));
    WM_TRY(wm_pattern_domain(s->pattern, &s->own, &domain, err));
    if (shapes->wants_sensible && is_one_kernel && wm_dim3_given(domain))
        shapes->count = wm_sensible_shapes(domain, shapes->items);
    if (shapes->own_is_stated || !is_one_kernel)
        return WM_OK;
    shapes->own_is_stated = wm_pattern_gives_block(s->pattern, s->own.kernel);
    s->own.config.grid = (wm_dim3){1, 1, 1};
    return wm_pattern_shapes(s->pattern, &s->own, &shapes->own, &grid, err);
}

static wm_status list_shapes(const wm_launchable *launchable, const wm_config *config,
                             wm_shape_list *shapes, wm_error *err)
{
    const pattern_launchable *self = (const pattern_launchable *)launchable;
    pattern_scope s;
    wm_status status = open_scope(&s, self, self->chosen, config, err);
    if (status == WM_OK)
        status = find_shapes(&s, self->end - self->first == 1 || self->role != WM_KERNEL_ALONE,
                             shapes, err);
    wm_arena_free(&s.scope.arena);
    return status;
}

/* The launch's parameters are put in `arena`. */
static wm_status settle_launch(const pattern_launchable *self, size_t kernel,
                               const wm_config *config, wm_arena *arena, wm_pattern_launch *launch,
                               wm_error *err)
{
    pattern_scope s;
    wm_status status = open_scope(&s, self, kernel, config, err);
    if (status == WM_OK)
        status = wm_scope_config(&s.scope, &launch->config, err);
    launch->kernel = kernel;
    launch->config.params = s.own.config.params;
    launch->config.param_count = s.own.config.param_count;
    wm_arena_adopt(arena, &s.scope.arena);
    return status;
}

/* Values that only expressions use tell launches apart too. */
static wm_status add_other_params(const wm_pattern *pattern, const wm_config *config,
                                  wm_kernel **kernels, size_t count, wm_error *err)
{
    for (size_t i = 0; i < config->param_count; i++)
        for (size_t k = 0; k < count && !has_param(pattern, config->params[i].name); k++)
            if (wm_launch_add_param(&kernels[k]->launch, config->params[i], err) != WM_OK) {
                wm_kernels_close(kernels, count);
                return err->status;
            }
    return WM_OK;
}

static wm_status open_launches(const void *subject, const wm_config *config, wm_source **source,
                               wm_error *err)
{
    const pattern_launchable *self = subject;
    const wm_pattern *pattern = self->launchable.workload->pattern;
    const size_t count = self->end - self->first;
    wm_pattern_launch launches[WM_PATTERN_MAX_KERNELS];
    wm_kernel *kernels[WM_PATTERN_MAX_KERNELS];
    wm_arena arena = {0};
    wm_status status = WM_OK;
    for (size_t i = 0; i < count && status == WM_OK; i++)
        status = settle_launch(self, self->first + i, config, &arena, &launches[i], err);
    if (status == WM_OK)
        status = wm_pattern_open(pattern, launches, count, kernels, err);
    wm_arena_free(&arena);
    WM_TRY(status);
    WM_TRY(add_other_params(pattern, config, kernels, count, err));
    return wm_source_of_kernels(kernels, count, source, err);
}

static wm_status check_name(const wm_launchable *self, const char *name, bool is_argument,
                            wm_error *err)
{
    const wm_pattern *pattern = self->workload->pattern;
    if (is_argument)
        return wm_fail(err, WM_ERR_USAGE, "%.200s is a pattern, whose parameters take --set",
                       self->workload->name);
    /* The pattern words its own refusal. */
    const wm_pattern_launch launch = {
        .config = {.params = &(wm_param){.name = name}, .param_count = 1}};
    wm_dim3 domain;
    return has_param(pattern, name) ? WM_OK : wm_pattern_domain(pattern, &launch, &domain, err);
}

static wm_status find_kernel(const wm_pattern *pattern, wm_kernel_choice kernel, size_t *found,
                             wm_error *err)
{
    const size_t count = wm_pattern_kernel_count(pattern);
    for (*found = 0; *found < count; ++*found)
        if (strcmp(wm_pattern_kernel_name(pattern, *found), kernel.name) == 0)
            return WM_OK;
    wm_buffer names = {0};
    for (size_t i = 0; i < count; i++)
        wm_buffer_printf(&names, "%s%s", i ? ", " : "", wm_pattern_kernel_name(pattern, i));
    wm_error_set(err, WM_ERR_USAGE, "%s: the pattern has only the kernel%s %.600s, not '%.200s'",
                 kernel.role == WM_KERNEL_ALONE ? "--kernel" : "--tune", count == 1 ? "" : "s",
                 wm_buffer_view(&names), kernel.name);
    wm_buffer_free(&names);
    return WM_ERR_USAGE;
}

static wm_status prepare(wm_launch_context *context, wm_workload *workload, wm_kernel_choice kernel,
                         wm_launchable **launchable, bool *lacks_kernel, wm_error *err)
{
    const wm_pattern *pattern = workload->pattern;
    const size_t count = wm_pattern_kernel_count(pattern);
    size_t chosen = 0;
    *lacks_kernel = kernel.name && find_kernel(pattern, kernel, &chosen, err) != WM_OK;
    if (*lacks_kernel)
        return err->status;
    const bool is_alone = kernel.name && kernel.role == WM_KERNEL_ALONE;
    const char *name = kernel.name || count == 1 ? wm_pattern_kernel_name(pattern, chosen)
                                                 : wm_pattern_name(pattern);
    pattern_launchable *self = malloc(sizeof *self);
    if (!self)
        return wm_fail_memory(err);
    *self = (pattern_launchable){
        .launchable = {workload, name, check_name, list_shapes, open_launches, NULL},
        .formulas = &context->options->formulas,
        .first = is_alone ? chosen : 0,
        .end = is_alone ? chosen + 1 : count,
        .chosen = chosen,
        .role = kernel.role};
    *launchable = &self->launchable;
    return WM_OK;
}

const wm_workload_kind wm_pattern_kind = {
    .noun = "a pattern", .order = WM_SIDE_BY_SIDE, .prepare = prepare};
