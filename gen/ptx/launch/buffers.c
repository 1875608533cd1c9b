/* The buffers that pointers lead to. */
#include <inttypes.h>
#include <stdio.h>

#include "gen/ptx/launch/binder.h"

#define QUESTION "what '%s' "

const char *wm_ask_for_contents(wm_binder *b, const char *name, const char *before,
                                const char *after)
{
    const char *flag =
        wm_arena_printf(&b->scope.arena, "--arg %s%s=%s", *after ? "'" : "", name, before);
    return flag ? wm_arena_printf(
                      &b->scope.arena,
                      QUESTION
                      "%s decides an address or a branch, but was not given\n"
                      "Use %srand:COUNT:MOD%s or %sfile:PATH%s, or %sbuf%s to assume zeros.\nZeros "
                      "will do if only a math function such as cosf branches on it.",
                      name, *after ? "points to" : "holds", flag, after, flag, after, flag, after)
                : NULL;
}

bool wm_asks_for_contents(const wm_error *err, const char *name)
{
    char question[sizeof err->message];
    snprintf(question, sizeof question, QUESTION, name);
    return strstr(err->message, question) != NULL;
}

/* A pointer inside a struct or a list is named after its byte, as in "p.8". */
static wm_status name_buffer(wm_binder *b, const wm_image *image, uint64_t offset,
                             wm_ptx_buffer *buffer)
{
    wm_arena *arena = &b->scope.arena;
    const bool is_whole = image->parameter && image->parameter->role != WM_PTX_ROLE_STRUCT;
    const char *place = is_whole ? "" : wm_arena_printf(arena, "{..., %" PRIu64 "=", offset);
    buffer->name =
        is_whole ? image->name : wm_arena_printf(arena, "%s.%" PRIu64, image->name, offset);
    if (place)
        buffer->contents.missing = wm_ask_for_contents(b, image->name, place, is_whole ? "" : "}'");
    return buffer->name && buffer->contents.missing ? WM_OK : wm_fail_memory(b->err);
}

static wm_status size_texture(wm_binder *b, const wm_form *form, wm_ptx_buffer *buffer)
{
    uint64_t sizes[] = {1, 1, 1}, texel_bytes = 0;
    for (size_t i = 0; i < WM_ARRAY_LEN(sizes); i++)
        WM_TRY(wm_binder_size(b, form->texels.sizes[i], 1, UINT32_MAX, &sizes[i]));
    WM_TRY(wm_binder_size(b, form->number, 1, WM_MOST_TEXEL_BYTES, &texel_bytes));
    buffer->texels = (wm_dim3){(uint32_t)sizes[0], (uint32_t)sizes[1], (uint32_t)sizes[2]};
    buffer->texel_bytes = (uint32_t)texel_bytes;
    buffer->is_normalized = form->is_normalized;
    const uint64_t texels = wm_dim3_volume(buffer->texels);
    if (texel_bytes & (texel_bytes - 1))
        return wm_fail(b->err, WM_ERR_LAUNCH, "a texel has 1, 2, 4, 8 or 16 bytes, not %" PRIu64,
                       texel_bytes);
    if (texels > WM_PTX_BUFFER_LIMIT_BYTES / WM_MAX(texel_bytes, 1))
        return wm_fail(b->err, WM_ERR_LAUNCH, "the texture has more than %" PRIu64 " bytes",
                       WM_PTX_BUFFER_LIMIT_BYTES);
    if (buffer->bytes < texels * texel_bytes)
        return wm_fail(b->err, WM_ERR_LAUNCH,
                       "the texture has %" PRIu64 " bytes, but its contents only %" PRIu64,
                       texels * texel_bytes, buffer->bytes);
    buffer->bytes = texels * texel_bytes;
    return WM_OK;
}

static wm_status add_buffer(wm_binder *b, const wm_image *image, const wm_form *form,
                            wm_ptx_buffer buffer, uint64_t *address)
{
    const bool is_texture = form && form->kind == WM_FORM_TEXTURE;
    const wm_form *contents = is_texture ? form->items : form;
    const wm_image elements = {
        .name = buffer.name,
        .type = image->parameter ? wm_scalar_declared(image->parameter->type, 1) : WM_PTX_NO_TYPE,
        .guessed_bytes = WM_USUAL_NUMBER_BYTES};
    if (contents)
        WM_TRY(wm_bind_contents(b, elements, contents, &buffer));
    if (is_texture)
        WM_TRY(size_texture(b, form, &buffer));
    if (b->buffers.count == WM_PTX_BUFFER_LIMIT)
        return wm_fail(b->err, WM_ERR_LIMIT, "there are more than %d buffers", WM_PTX_BUFFER_LIMIT);
    *address = wm_ptx_buffer_address((uint32_t)b->buffers.count);
    return WM_PUSH(b->buffers, buffer) ? WM_OK : wm_fail_memory(b->err);
}

static uint32_t buffer_at(uint64_t address)
{
    const uint64_t first = wm_ptx_buffer_address(0);
    return (uint32_t)((address - first) / (wm_ptx_buffer_address(1) - first));
}

static wm_status add_offset(wm_binder *b, const wm_form *form, uint64_t *address)
{
    const int64_t farthest = (int64_t)WM_PTX_BUFFER_LIMIT_BYTES;
    const uint32_t number = buffer_at(*address);
    const wm_ptx_buffer *buffer = &b->buffers.items[number];
    uint64_t offset = 0;
    WM_TRY(wm_binder_size(b, form->offset, -farthest, farthest, &offset));
    *address += offset;
    const int64_t inside = (int64_t)(*address - wm_ptx_buffer_address(number));
    if (inside < 0)
        return wm_fail(b->err, WM_ERR_LAUNCH,
                       "it points %" PRId64 " bytes before the start of %.60s", -inside,
                       buffer->name);
    if ((uint64_t)inside > buffer->bytes)
        return wm_fail(b->err, WM_ERR_LAUNCH,
                       "it points to byte %" PRId64 " of %.60s, which has %" PRIu64, inside,
                       buffer->name, buffer->bytes);
    return WM_OK;
}

wm_status wm_bind_pointer(wm_binder *b, const wm_image *image, uint64_t offset, const wm_form *form,
                          uint64_t *address)
{
    wm_ptx_buffer buffer = {.bytes = WM_PTX_BUFFER_LIMIT_BYTES};
    WM_TRY(name_buffer(b, image, offset, &buffer));
    *address = 0;
    if (form && form->kind == WM_FORM_ALIAS)
        WM_TRY(wm_bind_alias(b, form->name, address));
    else if (!form || form->kind != WM_FORM_NULL)
        WM_TRY(add_buffer(b, image, form, buffer, address));
    if (form && form->offset)
        WM_TRY(add_offset(b, form, address));
    if (!image->parameter)
        return WM_OK;
    const wm_ptx_pointer pointer = {buffer.name, image->parameter->offset + (uint32_t)offset,
                                    *address ? buffer_at(*address) : WM_NONE};
    return WM_PUSH(b->pointers, pointer) ? WM_OK : wm_fail_memory(b->err);
}
