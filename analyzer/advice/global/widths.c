/* Finds the loads and stores of an array that each thread could make as one vector. */
#include <stdlib.h>
#include <string.h>

#include "analyzer/advice/global/layout.h"
#include "analyzer/advice/rewrite.h"
#include "traces/walk.h"

enum { WIDEST = 16, TRIED_BLOCKS = 4 };

/* What the chosen sites ask for, before and after. */
typedef struct {
    const wm_launch *launch;
    size_t sites; /* of the original */
    const uint8_t *widths;
    uint64_t bytes, left_narrow;
} tally;

static wm_status count_bytes(void *context, uint64_t block, uint32_t warp, const wm_event *events,
                             uint32_t count, wm_error *err)
{
    (void)block, (void)warp, (void)err;
    tally *t = context;
    for (const wm_event *event = events; event < events + count; event++)
        if (event->shape && t->widths[event->site % t->sites]) {
            t->bytes += (uint64_t)wm_count_bits(event->shape->mask) *
                        t->launch->sites.items[event->site].width;
            t->left_narrow += event->site < t->sites;
        }
    return WM_OK;
}

static wm_status count(const wm_kernel *kernel, tally *t, wm_error *err)
{
    t->launch = &kernel->launch;
    return wm_kernel_walk_some(kernel, TRIED_BLOCKS, count_bytes, t, err);
}

/* A store must write no byte that it did not before, and a load may read a third more. */
static wm_status fits(const wm_kernel *kernel, uint8_t *widths, wm_op op, bool *does, wm_error *err)
{
    tally before = {.sites = kernel->launch.sites.count, .widths = widths}, after = before;
    wm_kernel *wide = NULL;
    WM_TRY(count(kernel, &before, err));
    WM_TRY(wm_kernel_rewritten(kernel, (wm_rewrite){.widening = {widths}}, &wide, err));
    const wm_status status = count(wide, &after, err);
    wide->close(wide);
    *does = before.bytes && !after.left_narrow &&
            after.bytes * 3 <= before.bytes * (op == WM_OP_STORE ? 3 : 4);
    return status;
}

/* Returns whether any site is chosen, and all requests to them have lanes `width` or more apart. */
static bool choose_sites(const wm_array_search *s, wm_op op, uint8_t width, uint8_t *widths)
{
    const wm_launch *launch = &s->search->kernel->launch;
    bool any = false;
    memset(widths, 0, launch->sites.count);
    for (size_t i = 0; i < s->array->count; i++) {
        const wm_sampled_request *r = &s->array->requests[i];
        const wm_site *site = &launch->sites.items[r->site];
        if (site->op != op || site->width >= width || site->flags & WM_SITE_ASYNC)
            continue;
        WM_FOR_EACH_BIT (lane, r->shape.mask)
            if (r->shape.offsets[lane] % width)
                return false;
        widths[r->site] = width;
        any = true;
    }
    return any;
}

static const char *vector_type(uint32_t element, uint32_t width)
{
    if (element == sizeof(double))
        return "double2";
    if (element == sizeof(float))
        return width == WIDEST ? "float4" : "float2";
    return width == WIDEST ? "uint4" : width == WIDEST / 2 ? "uint2" : "uint32_t";
}

static wm_status offer(const wm_array_search *s, wm_op op, uint32_t width, const uint8_t *widths,
                       wm_error *err)
{
    wm_search *search = s->search;
    wm_arena *arena = search->arena;
    const size_t sites = search->kernel->launch.sites.count;
    const uint32_t narrow = s->array->narrowest, joined = width / narrow;
    const char *type = vector_type(narrow, width), *name = s->array->identifier;
    const wm_edit edit = {
        .kind = WM_EDIT_WIDEN,
        .array = s->array->declared ? s->array->name : "",
        .title = wm_arena_printf(arena, "widen the %ss of %s to %u bytes", wm_op_names[op],
                                 s->array->name, width),
        .reason = wm_arena_printf(arena,
                                  "Each thread %ss neighbouring values of %u bytes one by one. For "
                                  "a struct, __align__(%u) lets the compiler join them.",
                                  wm_op_names[op], narrow, width),
        .expression = wm_arena_printf(arena, "i / %u", joined),
        .cute = "",
        .code = op == WM_OP_LOAD
                    ? wm_arena_printf(arena,
                                      "%s v = reinterpret_cast<const %s *>(%s)[i / %u]; // values "
                                      "i to i + %u, of %u bytes each",
                                      type, type, name, joined, joined - 1, narrow)
                    : wm_arena_printf(arena,
                                      "reinterpret_cast<%s *>(%s)[i / %u] = v; // values i to i + "
                                      "%u, of %u bytes each",
                                      type, name, joined, joined - 1, narrow),
        .element_bytes = narrow,
        .access_bytes = width};
    if (!search->widening.widths)
        search->widening.widths = wm_arena_alloc(arena, sites, 1);
    if (!search->widening.widths || !edit.title || !edit.reason || !edit.expression || !edit.code ||
        !WM_PUSH(search->widened, edit))
        return wm_fail_memory(err);
    for (size_t i = 0; i < sites; i++)
        search->widening.widths[i] |= widths[i];
    return WM_OK;
}

static wm_status search_op(const wm_array_search *s, wm_op op, uint8_t *widths, wm_error *err)
{
    for (uint8_t width = WIDEST; width > s->array->narrowest && width >= sizeof(float);
         width /= 2) {
        bool does = false;
        if (choose_sites(s, op, width, widths))
            WM_TRY(fits(s->search->kernel, widths, op, &does, err));
        if (does)
            return offer(s, op, width, widths, err);
    }
    return WM_OK;
}

wm_status wm_search_widths(const wm_array_search *s, wm_error *err)
{
    const wm_launch *launch = &s->search->kernel->launch;
    if (!wm_can_widen(launch))
        return WM_OK;
    uint8_t *widths = malloc(launch->sites.count);
    wm_status status = widths ? search_op(s, WM_OP_LOAD, widths, err) : wm_fail_memory(err);
    if (status == WM_OK)
        status = search_op(s, WM_OP_STORE, widths, err);
    free(widths);
    return status;
}
