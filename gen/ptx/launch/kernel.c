#include "gen/ptx/launch/kernel.h"

#include "gen/ptx/assembler.h"

static void note_axes(const char *name, const char *index, bool reads[3])
{
    wm_span axis = wm_span_of(name);
    if (!wm_span_skip(&axis, index))
        return;
    for (size_t i = 0; i < 3; i++)
        reads[i] |= axis.length != 2 || axis.start[1] == "xyz"[i];
}

static void note_specials(wm_ptx_kernel *kernel, const wm_ptx_operand *operands, uint32_t count)
{
    for (const wm_ptx_operand *operand = operands; count--; operand++) {
        if (operand->kind == WM_PTX_SPECIAL) {
            note_axes(operand->name, "%tid", kernel->reads_thread_index);
            note_axes(operand->name, "%ctaid", kernel->reads_block_index);
            kernel->reads_shared_size |= strstr(operand->name, "_smem_size") != NULL;
        }
        note_specials(kernel, operand->items, operand->count);
    }
}

static void find_shapes(wm_ptx_kernel *kernel)
{
    const wm_ptx_body *body = kernel->body;
    WM_PTX_FOR_EACH_INSTR (instr, body)
        note_specials(kernel, instr->operands, instr->operand_count);
    const wm_dim3 largest = body->entry->largest_block;
    kernel->fixed_block = body->entry->required_block;
    /* Triton used to write .maxntid, but its code has always been for just that many threads. */
    if (kernel->signature.is_triton && !wm_dim3_given(kernel->fixed_block))
        kernel->fixed_block = largest;
    kernel->most_threads = wm_dim3_given(largest)
                               ? (uint32_t)WM_MIN(wm_dim3_volume(largest), WM_BLOCK_THREADS)
                               : WM_BLOCK_THREADS;
}

static wm_status name_variables(wm_ptx_kernel *kernel, wm_error *err)
{
    const size_t count = kernel->body->variables.count;
    kernel->names = wm_arena_alloc(&kernel->arena, count + 1, sizeof *kernel->names);
    if (!kernel->names)
        return wm_fail_memory(err);
    for (size_t i = 0; i < count; i++) {
        const wm_ptx_variable *variable = &kernel->body->variables.items[i].declared;
        kernel->has_dynamic_shared |= wm_ptx_is_dynamic_shared(variable);
        if (i < kernel->signature.count) {
            kernel->names[i] = kernel->signature.parameters[i].name;
        } else if (variable->space == WM_PTX_GLOBAL || variable->space == WM_PTX_CONST) {
            kernel->names[i] = wm_ptx_variable_name(variable, &kernel->arena);
            if (!kernel->names[i])
                return wm_fail_memory(err);
        }
    }
    return WM_OK;
}

wm_status wm_ptx_kernel_make(const wm_ptx_code *code, const wm_ptx_function *entry,
                             wm_ptx_kernel *kernel, wm_error *err)
{
    *kernel = (wm_ptx_kernel){.code = code,
                              .body = wm_ptx_body_make(code->module, entry, err),
                              .compiler = code->compiler ? code->compiler : code->module->compiler};
    if (!kernel->body)
        return err->status;
    WM_TRY(wm_ptx_assemble(kernel->body, err));
    WM_TRY(wm_ptx_signature_find(kernel->body, &kernel->arena, &kernel->signature, err));
    kernel->name = wm_ptx_kernel_name(code->module, entry, &kernel->arena);
    if (!kernel->name)
        return wm_fail_memory(err);
    find_shapes(kernel);
    WM_TRY(name_variables(kernel, err));
    return kernel->signature.is_triton && code->path ? wm_triton_read_metadata(kernel, err) : WM_OK;
}

wm_status wm_ptx_kernel_count_registers(wm_ptx_kernel *kernel, wm_error *err)
{
    const wm_ptx_code *code = kernel->code;
    WM_TRY(wm_ptxas_ask(code->text, code->module->target, kernel->body->entry->name, &kernel->ptxas,
                        err));
    kernel->registers = kernel->ptxas.registers;
    return kernel->registers ? WM_OK
                             : wm_ptx_estimate_registers(kernel->body, &kernel->registers, err);
}

void wm_ptx_kernel_free(wm_ptx_kernel *kernel)
{
    wm_ptx_body_free(kernel->body);
    wm_arena_free(&kernel->arena);
    *kernel = (wm_ptx_kernel){0};
}

uint32_t wm_ptx_kernel_find(const wm_ptx_kernel *kernel, const char *name)
{
    for (uint32_t i = 0; i < kernel->body->variables.count; i++)
        if (kernel->names[i] && strcmp(kernel->names[i], name) == 0)
            return i;
    uint64_t position = 0;
    const size_t prefix = strlen("arg");
    const bool is_position = strncmp(name, "arg", prefix) == 0 &&
                             wm_parse_unsigned(wm_span_of(name + prefix), &position);
    return is_position && position < kernel->signature.count ? (uint32_t)position : WM_NONE;
}

bool wm_ptx_kernel_is_scalar(const wm_ptx_kernel *kernel, uint32_t variable)
{
    if (variable == WM_NONE)
        return false;
    if (variable >= kernel->signature.count)
        return !kernel->body->variables.items[variable].declared.is_array;
    const wm_ptx_role role = kernel->signature.parameters[variable].role;
    return role == WM_PTX_ROLE_INTEGER || role == WM_PTX_ROLE_REAL;
}
