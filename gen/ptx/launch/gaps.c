/* Finds what a launch lacks, and makes up options in its place. These are tried out on one block,
 * so that the example also has the contents that the kernel turns out to need. */
#include <stdlib.h>

#include "gen/ptx/launch/binder.h"
#include "gen/ptx/signature/tokens.h"
#include "traces/walk.h"

enum { MOST_NAMED = 6, MOST_TRIALS = 24, TRIAL_INSTRUCTIONS = 200000 };

/* What an example tries. */
typedef struct {
    uint32_t size;
    bool has_wide_indices; /* where the source does not say */
    uint32_t threads;      /* 0 for the usual block */
} attempt;

/* The first size keeps even a matrix product short. Larger ones suit sizes such as n / 1024. */
static const attempt attempts[] = {{256, false, 0},  {256, true, 0},   {256, false, 128},
                                   {256, false, 32}, {4096, false, 0}, {1 << 20, false, 0}};

typedef struct {
    wm_binder *b;
    bool lacks_grid, lacks_block;
    bool *needs_contents; /* by variable */
    attempt attempt;
    wm_ptx_gaps *gaps;
    WM_VECTOR(wm_argument) arguments;
    wm_expression_store store;
    wm_config config;
} example;

static bool is_missing(const wm_binder *b, uint32_t index)
{
    const wm_ptx_signature *signature = &b->kernel->signature;
    if (index >= signature->count || b->slots[index].form)
        return false;
    const wm_ptx_parameter *parameter = &signature->parameters[index];
    const bool is_needed = (parameter->is_used && !parameter->is_hidden) ||
                           wm_expression_store_mentions(&b->scope.formulas->store, parameter->name);
    for (uint32_t i = 0; is_needed && i < parameter->field_count; i++)
        if (!wm_field_is_pointer(&parameter->fields[i]))
            return true;
    return false;
}

static void list_missing(example *e)
{
    const wm_binder *b = e->b;
    wm_buffer *what = &e->gaps->what;
    uint32_t count = 0;
    for (uint32_t i = 0; i < b->kernel->signature.count; i++)
        if (is_missing(b, i) && count++ < MOST_NAMED)
            wm_buffer_printf(what, "%s%.30s", count > 1 ? ", " : "a value for ",
                             b->kernel->names[i]);
    if (count > MOST_NAMED)
        wm_buffer_printf(what, " and %u more", count - MOST_NAMED);
    const bool has_domain = wm_scope_is_given(&b->scope, WM_EXTENT_DOMAIN);
    e->lacks_grid = !has_domain && !wm_scope_is_given(&b->scope, WM_EXTENT_GRID);
    e->lacks_block = !has_domain && !e->lacks_grid && wm_binder_chooses_block(b);
    if (e->lacks_grid || e->lacks_block)
        wm_buffer_printf(what, "%s%s", count ? ", and " : "",
                         e->lacks_grid ? "a --grid or a --domain" : "a --block");
}

static wm_status add_option(example *e, const char *flag, const char *value)
{
    const char *word = wm_arena_string(&e->gaps->arena, value);
    return word && WM_PUSH(e->gaps->words, flag) && WM_PUSH(e->gaps->words, word)
               ? WM_OK
               : wm_fail_memory(e->b->err);
}

static void write_field(const example *e, const wm_ptx_field *field, bool holds_bytes,
                        wm_buffer *text)
{
    const uint32_t size = e->attempt.size;
    if (field->role == WM_PTX_ROLE_REAL)
        wm_buffer_text(text, "1.0");
    else if (!wm_field_is_pointer(field))
        wm_buffer_printf(text, "%u", field->bytes < WM_USUAL_NUMBER_BYTES ? 1 : size);
    else
        wm_buffer_printf(text, "rand:%u:%u", 1U << 24, holds_bytes ? UINT8_MAX + 1 : size);
}

