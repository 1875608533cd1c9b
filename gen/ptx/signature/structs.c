#include "gen/ptx/signature/structs.h"

#include "gen/ptx/signature/tokens.h"

/* Each search reads the whole source, so this bounds the time. */
enum { MOST_SEARCHES = 16 };

typedef struct {
    wm_span source;
    wm_ptx_fields *fields;
    uint32_t most_bytes;
    uint32_t searches;
} layout;

typedef struct {
    uint32_t bytes, alignment; /* no bytes if it is not simple */
} extent;

wm_ptx_field wm_ptx_field_of(const wm_declarator *declared)
{
    if (declared->is_pointer || declared->is_texture)
        return (wm_ptx_field){
            0, 8, declared->is_pointer ? WM_PTX_ROLE_POINTER : WM_PTX_ROLE_TEXTURE, WM_PTX_U64};
    const wm_ptx_type type = declared->scalar;
    return (wm_ptx_field){0, wm_ptx_type_bytes(type),
                          wm_ptx_type_is_float(type) ? WM_PTX_ROLE_REAL : WM_PTX_ROLE_INTEGER,
                          type};
}

/* The fields from `first` on are one element: moves it to `offset`, and makes `count` of it. */
static bool place(layout *l, size_t first, extent element, uint64_t offset, uint64_t count)
{
    const size_t end = l->fields->count;
    if (!element.bytes || !count || count > l->most_bytes ||
        offset + count * element.bytes > l->most_bytes)
        return false;
    for (size_t i = first; i < end; i++)
        l->fields->items[i].offset += (uint32_t)offset;
    for (size_t i = first; i < first + (count - 1) * (end - first); i++) {
        wm_ptx_field next = l->fields->items[i];
        next.offset += element.bytes;
        if (!WM_PUSH(*l->fields, next))
            return false;
    }
    return true;
}

static extent lay_out_scalars(layout *l, wm_ptx_field field, uint32_t count)
{
    const extent element = {field.bytes, field.bytes};
    if (!WM_PUSH(*l->fields, field) || !place(l, l->fields->count - 1, element, 0, count))
        return (extent){0};
    return (extent){field.bytes * count,
                    count == 3 ? field.bytes : WM_MIN(field.bytes * count, 16)};
}

/* float4, uint3, dim3 and their kin. */
static bool is_vector(wm_span name, wm_ptx_field *field, uint32_t *count)
{
    if (name.length < 2 || !strchr("1234", name.start[name.length - 1]))
        return false;
    *count = (uint32_t)(name.start[--name.length] - '0');
    const wm_declarator element =
        wm_declarator_read(wm_span_equal(name, wm_span_of("dim")) ? wm_span_of("uint") : name);
    *field = wm_ptx_field_of(&element);
    return field->bytes != 0;
}

/* struct NAME { ... }  or  typedef struct TAG? { ... } NAME */
static bool find_members(wm_span source, wm_span name, wm_span *members)
{
    for (wm_scanner s = wm_scan(source, false); !wm_scan_done(&s);) {
        const bool is_typedef = wm_scan_accept(&s, "typedef");
        if (!wm_scan_accept(&s, "struct") && !wm_scan_accept(&s, "class")) {
            wm_scan_next(&s);
            continue;
        }
        const bool is_named = wm_span_equal(s.token, name);
        if (wm_scan_at_name(&s))
            wm_scan_next(&s);
        if (!wm_scan_at(&s, "{") || !(is_named || is_typedef))
            continue;
        *members = wm_scan_group(&s);
        if (is_named || wm_span_equal(s.token, name))
            return true;
    }
    return false;
}

/* 0 unless each extent is a number. */
static uint64_t element_count(wm_span extents)
{
    uint64_t count = 1;
    for (wm_scanner s = wm_scan(extents, false); !wm_scan_done(&s);) {
        uint64_t size = 0;
        if (!wm_parse_unsigned(wm_span_trim(wm_scan_group(&s)), &size) ||
            __builtin_mul_overflow(count, size, &count))
            return 0;
    }
    return count;
}

static extent lay_out_named(layout *l, wm_span name);

static bool add_member(layout *l, const wm_declarator *member, extent *whole)
{
    const size_t first = l->fields->count;
    const wm_ptx_field scalar = wm_ptx_field_of(member);
    const extent element =
        scalar.bytes ? lay_out_scalars(l, scalar, 1) : lay_out_named(l, member->base);
    const uint64_t count = element_count(member->extents);
    const uint64_t offset = wm_round_up(whole->bytes, WM_MAX(element.alignment, 1));
    if (!member->name.length || !place(l, first, element, offset, count))
        return false;
    whole->bytes = (uint32_t)(offset + count * element.bytes);
    whole->alignment = WM_MAX(whole->alignment, element.alignment);
    return true;
}

/* members: TYPE DECLARATOR ("," DECLARATOR)* */
static bool add_members(layout *l, wm_span statement, extent *whole)
{
    wm_scanner s = wm_scan(statement, false);
    wm_declarator member = wm_declarator_read(wm_scan_item(&s, ","));
    while (add_member(l, &member, whole)) {
        if (wm_scan_done(&s))
            return true;
        member = wm_declarator_read_next(&member, wm_scan_item(&s, ","));
    }
    return false;
}

typedef enum { DATA, NO_DATA, TOO_HARD } statement_kind;

/* Moves past one statement in a struct, which ends at a semicolon or with a method's body. */
static statement_kind read_statement(wm_scanner *s, wm_span *statement)
{
    statement_kind kind = wm_scan_at_any(s, "static using typedef friend ;") ? NO_DATA : DATA;
    bool in_value = false;
    for (*statement = s->token; !wm_scan_done(s) && !wm_scan_at(s, ";"); wm_scan_group(s)) {
        in_value |= wm_scan_at(s, "=");
        if (wm_scan_at(s, "{") && kind == NO_DATA) {
            wm_scan_group(s);
            return kind;
        }
        if (kind == DATA && !in_value &&
            wm_scan_at_any(s, "{ : alignas __align__ __attribute__ virtual"))
            return TOO_HARD;
        if (kind == DATA && !in_value && wm_scan_at(s, "(")) {
            wm_scanner inside = *s;
            wm_scan_next(&inside);
            kind = wm_scan_at(&inside, "*") ? DATA : NO_DATA;
            in_value = true;
        }
    }
    statement->length = (size_t)(s->token.start - statement->start);
    wm_scan_next(s);
    return kind;
}

static extent lay_out_named(layout *l, wm_span name)
{
    wm_ptx_field element;
    uint32_t count = 0;
    wm_span members;
    extent whole = {0, 1};
    if (is_vector(name, &element, &count))
        return lay_out_scalars(l, element, count);
    if (!name.length || ++l->searches > MOST_SEARCHES || !find_members(l->source, name, &members))
        return (extent){0};
    for (wm_scanner s = wm_scan(members, false); !wm_scan_done(&s);) {
        if (wm_scan_at_any(&s, "public private protected :")) {
            wm_scan_next(&s);
            continue;
        }
        wm_span statement;
        const statement_kind kind = read_statement(&s, &statement);
        if (kind == TOO_HARD || (kind == DATA && !add_members(l, statement, &whole)))
            return (extent){0};
    }
    whole.bytes = (uint32_t)wm_round_up(whole.bytes, whole.alignment);
    return whole;
}

bool wm_ptx_struct_fields(wm_span source, wm_span name, uint32_t bytes, wm_ptx_fields *fields)
{
    layout l = {.source = source, .fields = fields, .most_bytes = bytes};
    return bytes && lay_out_named(&l, name).bytes == bytes;
}
