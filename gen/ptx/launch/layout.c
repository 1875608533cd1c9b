/* Lays the members of structs and lists out as C does. PTX shows only those members of a struct
 * that the kernel reads, so the size of a number between them is a guess, which the total has to
 * confirm. */
#include <inttypes.h>

#include "gen/ptx/launch/binder.h"

enum { FIELDS_SHOWN_BYTES = 400, LARGEST_CONTENTS = 1 << 24 };

typedef struct {
    wm_binder *b;
    wm_image image;
    bool fills_padding; /* a number goes into the gap before a field if it fits there */
    bool all_real;      /* in a list with one real number, so are the others */
    bool guessed, placed;
    uint64_t cursor, end;
    uint32_t alignment;
    bool *given; /* by field */
} layout;

static uint32_t field_count(const layout *l)
{
    return l->image.parameter ? l->image.parameter->field_count : 0;
}

static const wm_ptx_field *field_from(const layout *l, uint64_t offset)
{
    for (uint32_t i = 0; i < field_count(l); i++)
        if (l->image.parameter->fields[i].offset >= offset)
            return &l->image.parameter->fields[i];
    return NULL;
}

static wm_status is_real(layout *l, const wm_form *form, bool *real)
{
    const wm_name_source names = wm_scope_names(&l->b->scope);
    wm_number number = {0};
    if (form->kind == WM_FORM_NUMBER && !form->type)
        WM_TRY(wm_expression_value(form->number, &names, &number, l->b->err));
    *real |= number.is_real;
    return WM_OK;
}

static wm_status choose_type(layout *l, const wm_form *form, wm_ptx_type *type)
{
    *type = form->kind != WM_FORM_NUMBER ? WM_PTX_B64 : form->type ? form->type : l->image.type;
    if (*type)
        return WM_OK;
    const uint32_t bytes = l->image.guessed_bytes;
    const wm_ptx_field *next = field_from(l, l->cursor);
    if (next && next->offset == wm_round_up(l->cursor, next->bytes) && wm_field_type(next) &&
        !(l->fills_padding && wm_round_up(l->cursor, bytes) + bytes <= next->offset)) {
        *type = wm_field_type(next);
        return WM_OK;
    }
    bool real = l->all_real;
    WM_TRY(is_real(l, form, &real));
    l->guessed = true;
    *type = wm_scalar_of_size(bytes, real);
    if (!*type)
        return wm_fail(
            l->b->err, WM_ERR_USAGE,
            "the PTX does not say the type of these numbers; write it, as in i64:[1, 2]");
    return WM_OK;
}

static void advance(layout *l, uint64_t end, uint32_t alignment)
{
    l->cursor = end;
    l->end = WM_MAX(l->end, end);
    l->alignment = WM_MAX(l->alignment, alignment);
}

static wm_status place_value(layout *l, const wm_form *form)
{
    wm_ptx_type type = WM_PTX_NO_TYPE;
    WM_TRY(choose_type(l, form, &type));
    const uint32_t bytes = wm_scalar_bytes(type);
    const uint64_t offset = form->is_placed ? l->cursor : wm_round_up(l->cursor, bytes);
    if (offset + bytes > l->image.size)
        return wm_fail(l->b->err, WM_ERR_USAGE, "'%.*s' lies past the end of the %" PRIu64 " bytes",
                       WM_SPAN_ARGS(form->text), l->image.size);
    const wm_ptx_field *field = field_from(l, offset);
    field = field && field->offset < offset + bytes ? field : NULL;
    if (field && form->kind == WM_FORM_NUMBER && !form->type && field->offset != offset)
        return wm_fail(l->b->err, WM_ERR_USAGE, "'%.*s' lies across byte %u",
                       WM_SPAN_ARGS(form->text), field->offset);
    WM_TRY(wm_store_value(l->b, &l->image, form, offset, type, field));
    for (uint32_t i = 0; i < field_count(l); i++) {
        const wm_ptx_field *each = &l->image.parameter->fields[i];
        l->given[i] |=
            l->image.bytes && each->offset < offset + bytes && offset < each->offset + each->bytes;
    }
    advance(l, offset + bytes, bytes);
    return WM_OK;
}

static wm_status place_members(layout *l, const wm_form *members, uint32_t count);

/* An inner struct is aligned as its widest member, so it is measured first. */
static wm_status place_struct(layout *l, const wm_form *form)
{
    const wm_ptx_type outer = l->image.type;
    l->image.type = form->type ? form->type : outer;
    layout trial = *l;
    trial.image.bytes = NULL;
    trial.alignment = 1;
    WM_TRY(place_members(&trial, form->items, form->count));
    l->cursor = wm_round_up(l->cursor, trial.alignment);
    WM_TRY(place_members(l, form->items, form->count));
    advance(l, wm_round_up(l->cursor, trial.alignment), trial.alignment);
    l->image.type = outer;
    return WM_OK;
}

