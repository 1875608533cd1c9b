/* Turns a step of the running group into an event for each of its warps. */
#include "gen/exec/executor.h"

/* A loose shape takes as much memory as eleven events, so fewer are made ahead of need. */
enum { LOOSE_EFFORT = 4 };

static uint8_t count_lanes(uint32_t mask)
{
    return (uint8_t)(mask == UINT32_MAX ? WM_WARP_LANES : wm_count_bits(mask));
}

static wm_warp_view *view_slot(wm_executor *executor, wm_spread *spread, uint32_t warp,
                               uint32_t mask)
{
    if (mask == executor->threads.lanes[warp])
        return &spread->views[warp];
    const uint64_t hash = wm_hash_add((uintptr_t)spread, (uint64_t)mask << 32 | warp);
    wm_partial_view *slot =
        &executor->partial_views[hash * WM_GOLDEN >> (64 - WM_PARTIAL_VIEW_BITS)];
    if (slot->spread != spread || slot->warp != warp || slot->view.mask != mask)
        *slot = (wm_partial_view){spread, warp, {.mask = mask}};
    return &slot->view;
}

/* Fills in the event's address and shape from the lanes themselves. */
static bool shape_from_lanes(wm_executor *executor, wm_queue *queue, wm_lane_input address,
                             uint32_t mask, wm_event *event)
{
    uint64_t addresses[WM_WARP_LANES];
    for (uint32_t lane = 0; lane < WM_WARP_LANES; lane++)
        addresses[lane] = address.base + address.lanes[lane];
    wm_shape loose;
    event->address = wm_shape_from_addresses(&loose, mask, addresses);
    event->shape =
        wm_shape_intern(&executor->shapes, &loose, &executor->shape_histories[event->site]);
    if (!event->shape)
        event->shape = wm_queue_keep_shape(&executor->pages, queue, &loose);
    return event->shape != NULL;
}

bool wm_emit_request(wm_executor *executor, wm_running_block *block, const wm_step *step)
{
    if (block->muted)
        return true;
    const wm_thread_group *group = &block->groups.running;
    const wm_value address = block->slots[step->in[0]].value;
    wm_spread *spread = address.spread ? address.spread : executor->computer.pool.flat;
    const uint64_t base = address.base + step->offset;
    uint32_t effort = 1;
    WM_FOR_EACH_BIT (warp, group->warps) {
        const uint32_t mask = group->lanes[warp];
        wm_event *event = wm_queue_append(&executor->pages, &block->queues[warp]);
        if (!event)
            return false;
        *event = (wm_event){
            .site = step->detail, .run = step->run & WM_NO_RUN, .lanes = count_lanes(mask)};
        wm_warp_view *view = spread->interned ? view_slot(executor, spread, warp, mask) : NULL;
        if (view && view->shape) {
            event->address = base + view->distance;
            event->shape = view->shape;
            continue;
        }
        const wm_lane_input lanes = {base, spread->lanes + (size_t)warp * WM_WARP_LANES};
        if (!shape_from_lanes(executor, &block->queues[warp], lanes, mask, event))
            return false;
        if (event->shape->id == WM_SHAPE_LOOSE)
            effort = LOOSE_EFFORT;
        else if (view)
            *view = (wm_warp_view){event->shape, event->address - base, mask};
    }
    executor->effort += effort;
    return true;
}

bool wm_emit_run(wm_executor *executor, wm_running_block *block, const wm_step *step,
                 uint32_t arriving)
{
    if (block->muted || step->run == WM_NO_RUN)
        return true;
    const wm_thread_group *group = &block->groups.running;
    WM_FOR_EACH_BIT (warp, group->warps) {
        wm_event *event = wm_queue_append(&executor->pages, &block->queues[warp]);
        if (!event)
            return false;
        *event = (wm_event){.site = arriving >> warp & 1 ? block->barrier_site : WM_NONE,
                            .run = step->run & WM_NO_RUN,
                            .lanes = count_lanes(group->lanes[warp])};
    }
    executor->effort++;
    return true;
}
