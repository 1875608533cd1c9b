#include "gen/ptx/body/cells.h"

#include <stdlib.h>

/* One part of an access. */
typedef struct {
    uint32_t variable;
    uint64_t start, end;
    wm_ptx_type type;
    wm_ptx_operand value, guard;
} piece;

static piece piece_of(const wm_ptx_instr *access, uint32_t part)
{
    const wm_ptx_operand *address = wm_ptx_draft_address(access);
    const uint64_t bytes = wm_ptx_element_bytes(access);
    const uint64_t start = address->bits + part * bytes;
    return (piece){.variable = address->items[0].index,
                   .start = start,
                   .end = start + bytes,
                   .type = access->types[0],
                   .value = *wm_ptx_part(&access->operands[address == access->operands], part),
                   .guard = access->guard};
}

void wm_ptx_cells_cut(wm_ptx_cells *cells, const wm_ptx_instr *store)
{
    for (uint32_t i = 0; i < store->vector; i++) {
        const piece stored = piece_of(store, i);
        const wm_ptx_cell first = {.variable = stored.variable, .start = stored.start};
        const wm_ptx_cell after = {.variable = stored.variable, .start = stored.end};
        wm_ptx_draft_check(cells->draft,
                           WM_PUSH(cells->list, first) && WM_PUSH(cells->list, after));
    }
}

static int compare_cells(const void *left, const void *right)
{
    const wm_ptx_cell *a = left, *b = right;
    return a->variable != b->variable ? WM_COMPARE(a->variable, b->variable)
                                      : WM_COMPARE(a->start, b->start);
}

void wm_ptx_cells_sort(wm_ptx_cells *cells)
{
    wm_ptx_cell *items = cells->list.items;
    if (cells->list.count == 0)
        return;
    qsort(items, cells->list.count, sizeof *items, compare_cells);
    size_t kept = 1;
    for (size_t i = 1; i < cells->list.count; i++)
        if (compare_cells(&items[kept - 1], &items[i]) != 0)
            items[kept++] = items[i];
    cells->list.count = kept;
}

