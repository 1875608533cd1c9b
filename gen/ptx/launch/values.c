/* Checks each argument against what the kernel takes it for, and stores it. */
#include <inttypes.h>

#include "gen/ptx/launch/binder.h"

enum { LONGEST_ALIAS_CHAIN = 32 };

const char *wm_field_words(const wm_ptx_field *field)
{
    if (wm_field_is_pointer(field))
        return field->role == WM_PTX_ROLE_POINTER ? "a pointer" : "a texture";
    if (field->role == WM_PTX_ROLE_REAL)
        return field->bytes == 8 ? "a double" : field->bytes == 4 ? "a float" : "a half";
    return field->bytes == 8   ? "a 64-bit integer"
           : field->bytes == 4 ? "a 32-bit integer"
           : field->bytes == 2 ? "a 16-bit integer"
                               : "an 8-bit integer";
}

/* PTX says .u32 for an int too, so its sign is not held against a number. */
wm_ptx_type wm_field_type(const wm_ptx_field *field)
{
    const bool is_real = field->role == WM_PTX_ROLE_REAL;
    return is_real && field->type == WM_PTX_BF16 ? field->type
                                                 : wm_scalar_of_size(field->bytes, is_real);
}

static void write_bits(const wm_image *image, uint64_t offset, uint32_t bytes, uint64_t bits)
{
    for (uint32_t i = 0; image->bytes && i < bytes; i++)
        image->bytes[offset + i] = (uint8_t)(bits >> 8 * i);
}

static wm_status store_pointer(wm_binder *b, const wm_image *image, const wm_form *form,
                               uint64_t offset, const wm_ptx_field *field)
{
    if (form && field && (field->bytes != WM_POINTER_BYTES || field->role == WM_PTX_ROLE_REAL))
        return wm_fail(b->err, WM_ERR_USAGE, "'%.*s' is a pointer, but the kernel takes %s here",
                       WM_SPAN_ARGS(form->text), wm_field_words(field));
    uint64_t address = 0;
    if (image->bytes)
        WM_TRY(wm_bind_pointer(b, image, offset, form, &address));
    write_bits(image, offset, WM_POINTER_BYTES, address);
    return WM_OK;
}

static const char *first_open_scalar(const wm_binder *b)
{
    for (uint32_t i = 0; i < b->kernel->signature.count; i++)
        if ((!b->slots[i].form || b->slots[i].form->is_made_up) &&
            wm_ptx_kernel_is_scalar(b->kernel, i))
            return b->kernel->names[i];
    return NULL;
}

static wm_status fail_number_for_pointer(const wm_binder *b, const wm_form *form)
{
    const char *scalar = first_open_scalar(b);
    return wm_fail(b->err, WM_ERR_USAGE,
                   "'%.*s' is a number, but the kernel takes a pointer here, such as buf or null. "
                   "Pointers may be left out if the numbers are named: --arg %.60s=%.*s",
                   WM_SPAN_ARGS(form->text), scalar ? scalar : "NAME", WM_SPAN_ARGS(form->text));
}

wm_status wm_store_value(wm_binder *b, const wm_image *image, const wm_form *form, uint64_t offset,
                         wm_ptx_type type, const wm_ptx_field *field)
{
    if (!form || form->kind != WM_FORM_NUMBER)
        return store_pointer(b, image, form, offset, field);
    const wm_name_source names = wm_scope_names(&b->scope);
    wm_number number;
    const bool is_pointer = field && wm_field_is_pointer(field) && !form->type;
    if (is_pointer && form->number->kind == WM_EXPRESSION_NAME)
        return wm_fail(b->err, WM_ERR_USAGE,
                       "'%.*s' is no value for a pointer; write file:%.*s for a file, or @%.*s for "
                       "another argument's buffer",
                       WM_SPAN_ARGS(form->text), WM_SPAN_ARGS(form->text),
                       WM_SPAN_ARGS(form->text));
    WM_TRY(wm_expression_value(form->number, &names, &number, b->err));
    if (is_pointer) {
        static const wm_form null = {.kind = WM_FORM_NULL};
        return number.is_real || number.whole ? fail_number_for_pointer(b, form)
                                              : store_pointer(b, image, &null, offset, NULL);
    }
    uint64_t bits = (uint64_t)number.whole;
    if (form->is_huge && type != WM_PTX_B64 && type != WM_PTX_U64)
        return wm_fail(b->err, WM_ERR_USAGE, "%" PRIu64 " fits only an unsigned 64-bit integer",
                       bits);
    if (!form->is_huge)
        WM_TRY(wm_scalar_encode(type, number, &bits, b->err));
    write_bits(image, offset, wm_ptx_type_bytes(type), bits);
    return WM_OK;
}

