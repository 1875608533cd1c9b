#include "analyzer/advice/rewrite.h"

#include <stdlib.h>

enum { MEMO_BITS = 12 };

typedef struct {
    wm_kernel kernel;
    const wm_kernel *original;
    wm_widening widening;
    const wm_layout_fix *fixes[]; /* by site */
} rewritten_kernel;

/* Every block makes the same shared requests, so their moves are remembered. */
typedef struct {
    const wm_shape *from, *to;
    uint64_t from_address, to_address;
    uint32_t site;
} remembered_move;

/* All shapes get ids anew, since those of the original and the moved ones would clash. */
typedef struct {
    wm_reader reader;
    const rewritten_kernel *kernel;
    wm_reader *original;
    wm_shape_table shapes;
    const wm_shape *same_shapes[WM_SHAPE_TABLE_LIMIT]; /* by the original's id */
    remembered_move moves[1 << MEMO_BITS];
    wm_shape_history histories[]; /* by site */
} rewriting_reader;

typedef struct {
    WM_VECTOR(wm_event) events;
    WM_VECTOR(wm_shape) loose;
    wm_widening_warp widening;
} rewritten_warp;

typedef struct {
    wm_block *original;
    rewritten_warp warps[];
} rewritten_block;

uint64_t wm_move_request(const wm_layout_fix *fix, uint64_t base, const wm_shape *shape,
                         uint32_t width, wm_shape *moved)
{
    uint64_t addresses[WM_WARP_LANES] = {0};
    WM_FOR_EACH_BIT (lane, shape->mask)
        addresses[lane] = fix->move(fix, base + shape->offsets[lane], width);
    return wm_shape_from_addresses(moved, shape->mask, addresses);
}

/* The batch has `count` events. Room for all is taken at once, so that no shape moves. */
static const wm_shape *keep_loose(rewritten_warp *warp, const wm_shape *shape, uint32_t count)
{
    if (!WM_RESERVE(warp->loose, count))
        return NULL;
    wm_shape *kept = &warp->loose.items[warp->loose.count++];
    *kept = *shape;
    kept->id = WM_SHAPE_LOOSE;
    return kept;
}

static const wm_shape *same_shape(rewriting_reader *r, rewritten_warp *warp, const wm_shape *shape,
                                  uint32_t count)
{
    if (shape->id == WM_SHAPE_LOOSE)
        return shape;
    if (!r->same_shapes[shape->id])
        r->same_shapes[shape->id] = wm_shape_intern(&r->shapes, shape, NULL);
    return r->same_shapes[shape->id] ? r->same_shapes[shape->id] : keep_loose(warp, shape, count);
}

/* Leaves the event without a shape if memory runs out. */
static void move_event(rewriting_reader *r, rewritten_warp *warp, wm_event *event, uint32_t count)
{
    const wm_shape *from = event->shape;
    const uint64_t hash = wm_hash_add(wm_hash_add(event->address, from->id), event->site);
    remembered_move *memo = &r->moves[hash >> (64 - MEMO_BITS)];
    if (memo->from == from && memo->from_address == event->address && memo->site == event->site) {
        event->shape = memo->to;
        event->address = memo->to_address;
        return;
    }
    wm_shape moved;
    const uint32_t width = r->kernel->kernel.launch.sites.items[event->site].width;
    const uint64_t base =
        wm_move_request(r->kernel->fixes[event->site], event->address, from, width, &moved);
    const wm_shape *to = wm_shape_intern(&r->shapes, &moved, &r->histories[event->site]);
    if (to && from->id != WM_SHAPE_LOOSE)
        *memo = (remembered_move){from, to, event->address, base, event->site};
    event->shape = to ? to : keep_loose(warp, &moved, count);
    event->address = base;
}

static bool rewrite_event(rewriting_reader *r, rewritten_warp *warp, wm_event *event,
                          uint32_t count)
{
    const rewritten_kernel *kernel = r->kernel;
    const bool moves = event->shape && kernel->fixes[event->site];
    if (kernel->widening.widths)
        wm_widen_event(&kernel->widening, &kernel->original->launch, &warp->widening, event);
    if (!event->shape)
        return true;
    if (moves)
        move_event(r, warp, event, count);
    else
        event->shape = same_shape(r, warp, event->shape, count);
    return event->shape != NULL;
}