/* How many cells start before or at a byte of a variable. */
static size_t cells_up_to(const wm_ptx_cells *cells, uint32_t variable, uint64_t offset)
{
    const wm_ptx_cell key = {.variable = variable, .start = offset};
    size_t low = 0, high = cells->list.count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (compare_cells(&cells->list.items[middle], &key) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Those that a piece overlaps. The first may be another variable's last, which is never covered. */
typedef struct {
    size_t first, end;
} cell_range;

static cell_range cells_under(const wm_ptx_cells *cells, const piece *part)
{
    const size_t before = cells_up_to(cells, part->variable, part->start);
    return (cell_range){before - (before > 0), cells_up_to(cells, part->variable, part->end - 1)};
}

void wm_ptx_cells_cover(wm_ptx_cells *cells, const wm_ptx_instr *store)
{
    for (uint32_t i = 0; i < store->vector; i++) {
        const piece stored = piece_of(store, i);
        const cell_range range = cells_under(cells, &stored);
        for (size_t j = range.first; j < range.end; j++) {
            wm_ptx_cell *cell = &cells->list.items[j];
            if (cell->reg.kind == WM_PTX_NOTHING)
                cell->reg = wm_ptx_draft_register(
                    cells->draft, wm_ptx_draft_type_for(cell[1].start - cell->start));
        }
    }
}

/* Gives `to` the value that `from` has as a `type`, extended or cut to fit. */
static void convert(wm_ptx_draft *draft, wm_ptx_operand to, wm_ptx_operand from, wm_ptx_type type,
                    wm_ptx_operand guard)
{
    const uint32_t bits = wm_ptx_type_bits(type), to_bits = wm_ptx_draft_bits(draft, &to);
    const bool has_bits = from.kind != WM_PTX_REGISTER || wm_ptx_draft_bits(draft, &from) == bits;
    const char sign = wm_ptx_type_is_signed(type) ? 's' : 'u';
    wm_ptx_instr *instr = to_bits == bits && has_bits
                              ? wm_ptx_draft_emit(draft, WM_PTX_OPERANDS(to, from), "mov.%s",
                                                  wm_ptx_type_suffix(type))
                              : wm_ptx_draft_emit(draft, WM_PTX_OPERANDS(to, from), "cvt.%c%u.%c%u",
                                                  sign, to_bits, sign, bits);
    if (instr)
        instr->guard = guard;
}

static wm_ptx_operand converted(wm_ptx_draft *draft, wm_ptx_type to_type, wm_ptx_operand from,
                                wm_ptx_type type)
{
    const wm_ptx_operand to = wm_ptx_draft_register(draft, to_type);
    convert(draft, to, from, type, (wm_ptx_operand){0});
    return to;
}

static wm_ptx_operand compute(wm_ptx_draft *draft, const char *mnemonic, wm_ptx_operand left,
                              wm_ptx_operand right)
{
    const wm_ptx_operand result = wm_ptx_draft_register(draft, WM_PTX_B64);
    wm_ptx_draft_emit(draft, WM_PTX_OPERANDS(result, left, right), "%s", mnemonic);
    return result;
}

static wm_ptx_operand shift(wm_ptx_draft *draft, const char *mnemonic, wm_ptx_operand value,
                            uint64_t bytes)
{
    return bytes ? compute(draft, mnemonic, value, wm_ptx_literal(8 * bytes)) : value;
}

static void store_piece(const wm_ptx_cells *cells, const piece *stored)
{
    wm_ptx_draft *draft = cells->draft;
    const cell_range range = cells_under(cells, stored);
    if (range.end == range.first + 1) {
        convert(draft, cells->list.items[range.first].reg, stored->value, stored->type,
                stored->guard);
        return;
    }
    /* A float literal has to become bits before it can be widened. */
    wm_ptx_operand whole = converted(draft, wm_ptx_draft_type_for(stored->end - stored->start),
                                     stored->value, stored->type);
    whole = converted(draft, WM_PTX_B64, whole, stored->type);
    for (size_t i = range.first; i < range.end; i++) {
        const wm_ptx_cell *cell = &cells->list.items[i];
        convert(draft, cell->reg, shift(draft, "shr.u64", whole, cell->start - stored->start),
                WM_PTX_B64, stored->guard);
    }
}

/* The bytes that a cell has of a piece, in their place. */
static wm_ptx_operand bytes_from(wm_ptx_draft *draft, const wm_ptx_cell *cell, const piece *loaded)
{
    const uint64_t start = WM_MAX(cell->start, loaded->start);
    const uint64_t end = WM_MIN(cell[1].start, loaded->end);
    const wm_ptx_type type = wm_ptx_draft_type_for(cell[1].start - cell->start);
    wm_ptx_operand value = converted(draft, WM_PTX_B64, cell->reg, type);
    value = shift(draft, "shr.u64", value, start - cell->start);
    value =
        compute(draft, "and.b64", value, wm_ptx_literal(wm_low_bits(8 * (uint32_t)(end - start))));
    return shift(draft, "shl.b64", value, start - loaded->start);
}

/* Bytes that were never stored, such as a struct's padding, are zeros. */
static void load_piece(const wm_ptx_cells *cells, const piece *loaded)
{
    wm_ptx_draft *draft = cells->draft;
    const cell_range range = cells_under(cells, loaded);
    wm_ptx_operand value = wm_ptx_literal(0);
    for (size_t i = range.first; i < range.end; i++) {
        const wm_ptx_cell *cell = &cells->list.items[i];
        if (cell->reg.kind != WM_PTX_REGISTER)
            continue;
        const bool has_all = cell->start == loaded->start && cell[1].start >= loaded->end;
        const wm_ptx_operand bytes = has_all ? cell->reg : bytes_from(draft, cell, loaded);
        value = value.kind == WM_PTX_INTEGER ? bytes : compute(draft, "or.b64", value, bytes);
    }
    convert(draft, loaded->value, value, loaded->type, loaded->guard);
}

void wm_ptx_cells_replace(wm_ptx_cells *cells, const wm_ptx_instr *access)
{
    for (uint32_t i = 0; i < access->vector; i++) {
        const piece part = piece_of(access, i);
        if (part.value.kind == WM_PTX_NOTHING)
            continue;
        if (!wm_ptx_is(access, "ld"))
            store_piece(cells, &part);
        else if (wm_ptx_draft_bits(cells->draft, &part.value) >= wm_ptx_type_bits(part.type))
            load_piece(cells, &part);
        else
            wm_ptx_draft_fail(cells->draft, WM_ERR_INPUT,
                              "%.60s has to load into registers that are wide enough",
                              access->mnemonic);
    }
}
