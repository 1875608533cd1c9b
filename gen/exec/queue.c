#include "gen/exec/queue.h"

bool wm_queue_add_page(wm_page_pool *pool, wm_queue *queue)
{
    wm_page *page = pool->spare_pages;
    if (page)
        pool->spare_pages = page->next;
    else
        page = wm_arena_alloc(&pool->arena, 1, sizeof *page);
    if (!page)
        return false;
    page->next = NULL;
    page->count = 0;
    *(queue->last ? &queue->last->next : &queue->first) = page;
    queue->last = page;
    return true;
}

const wm_shape *wm_queue_keep_shape(wm_page_pool *pool, wm_queue *queue, const wm_shape *shape)
{
    wm_loose_shape *loose = pool->spare_shapes;
    if (loose)
        pool->spare_shapes = loose->next;
    else
        loose = wm_arena_alloc(&pool->arena, 1, sizeof *loose);
    if (!loose)
        return NULL;
    loose->shape = *shape;
    loose->next = queue->last->loose;
    queue->last->loose = loose;
    queue->has_loose = true;
    return &loose->shape;
}

static void recycle(wm_page_pool *pool, const wm_queue *queue)
{
    wm_page *page = queue->lent;
    while (queue->has_loose && page->loose) {
        wm_loose_shape *loose = page->loose;
        page->loose = loose->next;
        loose->next = pool->spare_shapes;
        pool->spare_shapes = loose;
    }
    page->next = pool->spare_pages;
    pool->spare_pages = page;
}

wm_batch wm_queue_next(wm_page_pool *pool, wm_queue *queue)
{
    if (queue->lent)
        recycle(pool, queue);
    wm_page *page = queue->first;
    queue->lent = page;
    if (!page)
        return (wm_batch){0};
    queue->first = page->next;
    if (!queue->first)
        queue->last = NULL;
    return (wm_batch){.events = page->events, .count = page->count};
}

void wm_queue_clear(wm_page_pool *pool, wm_queue *queue)
{
    while (queue->first || queue->lent)
        wm_queue_next(pool, queue);
}
