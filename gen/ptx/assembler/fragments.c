/* wmma.load and wmma.store, as the accesses that they become. In memory a matrix is a number of
 * lines, a stride apart, and each access moves one tile of it. */
#include <stdio.h>

#include "base/terms.h"
#include "gen/ptx/assembler/passes.h"

enum { TILE_SIDE = 8, QUAD = 4, WORD = 4, MATRIX_ROW_BYTES = 16, MNEMONIC_SIZE = 64 };

/* The lane's number, shifted down, masked and multiplied. */
typedef struct {
    uint32_t shift, mask, scale;
} lane_field;

typedef struct {
    lane_field line, byte; /* where a lane's own part of a tile starts */
    uint32_t lines, bytes; /* of a tile */
    uint32_t depth;        /* accesses for a tile, each one line further on */
    uint32_t width;        /* bytes that a lane gets from one access */
    bool is_ldmatrix;
} tiling;

typedef struct {
    wm_ptx_editor *editor;
    const wm_ptx_instr *instr;
    bool is_accumulator;
    bool is_natural; /* what a lane holds side by side also lies side by side in memory */
    uint32_t element_bits, lines, line_bytes;
    wm_ptx_space space;
    tiling tiling;
    uint32_t bytes_done; /* of a lane's registers */
} fragment;

static uint32_t element_bits(const wm_ptx_instr *instr)
{
    if (wm_ptx_has(instr, "s4") || wm_ptx_has(instr, "u4"))
        return 4;
    return wm_ptx_has(instr, "b1") ? 1 : wm_ptx_type_bits(instr->types[0]);
}

static bool read_shape(fragment *f)
{
    static const struct {
        const char *name;
        uint32_t m, n, k;
    } shapes[] = {{"m16n16k16", 16, 16, 16}, {"m32n8k16", 32, 8, 16}, {"m8n32k16", 8, 32, 16},
                  {"m16n16k8", 16, 16, 8},   {"m8n8k4", 8, 8, 4},     {"m8n8k32", 8, 8, 32},
                  {"m8n8k128", 8, 8, 128}};
    const bool is_a = wm_ptx_has(f->instr, "a");
    const bool is_b = wm_ptx_has(f->instr, "b");
    const bool by_rows = wm_ptx_has(f->instr, "row");
    for (size_t i = 0; i < WM_ARRAY_LEN(shapes); i++) {
        if (!wm_ptx_has(f->instr, shapes[i].name))
            continue;
        const uint32_t rows = is_b ? shapes[i].k : shapes[i].m;
        const uint32_t columns = is_a ? shapes[i].k : shapes[i].n;
        f->is_accumulator = !is_a && !is_b;
        /* The wide shape is worked out as the transpose of the tall one. */
        f->is_natural = by_rows != (f->is_accumulator ? rows < columns : is_b);
        f->element_bits = element_bits(f->instr);
        f->lines = by_rows ? rows : columns;
        f->line_bytes = (by_rows ? columns : rows) * f->element_bits / 8;
        return by_rows || wm_ptx_has(f->instr, "col");
    }
    return false;
}

/* Four lanes share each of eight lines. */
static tiling along_lines(uint32_t width)
{
    return (tiling){
        {2, TILE_SIDE - 1, 1}, {0, QUAD - 1, width}, TILE_SIDE, QUAD * width, 1, width, false};
}

/* Eight lanes share each line, and a lane takes one element from each of `depth` lines. */
static tiling across_lines(uint32_t width, uint32_t depth)
{
    return (tiling){{0, QUAD - 1, depth},
                    {2, TILE_SIDE - 1, width},
                    QUAD * depth,
                    TILE_SIDE * width,
                    depth,
                    width,
                    false};
}

/* Each lane names one row of 16 bytes. */
static tiling by_ldmatrix(const fragment *f)
{
    const uint32_t down = f->lines > TILE_SIDE ? 2 : 1;
    const uint32_t across = f->line_bytes > MATRIX_ROW_BYTES ? 2 : 1;
    return (tiling){{0, TILE_SIDE * down - 1, 1},
                    {wm_lowest_bit(TILE_SIDE) + down - 1, across - 1, MATRIX_ROW_BYTES},
                    TILE_SIDE * down,
                    MATRIX_ROW_BYTES * across,
                    1,
                    WORD * down * across,
                    true};
}

