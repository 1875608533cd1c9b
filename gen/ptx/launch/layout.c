/* Lays the members of structs and lists out as C does. PTX shows only those members of a struct
 * that the kernel reads, so the size of a number between them is open. Each way to settle that is
 * tried, and all that fill the struct have to agree on what the kernel gets. */
#include <inttypes.h>

#include "gen/ptx/launch/binder.h"

enum { FIELDS_SHOWN_BYTES = 400, LARGEST_CONTENTS = 1 << 24, MOST_WAYS = 4096, MOST_FORKS = 63 };

/* One way to settle the open sizes: bit k picks the second choice at fork number k. */
typedef struct {
    uint64_t picks;
    uint32_t forks; /* that it has met */
} way;

typedef struct {
    wm_binder *b;
    wm_image image;
    bool all_real; /* in a list with one real number, so are the others */
    bool guessed, placed;
    uint64_t cursor, end;
    uint32_t alignment;
    way *way; /* NULL for contents, whose numbers have the usual size */
    uint32_t next_fork;
    uint64_t outcome; /* a hash of which member went to which field */
    bool *given;      /* by field; or NULL */
} layout;

static bool takes_second(layout *l)
{
    if (!l->way)
        return false;
    const uint32_t fork = l->next_fork++;
    l->way->forks = WM_MAX(l->way->forks, l->next_fork);
    return fork < MOST_FORKS && (l->way->picks >> fork & 1);
}

/* Depth first. False after the last. */
static bool next_way(way *w)
{
    uint32_t fork = WM_MIN(w->forks, MOST_FORKS);
    while (fork && (w->picks >> (fork - 1) & 1))
        fork--;
    if (fork)
        *w = (way){.picks = (w->picks & wm_low_bits(fork)) | UINT64_C(1) << (fork - 1)};
    return fork > 0;
}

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
    uint32_t bytes = l->image.guessed_bytes;
    const wm_ptx_field *next = field_from(l, l->cursor);
    const uint64_t room_end = next ? next->offset : l->image.size;
    const bool has_room = bytes && wm_round_up(l->cursor, bytes) + bytes <= room_end;
    if (next && next->offset == wm_round_up(l->cursor, next->bytes) && wm_field_type(next) &&
        !(has_room && takes_second(l))) {
        *type = wm_field_type(next);
        return WM_OK;
    }
    if (wm_round_up(l->cursor, sizeof(uint64_t)) + sizeof(uint64_t) <= room_end && takes_second(l))
        bytes = sizeof(uint64_t);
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
    const uint32_t bytes = wm_ptx_type_bytes(type);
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
    for (uint32_t i = 0; l->given && i < field_count(l); i++) {
        const wm_ptx_field *each = &l->image.parameter->fields[i];
        l->given[i] |= each->offset < offset + bytes && offset < each->offset + each->bytes;
    }
    if (field)
        l->outcome = wm_hash_add(wm_hash_add(l->outcome, offset), (uintptr_t)form);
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
    trial.given = NULL;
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
    for (uint32_t i = 0; i < field_count(l); i++) {
        const wm_ptx_field *field = &l->image.parameter->fields[i];
        if (list.length > FIELDS_SHOWN_BYTES) {
            wm_buffer_text(&list, " and more");
            break;
        }
        wm_buffer_printf(&list, "%s%s at byte %u", i ? ", " : "", wm_field_words(field),
                         field->offset);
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

/* Pointers that were left out get buffers of their own. */
static wm_status fill_parameter(layout *l, const wm_form *form)
{
    const wm_ptx_parameter *parameter = l->image.parameter;
    const wm_ptx_kernel *kernel = l->b->kernel;
    const wm_ptx_variable *declared =
        &kernel->body->variables.items[parameter - kernel->signature.parameters].declared;
    memset(l->given, 0, parameter->field_count * sizeof *l->given);
    WM_TRY(place_members(l, form, form != NULL));
    for (uint32_t i = 0; i < parameter->field_count; i++) {
        const wm_ptx_field *field = &parameter->fields[i];
        if (!l->given[i] && !wm_field_is_pointer(field))
            return wm_fail(l->b->err, WM_ERR_USAGE, "the member at byte %u is missing",
                           field->offset);
        if (!l->given[i])
            WM_TRY(wm_store_value(l->b, &l->image, NULL, field->offset, WM_PTX_B64, field));
    }
    if (l->guessed && !l->placed &&
        wm_round_up(l->end, WM_MAX(declared->alignment, 1)) != l->image.size)
        return wm_fail(l->b->err, WM_ERR_USAGE, "the members come to only %" PRIu64 " bytes",
                       l->end);
    return WM_OK;
}

/* If no way works, the first says why. */
static wm_status find_way(const layout *start, const wm_form *form, way *chosen)
{
    wm_error first = {0}, *err = start->b->err;
    bool found = false;
    uint64_t outcome = 0;
    way w = {0};
    uint32_t tried = 0;
    do {
        layout l = *start;
        l.image.bytes = NULL;
        l.way = &w;
        const bool works = fill_parameter(&l, form) == WM_OK;
        if ((works && found && l.outcome != outcome) || ++tried == MOST_WAYS ||
            w.forks > MOST_FORKS)
            return wm_fail(err, WM_ERR_USAGE, "the members could lie in more than one way");
        if (works && !found) {
            *chosen = w;
            outcome = l.outcome;
        }
        if (!works && tried == 1)
            first = *err;
        found |= works;
    } while (next_way(&w));
    return found ? WM_OK : (*err = first).status;
}

wm_status wm_lay_out_parameter(wm_binder *b, const wm_image *image, const wm_form *form)
{
    way chosen = {0};
    layout l = {.b = b, .image = *image, .alignment = 1, .way = &chosen};
    l.given = wm_arena_alloc(&b->scope.arena, field_count(&l) + 1, sizeof *l.given);
    if (!l.given)
        return wm_fail_memory(b->err);
    return find_way(&l, form, &chosen) == WM_OK ? fill_parameter(&l, form) : explain_fields(&l);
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
