/* Serves what an array holds before the kernel runs, without storing the array. */
#include "gen/pattern/lower/setup.h"

/* One number in an array. */
typedef struct {
    uint64_t offset, bits;
    uint32_t bytes;
} cell;

typedef struct {
    const wm_formula *formula; /* or NULL for a list */
    uint32_t bytes_shift;      /* the formula's numbers take 2^this bytes */
    cell *cells;               /* the list's, in order */
    size_t count;
} filling;

/* The number that the byte at `offset` is part of. */
static cell cell_at(const filling *f, uint64_t offset)
{
    if (f->formula) {
        const uint64_t element = offset >> f->bytes_shift;
        return (cell){element << f->bytes_shift, wm_formula_value(f->formula, element),
                      1U << f->bytes_shift};
    }
    size_t low = 0;
    for (size_t high = f->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (f->cells[middle].offset + f->cells[middle].bytes <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low < f->count && f->cells[low].offset <= offset ? f->cells[low] : (cell){offset, 0, 1};
}

static uint64_t read_bytes(const void *context, uint64_t offset, uint32_t bytes)
{
    const filling *f = context;
    if (f->formula && bytes == 1U << f->bytes_shift && (offset & (bytes - 1)) == 0)
        return wm_formula_value(f->formula, offset >> f->bytes_shift) & wm_low_bits(8 * bytes);
    uint64_t value = 0;
    for (uint32_t done = 0; done < bytes;) {
        const cell found = cell_at(f, offset + done);
        const uint32_t skipped = (uint32_t)(offset + done - found.offset);
        const uint32_t taken = WM_MIN(found.bytes - skipped, bytes - done);
        value |= (found.bits >> 8 * skipped & wm_low_bits(8 * taken)) << 8 * done;
        done += taken;
    }
    return value;
}

typedef struct {
    wm_setup *setup;
    filling *filling;
} collector;

/* Only counts them while there is no room yet. */
static void collect(void *context, const wm_node *item, wm_distance at)
{
    const collector *c = context;
    filling *f = c->filling;
    if (f->cells)
        f->cells[f->count] = (cell){at.bytes, wm_constant_value(c->setup, item), item->type->bytes};
    f->count++;
}

static void fill_from_list(wm_setup *s, const wm_node *list, filling *f, wm_arena *arena)
{
    collector c = {s, f};
    wm_visit_items(s, list, (wm_distance){0}, collect, &c);
    f->cells = wm_need(&s->reporter, wm_arena_alloc(arena, f->count, sizeof *f->cells));
    f->count = 0;
    wm_visit_items(s, list, (wm_distance){0}, collect, &c);
}

wm_contents wm_array_contents(wm_setup *s, const wm_symbol *array, wm_arena *arena)
{
    const wm_node *given = array->value;
    if (!given)
        return (wm_contents){
            .missing = wm_message_for_later(
                &s->reporter, arena, array->position,
                "what '%s' holds decides an address or a branch, but was not given\n"
                "Add `= rand(1000)`, `= 0`, `= {1, 2, 3}` or `= each(i, 2 * i)` to its "
                "declaration.",
                array->name)};
    filling *f = wm_need(&s->reporter, wm_arena_alloc(arena, 1, sizeof *f));
    if (given->kind == WM_NODE_LIST) {
        fill_from_list(s, given, f, arena);
    } else {
        f->formula = wm_formula_new(s, given, arena);
        f->bytes_shift = wm_lowest_bit(given->type->bytes);
    }
    return (wm_contents){.read = read_bytes, .context = f};
}
