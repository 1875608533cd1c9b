/* Moves an array by a few bytes, so that its requests start where sectors and lines do. */
#include <inttypes.h>

#include "analyzer/advice/global/layout.h"

static uint64_t shift(const wm_layout_fix *fix, uint64_t address, uint32_t width)
{
    (void)width;
    return address + fix->edit.pad_bytes;
}

static void describe(const wm_array_search *s, wm_edit *edit)
{
    wm_arena *arena = s->search->arena;
    const char *name = s->array->identifier;
    const uint64_t bytes = edit->pad_bytes, elements = bytes / s->array->narrowest;
    edit->kind = WM_EDIT_ALIGNMENT;
    edit->title =
        wm_arena_printf(arena, "move the start of %s by %" PRIu64 " bytes", s->array->name, bytes);
    edit->reason = wm_arena_printf(
        arena,
        "Its requests start %" PRIu64 " bytes into a line, so they straddle one more sector. Pad "
        "the header or the halo in front of the data, and allocate that much more.",
        WM_LINE_BYTES - bytes);
    edit->expression = wm_arena_printf(arena, "i + %" PRIu64, elements);
    edit->code =
        wm_arena_printf(arena, "%s += %" PRIu64 "; // elements of %u bytes; once, after cudaMalloc",
                        name, elements, s->array->narrowest);
}

wm_status wm_search_alignment(const wm_array_search *s, wm_error *err)
{
    wm_global_layout layout = {.fix = {.move = shift}};
    wm_global_score best = s->before;
    uint64_t best_bytes = 0;
    for (uint64_t bytes = s->array->widest; bytes < WM_LINE_BYTES; bytes += s->array->widest) {
        layout.fix.edit.pad_bytes = bytes;
        const wm_global_score score = wm_score_global(s, &layout.fix);
        if (wm_layout_cost(score) < wm_layout_cost(best)) {
            best = score;
            best_bytes = bytes;
        }
    }
    /* A shift that leaves most of the excess has only found the luck of some other pattern. */
    if (!wm_layout_saves(s, best) ||
        3 * (s->before.transactions - best.transactions) < s->before.transactions - s->before.ideal)
        return WM_OK;
    layout.fix.edit.pad_bytes = best_bytes;
    describe(s, &layout.fix.edit);
    return wm_offer_layout(s, &layout, err);
}