static void write_value(const example *e, uint32_t index, wm_buffer *text)
{
    const wm_ptx_signature *signature = &e->b->kernel->signature;
    if (index >= signature->count) {
        wm_buffer_text(text, "buf");
        return;
    }
    const wm_ptx_parameter *parameter = &signature->parameters[index];
    if (parameter->role != WM_PTX_ROLE_STRUCT) {
        const wm_ptx_type element = wm_scalar_declared(parameter->type, 1);
        write_field(e, parameter->fields, wm_ptx_type_bytes(element) == 1, text);
        if (element && element != WM_PTX_S32)
            wm_buffer_printf(text, ":%s",
                             wm_scalar_name(element == WM_PTX_S8 ? WM_PTX_U8 : element));
        else if (!element && e->attempt.has_wide_indices && wm_field_is_pointer(parameter->fields))
            wm_buffer_text(text, ":i64");
        return;
    }
    const char *before = "{";
    for (uint32_t i = 0; i < parameter->field_count; i++) {
        if (wm_field_is_pointer(&parameter->fields[i]) && !e->needs_contents[index])
            continue;
        wm_buffer_printf(text, "%s%u=", before, parameter->fields[i].offset);
        write_field(e, &parameter->fields[i], false, text);
        before = ",";
    }
    wm_buffer_text(text, "}");
}

static wm_status add_argument(example *e, uint32_t index)
{
    wm_buffer text = {0};
    const char *name = e->b->kernel->names[index];
    if (wm_source_name_length(wm_span_of(name)) == strlen(name))
        wm_buffer_printf(&text, "%s=", name);
    else
        wm_buffer_printf(&text, "arg%u=", index);
    write_value(e, index, &text);
    wm_argument argument = {0};
    wm_error *err = e->b->err;
    wm_status status = text.failed ? wm_fail_memory(err) : add_option(e, "--arg", text.bytes);
    if (status == WM_OK)
        status = wm_argument_parse(text.bytes, &e->store, &argument, err);
    argument.form.is_made_up = true;
    if (status == WM_OK && !WM_PUSH(e->arguments, argument))
        status = wm_fail_memory(err);
    wm_buffer_free(&text);
    return status;
}

static wm_status add_shapes(example *e)
{
    const wm_ptx_kernel *kernel = e->b->kernel;
    const bool *thread = kernel->reads_thread_index, *block = kernel->reads_block_index;
    if (e->lacks_grid && wm_dim3_given(kernel->fixed_block)) {
        const uint32_t side = 2 * WM_MAX(kernel->body->entry->cluster.x, 1);
        e->config.grid = (wm_dim3){side, block[1] ? side : 1, block[2] ? side : 1};
        WM_TRY(add_option(e, "--grid", wm_dim3_format(e->config.grid).text));
    } else if (e->lacks_grid) {
        const uint32_t side = attempts[0].size;
        e->config.domain = (wm_dim3){side, thread[1] || block[1] ? side : 1,
                                     thread[2] || block[2] ? WM_WARP_LANES : 1};
        WM_TRY(add_option(e, "--domain", wm_dim3_format(e->config.domain).text));
    }
    e->config.block = e->b->scope.config->block;
    if (!wm_binder_chooses_block(e->b) || !(e->lacks_block || e->attempt.threads))
        return WM_OK;
    e->config.block =
        e->attempt.threads
            ? (wm_dim3){e->attempt.threads, 1, 1}
            : wm_ptx_usual_block(kernel, (wm_dim3){UINT32_MAX, UINT32_MAX, UINT32_MAX});
    return add_option(e, "--block", wm_dim3_format(e->config.block).text);
}

static wm_status compose(example *e)
{
    const wm_binder *b = e->b;
    e->gaps->words.count = e->arguments.count = 0;
    for (size_t i = 0; i < b->request->argument_count; i++)
        if (!WM_PUSH(e->arguments, b->request->arguments[i]))
            return wm_fail_memory(b->err);
    WM_TRY(add_shapes(e));
    for (uint32_t i = 0; i < b->kernel->body->variables.count; i++)
        if (is_missing(b, i) || e->needs_contents[i])
            WM_TRY(add_argument(e, i));
    return WM_OK;
}

