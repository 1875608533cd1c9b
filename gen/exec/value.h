/* A register's value in every thread of a block: a base, plus a spread that says how far each
 * thread is above it.
 *
 * Most spreads come from threadIdx alone and recur in every block, so they are interned, and an
 * operation on them is a lookup however many threads the block has. A spread that depends on data
 * is private to one register and computed lane by lane. */
#ifndef WM_GEN_EXEC_VALUE_H
#define WM_GEN_EXEC_VALUE_H

#include "gen/exec/lanes.h"
#include "traces/shape.h"

/* The active lanes of one warp of an interned spread. */
typedef struct {
    const wm_shape *shape; /* NULL until they are used as an address */
    uint64_t distance;     /* from the base to the least of them */
    uint64_t extent;       /* from there to the greatest */
    uint32_t mask;         /* 0 until the view is asked for */
} wm_warp_view;

typedef struct wm_spread {
    uint64_t span; /* interned lanes run from 0 to this */
    uint64_t bits; /* interned: those that any lane has */

    uint32_t *nonzero;   /* interned: by warp, the lanes whose condition holds at base 0 */
    wm_warp_view *views; /* by warp, with all of its lanes active; NULL if it is private */
    struct wm_spread *next_spare;
    uint64_t lanes[];
} wm_spread;

typedef struct {
    uint64_t base;
    wm_spread *spread; /* NULL when all threads agree */
} wm_value;

/* The spreads of one block shape, for one thread of ours. */
typedef struct {
    uint32_t threads, warps;
    uint32_t all_warps; /* as a mask */
    const wm_lane_ops *ops;
    wm_spread *flat;    /* all zeros */
    wm_spread *scratch; /* private; holds the latest result that was computed lane by lane */
    wm_spread *spares;
    struct wm_spread_entry *index;
    size_t interned_bytes;
    wm_arena arena;
} wm_spread_pool;

/* Free the pool even on failure. */
bool wm_spread_pool_init(wm_spread_pool *pool, uint32_t threads, wm_isa isa);
void wm_spread_pool_free(wm_spread_pool *pool);

/* A private spread with anything in its lanes, or NULL if memory runs out. */
wm_spread *wm_spread_take(wm_spread_pool *pool);
void wm_spread_give_back(wm_spread_pool *pool, wm_spread *spread);

/* Turns the scratch lanes, which must be filled for every warp and count in their low `bits`, into
 * a base and an interned spread. With the pool full, the value stays in scratch. */
wm_value wm_spread_intern_scratch(wm_spread_pool *pool, uint32_t bits);

static inline wm_value wm_value_plus(wm_value value, uint64_t bits)
{
    return (wm_value){value.base + bits, value.spread};
}

static inline bool wm_value_is_private(wm_value value)
{
    return value.spread && !value.spread->views;
}

static inline wm_lane_input wm_value_lanes(const wm_spread_pool *pool, wm_value value)
{
    return (wm_lane_input){value.base, (value.spread ? value.spread : pool->flat)->lanes};
}

static inline uint64_t wm_value_in_thread(wm_value value, uint32_t thread)
{
    return value.base + (value.spread ? value.spread->lanes[thread] : 0);
}

#endif
