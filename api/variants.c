#include "api/variants.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/interrupts.h"
#include "base/team.h"
#include "gen/cuda/tokens.h"

/* Whether `name` stands between the angle brackets of `kernel`, which may be NULL. */
static bool is_template_argument(const char *kernel, const char *name)
{
    const char *bracket = kernel ? strchr(kernel, '<') : NULL;
    for (wm_span rest = wm_span_of(bracket ? bracket : ""), token;
         (token = wm_cuda_next_token(&rest)).length;)
        if (wm_cuda_token_is(token, name))
            return true;
    return false;
}

static wm_status list_axes(wm_variants *variants, wm_error *err)
{
    const wm_options *options = variants->context->options;
    for (size_t i = 0; i < wm_options_param_count(options); i++) {
        wm_variant_axis axis = {0};
        if (!wm_options_param_for(options, i, variants->workload->name, &axis.param) ||
            axis.param.values[0].word)
            continue;
        axis.is_in_kernel_name = is_template_argument(variants->wanted, axis.param.name);
        if (!WM_PUSH(variants->axes, axis))
            return wm_fail_memory(err);
    }
    return WM_OK;
}

static wm_status check_as_macro(const wm_variants *variants, const wm_variant_axis *axis,
                                bool *is_used, wm_error *err)
{
    char value[32];
    snprintf(value, sizeof value, "%" PRId64, axis->param.values[0].value);
    return wm_variants_check_macro(variants, axis->param.name, value, is_used, err);
}

static bool is_spelled_as_key(const char *name)
{
    const wm_gpu_key *key = wm_options_gpu_key(name);
    return key && strcmp(key->name, name) == 0;
}

/* A macro named like a parameter would break the source, so the kernel is first compiled without
 * any, to learn those names. That fails if it needs a macro. A name that the preprocessor's check
 * refuses may then still prove to be a parameter. */
static wm_status find_macros(wm_variants *variants, wm_error *err)
{
    wm_variant bare = {0};
    const bool knows_parameters = wm_variant_make(variants, 0, &bare) == WM_OK;
    wm_status status =
        wm_status_may_pass(bare.failure.status) ? (*err = bare.failure).status : WM_OK;
    for (size_t i = 0; i < variants->axes.count && status == WM_OK; i++) {
        wm_variant_axis *axis = &variants->axes.items[i];
        if (!wm_cuda_is_name(wm_span_of(axis->param.name)) ||
            (knows_parameters && wm_ptx_kernel_find(&bare.kernel, axis->param.name) != WM_NONE))
            continue;
        status = check_as_macro(variants, axis, &axis->is_macro, err);
        if (status == WM_ERR_USAGE) {
            axis->is_macro = false;
            axis->is_refused = !axis->is_in_kernel_name && !is_spelled_as_key(axis->param.name);
            status = WM_OK;
        }
    }
    wm_ptx_kernel_free(&bare.kernel);
    return status;
}

/* Only a number that the source would override is worth the preprocessor's time. */
static wm_status check_macros(const wm_variants *variants, wm_error *err)
{
    bool is_used = false;
    for (size_t i = 0; i < variants->axes.count; i++) {
        const wm_variant_axis *axis = &variants->axes.items[i];
        if (axis->is_refused && wm_ptx_kernel_find(variants->first, axis->param.name) == WM_NONE)
            WM_TRY(check_as_macro(variants, axis, &is_used, err));
    }
    const wm_formulas *formulas = &variants->context->options->formulas;
    for (size_t i = 0; i < formulas->macros.count; i++) {
        const wm_macro *macro = &formulas->macros.items[i];
        const char *equals = strchr(macro->text, '=');
        if (equals && macro->value && !macro->value->has_names)
            WM_TRY(wm_variants_check_macro(variants, macro->name, equals + 1, &is_used, err));
    }
    return WM_OK;
}

typedef struct {
    wm_variants *variants;
    atomic_size_t next;
} queue;

static void work(void *context, uint32_t member)
{
    (void)member;
    queue *q = context;
    const bool needs_registers = !q->variants->context->options->config.registers;
    for (size_t i;
         !wm_interrupt_is_waiting() && (i = atomic_fetch_add(&q->next, 1)) < q->variants->count;) {
        wm_variant *variant = &q->variants->items[i];
        if (wm_variant_make(q->variants, i, variant) == WM_OK && needs_registers)
            variant->failure.status =
                wm_ptx_kernel_count_registers(&variant->kernel, &variant->failure);
    }
}