/* Tiles of 16-bit elements can be transposed in registers, so they are always moved as they lie. */
static tiling choose_tiling(const fragment *f)
{
    const uint32_t bytes = WM_MAX(f->element_bits / 8, 1);
    const uint32_t held = f->is_accumulator ? 2 * bytes : WM_MAX(bytes, WORD);
    if (!f->is_natural && bytes != 2)
        return across_lines(bytes, held / bytes);
    if (f->space == WM_PTX_SHARED && !f->is_accumulator && bytes < WORD && f->instr->has_result)
        return by_ldmatrix(f);
    return along_lines(held);
}

static uint32_t register_bytes(const fragment *f)
{
    return WM_MAX(f->element_bits / 8, WORD);
}

static bool is_known_form(fragment *f)
{
    const wm_ptx_instr *instr = f->instr;
    if (instr->operand_count < 2 || instr->operand_count > 3 || !read_shape(f) ||
        f->line_bytes == 0 || f->element_bits > 64)
        return false;
    const wm_ptx_operand *address = wm_ptx_access_address(instr);
    if (address->kind != WM_PTX_ADDRESS || address->count != 1)
        return false;
    f->space = instr->spaces[0];
    if (address->items->kind == WM_PTX_VARIABLE)
        f->space = f->editor->body->variables.items[address->items->index].declared.space;
    f->tiling = choose_tiling(f);
    const uint32_t held = wm_ptx_part_count(wm_ptx_access_data(instr)) * register_bytes(f);
    const uint32_t bytes = f->lines * f->line_bytes / WM_WARP_LANES;
    return f->space <= WM_PTX_SHARED && f->lines % f->tiling.lines == 0 &&
           f->line_bytes % f->tiling.bytes == 0 && held >= bytes && bytes >= register_bytes(f) &&
           (instr->has_result || f->tiling.width >= WORD);
}

static wm_ptx_operand compute(const fragment *f, const char *mnemonic, wm_ptx_operand a,
                              wm_ptx_operand b)
{
    const wm_ptx_operand result = wm_ptx_edit_register(f->editor, WM_PTX_B32);
    WM_PTX_COMPUTE(f->editor, f->instr, mnemonic, result, a, b);
    return result;
}

static wm_ptx_operand multiply_add(const fragment *f, wm_ptx_operand a, wm_ptx_operand b,
                                   wm_ptx_operand sum)
{
    const bool is_narrow = sum.kind == WM_PTX_REGISTER && !f->editor->failed &&
                           wm_ptx_register_bits(f->editor->body, &sum) < 64;
    const wm_ptx_operand result =
        wm_ptx_edit_register(f->editor, is_narrow ? WM_PTX_B32 : WM_PTX_B64);
    WM_PTX_COMPUTE(f->editor, f->instr, is_narrow ? "mad.lo.u32" : "mad.wide.u32", result, a, b,
                   sum);
    return result;
}

static wm_ptx_operand field_of(const fragment *f, wm_ptx_operand lane, lane_field field)
{
    const wm_ptx_operand shifted = compute(f, "shr.u32", lane, wm_ptx_literal(field.shift));
    const wm_ptx_operand masked = compute(f, "and.b32", shifted, wm_ptx_literal(field.mask));
    return compute(f, "mul.lo.u32", masked, wm_ptx_literal(field.scale));
}

/* Bytes from one line to the next. */
static wm_ptx_operand pitch_of(const fragment *f)
{
    if (f->instr->operand_count < 3)
        return wm_ptx_literal(f->line_bytes);
    const wm_ptx_operand stride = f->instr->operands[2];
    if (f->element_bits < 8)
        return compute(f, "shr.u32", stride, wm_ptx_literal(wm_lowest_bit(8 / f->element_bits)));
    return compute(f, "mul.lo.u32", stride, wm_ptx_literal(f->element_bits / 8));
}

