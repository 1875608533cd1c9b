#include "api/launch_retiled.h"

#include <stdlib.h>
#include <string.h>

#include "api/workload.h"
#include "base/mangled.h"
#include "gen/launch/scope.h"
#include "traces/retile/retile.h"

typedef struct {
    wm_launchable launchable;
    const wm_formulas *formulas;
    wm_retiler *retiler;
} retiled_launchable;

typedef struct {
    wm_scope scope;
    const wm_launch *recorded;
} recorded_scope;

static wm_status find_param(wm_scope *scope, const char *name, wm_suggestion *near,
                            wm_number *value, bool *found, wm_error *err)
{
    (void)err;
    const wm_launch *recorded = ((recorded_scope *)scope)->recorded;
    for (size_t i = 0; i < recorded->params.count && !*found; i++) {
        *found = strcmp(recorded->params.items[i].name, name) == 0;
        if (*found)
            value->whole = recorded->params.items[i].value;
        wm_suggestion_consider(near, recorded->params.items[i].name);
    }
    return WM_OK;
}

/* An expression's gridDim is the recorded one, as is its blockDim where no block is given. */
static wm_status choose_shape(wm_scope *scope, wm_extent which, wm_dim3 *shape, wm_error *err)
{
    (void)err;
    const wm_launch *recorded = ((recorded_scope *)scope)->recorded;
    *shape = which == WM_EXTENT_GRID ? recorded->grid : recorded->block;
    return WM_OK;
}

/* Works the options' expressions out. */
static wm_status settle(const retiled_launchable *self, const wm_config *config, wm_config *settled,
                        wm_error *err)
{
    recorded_scope s = {
        {.formulas = self->formulas, .config = config, .find = find_param, .choose = choose_shape},
        wm_retiler_launch(self->retiler)};
    const wm_status status = wm_scope_config(&s.scope, settled, err);
    wm_arena_free(&s.scope.arena);
    return status;
}

static wm_status list_shapes(const wm_launchable *launchable, const wm_config *config,
                             wm_shape_list *shapes, wm_error *err)
{
    const retiled_launchable *self = (const retiled_launchable *)launchable;
    wm_config settled;
    wm_dim3 domain;
    WM_TRY(settle(self, config, &settled, err));
    WM_TRY(wm_retiler_domain(self->retiler, settled.domain, &domain, err));
    shapes->own =
        wm_dim3_given(settled.block) ? settled.block : wm_retiler_launch(self->retiler)->block;
    shapes->own_is_stated = true;
    if (shapes->wants_sensible)
        shapes->count = wm_sensible_shapes(domain, shapes->items);
    return WM_OK;
}

static wm_status open_retiled(const void *subject, const wm_config *config, wm_source **source,
                              wm_error *err)
{
    const retiled_launchable *self = subject;
    wm_config settled;
    wm_kernel *kernel = NULL;
    WM_TRY(settle(self, config, &settled, err));
    WM_TRY(wm_retile(self->retiler, &settled, &kernel, err));
    return wm_source_of_kernel(kernel, source, err);
}

static void release(wm_launchable *self)
{
    wm_retiler_free(((retiled_launchable *)self)->retiler);
}

static wm_status refuse_more(wm_source *source, const wm_kernel *first, const char *trace,
                             wm_error *err)
{
    wm_kernel *second = NULL;
    WM_TRY(source->next_kernel(source, &second, err));
    if (!second)
        return WM_OK;
    if (strcmp(first->launch.name, second->launch.name) == 0)
        wm_error_set(err, WM_ERR_USAGE,
                     "%.300s has several launches of %.*s, and re-tiling takes one; choose it "
                     "with --launch NUMBER",
                     trace, WM_SPAN_ARGS(wm_plain_name(first->launch.name)));
    else
        wm_error_set(err, WM_ERR_USAGE,
                     "%.300s has several launches, and re-tiling takes one; choose it with "
                     "--kernel NAME or --launch NUMBER. `warpmem analyze` lists them",
                     trace);
    second->close(second);
    return WM_ERR_USAGE;
}

static wm_status read_only_launch(const wm_launchable *trace, wm_retiler **retiler, wm_error *err)
{
    const char *name = trace->workload->name;
    wm_source *source = NULL;
    wm_kernel *kernel = NULL;
    WM_TRY(trace->open(trace, &(wm_config){0}, &source, err));
    wm_status status = source->next_kernel(source, &kernel, err);
    if (status == WM_OK)
        status = refuse_more(source, kernel, name, err);
    source->close(source);
    if (status == WM_OK)
        return wm_retiler_new(kernel, retiler, err) == WM_OK
                   ? WM_OK
                   : wm_error_prefix(err, "%.200s: ", name);
    if (kernel)
        kernel->close(kernel);
    return status;
}

wm_status wm_retiled_launchable(const wm_launchable *trace, const wm_options *options,
                                wm_launchable **launchable, wm_error *err)
{
    wm_retiler *retiler = NULL;
    WM_TRY(read_only_launch(trace, &retiler, err));
    retiled_launchable *self = malloc(sizeof *self);
    if (!self) {
        wm_retiler_free(retiler);
        return wm_fail_memory(err);
    }
    *self = (retiled_launchable){{trace->workload, wm_retiler_launch(retiler)->name,
                                  trace->check_name, list_shapes, open_retiled, release},
                                 &options->formulas,
                                 retiler};
    *launchable = &self->launchable;
    return WM_OK;
}
