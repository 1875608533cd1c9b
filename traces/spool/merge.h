/* Joining what the spool has spilled.
 *
 * A spill is its length in a uint64_t, then wm_segments in order of block and warp, each followed
 * by its bytes. Spills lie one after another in a store, oldest first. */
#ifndef WM_TRACES_SPOOL_MERGE_H
#define WM_TRACES_SPOOL_MERGE_H

#include "traces/spool/layout.h"

/* Where sorted segments go: into the layout, or without one into a spill. */
typedef struct {
    wm_spool_layout *layout;
    wm_store *bytes; /* the layout's data, or the spills */
} wm_segment_sink;

/* The caller then appends the segment's bytes. */
static inline wm_status wm_segment_begin(wm_segment_sink sink, const wm_segment *segment,
                                         wm_error *err)
{
    return sink.layout ? wm_layout_add(sink.layout, segment, err)
                       : wm_store_append(sink.bytes, segment, sizeof *segment, err);
}

/* Adds all the segments to the layout. What *spills holds afterwards is only good to be freed. */
wm_status wm_merge_spills(wm_store *spills, uint64_t spill_count, wm_spool_layout *layout,
                          wm_error *err);

#endif