static wm_status place_members(layout *l, const wm_form *members, uint32_t count)
{
    for (const wm_form *member = members; count--; member++) {
        l->placed |= member->is_placed;
        l->cursor = member->is_placed ? member->place : l->cursor;
        WM_TRY(member->kind == WM_FORM_STRUCT ? place_struct(l, member) : place_value(l, member));
    }
    return WM_OK;
}

static wm_status explain_fields(const layout *l)
{
    wm_buffer list = {0};
    for (uint32_t i = 0; i < field_count(l) && list.length < FIELDS_SHOWN_BYTES; i++) {
        const wm_ptx_field *field = &l->image.parameter->fields[i];
        wm_buffer_printf(&list, "%s%s at byte %u%s", i ? ", " : "", wm_field_words(field),
                         field->offset,
                         list.length + FIELDS_SHOWN_BYTES / 8 < FIELDS_SHOWN_BYTES ? "" : " ...");
    }
    wm_error *err = l->b->err;
    if (err->status == WM_ERR_USAGE)
        wm_error_set(err, WM_ERR_USAGE,
                     "%s\nOf the struct's %" PRIu64
                     " bytes the kernel reads %s. Give members their "
                     "types, as in {i64:1, f32:2}, or their places, as in {0=buf, 8=4}.",
                     err->message, l->image.size, list.length ? list.bytes : "none");
    wm_buffer_free(&list);
    return err->status;
}

static wm_status try_layout(layout l, const wm_form *form)
{
    l.image.bytes = NULL;
    WM_TRY(place_members(&l, form, 1));
    if (l.guessed && !l.placed && wm_round_up(l.end, l.alignment) != l.image.size &&
        wm_round_up(l.end, 2 * WM_POINTER_BYTES) != l.image.size)
        return wm_fail(l.b->err, WM_ERR_USAGE, "the members come to only %" PRIu64 " bytes", l.end);
    return WM_OK;
}

static wm_status place_given(layout *l, const wm_form *form)
{
    if (try_layout(*l, form) != WM_OK) {
        const wm_error first = *l->b->err;
        l->fills_padding = true;
        if (try_layout(*l, form) != WM_OK) {
            *l->b->err = first;
            return explain_fields(l);
        }
    }
    return place_members(l, form, 1);
}

wm_status wm_lay_out_parameter(wm_binder *b, const wm_image *image, const wm_form *form)
{
    layout l = {.b = b, .image = *image, .alignment = 1};
    l.given = wm_arena_alloc(&b->scope.arena, field_count(&l) + 1, sizeof *l.given);
    if (!l.given)
        return wm_fail_memory(b->err);
    if (form)
        WM_TRY(place_given(&l, form));
    for (uint32_t i = 0; i < field_count(&l); i++) {
        const wm_ptx_field *field = &image->parameter->fields[i];
        if (l.given[i])
            continue;
        if (!wm_field_is_pointer(field)) {
            wm_error_set(b->err, WM_ERR_USAGE, "the member at byte %u is missing", field->offset);
            return explain_fields(&l);
        }
        WM_TRY(wm_store_value(b, image, NULL, field->offset, WM_PTX_B64, field));
    }
    return WM_OK;
}

wm_status wm_lay_out_contents(wm_binder *b, wm_image *image, const wm_form *form)
{
    const bool is_list = form->kind == WM_FORM_LIST;
    const wm_form *members = is_list ? form->items : form;
    const uint32_t count = is_list ? form->count : 1;
    image->size = WM_PTX_BUFFER_LIMIT_BYTES;
    image->type = form->type ? form->type : image->type;
    if (count && members->kind == WM_FORM_STRUCT && !image->guessed_bytes)
        image->guessed_bytes = WM_USUAL_NUMBER_BYTES;
    layout l = {.b = b, .image = *image, .alignment = 1};
    for (uint32_t i = 0; i < count; i++)
        WM_TRY(is_real(&l, &members[i], &l.all_real));
    layout trial = l;
    WM_TRY(place_members(&trial, members, count));
    if (trial.end > LARGEST_CONTENTS)
        return wm_fail(b->err, WM_ERR_USAGE,
                       "the members take more than %d bytes; use file:", LARGEST_CONTENTS);
    image->size = trial.end;
    image->bytes = wm_arena_alloc(&b->scope.arena, trial.end + 1, 1);
    if (!image->bytes)
        return wm_fail_memory(b->err);
    l.image = *image;
    return place_members(&l, members, count);
}
