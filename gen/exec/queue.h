/* Events that a warp has made and not yet been asked for, in pages that are used again and again.
 */
#ifndef WM_GEN_EXEC_QUEUE_H
#define WM_GEN_EXEC_QUEUE_H

#include "traces/source.h"

enum { WM_PAGE_EVENTS = 20 };

typedef struct wm_loose_shape {
    wm_shape shape;
    struct wm_loose_shape *next;
} wm_loose_shape;

typedef struct wm_page {
    struct wm_page *next;
    wm_loose_shape *loose; /* those of its events */
    uint32_t count;
    wm_event events[WM_PAGE_EVENTS];
} wm_page;

/* Zeroed, these two are empty. */
typedef struct {
    wm_page *first, *last;
    wm_page *lent;  /* the latest batch */
    bool has_loose; /* some page has had; the others need not be read when they are taken back */
} wm_queue;

typedef struct {
    wm_page *spare_pages;
    wm_loose_shape *spare_shapes;
    wm_arena arena;
} wm_page_pool;

bool wm_queue_add_page(wm_page_pool *pool, wm_queue *queue);

/* Room for one more event, or NULL if memory runs out. */
static inline wm_event *wm_queue_append(wm_page_pool *pool, wm_queue *queue)
{
    if ((!queue->last || queue->last->count == WM_PAGE_EVENTS) && !wm_queue_add_page(pool, queue))
        return NULL;
    return &queue->last->events[queue->last->count++];
}

/* A copy that lasts as long as the event just appended, or NULL if memory runs out. */
const wm_shape *wm_queue_keep_shape(wm_page_pool *pool, wm_queue *queue, const wm_shape *shape);

/* Takes back the previous batch and lends the oldest page. */
wm_batch wm_queue_next(wm_page_pool *pool, wm_queue *queue);
void wm_queue_clear(wm_page_pool *pool, wm_queue *queue);

#endif
