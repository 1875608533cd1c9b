/* A kernel's packed events in their final order, and the index that finds a block among them.
 *
 * A block is its warps' bytes, then each warp's length as a varint, then in two bytes the size of
 * those lengths. The index can be as long as the trace, so memory holds only samples of it. */
#ifndef WM_TRACES_SPOOL_LAYOUT_H
#define WM_TRACES_SPOOL_LAYOUT_H

#include "base/terms.h"
#include "base/vector.h"
#include "traces/spool/store.h"
#include "traces/varint.h"

enum { WM_BLOCK_TRAILER_BYTES = WM_BLOCK_WARPS * WM_VARINT_BYTES + 2 /* at most */ };

/* Some of a warp's packed events. */
typedef struct {
    uint64_t block;
    uint32_t warp;
    uint32_t length;
} wm_segment;

typedef struct {
    uint64_t number;
    uint64_t start, end; /* in the data */
} wm_block_place;

/* Start it zeroed, but for the memory of its stores. */
typedef struct {
    wm_store data;
    wm_store index; /* a wm_block_place for each block, in order */
    uint64_t block_count;
    WM_VECTOR(uint64_t) samples; /* the number of every (1 << sample_shift)th block */
    uint32_t sample_shift;
    wm_block_place last;
    uint32_t warp_count; /* of the last block, until its trailer is written */
    uint64_t warp_lengths[WM_BLOCK_WARPS];
} wm_spool_layout;

/* Segments come in order of block and warp. The caller then appends the bytes to `data`. */
wm_status wm_layout_add(wm_spool_layout *layout, const wm_segment *segment, wm_error *err);
wm_status wm_layout_seal(wm_spool_layout *layout, wm_error *err);

/* The first block from number `from` on, or UINT64_MAX. */
wm_status wm_layout_next(const wm_spool_layout *layout, uint64_t from, uint64_t *number,
                         wm_error *err);
/* A block that is absent has no bytes. */
wm_status wm_layout_find(const wm_spool_layout *layout, wm_store_cache *index_cache,
                         uint64_t number, wm_block_place *place, wm_error *err);
/* Reads the trailer that ends at `end`. */
void wm_layout_warp_lengths(const uint8_t *end, uint64_t lengths[WM_BLOCK_WARPS]);

void wm_layout_free(wm_spool_layout *layout);

#endif
