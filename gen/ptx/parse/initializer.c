/* A variable's first contents. */
#include <stdlib.h>

#include "base/buffer.h"
#include "gen/ptx/parse/scope.h"

enum { ADDRESS_BYTES = 8 };

typedef struct {
    wm_ptx_parser *p;
    const wm_ptx_variable *variable;
    const wm_ptx_dimensions *dimensions;
    uint32_t width; /* of an element */
    wm_buffer bytes;
    WM_VECTOR(wm_ptx_relocation) relocations;
    uint32_t address_bytes_owed; /* of an address that is given a byte at a time */
} contents;

/* Offsets only grow. */
static void store(contents *c, uint64_t offset, uint64_t bits)
{
    if (offset + c->width > WM_PTX_MAX_BYTES - c->p->initial_bytes)
        wm_ptx_reject(c->p, c->p->last_line, "the initializers hold more than %d MiB",
                      WM_PTX_MAX_BYTES >> 20);
    if (c->p->failed || c->bytes.failed)
        return;
    uint8_t element[16] = {0};
    for (uint32_t i = 0; i < sizeof bits; i++)
        element[i] = (uint8_t)(bits >> (8 * i));
    wm_buffer_repeat(&c->bytes, '\0', offset - c->bytes.length);
    wm_buffer_add(&c->bytes, element, c->width);
}

static uint64_t bits_of_constant(const contents *c, wm_ptx_operand literal)
{
    const wm_ptx_type type = c->variable->type;
    if (literal.kind == WM_PTX_INTEGER ? type != WM_PTX_F32 && type != WM_PTX_F64
                                       : c->width == (literal.kind == WM_PTX_SINGLE ? 4 : 8))
        return literal.bits;
    const double wide = wm_ptx_constant_real(literal);
    const float narrow = (float)wide;
    uint64_t wide_bits;
    uint32_t narrow_bits;
    memcpy(&wide_bits, &wide, sizeof wide);
    memcpy(&narrow_bits, &narrow, sizeof narrow);
    if (c->width != sizeof wide && c->width != sizeof narrow)
        wm_ptx_reject(c->p, c->p->last_line, "expected an integer, found a floating-point number");
    return c->width == sizeof wide ? wide_bits : narrow_bits;
}

/* address: (NAME | "generic" "(" NAME offset ")") offset */
static wm_ptx_relocation read_address(wm_ptx_parser *p, uint64_t offset)
{
    wm_ptx_relocation address = {.offset = offset};
    address.is_generic = wm_ptx_followed_by(p, "(") && wm_ptx_accept(p, "generic");
    if (address.is_generic)
        wm_ptx_expect(p, "(");
    const bool is_special = p->token.text.length && *p->token.text.start == '%';
    const wm_ptx_token name = wm_ptx_expect_kind(p, WM_PTX_TOKEN_WORD, "a name");
    address.target = wm_ptx_look_up(p, name);
    if (address.target.kind != WM_PTX_VARIABLE &&
        (address.target.kind != WM_PTX_LABEL || is_special))
        wm_ptx_reject(p, name.line, "expected a variable or a function, found '%.*s'",
                      WM_SPAN_ARGS(name.text));
    if (address.is_generic) {
        address.target.bits += wm_ptx_read_offset(p);
        wm_ptx_expect(p, ")");
    }
    address.target.bits += wm_ptx_read_offset(p);
    return address;
}

static void reject_part_of_address(const contents *c)
{
    wm_ptx_reject(c->p, c->p->last_line,
                  "'%.60s' holds part of an address; expected all 8 of its bytes, in order",
                  c->variable->name);
}

/* masked: NUMBER "(" (address | constant) ")", which is the one byte that the mask picks */
static uint64_t read_masked(contents *c, uint64_t offset)
{
    wm_ptx_parser *p = c->p;
    const uint64_t mask = wm_ptx_read_count(p, "a mask", UINT64_MAX);
    const uint32_t byte = mask ? wm_lowest_bit(mask) / 8 : 0;
    uint64_t value = 0;
    if (mask != UINT64_C(0xff) << (8 * byte))
        wm_ptx_reject(p, p->last_line, "expected a mask of one byte, such as 0xFF00");
    wm_ptx_expect(p, "(");
    if (wm_ptx_at_name(p)) {
        const wm_ptx_relocation address = read_address(p, offset);
        if (c->width != 1 || (byte + c->address_bytes_owed) % ADDRESS_BYTES ||
            (byte && c->relocations.items[c->relocations.count - 1].offset + byte != offset))
            reject_part_of_address(c);
        else if (!byte)
            wm_ptx_allocated(p, WM_PUSH(c->relocations, address));
        c->address_bytes_owed = ADDRESS_BYTES - 1 - byte;
    } else {
        value = (wm_ptx_read_integer(p) & mask) >> (8 * byte);
    }
    wm_ptx_expect(p, ")");
    return value;
}

