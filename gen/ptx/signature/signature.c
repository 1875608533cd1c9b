/* A kernel's parameters: what is declared about them, and for the rest what its code shows. */
#include <stdlib.h>

#include "gen/ptx/signature/declared.h"
#include "gen/ptx/signature/reads.h"

enum { MOST_PARAMETER_BYTES = 32764 /* CUDA's limit */ };

static int by_offset(const void *key, const void *field)
{
    return WM_COMPARE(*(const uint32_t *)key, ((const wm_ptx_field *)field)->offset);
}

static void apply_declared(const wm_ptx_parameter *parameters, wm_ptx_read *read)
{
    const wm_ptx_parameter *parameter = &parameters[read->parameter];
    const wm_ptx_field *field = parameter->fields
                                    ? bsearch(&read->field.offset, parameter->fields,
                                              parameter->field_count, sizeof *field, by_offset)
                                    : NULL;
    read->is_declared = field && field->bytes == read->field.bytes;
    if (read->is_declared)
        read->field = *field;
}

/* Where reads overlap, the earlier in this order makes the field. */
static int by_claim(const void *left, const void *right)
{
    const wm_ptx_read *a = left;
    const wm_ptx_read *b = right;
    const uint64_t keys[][2] = {{a->parameter, b->parameter},
                                {a->is_indexed, b->is_indexed},
                                {!wm_field_is_pointer(&a->field), !wm_field_is_pointer(&b->field)},
                                {a->field.bytes, b->field.bytes},
                                {b->field.offset, a->field.offset},
                                {b->field.role, a->field.role},
                                {b->field.type, a->field.type}};
    for (size_t i = 0; i < WM_ARRAY_LEN(keys); i++)
        if (keys[i][0] != keys[i][1])
            return WM_COMPARE(keys[i][0], keys[i][1]);
    return 0;
}

/* `owners` has, for each byte of the parameter, the field that covers it or one of no bytes. */
static bool claim(wm_ptx_field *owners, uint32_t bytes, wm_ptx_field field)
{
    if (field.offset + field.bytes > bytes)
        return false;
    for (uint32_t i = 0; i < field.bytes; i++)
        if (owners[field.offset + i].bytes)
            return false;
    for (uint32_t i = 0; i < field.bytes; i++)
        owners[field.offset + i] = field;
    return true;
}

/* An array that is read by index is taken to reach the next field. */
static void claim_read(wm_ptx_field *owners, uint32_t bytes, const wm_ptx_read *read)
{
    wm_ptx_field field = read->field;
    const bool is_first = owners[field.offset].bytes == field.bytes;
    field.offset += read->is_indexed && is_first ? field.bytes : 0;
    while (claim(owners, bytes, field) && read->is_indexed)
        field.offset += field.bytes;
}

/* A handle that the code shows comes first, since a declaration may hide it in an integer. Then
 * comes what is declared, and then the rest that is read. */
static bool merge_fields(wm_ptx_parameter *parameter, const wm_ptx_read *reads, size_t count,
                         wm_ptx_field whole, wm_arena *arena)
{
    const uint32_t bytes = parameter->bytes;
    const bool is_struct = parameter->role == WM_PTX_ROLE_STRUCT;
    wm_ptx_field *owners = calloc((size_t)bytes + 1, sizeof *owners);
    if (!owners)
        return false;
    for (size_t i = 0; i < count; i++)
        if (wm_field_is_pointer(&reads[i].field))
            claim(owners, bytes, reads[i].field);
    for (uint32_t i = 0; i < parameter->field_count; i++)
        claim(owners, bytes, parameter->fields[i]);
    for (size_t i = 0; i < count; i++)
        if (is_struct || (reads[i].field.bytes == bytes && reads[i].field.role != whole.role &&
                          whole.role == WM_PTX_ROLE_INTEGER))
            claim_read(owners, bytes, &reads[i]);
    if (!is_struct)
        claim(owners, bytes, whole);
    parameter->field_count = 0;
    for (uint32_t offset = 0; offset < bytes; offset++)
        if (owners[offset].bytes && owners[offset].offset == offset)
            owners[parameter->field_count++] = owners[offset];
    parameter->fields = wm_arena_copy(arena, owners, parameter->field_count, sizeof *owners);
    parameter->role = is_struct ? WM_PTX_ROLE_STRUCT : owners->role;
    free(owners);
    return parameter->fields != NULL;
}

static wm_ptx_field whole_field(const wm_ptx_variable *variable)
{
    const wm_ptx_role role = variable->is_pointer && variable->bytes == 8 ? WM_PTX_ROLE_POINTER
                             : wm_ptx_type_is_float(variable->type)       ? WM_PTX_ROLE_REAL
                                                                          : WM_PTX_ROLE_INTEGER;
    return (wm_ptx_field){0, (uint32_t)variable->bytes, role, variable->type};
}

