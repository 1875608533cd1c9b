/* A layout in words. */
#include <inttypes.h>
#include <string.h>

#include "analyzer/advice/shared/paste.h"

enum { LONGEST_MACRO_STEM = 32 };

void wm_add_tile_name(wm_buffer *out, const wm_tile *tile)
{
    const wm_array *array = tile->array;
    if (!tile->is_whole) {
        const uint64_t from =
            tile->start - (array && array->address <= tile->start ? array->address : 0);
        wm_buffer_printf(out, "the tile at bytes %" PRIu64 " to %" PRIu64 " of ", from,
                         from + tile->bytes - 1);
    }
    wm_buffer_text(out, array ? array->name : "shared memory");
}

static void add_count(wm_buffer *out, uint32_t count, const char *noun)
{
    wm_buffer_printf(out, "%u %s%s", count, noun, count == 1 ? "" : "s");
}

/* Elements that were not declared are only a guess, so those are counted in bytes. */
static void add_length(wm_buffer *out, const wm_layout_choice *choice, uint32_t elements)
{
    add_count(out, elements * (choice->as_declared ? 1 : choice->layout.element_bytes),
              choice->as_declared ? "element" : "byte");
}

static void add_title(wm_buffer *out, const wm_tile_change *change)
{
    const wm_layout_choice *choice = change->choice;
    const wm_tile_layout *layout = &choice->layout;
    wm_buffer_text(out, !layout->pad                  ? "swizzle "
                        : wm_only_widens_rows(choice) ? "pad each row of "
                                                      : "pad ");
    wm_add_tile_name(out, change->tile);
    if (!layout->pad)
        return;
    wm_buffer_text(out, " by ");
    add_length(out, choice, layout->pad);
    if (choice->origin != WM_ROW_DECLARED) {
        wm_buffer_text(out, " after every ");
        add_length(out, choice, layout->row);
    } else if (layout->group > 1) {
        wm_buffer_printf(out, " after every %u rows", layout->group);
    }
}

static void add_expression(wm_buffer *out, const wm_tile_change *change)
{
    const wm_tile_layout *layout = &change->choice->layout;
    if (change->choice->origin == WM_ROW_DECLARED)
        wm_add_place(out, layout, wm_span_of("row"), wm_span_of("col"));
    else
        wm_add_flat_index(out, layout, wm_span_of("i"));
}

static bool fits_cute(const wm_tile_layout *layout)
{
    return !layout->pad && wm_count_bits(wm_tile_period(layout)) == 1 &&
           wm_count_bits(layout->unit) == 1;
}

static uint32_t cute_shift(const wm_tile_layout *layout)
{
    return wm_lowest_bit(wm_tile_period(layout)) - wm_lowest_bit(layout->unit);
}

static void add_cute(wm_buffer *out, const wm_tile_change *change)
{
    const wm_tile_layout *layout = &change->choice->layout;
    if (fits_cute(layout))
        wm_buffer_printf(out, "Swizzle<%u,%u,%u>", wm_lowest_bit(layout->phases),
                         wm_lowest_bit(layout->unit), cute_shift(layout));
}

static void add_macro_name(wm_buffer *out, const wm_tile *tile)
{
    const char *name = tile->array ? tile->array->name : "";
    size_t length = 0;
    while (length < LONGEST_MACRO_STEM && wm_is_name_character(name[length]))
        length++;
    if (length && !wm_is_digit(name[0]))
        wm_buffer_add(out, name, length);
    else
        wm_buffer_text(out, "shared");
    if (!tile->is_whole)
        wm_buffer_printf(out, "_%" PRIu64, tile->start);
    wm_buffer_text(out, "_index");
}

static void add_macro(wm_buffer *out, const wm_tile_change *change)
{
    const wm_layout_choice *choice = change->choice;
    wm_buffer_text(out, "// i is an element's old index, from the start of the tile\n#define ");
    add_macro_name(out, change->tile);
    wm_buffer_text(out, "(i) (");
    wm_add_flat_index(out, &choice->layout, wm_span_of("(i)"));
    wm_buffer_text(out, ")\n");
    if (choice->growth)
        wm_buffer_printf(out, "// make it %" PRIu64 " bytes long, in place of %" PRIu64 "\n",
                         change->tile->bytes + choice->growth, change->tile->bytes);
}

static void add_code(wm_buffer *out, const wm_tile_change *change)
{
    if (!wm_rewrite_lines(out, change) && !out->failed) {
        wm_buffer_clear(out);
        add_macro(out, change);
    }
    if (!out->failed)
        out->bytes[--out->length] = '\0';
}