/* Where neither the source nor the code says what a parameter is, its argument does. */
static wm_ptx_type scalar_type(const wm_ptx_parameter *parameter, const wm_form *form)
{
    const wm_ptx_field *field = parameter->fields;
    const wm_ptx_type declared = wm_scalar_declared(parameter->type, 0);
    if (declared && wm_ptx_type_bytes(declared) == field->bytes)
        return declared;
    const bool is_open =
        !parameter->is_used || field->type == wm_scalar_of_size(field->bytes, false);
    wm_number number = {0};
    wm_error ignored;
    if (is_open && !form->number->has_names)
        wm_expression_value(form->number, NULL, &number, &ignored);
    const wm_ptx_type real = wm_scalar_of_size(field->bytes, true);
    return number.is_real && real && field->role != WM_PTX_ROLE_REAL ? real : wm_field_type(field);
}

static wm_status store_parameter(wm_binder *b, const wm_ptx_parameter *parameter,
                                 const wm_form *form)
{
    static const wm_form null = {.kind = WM_FORM_NULL};
    const wm_image image = {.name = parameter->name,
                            .bytes = b->parameters + parameter->offset,
                            .size = parameter->bytes,
                            .parameter = parameter,
                            .guessed_bytes = WM_USUAL_NUMBER_BYTES};
    if (parameter->role == WM_PTX_ROLE_STRUCT && !form && !parameter->is_used)
        return WM_OK;
    if (parameter->role == WM_PTX_ROLE_STRUCT || (form && form->kind == WM_FORM_STRUCT))
        return wm_lay_out_parameter(b, &image, form);
    const wm_ptx_field *field = parameter->fields;
    if (!form && !wm_field_is_pointer(field))
        return WM_OK;
    if (!form || form->kind != WM_FORM_NUMBER)
        return store_pointer(b, &image, !form && parameter->is_hidden ? &null : form, 0, field);
    const wm_ptx_type type = form->type ? form->type : scalar_type(parameter, form);
    if (wm_ptx_type_bytes(type) != parameter->bytes)
        return wm_fail(b->err, WM_ERR_USAGE, "'%.*s' has %u bytes, but the parameter has %u",
                       WM_SPAN_ARGS(form->text), wm_ptx_type_bytes(type), parameter->bytes);
    return wm_store_value(b, &image, form, 0, type, field);
}

/* Compilers write any array as bytes, and then only its alignment hints at its elements. */
static wm_image elements_of(const char *name, const wm_ptx_variable *variable)
{
    const bool is_bytes = variable->is_array && wm_ptx_type_bytes(variable->type) == 1;
    const uint32_t hinted =
        variable->alignment <= WM_USUAL_NUMBER_BYTES ? WM_MAX(variable->alignment, 1) : 0;
    return (wm_image){.name = name,
                      .type = is_bytes ? WM_PTX_NO_TYPE
                                       : wm_scalar_of_size(wm_ptx_type_bytes(variable->type),
                                                           wm_ptx_type_is_float(variable->type)),
                      .guessed_bytes = hinted};
}

