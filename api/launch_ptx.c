/* A kernel of a PTX or CUDA file as a launchable. */
#include <stdlib.h>

#include "api/variants.h"
#include "reports/shell.h"

enum { SIGNATURE_ROOM = 600, LEAST_SIGNATURE_ROOM = 40, WIDER_THAN_ANY_MESSAGE = 1 << 20 };

typedef struct {
    wm_launchable launchable;
    wm_variants variants;
} ptx_launchable;

const wm_variants *wm_variants_of(const wm_launchable *launchable)
{
    return &((const ptx_launchable *)launchable)->variants;
}

/* Where the whole command does not fit into a message, only what has to be added to it. */
static void write_example(const wm_launch_context *context, const wm_ptx_gaps *gaps, size_t room,
                          wm_buffer *text)
{
    wm_buffer_text(text, "\nFor example:\n  ");
    wm_shell_line line = wm_shell_command(text, WIDER_THAN_ANY_MESSAGE, context->command.items,
                                          context->command.count);
    wm_shell_words(&line, gaps->words.items, gaps->words.count);
    if (text->length <= room)
        return;
    wm_buffer_clear(text);
    wm_buffer_text(text, "\nFor example, add:\n ");
    for (size_t i = 0; i < gaps->words.count; i += 2) {
        if (text->length + strlen(gaps->words.items[i + 1]) + sizeof " --domain '' ..." > room) {
            wm_buffer_text(text, " ...");
            return;
        }
        wm_shell_words(&line, gaps->words.items + i, 2);
    }
}

/* The example comes first in its claim to room, since the signature is of use even when it is cut.
 */
static wm_status fail_with_example(const wm_launch_context *context, const wm_ptx_kernel *kernel,
                                   const wm_ptx_gaps *gaps, wm_error *err)
{
    wm_buffer text = {0}, example = {0};
    wm_buffer_printf(&text, "%.100s needs %s", kernel->name, gaps->what.bytes);
    const size_t room = sizeof err->message - 1 - text.length;
    write_example(context, gaps, room, &example);
    if (example.length + strlen(kernel->name) + LEAST_SIGNATURE_ROOM <= room) {
        wm_buffer_text(&text, ":\n  ");
        wm_ptx_write_signature(kernel, room - example.length - strlen(":\n  "), &text);
    }
    const wm_status status = text.failed || example.failed
                                 ? wm_fail_memory(err)
                                 : wm_fail(err, WM_ERR_USAGE, "%s%s", text.bytes, example.bytes);
    wm_buffer_free(&text);
    wm_buffer_free(&example);
    return status;
}

static wm_status check_complete(const wm_launch_context *context, const wm_ptx_kernel *kernel,
                                const wm_config *config, wm_error *err)
{
    wm_ptx_gaps gaps = {0};
    wm_status status = wm_ptx_find_gaps(kernel, &context->request, config, &gaps, err);
    if (status == WM_OK && gaps.what.length)
        status = fail_with_example(context, kernel, &gaps, err);
    wm_ptx_gaps_free(&gaps);
    return status;
}

static wm_status open_launch(const void *self, const wm_config *config, wm_source **source,
                             wm_error *err)
{
    const wm_variants *variants = &((const ptx_launchable *)self)->variants;
    const wm_ptx_kernel *kernel = NULL;
    WM_TRY(wm_variants_find(variants, config, &kernel, err));
    WM_TRY(check_complete(variants->context, kernel, config, err));
    return wm_ptx_open(kernel, &variants->context->request, config, source, err);
}

static wm_status list_sensible(const wm_ptx_kernel *kernel, const wm_ptx_request *request,
                               const wm_config *config, wm_shape_list *shapes, wm_error *err)
{
    wm_dim3 domain;
    WM_TRY(wm_ptx_given_shape(kernel, request, config, WM_EXTENT_DOMAIN, &domain, err));
    if (!wm_dim3_given(domain))
        domain = (wm_dim3){UINT32_MAX, UINT32_MAX, UINT32_MAX};
    const size_t count =
        wm_sensible_shapes(wm_ptx_along_thread_axes(kernel, domain), shapes->items);
    for (size_t i = 0; i < count; i++)
        if (wm_dim3_volume(shapes->items[i]) <= kernel->most_threads)
            shapes->items[shapes->count++] = shapes->items[i];
    return WM_OK;
}

