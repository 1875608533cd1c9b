/* What each slice of L2 keeps besides its lines. */
#ifndef WM_ANALYZER_REPLAY_SLICE_H
#define WM_ANALYZER_REPLAY_SLICE_H

#include "analyzer/replay/l2.h"
#include "analyzer/replay/merger.h"

/* A way's state is its valid sectors, and above them its dirty ones. */
enum { WM_DIRTY_SHIFT = 4 };

/* The ways that were last given something to write back, oldest first. */
typedef struct {
    uint32_t *ways; /* counted over all sets from 1; 0 for none */
    uint32_t size, next;
} wm_write_ring;

/* A line on its way from DRAM or from the other partition. */
typedef struct {
    uint32_t tag;
    uint32_t due; /* the low bits of its cycle */
} wm_fill;

enum { WM_FILL_BITS = 8, WM_LOGGED_PACKETS = 256 };

typedef struct {
    uint64_t port_free, atomics_free; /* in ticks */
    uint64_t atomic_ticks;
    uint64_t last_atomic_line;
    wm_channel channel;
    wm_fill fills[1 << WM_FILL_BITS];
    wm_merger merger;
} wm_slice;

struct wm_slice_pair {
    wm_write_ring dirty, partial;
    uint64_t dice;
    wm_slice slices[2];
    /* The first set of each packet since L2 was empty, so that emptying it again can skip the rest.
     * A full log stands for every set of every pair. */
    uint32_t logged;
    uint32_t log[WM_LOGGED_PACKETS];
};

#endif