/* element: masked | address | constant */
static void read_element(contents *c, uint64_t offset)
{
    wm_ptx_parser *p = c->p;
    uint64_t bits = 0;
    if (wm_ptx_at_name(p)) {
        const wm_ptx_relocation address = read_address(p, offset);
        if (c->width != ADDRESS_BYTES)
            reject_part_of_address(c);
        wm_ptx_allocated(p, WM_PUSH(c->relocations, address));
    } else if (p->token.kind == WM_PTX_TOKEN_NUMBER && wm_ptx_followed_by(p, "(")) {
        bits = read_masked(c, offset);
    } else {
        bits = bits_of_constant(c, wm_ptx_read_constant(p));
    }
    store(c, offset, bits);
}

/* The bytes from one index to the next in dimension `level`. */
static uint64_t stride_of(const contents *c, uint32_t level)
{
    uint64_t stride = c->width;
    for (uint32_t inner = level + 1; inner < c->dimensions->count; inner++)
        stride *= c->dimensions->sizes[inner];
    return stride;
}

/* row: "{" ((row | element) ","?)* "}". Inner braces may be left out, as in C. Returns its end. */
static uint64_t read_row(contents *c, uint32_t level, uint64_t start)
{
    wm_ptx_parser *p = c->p;
    const uint64_t stride = stride_of(c, level);
    const uint64_t size = c->dimensions->sizes[level];
    uint64_t offset = start;
    wm_ptx_expect(p, "{");
    while (!p->failed && !wm_ptx_at(p, "}")) {
        if (!stride || (size && offset - start >= size * stride)) {
            wm_ptx_reject(p, p->token.line, "'%.60s' has more initial values than elements",
                          c->variable->name);
        } else if (wm_ptx_at(p, "{") && level + 1 < c->dimensions->count &&
                   (offset - start) % stride == 0) {
            read_row(c, level + 1, offset);
            offset += stride;
        } else {
            read_element(c, offset);
            offset += c->width;
        }
        if (offset > UINT64_MAX / 4 || !wm_ptx_accept(p, ","))
            break;
    }
    wm_ptx_expect(p, "}");
    return offset;
}

static void keep(const contents *c, wm_ptx_variable *variable)
{
    wm_ptx_parser *p = c->p;
    wm_arena *arena = &p->module->arena;
    wm_ptx_relocation *relocations =
        wm_arena_copy(arena, c->relocations.items, c->relocations.count, sizeof *relocations);
    variable->initial = wm_arena_copy(arena, c->bytes.bytes, c->bytes.length, 1);
    if (!wm_ptx_allocated(p, relocations && variable->initial && !c->bytes.failed) || !relocations)
        return;
    variable->initial_bytes = c->bytes.length;
    variable->relocations = relocations;
    variable->relocation_count = (uint32_t)c->relocations.count;
    p->initial_bytes += c->bytes.length;
    for (size_t i = 0; i < c->relocations.count; i++)
        wm_ptx_settle_later(p, &relocations[i].target, false);
}

void wm_ptx_read_initializer(wm_ptx_parser *p, wm_ptx_variable *variable,
                             wm_ptx_dimensions *dimensions)
{
    contents c = {.p = p, .variable = variable, .dimensions = dimensions};
    c.width = (uint32_t)wm_divide_up(wm_ptx_type_bits(variable->type), 8);
    if (dimensions->count) {
        const uint64_t end = read_row(&c, 0, 0);
        const uint64_t stride = stride_of(&c, 0);
        if (!dimensions->sizes[0] && stride)
            dimensions->sizes[0] = wm_divide_up(end, stride);
    } else {
        read_element(&c, 0);
    }
    if (c.address_bytes_owed)
        reject_part_of_address(&c);
    keep(&c, variable);
    wm_buffer_free(&c.bytes);
    free(c.relocations.items);
}