static void add_memory(wm_buffer *out, const wm_tile_change *change)
{
    const wm_layout_choice *choice = change->choice;
    if (!choice->growth) {
        wm_buffer_text(out, "It takes no more memory.");
        return;
    }
    wm_buffer_printf(out, "It takes %u more bytes of %sshared memory", choice->growth,
                     wm_tile_is_dynamic(change->launch, change->tile) ? "dynamic " : "");
    if (choice->blocks_per_sm < change->choices->blocks_per_sm) {
        wm_buffer_text(out, ", so an SM holds ");
        add_count(out, choice->blocks_per_sm, "block");
        wm_buffer_printf(out, " in place of %u", change->choices->blocks_per_sm);
    }
    wm_buffer_text(out, change->tile->is_whole ? "." : "; move what follows it by as many.");
}

static void add_reason(wm_buffer *out, const wm_tile_change *change)
{
    const wm_layout_choice *choice = change->choice;
    const wm_tile_layout *layout = &choice->layout;
    const char *compiler = change->launch->compiler;
    wm_buffer_printf(out, "%s %u bytes apart then start in different banks. ",
                     choice->origin == WM_ROW_DECLARED ? "Rows" : "Stretches",
                     wm_tile_period(layout) * layout->element_bytes);
    add_memory(out, change);
    if (!wm_only_widens_rows(choice))
        wm_buffer_printf(out, " Every access needs the new index, which counts %u-byte elements%s.",
                         layout->element_bytes, fits_cute(layout) ? ", as CuTe's does" : "");
    if (change->tile->widest > layout->element_bytes)
        wm_buffer_printf(out, " Accesses of %u bytes stay whole and aligned.",
                         change->tile->widest);
    if (change->tile->widest > layout->element_bytes && compiler && choice->as_declared &&
        choice->origin != WM_ROW_DECLARED)
        wm_buffer_text(out, " But if the compiler joined them from single elements, this index may "
                            "keep it from doing so: declare rows, or analyze the changed kernel.");
    if (wm_tile_has_fragments(change->launch, change->tile))
        wm_buffer_printf(out, " Give WMMA's loads and stores a leading dimension of %u bytes.",
                         (layout->row + layout->pad) * layout->element_bytes);
    else if (wm_only_widens_rows(choice))
        wm_buffer_text(out, " Only code that steps through it by a pointer has to change as well.");
    if (change->unseen)
        wm_buffer_printf(out, " It holds only if %s leave this tile alone.", change->unseen);
    if (compiler && strstr(compiler, "Triton"))
        wm_buffer_text(out, " Triton lays out shared memory itself, so from Python only other "
                            "block sizes or another num_warps can change it.");
}

static const char *text_of(void (*add)(wm_buffer *, const wm_tile_change *),
                           const wm_tile_change *change, wm_arena *arena)
{
    wm_buffer out = {0};
    add(&out, change);
    return wm_buffer_finish(&out, arena);
}

bool wm_describe_change(const wm_tile_change *change, wm_arena *arena, wm_edit *edit)
{
    const wm_tile *tile = change->tile;
    const wm_tile_layout *layout = &change->choice->layout;
    *edit = (wm_edit){.kind = layout->pad ? WM_EDIT_PADDING : WM_EDIT_SWIZZLE,
                      .array = wm_arena_string(arena, tile->array ? tile->array->name : ""),
                      .title = text_of(add_title, change, arena),
                      .reason = text_of(add_reason, change, arena),
                      .expression = text_of(add_expression, change, arena),
                      .cute = text_of(add_cute, change, arena),
                      .code = text_of(add_code, change, arena),
                      .element_bytes = layout->element_bytes,
                      .row_bytes = (uint64_t)wm_tile_period(layout) * layout->element_bytes,
                      .pad_bytes = (uint64_t)layout->pad * layout->element_bytes,
                      .access_bytes = tile->widest};
    if (fits_cute(layout) && wm_count_bits(layout->element_bytes) == 1) {
        edit->swizzle_bits = wm_lowest_bit(layout->phases);
        edit->swizzle_base = wm_lowest_bit((uint64_t)layout->unit * layout->element_bytes);
        edit->swizzle_shift = cute_shift(layout);
    }
    return edit->array && edit->title && edit->reason && edit->expression && edit->cute &&
           edit->code;
}
