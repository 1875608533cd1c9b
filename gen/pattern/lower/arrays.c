/* Gives the arrays their addresses, as the driver and the compiler would. */
#include <inttypes.h>

#include "gen/pattern/lower/setup.h"

enum { KIB = 1 << 10, MIB = 1 << 20, MAX_OFFSET = 1 << 30 };

/* cudaMalloc packs allocations of up to 1 MiB at 512 bytes, and gives others whole 2 MiB pages. */
enum { SMALL_ALIGNMENT = 512, LARGEST_SMALL = MIB, LARGE_ALIGNMENT = 2 * MIB };
#define FIRST_DEVICE_ADDRESS UINT64_C(0x7f0000000000)

enum { DYNAMIC_ALIGNMENT = 16 };

/* Local and constant memory have CUDA's limits. What fits in shared memory is the GPU's to say. */
static const uint64_t capacity[WM_SPACE_COUNT] = {[WM_SPACE_GLOBAL] = UINT64_MAX,
                                                  [WM_SPACE_SHARED] = 16 * MIB,
                                                  [WM_SPACE_LOCAL] = 512 * KIB,
                                                  [WM_SPACE_CONSTANT] = 64 * KIB};

/* Arrays are placed in this order. */
typedef enum { FIXED, DYNAMIC, SIZED_BY_LAUNCH } sizing;

typedef struct {
    wm_setup *setup;
    wm_placed_array *placed;
    uint64_t ends[WM_SPACE_COUNT];
    uint32_t traits[WM_SPACE_COUNT]; /* of all that went into each end */
} placer;

static sizing sizing_of(const wm_symbol *array)
{
    if (wm_lacks_size(array->type))
        return SIZED_BY_LAUNCH;
    const bool follows_shape = (array->type->traits & WM_USES_SHAPE) != 0;
    return array->space == WM_SPACE_SHARED && (array->is_extern || follows_shape) ? DYNAMIC : FIXED;
}

static uint64_t offset_of(wm_setup *s, const wm_symbol *array, uint32_t alignment)
{
    if (!array->offset)
        return 0;
    const uint64_t offset = wm_constant_within(s, array->offset, 0, MAX_OFFSET, "this offset");
    if (offset % alignment)
        WM_REFUSE_VALUE(s, array->offset,
                        "an offset of %" PRIu64 " bytes misaligns the elements of '%s'\n"
                        "A GPU faults on that. Use a multiple of %u, or a narrower type.",
                        offset, array->name, alignment);
    return offset;
}

/* A texture is an allocation like any other; only its requests are of another space. */
static wm_space home_of(const wm_symbol *array)
{
    return wm_is_texture(array) ? WM_SPACE_GLOBAL : array->space;
}

static uint64_t bytes_of(wm_setup *s, const wm_symbol *array)
{
    const wm_texture_shape shape =
        wm_is_texture(array) ? wm_texture_shape_of(s, array) : (wm_texture_shape){0};
    if (shape.dimensions < 2)
        return wm_layout_of(s, array->type).size.bytes;
    return wm_texture_tiled_bytes(&shape) * WM_MAX(shape.sides[2], 1);
}

static bool is_visible(const wm_setup *s, const wm_symbol *array)
{
    return array->owner == &s->pattern->outer || array->owner == wm_kernel_of(s);
}

static void place(placer *p, const wm_symbol *array)
{
    const wm_layout layout = wm_layout_of(p->setup, array->type);
    const uint64_t bytes = bytes_of(p->setup, array);
    const wm_space space = home_of(array);
    const uint64_t offset = offset_of(p->setup, array, layout.alignment);
    const bool is_large = space == WM_SPACE_GLOBAL && offset + bytes > LARGEST_SMALL;
    uint64_t alignment = WM_MAX(layout.alignment, array->alignment);
    if (space == WM_SPACE_GLOBAL)
        alignment = WM_MAX(alignment, is_large ? LARGE_ALIGNMENT : SMALL_ALIGNMENT);
    else if (sizing_of(array) != FIXED)
        alignment = WM_MAX(alignment, DYNAMIC_ALIGNMENT);

    const uint64_t address = wm_round_up(p->ends[space], alignment) + offset;
    p->placed[array->number] = (wm_placed_array){.address = address, .bytes = bytes};
    p->ends[space] = wm_round_up(address + bytes, is_large ? LARGE_ALIGNMENT : 1);
    p->traits[space] |= array->type->traits | (array->offset ? array->offset->traits : 0);
    if (p->ends[space] > capacity[space])
        wm_raise(&p->setup->reporter,
                 p->traits[space] & WM_USES_LAUNCH ? WM_ERR_LAUNCH : WM_ERR_INPUT, array->position,
                 "with '%s', %s memory takes %" PRIu64 " bytes, and the most is %" PRIu64
                 "\nMake it smaller, or declare it global.",
                 array->name, wm_space_names[space], p->ends[space], capacity[space]);
}