static wm_status next_batch(wm_reader *reader, wm_block *block, uint32_t number, wm_batch *batch,
                            wm_error *err)
{
    rewriting_reader *r = (rewriting_reader *)reader;
    rewritten_block *open = (rewritten_block *)block;
    rewritten_warp *warp = &open->warps[number];
    WM_TRY(r->original->next_batch(r->original, open->original, number, batch, err));
    if (!WM_RESERVE(warp->events, batch->count))
        return wm_fail_memory(err);
    warp->loose.count = 0;
    for (uint32_t i = 0; i < batch->count; i++) {
        warp->events.items[i] = batch->events[i];
        if (!rewrite_event(r, warp, &warp->events.items[i], batch->count))
            return wm_fail_memory(err);
    }
    batch->events = warp->events.items;
    return WM_OK;
}

static wm_status open_block(wm_reader *reader, uint64_t number, wm_block **block, wm_error *err)
{
    rewriting_reader *r = (rewriting_reader *)reader;
    const uint32_t warps = wm_launch_warps_per_block(&r->kernel->kernel.launch);
    rewritten_block *open = calloc(1, sizeof *open + warps * sizeof *open->warps);
    if (!open)
        return wm_fail_memory(err);
    const wm_status status = r->original->open_block(r->original, number, &open->original, err);
    if (status == WM_OK)
        *block = (wm_block *)open;
    else
        free(open);
    return status;
}

static void close_block(wm_reader *reader, wm_block *block)
{
    rewriting_reader *r = (rewriting_reader *)reader;
    rewritten_block *open = (rewritten_block *)block;
    r->original->close_block(r->original, open->original);
    for (uint32_t i = wm_launch_warps_per_block(&r->kernel->kernel.launch); i--;) {
        free(open->warps[i].events.items);
        free(open->warps[i].loose.items);
    }
    free(open);
}

static void close_reader(wm_reader *reader)
{
    rewriting_reader *r = (rewriting_reader *)reader;
    r->original->close(r->original);
    wm_shape_table_free(&r->shapes);
    free(r);
}

static wm_status open_reader(const wm_kernel *kernel, wm_reader **reader, wm_error *err)
{
    rewriting_reader *r = calloc(1, sizeof *r + kernel->launch.sites.count * sizeof *r->histories);
    if (!r)
        return wm_fail_memory(err);
    r->reader = (wm_reader){open_block, next_batch, close_block, close_reader};
    r->kernel = (const rewritten_kernel *)kernel;
    const wm_kernel *original = r->kernel->original;
    const wm_status status = original->open_reader(original, &r->original, err);
    if (status == WM_OK)
        *reader = &r->reader;
    else
        free(r);
    return status;
}

static uint64_t next_block(const wm_kernel *kernel, uint64_t from)
{
    const wm_kernel *original = ((const rewritten_kernel *)kernel)->original;
    return original->next_block(original, from);
}

static void close_kernel(wm_kernel *kernel)
{
    wm_launch_free(&kernel->launch);
    free(kernel);
}

wm_status wm_kernel_rewritten(const wm_kernel *original, wm_rewrite rewrite, wm_kernel **kernel,
                              wm_error *err)
{
    const size_t sites = original->launch.sites.count;
    rewritten_kernel *self = calloc(1, sizeof *self + sites * sizeof(const wm_layout_fix *));
    if (!self)
        return wm_fail_memory(err);
    self->kernel =
        (wm_kernel){.next_block = next_block, .open_reader = open_reader, .close = close_kernel};
    self->original = original;
    self->widening = rewrite.widening;
    wm_launch *launch = &self->kernel.launch;
    if (!wm_launch_borrow(launch, &original->launch) ||
        (rewrite.widening.widths && !wm_widen_tables(&rewrite.widening, launch))) {
        close_kernel(&self->kernel);
        return wm_fail_memory(err);
    }
    for (size_t i = 0; i < rewrite.fix_count; i++) {
        /* A tile that outgrows static memory would be declared as dynamic. */
        launch->dynamic_shared += rewrite.fixes[i]->more_shared;
        for (size_t site = 0; site < sites; site++)
            if (rewrite.fixes[i]->sites[site])
                self->fixes[site] = rewrite.fixes[i];
    }
    *kernel = &self->kernel;
    return WM_OK;
}
