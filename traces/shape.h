/* A request is a site, a base address and a shape: which lanes are active, and how far each is from
 * the base. Real kernels use few shapes, so they are interned and their costs are worked out once.
 */
#ifndef WM_TRACES_SHAPE_H
#define WM_TRACES_SHAPE_H

#include "base/arena.h"
#include "base/probe.h"
#include "base/terms.h"
#include "base/vector.h"

/* The id of a shape that is in no table. It lives only as long as the event that points to it. */
#define WM_SHAPE_LOOSE UINT32_MAX
enum { WM_SHAPE_TABLE_LIMIT = 16384 };

typedef struct {
    uint32_t id;                     /* its position in its table, or WM_SHAPE_LOOSE */
    uint32_t mask;                   /* bit n is lane n; never zero */
    uint64_t offsets[WM_WARP_LANES]; /* from the lowest active address; zero for inactive lanes */
} wm_shape;

/* Makes a loose shape of the active lanes' addresses and returns the base. */
uint64_t wm_shape_from_addresses(wm_shape *shape, uint32_t mask,
                                 const uint64_t addresses[WM_WARP_LANES]);

/* From the lowest active address to the highest. */
uint64_t wm_shape_extent(const wm_shape *shape);

/* A zeroed table is empty. Its shapes never move, and any thread may read them. */
typedef struct {
    WM_VECTOR(const wm_shape *) shapes; /* by id */
    wm_probe_index index;
    wm_arena arena;
    bool lacked_memory; /* for some shape, which stayed loose */
} wm_shape_table;

/* What one site has asked of a table. Start it zeroed. A site that keeps bringing new shapes is
 * scattered: it is soon turned away, so that it neither fills the table nor pays for lookups. */
typedef struct {
    const wm_shape *last;
    uint32_t misses;
    uint32_t hits;
} wm_shape_history;

/* Returns the table's copy of `shape`, or NULL if the shape has to stay loose: the table is full,
 * memory ran out, or the site is scattered. `history` may be NULL. */
const wm_shape *wm_shape_intern(wm_shape_table *table, const wm_shape *shape,
                                wm_shape_history *history);
void wm_shape_table_free(wm_shape_table *table);

#endif