static void place_all(placer *p, sizing wanted)
{
    for (const wm_symbol *array = p->setup->pattern->arrays; array; array = array->next)
        if (is_visible(p->setup, array) && sizing_of(array) == wanted)
            place(p, array);
}

/* As in CUDA, all the extern arrays without a size are the same bytes. */
static void place_launch_sized(placer *p)
{
    const wm_symbol *first = NULL;
    for (const wm_symbol *array = p->setup->pattern->arrays; array; array = array->next) {
        if (!is_visible(p->setup, array) || sizing_of(array) != SIZED_BY_LAUNCH)
            continue;
        if (!first) {
            first = array;
            place(p, array);
            p->ends[WM_SPACE_SHARED] = p->placed[first->number].address;
        }
        p->placed[array->number] = (wm_placed_array){.address = p->placed[first->number].address,
                                                     .bytes = p->setup->config->dynamic_shared};
    }
}

static void describe_rows(wm_setup *s, const wm_ctype *type, wm_array *entry)
{
    const wm_ctype *plane = NULL;
    for (; type->kind == WM_TYPE_ARRAY; type = type->element)
        plane = type->element->kind == WM_TYPE_ARRAY ? type : plane;
    const uint64_t element_bytes = wm_layout_of(s, type).size.bytes;
    entry->element_bytes = element_bytes <= UINT32_MAX ? (uint32_t)element_bytes : 0;
    entry->row_bytes = plane ? wm_layout_of(s, plane->element).size.bytes : 0;
    if (entry->row_bytes && plane->extent)
        entry->rows = wm_layout_of(s, plane).size.bytes / entry->row_bytes;
}

static void add_to_program(const placer *p, wm_builder *b)
{
    wm_setup *s = p->setup;
    wm_arena *arena = &wm_builder_launch(b)->arena;
    const wm_placed_array *launch_sized = NULL;
    for (const wm_symbol *array = s->pattern->arrays; array; array = array->next) {
        if (!is_visible(s, array))
            continue;
        wm_placed_array *placed = &p->placed[array->number];
        if (sizing_of(array) == SIZED_BY_LAUNCH && launch_sized) {
            placed->number = launch_sized->number;
            continue;
        }
        if (sizing_of(array) == SIZED_BY_LAUNCH)
            launch_sized = placed;
        wm_array entry = {.name = wm_need(&s->reporter, wm_arena_string(arena, array->name)),
                          .address = placed->address,
                          .bytes = placed->bytes,
                          .space = (uint8_t)home_of(array)};
        describe_rows(s, array->type, &entry);
        if (array->space == WM_SPACE_SHARED)
            entry.declaration = (wm_location){
                wm_need(&s->reporter, wm_arena_string(arena, s->pattern->file)),
                wm_line_text(&s->reporter, arena, array->position), array->position.line};
        placed->number = wm_build_array(b, entry, wm_array_contents(s, array, arena));
    }
}

const wm_placed_array *wm_place_arrays(wm_setup *s, wm_builder *b)
{
    placer p = {.setup = s,
                .placed = wm_scratch(s, s->pattern->array_count, sizeof *p.placed),
                .ends = {[WM_SPACE_GLOBAL] = FIRST_DEVICE_ADDRESS}};
    place_all(&p, FIXED);
    const uint64_t static_end = p.ends[WM_SPACE_SHARED];
    const uint64_t dynamic_start = wm_round_up(static_end, DYNAMIC_ALIGNMENT);
    p.ends[WM_SPACE_SHARED] = dynamic_start;
    place_all(&p, DYNAMIC);
    place_launch_sized(&p);
    const uint64_t dynamic = p.ends[WM_SPACE_SHARED] - dynamic_start + s->config->dynamic_shared;

    wm_launch *launch = wm_builder_launch(b);
    launch->static_shared = (uint32_t)(dynamic ? dynamic_start : static_end);
    launch->dynamic_shared = (uint32_t)WM_MIN(dynamic, UINT32_MAX);
    add_to_program(&p, b);
    return p.placed;
}