static wm_status list_shapes(const wm_launchable *self, const wm_config *config,
                             wm_shape_list *shapes, wm_error *err)
{
    const wm_variants *variants = &((const ptx_launchable *)self)->variants;
    const wm_ptx_request *request = &variants->context->request;
    const bool has_block = wm_formulas_give(request->formulas, WM_EXTENT_BLOCK);
    const wm_ptx_kernel *kernel = NULL;
    if (!has_block && !shapes->wants_sensible)
        return WM_OK;
    /* What cannot be compiled is listed once, under its block if another kernel can tell that. */
    if (wm_variants_find(variants, config, &kernel, err) != WM_OK) {
        if (!has_block)
            return err->status;
        kernel = variants->first;
    }
    const bool is_fixed = wm_dim3_given(kernel->fixed_block);
    wm_config stand_in = *config;
    stand_in.block = is_fixed ? kernel->fixed_block
                              : (wm_dim3){WM_MIN(WM_STAND_IN_BLOCK.x, kernel->most_threads), 1, 1};
    const wm_config *trial = has_block ? config : &stand_in;
    WM_TRY(check_complete(variants->context, kernel, trial, err));
    shapes->own_is_stated = has_block || is_fixed;
    if (shapes->own_is_stated)
        WM_TRY(wm_ptx_given_shape(kernel, request, trial, WM_EXTENT_BLOCK, &shapes->own, err));
    return shapes->wants_sensible && !is_fixed
               ? list_sensible(kernel, request, &stand_in, shapes, err)
               : WM_OK;
}

static wm_status fail_unknown(const wm_variants *variants, const char *name, bool is_argument,
                              wm_error *err)
{
    const wm_ptx_kernel *kernel = variants->first;
    wm_suggestion near = {.typed = wm_span_of(name)};
    for (size_t i = 0; i < kernel->body->variables.count; i++)
        if (kernel->names[i])
            wm_suggestion_consider(&near, kernel->names[i]);
    wm_buffer text = {0};
    if (!is_argument)
        wm_buffer_text(&text, variants->workload->kind->is_compiled
                                  ? ", and neither the source nor an expression uses such a macro"
                                  : ", and no expression uses it");
    if (near.best)
        wm_buffer_printf(&text, "; did you mean '%s'?", near.best);
    wm_buffer_text(&text, "\n  ");
    wm_ptx_write_signature(kernel, SIGNATURE_ROOM, &text);
    wm_error_set(err, WM_ERR_USAGE, "%.100s has no parameter '%.60s'%s", kernel->name, name,
                 wm_buffer_view(&text));
    wm_buffer_free(&text);
    return WM_ERR_USAGE;
}

static wm_status check_name(const wm_launchable *self, const char *name, bool is_argument,
                            wm_error *err)
{
    const wm_variants *variants = &((const ptx_launchable *)self)->variants;
    if (!is_argument && wm_variants_depend_on(variants, name))
        return WM_OK;
    bool is_known = false;
    for (size_t i = 0; i < variants->count; i++) {
        const wm_variant *variant = &variants->items[i];
        const uint32_t variable =
            variant->failure.status == WM_OK ? wm_ptx_kernel_find(&variant->kernel, name) : WM_NONE;
        is_known |= variable != WM_NONE;
        if (is_argument ? is_known : wm_ptx_kernel_is_scalar(&variant->kernel, variable))
            return WM_OK;
    }
    if (is_known)
        return wm_fail(err, WM_ERR_USAGE, "%.60s is not a number; give it with --arg", name);
    return fail_unknown(variants, name, is_argument, err);
}

static void release(wm_launchable *self)
{
    wm_variants_free(&((ptx_launchable *)self)->variants);
}

static wm_status prepare(wm_launch_context *context, wm_workload *workload, wm_kernel_choice choice,
                         wm_launchable **launchable, bool *lacks_kernel, wm_error *err)
{
    const char *kernel = choice.name;
    *lacks_kernel = choice.role != WM_KERNEL_ALONE;
    if (*lacks_kernel)
        return wm_fail(err, WM_ERR_USAGE,
                       "--tune: %.300s is %s, whose kernels run one at a time; use --kernel",
                       workload->name, workload->kind->noun);
    ptx_launchable *self = malloc(sizeof *self);
    if (!self)
        return wm_fail_memory(err);
    *self = (ptx_launchable){{workload, NULL, check_name, list_shapes, open_launch, release},
                             {.context = context, .workload = workload, .wanted = kernel}};
    if (wm_variants_make(&self->variants, lacks_kernel, err) != WM_OK) {
        wm_launchable_free(&self->launchable);
        return err->status;
    }
    self->launchable.name = self->variants.first->name;
    for (size_t i = 0; i < self->variants.axes.count; i++)
        if (self->variants.axes.items[i].is_in_kernel_name)
            self->launchable.name = kernel;
    *launchable = &self->launchable;
    return WM_OK;
}

const wm_workload_kind wm_ptx_kind = {.noun = "PTX", .takes_arguments = true, .prepare = prepare};
const wm_workload_kind wm_cuda_kind = {
    .noun = "CUDA source", .takes_arguments = true, .is_compiled = true, .prepare = prepare};