static void put_access(const fragment *f, wm_ptx_operand address, const wm_ptx_operand *parts,
                       uint32_t count)
{
    static const char *const spaces[] = {"", ".global", ".shared"};
    const bool is_load = f->instr->has_result;
    char mnemonic[MNEMONIC_SIZE];
    if (f->tiling.is_ldmatrix)
        snprintf(mnemonic, sizeof mnemonic, "ldmatrix.sync.aligned.m8n8.x%u%s.shared.b16", count,
                 f->is_natural ? "" : ".trans");
    else
        snprintf(mnemonic, sizeof mnemonic, "%s%s%s.b%u", is_load ? "ld" : "st", spaces[f->space],
                 count > 1 ? ".v2" : "", 8 * f->tiling.width / count);
    wm_ptx_operand operands[2];
    operands[is_load] = address;
    operands[!is_load] = count > 1 || f->tiling.is_ldmatrix
                             ? wm_ptx_edit_group(f->editor, WM_PTX_VECTOR, parts, count)
                             : parts[0];
    wm_ptx_edit_put(f->editor, f->instr,
                    wm_ptx_edit_make(f->editor, f->instr, mnemonic, operands, 2));
}

/* Moves the next of a lane's bytes. */
static void access_at(fragment *f, wm_ptx_operand base, uint32_t byte)
{
    wm_ptx_operand address = wm_ptx_edit_group(f->editor, WM_PTX_ADDRESS, &base, 1);
    address.bits = wm_ptx_access_address(f->instr)->bits + byte;
    const wm_ptx_operand *parts =
        wm_ptx_part(wm_ptx_access_data(f->instr), f->bytes_done / register_bytes(f));
    const uint64_t place = f->bytes_done % WORD;
    f->bytes_done += f->tiling.width;
    if (place == 0) {
        put_access(f, address, parts, WM_MAX(f->tiling.width / register_bytes(f), 1));
        return;
    }
    const wm_ptx_operand loaded = wm_ptx_edit_register(f->editor, WM_PTX_B32);
    const wm_ptx_operand operands[] = {parts[0], loaded, parts[0], wm_ptx_literal(8 * place),
                                       wm_ptx_literal(8)};
    put_access(f, address, &loaded, 1);
    wm_ptx_edit_put(f->editor, f->instr,
                    wm_ptx_edit_make(f->editor, f->instr, "bfi.b32", operands, 5));
}

/* A fragment of 16-bit floats has more registers than values, and repeats them. */
static void fill_spare_registers(const fragment *f)
{
    const wm_ptx_operand *data = wm_ptx_access_data(f->instr);
    const uint32_t filled = f->bytes_done / register_bytes(f);
    for (uint32_t i = filled; f->instr->has_result && i < wm_ptx_part_count(data); i++)
        if (wm_ptx_part(data, i)->kind == WM_PTX_REGISTER)
            wm_ptx_edit_move(f->editor, f->instr, *wm_ptx_part(data, i),
                             *wm_ptx_part(data, i - filled), WM_PTX_B32);
}

static void expand(fragment *f)
{
    const tiling *t = &f->tiling;
    const wm_ptx_operand lane = wm_ptx_edit_register(f->editor, WM_PTX_B32);
    WM_PTX_COMPUTE(f->editor, f->instr, "mov.u32", lane,
                   (wm_ptx_operand){.kind = WM_PTX_SPECIAL, .name = "%laneid"});
    const wm_ptx_operand pitch = pitch_of(f);
    const wm_ptx_operand offset =
        multiply_add(f, field_of(f, lane, t->line), pitch, field_of(f, lane, t->byte));
    const wm_ptx_operand start =
        multiply_add(f, offset, wm_ptx_literal(1), *wm_ptx_access_address(f->instr)->items);
    for (uint32_t line = 0; line < f->lines; line += t->lines)
        for (uint32_t byte = 0; byte < f->line_bytes; byte += t->bytes)
            for (uint32_t i = 0; i < t->depth; i++)
                access_at(f, multiply_add(f, pitch, wm_ptx_literal(line + i), start), byte);
    fill_spare_registers(f);
}

void wm_ptx_expand_fragments(wm_ptx_editor *editor)
{
    WM_PTX_FOR_EACH_INSTR (instr, editor->body) {
        fragment f = {.editor = editor, .instr = instr};
        if (wm_ptx_is(instr, "wmma") && wm_ptx_has(instr, instr->has_result ? "load" : "store") &&
            is_known_form(&f))
            expand(&f);
    }
}
