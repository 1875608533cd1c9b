/* Binds a launch, has it translated, and adds what only we know about it. */
#include <sys/stat.h>

#include "gen/exec/kernel.h"
#include "gen/ptx/launch/binder.h"

enum { MORE_THAN_ANY_SHARED = 256 * 1024 };
enum { COPY_SECONDS = 2 }; /* files that were copied together may differ by this much in age */

/* The integer arguments in their order, and then what else was set. */
static wm_status list_params(wm_binder *b, wm_launch *launch)
{
    const wm_ptx_signature *signature = &b->kernel->signature;
    const wm_config *config = b->scope.config;
    for (uint32_t i = 0; i < signature->count; i++) {
        const wm_ptx_parameter *parameter = &signature->parameters[i];
        const wm_form *form = b->slots[i].form;
        if (parameter->role != WM_PTX_ROLE_INTEGER || parameter->is_hidden || !form ||
            form->kind != WM_FORM_NUMBER || form->is_huge)
            continue;
        wm_number number;
        WM_TRY(wm_binder_number(b, i, &number));
        if (!number.is_real)
            WM_TRY(wm_launch_add_param(
                launch, (wm_param){.name = parameter->name, .value = number.whole}, b->err));
    }
    for (size_t i = 0; i < config->param_count; i++) {
        const uint32_t variable = wm_ptx_kernel_find(b->kernel, config->params[i].name);
        if (variable >= signature->count ||
            signature->parameters[variable].role != WM_PTX_ROLE_INTEGER)
            WM_TRY(wm_launch_add_param(launch, config->params[i], b->err));
    }
    return WM_OK;
}

static wm_status note_registers(const wm_ptx_kernel *kernel, wm_launch *launch, wm_error *err)
{
    launch->registers = kernel->registers;
    if (!kernel->ptxas.registers)
        return wm_launch_note(
            launch, WM_NOTE_ASSUMED, err,
            "%u registers a thread is an estimate, since %s%s; give the real number with --regs",
            kernel->registers,
            *kernel->ptxas.complaint ? "ptxas refuses this PTX: " : "no ptxas is installed",
            kernel->ptxas.complaint);
    if (kernel->ptxas.spill_bytes)
        return wm_launch_note(launch, WM_NOTE_NOT_ANALYZED, err,
                              "ptxas spills registers, with %u bytes of stores and loads a thread "
                              "to local memory that the PTX does not show",
                              kernel->ptxas.spill_bytes);
    return WM_OK;
}

/* Code for sm_90a runs on that architecture alone; other code also on all later ones, for which
 * the driver assembles it anew. So the launch has the GPU's, and no second warning. */
static wm_status note_target(const wm_binder *b, wm_launch *launch)
{
    const wm_ptx_module *module = b->kernel->code->module;
    const uint32_t architecture = b->request->architecture;
    const bool is_specific = *module->target && module->target[strlen(module->target) - 1] == 'a';
    launch->architecture = architecture ? architecture : module->architecture;
    if (!architecture || module->architecture == architecture ||
        (module->architecture < architecture && !is_specific))
        return WM_OK;
    return wm_launch_note(launch, WM_NOTE_WARNING, b->err,
                          "the PTX is for %s, which the %s (sm_%u) cannot run", module->target,
                          b->request->gpu, architecture);
}

static bool is_shared_given(const wm_binder *b)
{
    return b->scope.formulas->shared != NULL;
}

static bool lacks_shared_size(const wm_binder *b)
{
    return b->kernel->has_dynamic_shared && !b->kernel->knows_shared && !is_shared_given(b);
}

/* Without a size, the kernel may use any amount, and only its occupancy is in doubt. */
static uint32_t shared_bound(const wm_binder *b, const wm_config *config)
{
    if (lacks_shared_size(b) && !b->kernel->reads_shared_size)
        return MORE_THAN_ANY_SHARED;
    return is_shared_given(b) ? config->dynamic_shared : b->kernel->shared_bytes;
}

static wm_status note_shared(const wm_binder *b, wm_launch *launch)
{
    if (!lacks_shared_size(b))
        return WM_OK;
    launch->dynamic_shared = 0;
    return wm_launch_note(launch, WM_NOTE_WARNING, b->err,
                          "the kernel uses dynamic shared memory, but none was given, so occupancy "
                          "and the size of L1 leave it out; %s",
                          b->kernel->signature.is_triton
                              ? "keep Triton's .json beside the PTX, or add --smem BYTES"
                              : "add --smem BYTES");
}