/* Whether the error asks for contents that the example can add. */
static bool learn_from(example *e, const wm_error *outcome)
{
    const wm_binder *b = e->b;
    for (uint32_t i = 0; i < b->kernel->body->variables.count; i++)
        if (b->kernel->names[i] && !b->slots[i].form && !e->needs_contents[i] &&
            wm_asks_for_contents(outcome, b->kernel->names[i]))
            return e->needs_contents[i] = true;
    return false;
}

static wm_status drop_events(void *context, uint64_t block, uint32_t warp, const wm_event *events,
                             uint32_t count, wm_error *err)
{
    (void)context, (void)block, (void)warp, (void)events, (void)count, (void)err;
    return WM_OK;
}

/* Running out of instructions is how a trial is meant to end. */
static wm_status run_briefly(const example *e, const wm_config *config, wm_error *err)
{
    wm_ptx_request request = *e->b->request;
    request.arguments = e->arguments.items;
    request.argument_count = e->arguments.count;
    wm_source *source = NULL;
    wm_kernel *kernel = NULL;
    wm_status status = wm_ptx_open(e->b->kernel, &request, config, &source, err);
    if (status == WM_OK) {
        status = source->next_kernel(source, &kernel, err);
        source->close(source);
    }
    if (status == WM_OK && config->max_instructions > 1)
        status = wm_kernel_walk(kernel, drop_events, NULL, err);
    if (kernel)
        kernel->close(kernel);
    return status == WM_ERR_LIMIT ? WM_OK : status;
}

/* First whether the whole launch can start, and then whether its first blocks run. */
static wm_status try_out(const example *e, wm_error *err)
{
    wm_config config = e->config;
    config.max_instructions = 1;
    WM_TRY(run_briefly(e, &config, err));
    const wm_dim3 cluster = e->b->kernel->body->entry->cluster;
    config.grid = wm_dim3_given(cluster) ? cluster : (wm_dim3){1, 1, 1};
    config.max_instructions = TRIAL_INSTRUCTIONS;
    return run_briefly(e, &config, err);
}

static wm_status make_example(example *e)
{
    const wm_binder *b = e->b;
    e->needs_contents = wm_arena_alloc(&e->gaps->arena, b->kernel->body->variables.count + 1, 1);
    if (!e->needs_contents)
        return wm_fail_memory(b->err);
    e->config = *b->scope.config;
    for (size_t trial = 0, failures = 0; trial < MOST_TRIALS; trial++) {
        e->attempt = attempts[failures % WM_ARRAY_LEN(attempts)];
        WM_TRY(compose(e));
        wm_error outcome;
        const wm_status status = try_out(e, &outcome);
        /* A mistake in what was given may be why something seems to be missing. */
        if (status == WM_ERR_USAGE)
            return (*b->err = outcome).status;
        if (status == WM_ERR_LAUNCH ? failures++ == WM_ARRAY_LEN(attempts)
                                    : status != WM_ERR_INPUT || !learn_from(e, &outcome))
            break;
    }
    return WM_OK;
}

wm_status wm_ptx_find_gaps(const wm_ptx_kernel *kernel, const wm_ptx_request *request,
                           const wm_config *config, wm_ptx_gaps *gaps, wm_error *err)
{
    wm_binder b;
    example e = {.b = &b, .gaps = gaps};
    wm_status status = wm_binder_open(&b, kernel, request, config, err);
    if (status == WM_OK)
        list_missing(&e);
    if (gaps->what.failed)
        status = wm_fail_memory(err);
    if (status == WM_OK && gaps->what.length)
        status = make_example(&e);
    free(e.arguments.items);
    wm_expression_store_free(&e.store);
    wm_binder_close(&b);
    return status;
}

void wm_ptx_gaps_free(wm_ptx_gaps *gaps)
{
    wm_buffer_free(&gaps->what);
    free(gaps->words.items);
    wm_arena_free(&gaps->arena);
}
