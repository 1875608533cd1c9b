#include "gen/cuda/transfers.h"

typedef struct {
    const char *name, *pointer;
} ir_type;

static ir_type type_of(wm_transfer shape, uint32_t bytes)
{
    static const ir_type types[] = {{"i8", "i8*"},
                                    {"i16", "i16*"},
                                    {"i32", "i32*"},
                                    {"i64", "i64*"},
                                    {"<4 x i32>", "<4 x i32>*"}};
    const ir_type type = types[wm_lowest_bit(bytes)];
    return (ir_type){type.name, shape.has_typed_pointers ? type.pointer : "ptr"};
}

void wm_transfer_name(wm_transfer shape, wm_buffer *ir)
{
    wm_buffer_printf(ir, "void @warpmem.transfer.%u.%u.%u", shape.kind, shape.width, shape.pieces);
}

/* Defines %from0, %from1 and so on, or the same for %to: the addresses of the pieces. */
static void add_addresses(wm_transfer shape, const char *side, uint32_t width, wm_buffer *ir)
{
    const ir_type type = type_of(shape, width);
    wm_buffer_printf(ir, "  %%%s.cast = bitcast %s %%%s to %s\n", side, type_of(shape, 1).pointer,
                     side, type.pointer);
    for (uint32_t i = 0; i < shape.pieces * shape.width / width; i++)
        wm_buffer_printf(ir, "  %%%s%u = getelementptr inbounds %s, %s %%%s.cast, i64 %u\n", side,
                         i, type.name, type.pointer, side, i);
}

/* Each of these three defines %piece0, %piece1 and so on. */
static void add_fill(wm_transfer shape, wm_buffer *ir)
{
    wm_buffer_printf(ir, "  %%byte = zext i8 %%from to i64\n  %%word = mul i64 %%byte, %u\n",
                     0x01010101U);
    for (uint32_t i = 0; i < shape.pieces; i++)
        wm_buffer_printf(ir, "  %%piece%u = trunc i64 %%word to %s\n", i,
                         type_of(shape, shape.width).name);
}

/* `freeze` costs nothing, and keeps the optimiser from changing the load's type or narrowing it. */
static void add_loads(wm_transfer shape, wm_buffer *ir)
{
    const ir_type type = type_of(shape, shape.width);
    add_addresses(shape, "from", shape.width, ir);
    for (uint32_t i = 0; i < shape.pieces; i++)
        wm_buffer_printf(ir,
                         "  %%loaded%u = load %s, %s %%from%u, align %u\n"
                         "  %%piece%u = freeze %s %%loaded%u\n",
                         i, type.name, type.pointer, i, shape.width, i, type.name, i);
}

static void add_gathers(wm_transfer shape, wm_buffer *ir)
{
    add_addresses(shape, "from", 4, ir);
    for (uint32_t i = 0; i < 4 * shape.pieces; i++) {
        wm_buffer_printf(ir, "  %%word%u = load i32, %s %%from%u, align %u\n", i,
                         type_of(shape, 4).pointer, i, i % 4 ? 4 : WM_TRANSFER_WIDEST);
        wm_buffer_printf(ir, "  %%%s%u = insertelement <4 x i32> ", i % 4 == 3 ? "piece" : "part",
                         i % 4 == 3 ? i / 4 : i);
        if (i % 4)
            wm_buffer_printf(ir, "%%part%u", i - 1);
        wm_buffer_printf(ir, "%s, i32 %%word%u, i32 %u\n", i % 4 ? "" : "poison", i, i % 4);
    }
}

void wm_transfer_define(wm_transfer shape, wm_buffer *ir)
{
    static void (*const add_pieces[])(wm_transfer,
                                      wm_buffer *) = {[WM_TRANSFER_FILL] = add_fill,
                                                      [WM_TRANSFER_COPY] = add_loads,
                                                      [WM_TRANSFER_GATHER] = add_gathers};
    const ir_type byte = type_of(shape, 1), piece = type_of(shape, shape.width);
    wm_buffer_text(ir, "define internal ");
    wm_transfer_name(shape, ir);
    wm_buffer_printf(ir,
                     "(%s %%to, %s %%from, i64 %%bytes, i1 %%volatile) alwaysinline nounwind {\n",
                     byte.pointer, shape.kind == WM_TRANSFER_FILL ? byte.name : byte.pointer);
    add_pieces[shape.kind](shape, ir);
    add_addresses(shape, "to", shape.width, ir);
    for (uint32_t i = 0; i < shape.pieces; i++)
        wm_buffer_printf(ir, "  store %s %%piece%u, %s %%to%u, align %u\n", piece.name, i,
                         piece.pointer, i, shape.width);
    wm_buffer_text(ir, "  ret void\n}\n");
}