/* Parameters' names and the lines' text come from the source as it is now. */
static wm_status note_newer_source(const wm_ptx_kernel *kernel, wm_launch *launch, wm_error *err)
{
    const char *source = kernel->body->entry->source;
    struct stat ptx, edited;
    if (!kernel->code->path || !source || stat(kernel->code->path, &ptx) != 0 ||
        stat(source, &edited) != 0 || edited.st_mtime <= ptx.st_mtime + COPY_SECONDS)
        return WM_OK;
    return wm_launch_note(
        launch, WM_NOTE_WARNING, err,
        "%.200s has changed since the PTX was made, so the names of arguments and the text of "
        "lines may be wrong",
        kernel->body->module->locations.items[kernel->body->entry->location].file);
}

/* The launch is not in the kernel, so a wrong one can only be suspected. */
static wm_status note_shapes(const wm_binder *b, const wm_config *config, wm_launch *launch)
{
    const wm_ptx_kernel *kernel = b->kernel;
    if (wm_binder_chooses_block(b) && launch->static_shared)
        WM_TRY(wm_launch_note(launch, WM_NOTE_WARNING, b->err,
                              "block %s is only the usual one, and the kernel's shared arrays may "
                              "be made for another; give --block",
                              wm_dim3_format(config->block).text));
    const uint32_t sides[] = {config->domain.y, config->domain.z};
    for (uint32_t i = 0; i < WM_ARRAY_LEN(sides); i++)
        if (sides[i] == 1 && kernel->reads_block_index[i + 1] && kernel->reads_thread_index[i + 1])
            return wm_launch_note(launch, WM_NOTE_WARNING, b->err,
                                  "the kernel reads blockIdx.%c and threadIdx.%c, but the domain "
                                  "has no such side; one for two sides is --domain WIDTH,HEIGHT",
                                  "yz"[i], "yz"[i]);
    return WM_OK;
}

static wm_status describe(wm_binder *b, const wm_config *config, wm_launch *launch)
{
    const wm_ptx_kernel *kernel = b->kernel;
    launch->domain = config->domain;
    launch->registers = config->registers;
    launch->compiler = kernel->compiler ? wm_arena_string(&launch->arena, kernel->compiler) : NULL;
    if (kernel->compiler && !launch->compiler)
        return wm_fail_memory(b->err);
    if (!config->registers)
        WM_TRY(note_registers(kernel, launch, b->err));
    WM_TRY(note_shared(b, launch));
    for (size_t i = 0; i < b->warnings.count; i++)
        WM_TRY(wm_launch_note(launch, WM_NOTE_WARNING, b->err, "%s", b->warnings.items[i]));
    WM_TRY(note_target(b, launch));
    WM_TRY(note_shapes(b, config, launch));
    WM_TRY(note_newer_source(kernel, launch, b->err));
    return list_params(b, launch);
}

static wm_status make_program(wm_binder *b, wm_program *program)
{
    const wm_ptx_kernel *kernel = b->kernel;
    WM_TRY(wm_bind_values(b));
    wm_config config;
    WM_TRY(wm_scope_config(&b->scope, &config, b->err));
    WM_TRY(wm_scope_shape(&b->scope, WM_EXTENT_BLOCK, &config.block, b->err));
    WM_TRY(wm_scope_shape(&b->scope, WM_EXTENT_GRID, &config.grid, b->err));
    WM_TRY(wm_ptx_check_shapes(kernel, config.grid, config.block, b->err));
    const wm_ptx_binding binding = {.name = kernel->name,
                                    .grid = config.grid,
                                    .block = config.block,
                                    .dynamic_shared = shared_bound(b, &config),
                                    .parameters = b->parameters,
                                    .buffers = b->buffers.items,
                                    .buffer_count = (uint32_t)b->buffers.count,
                                    .pointers = b->pointers.items,
                                    .pointer_count = (uint32_t)b->pointers.count,
                                    .variables = b->variables};
    WM_TRY(wm_ptx_lower(kernel->body, &binding, program, b->err));
    if (describe(b, &config, &program->launch) != WM_OK) {
        wm_program_free(program);
        return b->err->status;
    }
    wm_arena_adopt(&program->launch.arena, &b->scope.arena);
    return WM_OK;
}

wm_status wm_ptx_open(const wm_ptx_kernel *kernel, const wm_ptx_request *request,
                      const wm_config *config, wm_source **source, wm_error *err)
{
    wm_binder b;
    wm_program program;
    wm_status status = wm_binder_open(&b, kernel, request, config, err);
    if (status == WM_OK)
        status = make_program(&b, &program);
    wm_binder_close(&b);
    WM_TRY(status);
    wm_kernel *launched = NULL;
    WM_TRY(wm_kernel_from_program(&program, config->max_instructions, &launched, err));
    return wm_source_of_kernel(launched, source, err);
}