static const char *describe(const wm_ptx_parameter *parameter, wm_arena *arena)
{
    static const char *const nouns[] = {[WM_PTX_ROLE_INTEGER] = "integer",
                                        [WM_PTX_ROLE_REAL] = "float",
                                        [WM_PTX_ROLE_POINTER] = "pointer",
                                        [WM_PTX_ROLE_TEXTURE] = "texture"};
    if (parameter->role == WM_PTX_ROLE_STRUCT)
        return wm_arena_printf(arena, "%u-byte struct", parameter->bytes);
    if (wm_field_is_pointer(parameter->fields))
        return nouns[parameter->role];
    return wm_arena_printf(arena, "%u-bit %s", parameter->bytes * 8, nouns[parameter->role]);
}

/* Compilers number the parameters, as in k_param_0, but whoever writes PTX by hand names them. */
static const char *fallback_name(const wm_ptx_body *body, uint32_t index, wm_arena *arena)
{
    const char *own = body->variables.items[index].declared.name;
    if (strstr(own, "param_") || strpbrk(own, "%$") || strncmp(own, "arg", strlen("arg")) == 0)
        return wm_arena_printf(arena, "arg%u", index);
    return wm_arena_string(arena, own);
}

static bool complete(const wm_ptx_body *body, wm_ptx_parameter *parameters, wm_ptx_reads *reads,
                     wm_arena *arena)
{
    for (size_t i = 0; i < reads->count; i++) {
        wm_ptx_read *read = &reads->items[i];
        if (body->variables.items[read->parameter].declared.is_pointer && read->field.bytes == 8)
            read->field.role = WM_PTX_ROLE_POINTER;
        apply_declared(parameters, read);
    }
    if (!WM_RESERVE(*reads, 1) || !wm_ptx_find_roles(body, reads))
        return false;
    qsort(reads->items, reads->count, sizeof *reads->items, by_claim);
    size_t end = 0;
    for (uint32_t i = 0; i < body->entry->param_count; i++) {
        wm_ptx_parameter *parameter = &parameters[i];
        const size_t first = end;
        while (end < reads->count && reads->items[end].parameter == i)
            end++;
        if (!merge_fields(parameter, reads->items + first, end - first,
                          whole_field(&body->variables.items[i].declared), arena) ||
            (!parameter->name && !(parameter->name = fallback_name(body, i, arena))) ||
            (!parameter->type && !(parameter->type = describe(parameter, arena))))
            return false;
    }
    return true;
}

static wm_status start(const wm_ptx_body *body, wm_ptx_parameter *parameters, wm_error *err)
{
    for (uint32_t i = 0; i < body->entry->param_count; i++) {
        const wm_ptx_placed_variable *placed = &body->variables.items[i];
        const wm_ptx_variable *variable = &placed->declared;
        if (placed->offset + variable->bytes > MOST_PARAMETER_BYTES)
            return wm_fail(err, WM_ERR_INPUT,
                           "%s:%u: a kernel's parameters can take at most %d bytes",
                           body->module->file, body->entry->line, MOST_PARAMETER_BYTES);
        const bool is_scalar = !variable->is_array && variable->bytes <= 8 &&
                               variable->bytes * 8 == wm_ptx_type_bits(variable->type);
        parameters[i] =
            (wm_ptx_parameter){.role = is_scalar ? WM_PTX_ROLE_INTEGER : WM_PTX_ROLE_STRUCT,
                               .offset = (uint32_t)placed->offset,
                               .bytes = (uint32_t)variable->bytes};
    }
    return WM_OK;
}

wm_status wm_ptx_signature_find(const wm_ptx_body *body, wm_arena *arena,
                                wm_ptx_signature *signature, wm_error *err)
{
    const char *compiler = body->module->compiler;
    wm_ptx_parameter *parameters =
        wm_arena_alloc(arena, body->entry->param_count, sizeof *parameters);
    if (!parameters)
        return wm_fail_memory(err);
    WM_TRY(start(body, parameters, err));
    *signature = (wm_ptx_signature){parameters, body->entry->param_count,
                                    compiler && strcmp(compiler, WM_PTX_TRITON) == 0};
    wm_ptx_reads reads = {0};
    wm_error failure = {0};
    const bool ok =
        wm_ptx_find_reads(body, parameters, &reads) &&
        (signature->is_triton ? wm_ptx_declared_in_triton(body, &reads, parameters, arena, &failure)
                              : wm_ptx_declared_in_cuda(body, parameters, arena, &failure)) &&
        complete(body, parameters, &reads, arena);
    free(reads.items);
    if (failure.status != WM_OK)
        return (*err = failure).status;
    return ok ? WM_OK : wm_fail_memory(err);
}