static wm_status make_all(wm_variants *variants, wm_error *err)
{
    size_t count = 1;
    for (size_t i = 0; i < variants->axes.count; i++) {
        count *= wm_variant_axis_length(&variants->axes.items[i]);
        if (count > WM_VARIANT_LIMIT)
            return wm_fail(err, WM_ERR_LIMIT,
                           "%.300s would be compiled in more than %d ways; vary fewer macros",
                           variants->workload->name, WM_VARIANT_LIMIT);
    }
    variants->items = calloc(count, sizeof *variants->items);
    if (!variants->items)
        return wm_fail_memory(err);
    variants->count = count;
    wm_team *team =
        wm_team_new((uint32_t)WM_MIN(wm_options_jobs(variants->context->options), count));
    if (!team)
        return wm_fail_memory(err);
    queue q = {.variants = variants};
    /* While this thread is idle, another may still have a compiler running in a folder. */
    sigset_t held;
    wm_interrupts_hold(&held);
    wm_team_run(team, work, &q);
    wm_team_free(team);
    const bool is_interrupted = wm_interrupt_is_waiting();
    wm_interrupts_release(&held);
    return is_interrupted ? wm_fail(err, WM_ERR_CANCELLED, "interrupted") : WM_OK;
}

wm_status wm_variants_make(wm_variants *variants, bool *lacks_kernel, wm_error *err)
{
    const bool is_compiled = variants->workload->kind->is_compiled;
    WM_TRY(list_axes(variants, err));
    if (is_compiled && variants->axes.count)
        WM_TRY(find_macros(variants, err));
    WM_TRY(make_all(variants, err));
    for (size_t i = 0; i < variants->count; i++) {
        const wm_variant *variant = &variants->items[i];
        if (wm_status_may_pass(variant->failure.status))
            return (*err = variant->failure).status;
        if (variant->failure.status == WM_OK && !variants->first)
            variants->first = &variant->kernel;
    }
    if (variants->first)
        return is_compiled ? check_macros(variants, err) : WM_OK;
    *lacks_kernel = variants->items[0].lacks_kernel;
    return (*err = variants->items[0].failure).status;
}

void wm_variants_free(wm_variants *variants)
{
    for (size_t i = 0; i < variants->count; i++)
        wm_ptx_kernel_free(&variants->items[i].kernel);
    free(variants->items);
    free(variants->axes.items);
}

bool wm_variants_depend_on(const wm_variants *variants, const char *name)
{
    for (size_t i = 0; i < variants->axes.count; i++) {
        const wm_variant_axis *axis = &variants->axes.items[i];
        if (strcmp(axis->param.name, name) == 0)
            return axis->is_macro || axis->is_in_kernel_name;
    }
    return false;
}

static size_t position_on(const wm_variant_axis *axis, const wm_config *config)
{
    size_t position = 0;
    for (size_t i = 0; i < config->param_count; i++)
        while (strcmp(config->params[i].name, axis->param.name) == 0 &&
               position + 1 < wm_variant_axis_length(axis) &&
               axis->param.values[position].value != config->params[i].value)
            position++;
    return position;
}

/* A sweep lists one line for what it skips, and a compiler's first says little. */
static wm_status fail_in_one_line(const wm_error *failure, wm_error *err)
{
    wm_span rest = wm_span_of(failure->message), first, line;
    wm_span_split(&rest, "\n", &first);
    while (wm_span_split(&rest, "\n", &line))
        if (wm_span_contains(line, "error"))
            return wm_fail(err, WM_ERR_LAUNCH, "it does not compile: %.*s", (int)line.length,
                           line.start);
    return wm_fail(err, WM_ERR_LAUNCH, "%s", failure->message);
}

wm_status wm_variants_find(const wm_variants *variants, const wm_config *config,
                           const wm_ptx_kernel **kernel, wm_error *err)
{
    size_t index = 0;
    for (size_t i = 0; i < variants->axes.count; i++) {
        const wm_variant_axis *axis = &variants->axes.items[i];
        index = index * wm_variant_axis_length(axis) + position_on(axis, config);
    }
    const wm_variant *variant = &variants->items[index];
    *kernel = &variant->kernel;
    return variant->failure.status == WM_OK ? WM_OK : fail_in_one_line(&variant->failure, err);
}