static wm_status store_variable(wm_binder *b, uint32_t index, const wm_form *form)
{
    const wm_ptx_variable *variable = &b->kernel->body->variables.items[index].declared;
    const char *name = b->kernel->names[index];
    wm_ptx_buffer buffer = {.contents.missing = wm_ask_for_contents(b, name, "", "")};
    if (!buffer.contents.missing)
        return wm_fail_memory(b->err);
    if (form && (form->offset || form->kind == WM_FORM_TEXTURE) && form->kind != WM_FORM_ALIAS)
        return wm_fail(b->err, WM_ERR_USAGE,
                       "a variable takes contents; to make it hold a pointer, write {%.*s}",
                       WM_SPAN_ARGS(form->text));
    if (form)
        WM_TRY(wm_bind_contents(b, elements_of(name, variable), form, &buffer));
    if (variable->bytes && buffer.bytes > variable->bytes)
        return wm_fail(b->err, WM_ERR_LAUNCH,
                       "the value has %" PRIu64 " bytes, but the variable only %" PRIu64,
                       buffer.bytes, variable->bytes);
    b->variables[index] = buffer.contents;
    return WM_OK;
}

static wm_status bind_slot(wm_binder *b, uint32_t index)
{
    wm_slot *slot = &b->slots[index];
    const wm_ptx_signature *signature = &b->kernel->signature;
    if (slot->state == WM_LAZY_KNOWN || !b->kernel->names[index])
        return WM_OK;
    slot->state = WM_LAZY_BUSY;
    const wm_status status = index < signature->count
                                 ? store_parameter(b, &signature->parameters[index], slot->form)
                                 : store_variable(b, index, slot->form);
    slot->state = WM_LAZY_KNOWN;
    return status == WM_OK
               ? WM_OK
               : wm_error_prefix(b->err, "argument %.60s of %.100s: ", b->kernel->names[index],
                                 b->kernel->name);
}

wm_status wm_bind_alias(wm_binder *b, const char *name, uint64_t *address)
{
    const wm_ptx_signature *signature = &b->kernel->signature;
    const uint32_t index = wm_ptx_kernel_find(b->kernel, name);
    if (index >= signature->count)
        return wm_fail(b->err, WM_ERR_USAGE, "%.200s has no parameter '%.60s'", b->kernel->name,
                       name);
    if (b->slots[index].state == WM_LAZY_BUSY)
        return wm_fail(b->err, WM_ERR_USAGE, "@%.60s leads back to itself", name);
    if (b->alias_depth++ == LONGEST_ALIAS_CHAIN)
        return wm_fail(b->err, WM_ERR_USAGE, "more than %d pointers lead to each other",
                       LONGEST_ALIAS_CHAIN);
    WM_TRY(bind_slot(b, index));
    b->alias_depth--;
    const wm_ptx_parameter *parameter = &signature->parameters[index];
    for (size_t i = 0; parameter->bytes == WM_POINTER_BYTES && i < b->pointers.count; i++) {
        const wm_ptx_pointer *pointer = &b->pointers.items[i];
        if (pointer->offset != parameter->offset || pointer->buffer == WM_NONE)
            continue;
        *address = 0;
        for (uint32_t byte = 0; byte < WM_POINTER_BYTES; byte++)
            *address |= (uint64_t)b->parameters[pointer->offset + byte] << 8 * byte;
        return WM_OK;
    }
    return wm_fail(b->err, WM_ERR_USAGE, "%.60s does not point to a buffer", name);
}

wm_status wm_bind_values(wm_binder *b)
{
    const wm_ptx_body *body = b->kernel->body;
    b->parameters = wm_arena_alloc(&b->scope.arena, body->space_bytes[WM_PTX_PARAM] + 1, 1);
    b->variables = wm_arena_alloc(&b->scope.arena, body->variables.count + 1, sizeof *b->variables);
    if (!b->parameters || !b->variables)
        return wm_fail_memory(b->err);
    for (uint32_t i = 0; i < body->variables.count; i++)
        WM_TRY(bind_slot(b, i));
    return WM_OK;
}
